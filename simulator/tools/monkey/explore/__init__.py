"""The exploring monkey: keeps the states that were new, returns to them, and plays on from there."""
