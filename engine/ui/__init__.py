"""Ready-made controls and overlays."""
