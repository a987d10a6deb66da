"""What the engine asks of the device that it runs on, and how a call finds its launch."""
