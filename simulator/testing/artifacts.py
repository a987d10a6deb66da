"""What a failing test leaves behind: each simulator's recording, last screen and trace."""

from __future__ import annotations

import re
import traceback
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.files import atomic_write, shell_path
from engine.runtime.game import Game
from simulator.driver.queries import situation
from simulator.driver.simulator import Simulator
from simulator.recording.recording import Recording
from simulator.render.image_files import save_image
from simulator.render.software.rasteriser import rasterise
from simulator.replay.divergence import DivergenceError
from simulator.replay.playback import Playback, suppress_output
from simulator.session.loader import GameFile
from simulator.session.session import Session

_HEADING = "# Left by a failing test. pocketsim removes these files when the test runs again."
_LONGEST_NAME = 80

MAX_SESSIONS = 4  # of one test: the last that it made


class Results:
    """A test's result folder. Its .gitignore lists the files that are ours, so that only those are ever removed."""

    def __init__(self, output: Path, test_id: str) -> None:
        # The digest keeps apart tests whose ids differ only in letter case or punctuation.
        readable = re.sub(r"\W+", "-", test_id.rpartition("/")[2].replace(".py::", "-"), flags=re.ASCII)
        digest = zlib.crc32(test_id.encode(errors="replace"))
        self.folder = output / f"{readable[:_LONGEST_NAME].strip('-')}-{digest:08x}"

    def file(self, name: str) -> Path:
        """Where to write `name`, which is noted as ours."""
        names = dict.fromkeys([*_listed(self.folder), name, ".gitignore"])
        atomic_write(self.folder / ".gitignore", "\n".join([_HEADING, *names, ""]).encode())
        return self.folder / name

    def clear(self) -> None:
        """Remove the files of an earlier run."""
        with suppress(OSError):
            for name in _listed(self.folder):
                (self.folder / Path(name).name).unlink(missing_ok=True)
            self.folder.rmdir()


def left_by_a_test(path: Path) -> bool:
    """Whether a file is among a failing test's results."""
    return path.name in _listed(path.parent)


def _listed(folder: Path) -> list[str]:
    try:
        lines = (folder / ".gitignore").read_text("utf-8").splitlines()
    except (OSError, ValueError):
        return []
    return lines[1:] if lines[:1] == [_HEADING] else []


def sessions_in(values: Iterable[object], error: BaseException) -> list[Session]:
    """The sessions behind `values`, and behind the variables of each frame that `error` passed through."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    sessions = []
    for value in [*values, *(value for frame in frames for value in list(frame.f_locals.values()))]:
        if issubclass(type(value), (Simulator, Playback, Session)):  # `isinstance` would wake lazy proxies
            sessions += [one for one in (value, *vars(value).values()) if isinstance(one, Session)]
    sessions = [session for session in sessions if getattr(session, "is_recorded", False)]  # one may be half made
    return list(dict.fromkeys(sessions))[-MAX_SESSIONS:]


class Artifacts:
    """Writes a test's files. It never raises, since a problem here must not hide the test's own failure."""

    def __init__(self, results: Results, title: str, failure: str, error: BaseException | None = None) -> None:
        self._results = results
        self._title = title
        self._failure = failure
        self._error = error
        self.lines: list[str] = []
        self.files: list[tuple[str, Path]] = []

    def write(self, session: Session, suffix: str = "", *, with_trace: bool = True) -> None:
        """A session's screen in words, and its recording, screen and trace. Making the trace plays it again."""
        if session.device.display_list:
            with self._attempt("description"):
                self._describe(session)
        game = session.app.source
        recording = None
        with self._attempt("recording"):
            recording = session.save_recording(self._results.file(f"recording{suffix}.jsonl"), overwrite=True)
            in_python = f"Simulator.replay({str(recording)!r}, game=…)"
            command = in_python if isinstance(game, Game) else f"pocketsim replay {shell_path(recording)}"
            self._note("recording", recording, command)
        if frame := session.device.display_list:
            with self._attempt("screen"):
                screen = self._results.file(f"screen{suffix}.png")
                save_image(screen, rasterise(frame))
                self._note("screen", screen, shell_path(screen))
        if recording and with_trace and (frame_number := self._trace(recording, game, suffix, session)):
            self.lines.append(
                f"From frame {frame_number} a replay differs from what this test saw. A recording holds input "
                "alone, not what a test sets on a layer or what a Game object kept from an earlier launch."
            )

    def write_divergence(self, error: DivergenceError) -> None:
        """The screen with the differences outlined, and a trace of the recording that diverged."""
        with self._attempt("screen"):
            if (pixels := error.screenshot()) is not None:
                screen = self._results.file("screen.png")
                save_image(screen, pixels)
                is_outlined = any(one.rect or one.recorded_rect for one in error.differences)
                key = "; red outlines are as played, blue as recorded" if is_outlined else ""
                self._note("screen", screen, f"{shell_path(screen)} (frame {error.differences_frame}{key})")
        self._trace(error.recording, error.game, "", None)

    def _describe(self, session: Session) -> None:
        description = situation(session)
        if description not in str(self._error):  # as it is in a missing target's
            self.lines.append(description)

    def _trace(
        self, recording: Recording | Path, game: Game | GameFile, suffix: str, tested: Session | None
    ) -> int | None:
        """Returns the frame at which the trace's replay diverged, if it did."""
        with self._attempt("trace"):
            from simulator.tools.trace import Failure, write_trace  # it takes 20 ms, and only a failure needs it

            page = self._results.file(f"trace{suffix}.html")
            source = game if isinstance(game, Game) else game.path
            failure = Failure(self._failure, self._error, tested.device) if tested else None
            summary = write_trace(recording, page, game=source, failure=failure, title=self._title)
            self._note("trace", page, f"open {page.resolve().as_uri()} in a browser")
            return summary.divergence.frame if summary.divergence else None
        return None

    def _note(self, kind: str, path: Path, how: str) -> None:
        self.files.append((kind, path))
        self.lines.append(f"{kind + ':':<10} {how}")

    @contextmanager
    def _attempt(self, kind: str) -> Iterator[None]:
        try:
            with suppress_output():
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a game's handler may call sys.exit or pytest.fail
            self.lines.append(f"{kind + ':':<10} could not be written ({type(error).__name__}: {error})")
