"""What stands on recordings: the pytest plugin's workings, test generation, the trace and the monkey."""
