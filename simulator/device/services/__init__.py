"""The parts of the device."""
