"""The pytest plugin's workings, and the monkey as tests import it."""
