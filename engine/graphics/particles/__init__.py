"""Particle emitters, made in code or read from Particle Designer's files."""
