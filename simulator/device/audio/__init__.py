"""Decoding sound files."""
