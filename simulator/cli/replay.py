"""`pocketsim replay`."""

COMMANDS = ()
