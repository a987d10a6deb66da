"""The versions of a frame's checksum."""
