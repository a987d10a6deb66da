"""Accepts a changed game: gives a recording new checksums, and keeps its input and comments."""

from __future__ import annotations

import os
import re
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError, PocketsimWarning, plural
from engine.files import PathLike, atomic_write
from engine.runtime.game import Game
from simulator.recording.checksums import CHECKSUM_VERSION
from simulator.recording.format import VERSION, ChecksLine, game_from, json_line, line_text
from simulator.recording.reader import parse_line, read_recording, read_text, split_lines
from simulator.recording.recording import Recording
from simulator.replay.divergence import DivergenceError
from simulator.replay.playback import Playback, recorded_game, suppress_output
from simulator.session.error_report import describe
from simulator.session.loader import GameError, GameFile
from simulator.session.observers import FrameProgress, Progress, no_progress


class UpdateError(PocketsimError):
    """A recording was left as it was, because the game does not play it to the end, or not twice alike."""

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
    progress: Progress = no_progress,
) -> Update:
    """Rewrite the checksums as the game now plays, whole or not at all. A file that needs no change is not touched."""
    path = Path(path)
    old = read_recording(path)
    text = read_text(path)
    if not old.length:
        raise UpdateError(f"{path} has no frames, so there is nothing to update. Record it again.")
    playback = Playback(old, game=game, verify=old.verifiable)
    new = _play(playback, progress)
    is_current = old.header.checksum == CHECKSUM_VERSION and not old.is_cut_off
    is_same = playback.checked == playback.frame and old.layer_history() == new.layer_history()
    if is_current and is_same and not playback.divergence:
        return Update(False, f"{path} is up to date: all {plural(playback.frame, 'frame')} are as recorded.")
    if old.verifiable:  # that play went by the old version and the old fingerprints, to say what has changed
        with suppress_output():
            new = _play(Playback(old, game=playback.session.app.source, verify=False), progress)
    _check_repeatable(Recording(new.header, new.lines(), path=path), playback.session.app.source)
    atomic_write(path.resolve(), "".join(_rewritten(text, old, new)).encode(errors="backslashreplace"))
    for problem in changes_of_route(old, new):
        warnings.warn(f"{problem} The recording may no longer test what it did.", PocketsimWarning, stacklevel=2)
    return Update(True, _report(playback))


def changes_of_route(old: Recording, new: Recording) -> Iterator[str]:
    """Sentences on where the same input leads through other layers than it did, whatever the timing."""
    known = 0  # a deleted line takes its layers with it
    for line in old.checks_lines():
        known = line.frame if line.start <= known else known
    before = [change for change in old.layer_history().items() if change[0] <= known]
    after = new.layer_history()
    for was, now in zip_longest(before, after.items()) if before and after else ():
        if was is None and (old.has_crash or (now and now[0] > known)):
            break
        if was is None or now is None or was[1] != now[1]:
            then = f"went to {_stack(was[1])} at frame {was[0]}" if was else "stayed where it was"
            here = f"goes to {_stack(now[1])} at frame {now[0]}" if now else f"stays in {_stack([*after.values()][-1])}"
            yield f"The input of {old.path} now leads through other layers: the game {here}, where it {then}."
            break
    if new.length < old.length:
        yield f"The game now ends at frame {new.length:,} of {old.length:,}, so the rest of {old.path} is unused."


def _stack(names: list[str]) -> str:
    return " > ".join(names) or "its end"


def _play(playback: Playback, progress: Progress) -> Recording:
    """Play to the end, past a divergence, and close the session. Returns what it recorded."""
    observers = [FrameProgress(progress, playback.length, "Updating")]
    try:
        while not playback.done:
            try:
                playback.advance(playback.length, observers=observers)
            except DivergenceError as divergence:
                if divergence.__cause__:
                    raise divergence.__cause__ from None
        return playback.session.recorder.snapshot()
    except (GameError, SyntaxError):
        raise
    except (Exception, SystemExit) as error:
        problem = f"{playback.recording.path} is not updated, because the game crashes at frame {playback.frame}:"
        raise UpdateError(f"{problem}\n{describe(error)}") from None
    finally:
        playback.session.close()


def _check_repeatable(new: Recording, game: Game | GameFile) -> None:
    again = Playback(new, game=game)
    try:
        with suppress_output(), closing(again.session):
            again.advance()
    except DivergenceError as error:
        problem = f"{new.path} is not updated, because the game plays differently each time, from frame {error.frame}."
        raise UpdateError(f"{problem} {error.cause}") from None


def _rewritten(text: str, old: Recording, new: Recording) -> Iterator[str]:
    """The file's own lines, with new checks in place of the old. A comment stays with the line below it."""
    newline = "\r\n" if "\r\n" in text else "\n"
    checks = deque(new.checks_lines())
    comments = list[str]()
    if new.length < old.length:
        checks.append(ChecksLine(old.length))

    def checks_before(frame: float) -> Iterator[str]:
        while checks and checks[0].frame < frame:
            yield line_text(checks.popleft()).replace("\n", newline)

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
            yield from checks_before(values["frame"] + 1)
        else:
            yield from checks_before(values["frame"])
            line = "".join(checks_before(values["frame"] + 1))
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


def _report(playback: Playback) -> str:
    path = playback.recording.path
    version = playback.recording.header.checksum
    done = f"Updated {path}"
    if version != CHECKSUM_VERSION:
        done = f"Upgraded {path} to version {CHECKSUM_VERSION} checksums"
    if not playback.recording.verifiable and not playback.recording.is_input_only:
        return (
            f"{done}: {plural(playback.frame, 'frame')}. Its old checksums could not be compared, "
            "so watch it to see that it still tests what it did."
        )
    if not (divergence := playback.divergence):
        same = f" The {playback.checked:,} that had a checksum are as recorded." if playback.checked else ""
        return f"{done}: {plural(playback.frame, 'frame')}.{same}"
    lines = [f"{done}, accepting a change from frame {divergence.frame}{':' if divergence.differences else '.'}"]
    lines += [f"  {difference}" for difference in divergence.differences[:5]]
    return "\n".join(lines)
