"""Display list to pixels. Each renderer is imported on first use."""
