"""The phone as a game sees it: `self.device` and sound."""
