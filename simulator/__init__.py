"""A simulated early iPhone."""
