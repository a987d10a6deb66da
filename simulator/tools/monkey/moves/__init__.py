"""The kinds of move that the monkey makes: its own, and one for each move that a service declares."""
