"""Playing a recording again: verifying, explaining, updating and rewinding it."""
