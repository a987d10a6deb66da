"""Reading atlases: pictures that hold many frames."""
