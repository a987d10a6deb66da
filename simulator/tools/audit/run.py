"""Finds a way through a game's screens, and repeats it on each device and orientation."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError, plural
from engine.files import PathLike
from engine.geometry.orientation import allowed_orientations
from engine.runtime.game import Game
from simulator.device.launch_options import LaunchOptions
from simulator.device.profile import Profile, expand_devices, load_profile
from simulator.driver.simulator import Simulator
from simulator.recording.recording import Recording
from simulator.replay.follower import Follower
from simulator.replay.journey import Journey
from simulator.replay.playback import recorded_game, suppress_output
from simulator.session.error_report import describe
from simulator.session.observers import Progress, no_progress
from simulator.session.session import Session
from simulator.session.watchdog import StuckFrameError
from simulator.tools.audit.accepting import parse_acceptance, read_acceptances
from simulator.tools.audit.report import HALF_OPEN, AuditReport, Variant
from simulator.tools.audit.sampler import LAST_FRAMES, SETTLE_FRAMES, ScreenNames, screen_name
from simulator.tools.audit.tour import Orientations, Repeat
from simulator.tools.game_layers import defined_layers
from simulator.tools.monkey.rounds import wander

MAX_TRIED = 8  # controls of one screen; more are probably a list of levels
RELAUNCH_AFTER = 240  # frames of random play with nothing new, to go back for the first screen's other controls
MONKEY_FRAMES = 3000
LIMITS = "warn"  # art that an old device refuses is drawn as that device would draw it, and the audit goes on


def audit_game(
    game: Game | PathLike | None,
    recording: Recording | None = None,
    *,
    devices: Sequence[str] = ("all",),
    orientations: Sequence[str] = (),
    accept: Iterable[str] = (),
    seed: int = 0,
    frames: int = MONKEY_FRAMES,
    start: str | None = None,
    storage: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
) -> AuditReport:
    """Audit the screens that a recording reaches, or else a seeded monkey in so many frames.

    `game` may be None if the recording names it. By default every orientation that the game allows is tried.
    """
    profiles = [load_profile(name) for name in expand_devices(devices)]
    wanted = allowed_orientations(orientations or None)
    acceptances = list(map(parse_acceptance, accept))
    with suppress_output():
        if recording:
            session = Session.as_recorded(game or recorded_game(recording), recording.header)
            source = f"the recording {Path(recording.path).name}"
        else:
            assert game is not None
            options = LaunchOptions(
                profiles[0],
                seed=seed,
                limits=LIMITS,
                start=start,
                storage=storage,
                settings=settings or {},
            )
            session = Session(game, options)
            source = f"a monkey with seed {seed}, in {plural(frames, 'frame')}"
        with closing(session):
            device = session.device
            turns = Orientations(device)
            session.add_observer(turns)
            screens = ScreenNames()
            session.add_observer(screens)
            session.launch()
            assert device.game
            title = device.game.title or (session.app.file.name if session.app.file else "A game")
            report = AuditReport(title, source, [*acceptances, *read_acceptances(session.app.folder)])
            variants = _variants(device.game, profiles, wanted)
            progress(0, len(variants) + 1, "Finding the screens")
            follower = Follower(session, Journey.of(recording)) if recording else None
            with _noting_errors(report, Variant(device.profile, device.orientation)):
                if follower:
                    follower.play(keeps_going=True)
                else:
                    visit_screens(session, frames, seed)
            tour = Journey.of(session.recorder.snapshot())
            if not report.errors:
                with _noting_errors(report, Variant(device.profile, device.orientation)):
                    session.step(SETTLE_FRAMES)  # the last touch may have opened a screen
            report.never_seen = defined_layers(session)
            report.screens = {name: {} for name in screens.names}
        until = math.inf
        for done, variant in enumerate(variants, 1):
            progress(done, len(variants) + 1, str(variant))
            options = session.options.replace(device=variant.profile, orientation=variant.orientation, limits=LIMITS)
            repeat = Repeat(partial(_new_session, session.app.source, options), turns.turned(tour, variant.orientation))
            with _noting_errors(report, variant):
                try:
                    repeat.play(until)
                except StuckFrameError:
                    # Each other variant would wait as long to say the same.
                    until = repeat.frames_run - LAST_FRAMES
                    raise
            mapping = variant.profile.mapping(variant.orientation, device.game.size, device.game.fit, half_open=True)
            report.add(variant, mapping, repeat.visits, repeat.problem)
    if recording and follower and follower.problem:
        report.add_lost_layers(chain.from_iterable(recording.layer_history().values()), follower.problem)
    report.add_missed_screens()
    return report


def _new_session(game: Any, options: LaunchOptions) -> Session:
    session = Session(game, options, record=False)
    if options.profile.is_unfolded:
        session.send("unfold", half=True)
    return session


def _screens(profiles: Sequence[Profile]) -> Iterator[Profile]:
    """A phone that folds is audited closed, and half open."""
    for profile in profiles:
        yield profile
        if profile.folds:
            yield replace(profile.unfolded(), name=profile.name + HALF_OPEN)


def _variants(game: Game, profiles: Sequence[Profile], wanted: Sequence[str]) -> list[Variant]:
    variants = []
    for profile in _screens(profiles):
        turns_over = profile.upside_down or len(game.orientations) == 1
        for orientation in game.orientations:
            if orientation in wanted and (turns_over or orientation != "portrait_upside_down"):
                variants.append(Variant(profile, orientation))
    if not variants:
        allowed = ", ".join(game.orientations)
        raise InvalidValueError(f"The game is never in {' or '.join(wanted)} on these devices. It allows {allowed}.")
    return variants


@contextmanager
def _noting_errors(report: AuditReport, variant: Variant) -> Iterator[None]:
    """A game that fails on one device is still audited on the others."""
    try:
        yield
    except (Exception, SystemExit) as error:
        places = report.errors.setdefault(describe(error), [])
        if variant not in places:
            places.append(variant)


def visit_screens(session: Session, frames: int, seed: int) -> None:
    """Play a launched session for about so many frames, and wait on each new screen until it has settled.

    Between random moves it tries every control once, since controls lead to most screens.
    """
    device = session.device
    sim = Simulator.from_session(session)
    tried: dict[str, set[str]] = {}  # by screen: the labels of the controls that were tapped
    has_more: dict[str, bool] = {}
    latest_news = 0
    for _ in wander(session, frames, seed, without=("rotate", "fold", "leave", "interrupt")):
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
