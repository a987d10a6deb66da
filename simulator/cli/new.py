"""`pocketsim new`."""

COMMANDS = ()
