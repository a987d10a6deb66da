"""A replay as a GIF or an MP4."""
