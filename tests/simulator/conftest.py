import pytest


class Processor:
    """A made-up processor clock, which stands still unless time is spent."""

    seconds = 1000.0

    def spend(self, seconds):
        self.seconds += seconds


@pytest.fixture
def processor(monkeypatch):
    """The profiler reads this clock, and takes a sample at every call, so its figures are exact."""
    processor = Processor()
    monkeypatch.setattr("simulator.tools.profiler.sampler.cpu_seconds", lambda: processor.seconds)
    monkeypatch.setattr("simulator.tools.profiler.sampler.INTERVAL", 1e-9)
    return processor
