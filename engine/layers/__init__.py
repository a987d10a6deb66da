"""The layer stack, the events that pass through it, and each layer's timers and tweens."""
