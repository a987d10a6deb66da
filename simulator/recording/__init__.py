"""The recording format, the recorder and its checksums."""
