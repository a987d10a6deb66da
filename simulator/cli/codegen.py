"""`pocketsim codegen`."""

COMMANDS = ()
