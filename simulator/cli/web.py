"""`pocketsim export` and `pocketsim serve`."""

COMMANDS = ()
