"""A test's own calls do not reach the simulators of earlier tests."""

import pytest

import simulator.testing.isolation  # noqa: F401
from tests.engine.text.conftest import write_font

HEAD = """
import pytest

from engine import Game, Layer, Timer, UsageError, measure_text
from simulator import Simulator

kept = []  # as the garbage collector may keep them

def start():
    kept.append(Simulator(Game(Layer, font="wide")))
    return kept[-1]

def has_the_games_font():
    return measure_text("a", size=10).x == 30
"""
LATER = """
def test_later():
    assert not has_the_games_font()
    with pytest.raises(UsageError, match="needs a running game"):
        Timer(1, print)
"""


@pytest.fixture
def run(pytester):
    def run_files(*sources):
        write_font(pytester.path / "wide.ttf", "a", advance=3000)
        pytester.makepyfile(**{f"test_{number}": HEAD + source for number, source in enumerate(sources)})
        return pytester.runpytest("-p", "no:hypothesispytest")

    return run_files


@pytest.mark.parametrize("ending", ["step()", "close()"])
def test_a_simulator_ends_with_its_test(run, ending):
    first = f"""
def test_first():
    start().{ending}
    assert has_the_games_font()
"""
    run(first + LATER).assert_outcomes(passed=2)


@pytest.mark.parametrize("scope", ["class", "module"])
def test_a_fixtures_simulator_serves_its_scope_and_no_more(run, scope):
    sharing = f"""
@pytest.fixture(scope="{scope}")
def sim():
    sim = start()
    yield sim
    sim.close()

class TestSharing:
    @pytest.mark.parametrize("again", range(2))
    def test_it(self, sim, again):
        assert has_the_games_font()
        sim.relaunch()
"""
    run(sharing, LATER).assert_outcomes(passed=3)


def test_a_modules_own_simulator_serves_all_its_tests(run):
    sharing = """
sim = start()

@pytest.mark.parametrize("again", range(2))
def test_it(again):
    assert has_the_games_font()
"""
    run(sharing).assert_outcomes(passed=2)


def test_a_simulator_that_runs_again_is_meant_again(run):
    sharing = """
def test_first():
    start()

def test_second():
    kept[0].step()
    assert has_the_games_font()
"""
    run(sharing).assert_outcomes(passed=2)
