"""Test generation, traces, the monkey and pytest fixtures."""
