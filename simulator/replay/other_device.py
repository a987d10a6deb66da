"""A recording on other devices than its own."""

from __future__ import annotations

import heapq
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter

from engine.errors import PocketsimWarning
from engine.files import PathLike
from engine.runtime.game import Game
from simulator.device.profile import Profile
from simulator.recording.format import ChecksLine, Line
from simulator.recording.recording import Recording
from simulator.replay.follower import Follower, follow
from simulator.replay.journey import Journey
from simulator.session.loader import GameFile
from simulator.session.session import Session


def follow_on_devices(
    recording: Recording, game: Game | GameFile | PathLike, profiles: Sequence[Profile], *, force: bool = False
) -> Iterator[Follower]:
    """Make a recording's journey on each device."""
    journey = Journey.of(recording)
    # A touch can be moved to another screen only by its target, and without layers there is no journey to check.
    if journey.has_untargeted_touches or not journey.arrivals:
        journey = _as_it_plays_now(recording, game, journey)
    for profile in profiles:
        header = replace(recording.header, profile=profile)
        new_session = partial(Session.as_recorded, game, header, record=False)
        yield follow(new_session, journey, is_other_screen=profile != recording.header.profile, force=force)


def input_of(follower: Follower, recording: Recording) -> Recording:
    """What a follower sent, as a recording that is input only."""
    header = replace(recording.header, profile=follower.session.options.profile)
    events = heapq.merge(follower.added_replies, chain.from_iterable(follower.sent), key=attrgetter("frame"))
    lines: list[Line] = [*events, ChecksLine(follower.length)]
    return Recording(header, lines, path=recording.path)


def warn_of_missing_hardware(recording: Recording, profile: Profile) -> None:
    """Warn if a device lacks a sensor that a recording uses."""
    used = {line.event.type.hardware_for(line.event.data) for line in recording.event_lines()}
    missing = [name for name in recording.header.profile.hardware if name in used and name not in profile.hardware]
    if missing:
        message = f"{recording.path} uses the {' and the '.join(missing)}, which the {profile.name} lacks."
        warnings.warn(message, PocketsimWarning, stacklevel=2)


def _as_it_plays_now(recording: Recording, game: Game | GameFile | PathLike, journey: Journey) -> Journey:
    """The journey with the targets that its touches have on their own device. Its recorded layers still hold."""
    follower = follow(partial(Session.as_recorded, game, recording.header), journey, force=True)
    played = Journey.of(follower.session.recorder.snapshot())
    if follower.crash:  # another device may get further, so the rest of the input is kept
        rest = journey.events[sum(map(bool, follower.sent)) :]
        played = replace(played, events=[*played.events, *rest], length=max(played.length, journey.length))
    if follower.problem and journey.arrivals:
        return replace(played, arrivals=journey.arrivals, last_stack=journey.last_stack)
    return played
