"""Drawing with OpenGL and WebGL, from one shader source."""
