import random

import pytest

from simulator.window.platform.clock import StepClock


@pytest.mark.parametrize("hertz", [15, 30, 50, 59.94, 60, 75, 120, 144, 240])
def test_sixty_steps_a_second_on_any_monitor(hertz):
    clock, jitter = StepClock(), random.Random(1)
    steps = [clock.due(tick / hertz + jitter.uniform(0, 0.002)) for tick in range(round(100 * hertz) + 1)]
    assert sum(steps) == pytest.approx(6000, abs=1)


def test_waking_late_neither_drifts_nor_stutters():
    clock, now, steps = StepClock(), 0.0, []
    clock.due(now)
    while now < 10:
        now += clock.wait() + 0.001
        steps.append(clock.due(now))
    assert set(steps) == {1} and len(steps) == 600


@pytest.mark.parametrize("speed", [0.25, 4])
def test_speed(speed):
    clock = StepClock()
    assert sum(clock.due(tick / 60, speed) for tick in range(601)) == 600 * speed


def test_a_stall_or_a_pause_is_not_caught_up():
    clock = StepClock()
    clock.due(0)
    assert clock.due(100) == 15
    clock.stop()
    assert clock.due(200) == 0
