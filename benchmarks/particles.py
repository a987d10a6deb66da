"""A fountain of 5,000 particles, stepped and submitted to OpenGL, beside arcade's emitter."""
