"""The pocketsim command."""
