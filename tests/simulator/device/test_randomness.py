import random

import numpy as np
import pytest

from simulator import Simulator
from tests.spies import write

DICE = """
    import random
    import numpy as np
    from engine import Game, Layer

    rolls = [random.random(), np.random.rand()]

    class Play(Layer):
        def on_update(self):
            rolls.extend([self.random.random(), random.gauss(0, 1), np.random.randn()])

    game = Game(Play)
"""


@pytest.fixture
def dice(tmp_path):
    return write(tmp_path / "dice.py", DICE)


def test_two_simulators_share_nothing_however_they_are_stepped(dice):
    first, second, other = Simulator(dice), Simulator(dice), Simulator(dice, seed=1)
    first.step(5)
    for _ in range(5):
        second.step()
        other.step()
        random.random(), np.random.rand()
    assert first.module.rolls == second.module.rolls
    assert not set(first.module.rolls) & set(other.module.rolls)


def test_a_game_leaves_the_program_s_generators_alone(dice):
    def roll(between):
        random.seed(7)
        np.random.seed(7)
        between()
        return random.random(), np.random.rand()

    assert roll(lambda: Simulator(dice).step(3)) == roll(lambda: None)
