"""The name of the folder for sessions, screenshots and what failing tests leave."""

RESULTS = "pocketsim-results"
