"""`generate_test`: from a recording to a test that has been run."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError
from engine.files import PathLike, atomic_write
from simulator.driver.launcher import Launcher
from simulator.recording.format import EventLine
from simulator.recording.recording import Recording
from simulator.replay.playback import Playback, suppress_output
from simulator.session.observers import Progress, no_progress
from simulator.tools.codegen.actions import AnalysedRecording, analyse
from simulator.tools.codegen.search import Shortener
from simulator.tools.codegen.snapshot import Snapshot
from simulator.tools.source import source_of_test
from simulator.tools.trial import Setup, crash_of

_NONDETERMINISTIC = (
    "The game plays differently from one run to the next, so no test is written. The likely causes are looping "
    "over a set of strings or of objects, a random generator of the game's own (use self.random), or a library that "
    "reads the wall clock."
)


class CodegenError(PocketsimError):
    """No test could be made that plays out as the recording does."""

    exit_code = 1


@dataclass(frozen=True)
class Generated:
    """What `generate_test` wrote."""

    actions: int
    exact: int  # of them, for which no short form would do
    sees_changes: bool  # whether any assertion says that something changed
    crash: str | None  # the game's error, if the recording ends in one; the test then fails with it


def generate_test(
    recording: PathLike,
    path: Path,
    *,
    game: PathLike | None = None,
    verify: bool = True,
    progress: Progress = no_progress,
) -> Generated:
    """Write a test over whatever is at `path`, once it has run to the same end as the recording."""
    playback = Playback(recording, game=game, verify=verify)
    header = playback.recording.header
    file = playback.session.app.file
    assert file
    with suppress_output():
        analysis = _analyse_and_close(playback)
        # A test of a game that never reads the clock, say, need not set it.
        unused = [service for service in playback.session.device.services.values() if not service.is_used]
        ignored = {event.kind for service in unused for event in service.events}
        if any(action.kinds & ignored for action in analysis.actions):
            analysis = _analyse_and_close(Playback(_without(playback.recording, ignored), game=file, verify=verify))
        defaults = {setting.name: setting.default for service in unused for setting in service.settings}
        header = replace(header, settings=header.settings | defaults)
        setup = Setup(file, playback.session.options.replace(settings=header.settings))
        shortener = Shortener(analysis, setup, progress)
        frame = shortener.run()
        if frame is not None or shortener.best is None:
            raise CodegenError(
                f"A second replay of {recording} differs from the first by frame {frame}. {_NONDETERMINISTIC}"
            )

        allowed = playback.session.device.game.orientations if playback.session.device.game else ()
        header = replace(header, game=file.reference)
        about = f"Plays {file.name} as recorded in {Path(recording).name}."
        source = source_of_test(
            path,
            about,
            header,
            shortener.best.lines,
            orientations=allowed,
            is_translated=playback.session.device.language.is_used,
        )
        if not _passes(source, path, analysis):
            raise CodegenError(
                f"The test made from {recording} did not play out as the recording does. {_NONDETERMINISTIC}"
            )
    atomic_write(path, source.encode())
    exact = sum(not choice.candidate.is_short for choice in shortener.choices[1:])
    return Generated(
        actions=len(analysis.actions) - 1,
        exact=exact,
        sees_changes=shortener.best.assertions.effects > 0,
        crash=analysis.crash.text if analysis.crash else None,
    )


def _without(recording: Recording, kinds: Collection[str]) -> Recording:
    kept = (line for line in recording.lines() if not (isinstance(line, EventLine) and line.event.kind in kinds))
    return Recording(recording.header, kept, path=recording.path)


def _analyse_and_close(playback: Playback) -> AnalysedRecording:
    try:
        return analyse(playback)
    finally:
        playback.close()
        playback.session.close()


def _passes(source: str, path: Path, analysis: AnalysedRecording) -> bool:
    """Run the very text that is to be written, with the launcher that pytest would hand it."""
    launch = Launcher([path.parent.resolve()])
    names = dict[str, Any]()
    exec(compile(source, path, "exec"), names)
    test = next(value for name, value in names.items() if name.startswith("test_"))
    try:
        test(launch)
        return analysis.crash is None and analysis.outcomes[-1].matches(Snapshot.of(launch.simulators[0].session))
    except (Exception, SystemExit) as error:
        return analysis.crash is not None and crash_of(error).identity == analysis.crash.identity
    finally:
        launch.close()
