"""`pocketsim monkey`."""

COMMANDS = ()
