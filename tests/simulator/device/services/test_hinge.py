"""A phone that folds."""

from random import Random

import pytest

from engine import Button, Game, Layer, Menu, Rect
from engine.errors import InvalidValueError, MissingHardwareError
from simulator import Simulator
from simulator.device.profile import ProfileError, load_profile
from simulator.device.services.table import monkey_moves
from simulator.tools.audit import audit_game
from simulator.tools.audit.report import headline
from tests.simulator.window.harness import Harness

GAME = """
from engine import Game, Layer


class Board(Layer):
    def on_add(self):
        self.log = []

    def on_resize(self):
        self.log.append("resize")

    def on_click(self, touch):
        self.log.append((round(touch.x), round(touch.y)))

    def on_render(self, canvas):
        canvas.rect(self.viewport, "white")
        canvas.text(self.device.fold is None, 10, 10, color="black")


game = Game(Board, OPTIONS)
"""


@pytest.fixture
def game(tmp_path):
    def game(options=""):
        path = tmp_path / "board.py"
        path.write_text(GAME.replace("OPTIONS", options))
        return path

    return game


def test_it_starts_closed_and_changes_size_in_mid_play(game):
    sim = Simulator(game(), "iphone-duo")
    assert (sim.viewport.size, sim.safe_area, sim.top.device.fold) == ((466, 678), (0, 0, 382, 644), None)
    sim.unfold()
    assert (sim.viewport.size, sim.top.device.fold) == ((669, 951), None)
    sim.unfold(half=True)
    assert sim.top.device.fold == (0, 455.5, 669, 40)
    assert sim.top.device.clear_area == (0, 0, 669, 455.5)
    sim.unfold(half=True)
    assert sim.top.log == ["resize", "resize"]
    sim.rotate("landscape")
    assert sim.top.device.fold == (455.5, 0, 40, 669)
    sim.fold()
    assert (sim.viewport.size, sim.top.device.fold) == ((678, 466), None)


@pytest.mark.parametrize(("size", "viewport"), [("", (669, 951)), ("size=(320, 480)", (320, 480))])
def test_the_inner_screen_ignores_a_lock_and_scales_the_game_to_fit(game, tmp_path, size, viewport):
    sim = Simulator(game(f"orientations='portrait', {size}"), "iphone-duo")
    sim.rotate("landscape")
    assert sim.orientation == "portrait"
    sim.unfold()
    assert (sim.orientation, sim.viewport.size) == ("landscape_right", viewport)
    frame = sim.session.current_frame()
    assert frame.pixel_size == (2853, 2007)
    assert frame.origin[0] > 700
    assert frame.scale * viewport[1] == pytest.approx(2007)
    sim.tap(30, 400)
    sim.fold()
    assert (sim.orientation, sim.top.log) == ("portrait", ["resize", (30, 400), "resize"])
    recording = sim.save_recording(tmp_path / "play.jsonl")
    assert Simulator.replay(recording).top.log == sim.top.log
    other = Simulator.replay(recording, device="ipad-air")
    same_place = other.viewport.at(30 / viewport[0], 400 / viewport[1])
    assert other.top.log == [(round(same_place.x), round(same_place.y))]


def test_a_phone_in_the_background_tells_the_game_when_it_returns(game):
    sim = Simulator(game(), "iphone-duo")
    sim.home()
    sim.unfold()
    assert sim.top.log == []
    sim.resume()
    assert (sim.top.log, sim.viewport.size) == (["resize"], (669, 951))


def test_mistakes_are_named(game, tmp_path):
    with pytest.raises(MissingHardwareError, match=r"iPhone 17 does not fold.*iphone-duo"):
        Simulator(game(), "iphone-17").unfold()
    with pytest.raises(InvalidValueError, match="True or False"):
        Simulator(game(), "iphone-duo").unfold(half="yes")
    (tmp_path / "odd.yaml").write_text("extends: iphone-17\ninner_width: 700\n")
    with pytest.raises(ProfileError, match="inner screen is 700×0"):
        load_profile(tmp_path / "odd.yaml")


class Controls(Layer):
    def on_render(self, canvas):
        canvas.draw(Button("Fixed", rect=Rect.around(self.viewport.center, 100, 44)))
        canvas.draw([Button("Anchored"), Button("Edge", anchor="left"), Menu(dict.fromkeys("ABC"), title="Menu")])


@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
def test_the_audit_reports_a_control_in_the_fold_and_the_engine_s_layouts_avoid_it(orientation):
    sim = Simulator(Game(Controls), "iphone-duo", orientation=orientation)
    sim.unfold()
    assert {finding.kind for finding in sim.audit()} == {"overlap"}  # they all ask for the middle
    sim.unfold(half=True)
    found = [(finding.kind, finding.target) for finding in sim.audit() if finding.kind != "overlap"]
    assert found == [("in_fold", "Fixed")]


@pytest.mark.slow
def test_a_whole_audit_tries_the_phone_half_open():
    report = audit_game(Game(Controls, orientations="portrait"), devices=["iphone-duo"], frames=60)
    [finding] = [finding for finding in report.as_json()["findings"] if finding["kind"] != "overlap"]
    assert (finding["kind"], finding["places"][0]["device"]) == ("in_fold", "iPhone Duo (half open)")
    assert "on 1 device." in headline(report)


def test_the_monkey_folds_only_a_phone_that_can(game):
    move = monkey_moves()["fold"]
    assert move.weight(Simulator(game(), "iphone-17").session.device, ()) == 0
    device = Simulator(game(), "iphone-duo").session.device
    assert move.weight(device, ()) > 0
    assert {step.method for seed in range(8) for step in move.steps(device, Random(seed))} == {"unfold"}


def test_the_window_folds_it(game):
    window = Harness(game(), device="iphone-duo")
    size = window.app.stage.size
    for command, pose in (("fold", "open"), ("half_fold", "half open"), ("half_fold", "open"), ("fold", "closed")):
        window.do(command)
        window.play(2)
        assert window.device.hinge.pose == pose
        assert window.app.stage.layout.bezel.panel.size == window.device.viewport.size
    assert window.app.stage.size == size
