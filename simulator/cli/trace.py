"""`pocketsim trace`."""

COMMANDS = ()
