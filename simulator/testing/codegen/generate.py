"""`generate_test`: from a recording to a test that has been run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError
from engine.files import PathLike, atomic_write
from simulator.driver.playback import Playback
from simulator.driver.session import Session
from simulator.testing.codegen.actions import Story, listener, study
from simulator.testing.codegen.scene import Scene
from simulator.testing.codegen.search import Search
from simulator.testing.crashes import crash_of
from simulator.testing.evidence import hushed
from simulator.testing.launcher import Launcher
from simulator.testing.source import source_of_test

_UNSTEADY = (
    "The game plays differently from one run to the next, so no test is written. The likely causes are the wall "
    "clock, looping over a set of strings, or a random generator of the game's own (use self.random)."
)


class CodegenError(PocketsimError):
    exit_code = 1


@dataclass(frozen=True)
class Generated:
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
    progress: Callable[[], None] = lambda: None,
) -> Generated:
    """Write a test over whatever is at `path`, once it has run to the same end as the recording."""
    heard: list[tuple[str, Any]] = []
    playback = Playback(recording, game=game, verify=verify, observer=listener(heard))
    header, file = playback.recording.header, playback.session.app.file
    assert file
    new_session = partial(Session.as_recorded, file, header)
    with hushed():
        try:
            story = study(playback, heard)
        finally:
            playback.close()
            playback.session.close()
        search = Search(story, new_session, playback.session.device.panel, progress)
        if (frame := search.run()) is not None or search.best is None:
            raise CodegenError(f"A second replay of {recording} differs from the first by frame {frame}. {_UNSTEADY}")

        allowed = playback.session.device.game.orientations if playback.session.device.game else ()
        header = replace(header, game=file.name if file.bundled else file.path)
        about = f"Plays {file.name} as recorded in {Path(recording).name}."
        source = source_of_test(path, about, header, search.best.lines, orientations=allowed)
        if not _runs_true(source, path, story):
            raise CodegenError(f"The test made from {recording} did not play out as its rehearsal did. {_UNSTEADY}")
    atomic_write(path, source.encode())
    exact = sum(not choice.form.is_short for choice in search.choices[1:])
    return Generated(len(story.actions) - 1, exact, search.best.claims.effects > 0, story.crash and story.crash.text)


def _runs_true(source: str, path: Path, story: Story) -> bool:
    """Run the very text that is to be written, with the launcher that pytest would hand it."""
    launch, names = Launcher([path.parent.resolve()]), dict[str, Any]()
    exec(compile(source, path, "exec"), names)
    test = next(value for name, value in names.items() if name.startswith("test_"))
    try:
        test(launch)
        return story.crash is None and story.outcomes[-1].is_shown_by(Scene.of(launch.simulators[0]._session))
    except (Exception, SystemExit) as error:
        return story.crash is not None and crash_of(error).identity == story.crash.identity
    finally:
        launch.close()
