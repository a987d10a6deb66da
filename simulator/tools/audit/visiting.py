"""The audit's monkey. Between random moves it tries every control once, since controls lead to most screens."""

from __future__ import annotations

from simulator.driver.simulator import Simulator
from simulator.session.session import Session
from simulator.tools.audit.sampler import SETTLE_FRAMES, screen_name
from simulator.tools.monkey.rounds import wander

MAX_TRIED = 8  # controls of one screen; more are probably a list of levels
RELAUNCH_AFTER = 240  # frames of random play with nothing new, to go back for the first screen's other controls


def visit_screens(session: Session, frames: int, seed: int) -> None:
    """Play a launched session for about so many frames, and wait on each new screen until it has settled."""
    device = session.device
    sim = Simulator.from_session(session)
    tried: dict[str, set[str]] = {}  # by screen: the labels of the controls that were tapped
    has_more: dict[str, bool] = {}
    latest_news = 0
    for _ in wander(session, frames, seed, without=("rotate", "leave", "interrupt")):
        while device.running and device.active and device.frame < frames:
            scene = device.scene
            name = screen_name(scene)
            if name is None:  # in a transition
                sim.step(5)
            elif name not in tried:
                tried[name] = set()
                sim.step(SETTLE_FRAMES)
            else:
                labelled = [placed for placed in scene.touchable_controls if placed.label]
                untried = [placed for placed in labelled if placed.label not in tried[name]]
                has_more[name] = len(untried) > 1 and len(tried[name]) + 1 < MAX_TRIED
                if not untried or len(tried[name]) >= MAX_TRIED:
                    break
                tried[name].add(untried[0].label)
                sim.tap(untried[0].point)
            latest_news = device.frame
        if device.frame - latest_news > RELAUNCH_AFTER and next(iter(has_more.values()), False):
            latest_news = device.frame
            sim.relaunch()
