"""Accepts a changed game: follows a recording on it, and writes the new touches and checksums."""

from __future__ import annotations

import heapq
import os
import re
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError, PocketsimWarning, plural
from engine.files import PathLike, atomic_write, shell_path
from engine.runtime.game import Game
from simulator.recording.checksums import CHECKSUM_VERSION
from simulator.recording.format import VERSION, EventLine, Line, game_from, json_line, line_text
from simulator.recording.reader import parse_line, read_recording, read_text, split_lines
from simulator.recording.recording import Recording
from simulator.replay.divergence import DivergenceError
from simulator.replay.follower import Follower, follow
from simulator.replay.journey import Journey
from simulator.replay.playback import Playback, recorded_game, suppress_output
from simulator.session.error_report import describe
from simulator.session.loader import GameError, GameFile
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.session.session import Session

MAX_DIFFERENCES = 5  # that a report lists
MAX_CHANGES = 20


class UpdateError(PocketsimError):
    """A recording was left as it was, because the game does not play it as it did, or not twice alike."""

    exit_code = 1


@dataclass(frozen=True)
class Update:
    """What `update_recording` did."""

    is_written: bool
    message: str


def update_recording(
    path: PathLike,
    *,
    game: Game | GameFile | PathLike | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> Update:
    """Rewrite a recording as the game now plays, whole or not at all. A file that needs no change is not touched.

    It is refused if the player's journey can no longer be made, unless `force` accepts that.
    """
    path = Path(path)
    old = read_recording(path)
    text = read_text(path)
    if not old.length:
        raise UpdateError(f"{path} has no frames, so there is nothing to update. Record it again.")
    journey = Journey.of(old)
    observers = [FrameProgress(progress, old.length, "Updating")]
    playback = Playback(old, game=game, verify=old.verifiable)
    _compare(playback, observers)
    if playback.checked == playback.frame > 0 and playback.done and not playback.divergence:
        is_current = old.header.checksum == CHECKSUM_VERSION and not old.is_cut_off
        has_same_layers = old.layer_history() == playback.session.recorder.snapshot().layer_history()
        if is_current and has_same_layers and not journey.has_untargeted_touches:
            return Update(False, f"{path} is up to date: all {plural(playback.frame, 'frame')} are as recorded.")
        journey = journey.without_checks()  # only names that nobody sees can have changed
    source = playback.session.app.source
    with suppress_output():
        follower = follow(partial(Session.as_recorded, source, old.header), journey, force=force, observers=observers)
    _refuse_if_failed(path, follower, force)
    new = follower.session.recorder.snapshot()
    _check_repeatable(Recording(new.header, new.lines(), path=path), source)
    atomic_write(path.resolve(), "".join(_rewritten(text, old, new, follower)).encode(errors="backslashreplace"))
    if follower.problem:
        message = f"{path} may no longer test what it did: {follower.problem}."
        warnings.warn(message, PocketsimWarning, stacklevel=2)
    return Update(True, _report(playback, follower))


def _compare(playback: Playback, observers: Sequence[RunObserver]) -> None:
    """Play the input as it was recorded, until it is known what differs. A crash is left for the follower to meet."""
    with closing(playback.session):
        try:
            playback.advance(playback.length, observers=observers)
        except DivergenceError:
            playback.find_differences()
        except (GameError, SyntaxError):
            raise
        except (Exception, SystemExit):
            playback.done = False


def _refuse_if_failed(path: Path, follower: Follower, force: bool) -> None:
    if follower.problem and not force:
        lines = [
            f"{path} is not updated, because {follower.problem}.",
            follower.problem.save_picture(f"{path.stem}-update"),
            f"Record it again, or accept this with `pocketsim replay {shell_path(path)} --update --force`.",
        ]
        raise UpdateError("\n".join(filter(None, lines)))
    if follower.crash:
        problem = f"{path} is not updated, because the game crashes at frame {follower.session.device.frame}:"
        raise UpdateError(f"{problem}\n{describe(follower.crash)}")


def _check_repeatable(new: Recording, game: Game | GameFile) -> None:
    again = Playback(new, game=game)
    try:
        with suppress_output(), closing(again.session):
            again.advance()
    except DivergenceError as error:
        problem = f"{new.path} is not updated, because the game plays differently each time, from frame {error.frame}."
        raise UpdateError(f"{problem} {error.cause}") from None


def _rewritten(text: str, old: Recording, new: Recording, follower: Follower) -> Iterator[str]:
    """The file's own lines, with new checks and any changed events. A comment stays with the line below it."""
    newline = "\r\n" if "\r\n" in text else "\n"
    # The replies that the follower added stand for no typed line either, so they are placed as the checks are.
    checks: deque[Line] = deque(heapq.merge(new.checks_lines(), follower.added_replies, key=attrgetter("frame")))
    comments = list[str]()
    typed_events = deque(old.event_lines())
    sent_events = deque(follower.sent)
    delay = 0  # of the latest event

    def checks_before(frame: float) -> Iterator[str]:
        while checks and checks[0].frame < frame:
            yield line_text(checks.popleft()).replace("\n", newline)

    def with_checks(event: EventLine) -> Iterator[str]:
        yield from checks_before(event.frame + 1)
        yield line_text(event).replace("\n", newline)

    for line in split_lines(text):
        try:
            values = parse_line(line)
        except PocketsimError:  # the cut-off last line
            continue
        line = re.sub(r"[\r\n\0]*\Z", newline, line, count=1)
        if values is None:
            comments.append(line)
            continue
        if "format" in values:
            line = json_line(_new_header(values, old, new)).replace("\n", newline)
        elif "event" in values:
            typed = typed_events.popleft()
            sent = sent_events.popleft()
            delay = sent[-1].frame - typed.frame
            yield from checks_before(sent[0].frame + 1)
            if sent != [typed]:
                line = "".join(chain.from_iterable(map(with_checks, sent)))
        else:
            frame = min(values["frame"] + delay, sent_events[0][0].frame if sent_events else new.length)
            yield from checks_before(frame)
            line = "".join(checks_before(frame + 1))
        yield from (*comments, line)
        comments = []
    yield from checks_before(float("inf"))
    yield from comments


def _new_header(values: dict[str, Any], old: Recording, new: Recording) -> dict[str, Any]:
    """The keys that say how to launch the game stay as they were typed, unless the game has moved."""
    header = new.header
    values |= {"version": VERSION, "checksum": header.checksum, "system": header.system, "files": header.files}
    with suppress(GameError):
        recorded_game(old)
        return values
    folder = Path(os.path.realpath(old.path)).parent
    return values | {"game": game_from(folder, header.game), "bundled": isinstance(header.game, str)}


def _report(playback: Playback, follower: Follower) -> str:
    old = playback.recording
    frames = plural(follower.session.device.frame, "frame")
    divergence = playback.divergence
    done = f"Updated {old.path}"
    if old.header.checksum != CHECKSUM_VERSION:
        done = f"Upgraded {old.path} to version {CHECKSUM_VERSION} checksums"
    if not old.verifiable and not old.is_input_only:
        advice = "Its old checksums could not be compared, so watch it to see that it still tests what it did."
        lines = [f"{done}: {frames}. {advice}"]
    elif divergence is None:
        same = f" The {playback.checked:,} that had a checksum are as recorded." if playback.checked else ""
        lines = [f"{done}: {frames}.{same}"]
    else:
        lines = [f"{done}, accepting a change from frame {divergence.frame}{':' if divergence.differences else '.'}"]
        lines += [f"  {difference}" for difference in divergence.differences[:MAX_DIFFERENCES]]
    if follower.changes:
        lines.append("To do what the player did, it:")
        lines += [f"  {change}" for change in follower.changes[:MAX_CHANGES]]
    if len(follower.changes) > MAX_CHANGES:
        lines.append(f"  and made {plural(len(follower.changes) - MAX_CHANGES, 'more change')}")
    return "\n".join(lines)
