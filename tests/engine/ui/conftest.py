import pytest

from tests.spies import TOUCHES, play, spy


def showing(*things, **options):
    """A simulator whose one layer draws `things`, one frame in."""
    sim = play(spy(*TOUCHES, "text", render=lambda layer, canvas: canvas.draw(things)), **options)
    sim.step()
    return sim


@pytest.fixture
def calls():
    return []
