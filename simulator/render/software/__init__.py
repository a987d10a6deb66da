"""Drawing without a display."""
