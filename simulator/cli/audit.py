"""`pocketsim audit`."""

COMMANDS = ()
