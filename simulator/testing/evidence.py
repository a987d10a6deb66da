"""What a failing test leaves behind: each simulator's recording, last screen and trace."""

from __future__ import annotations

import io
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from engine.game import Game
from simulator.driver.pictures import save_picture
from simulator.driver.session import Session
from simulator.testing.results import Results, shown

MAX_SESSIONS = 4  # of one test: the last that it made


def sessions_in(values: Iterable[object], error: BaseException) -> list[Session]:
    """The sessions behind `values`, and behind the variables of each frame that `error` passed through."""
    from simulator.driver.playback import Playback
    from simulator.driver.simulator import Simulator

    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    sessions = []
    for value in [*values, *(value for frame in frames for value in list(frame.f_locals.values()))]:
        if issubclass(type(value), (Simulator, Playback)):  # `isinstance` would wake lazy proxies
            sessions += [held for held in vars(value).values() if isinstance(held, Session)]
    return list(dict.fromkeys(sessions))[-MAX_SESSIONS:]


class Evidence:
    """Never raises: whatever goes wrong here must not hide the test's own failure."""

    def __init__(self, results: Results, title: str, failure: str) -> None:
        self._results, self._title, self._failure = results, title, failure
        self.lines: list[str] = []
        self.files: list[tuple[str, Path]] = []

    def leave(self, session: Session, suffix: str = "") -> None:
        source = session.app._source
        game = source if isinstance(source, Game) else None
        recording = None
        with self._attempt("recording"):
            recording = session.save_recording(self._results.file(f"recording{suffix}.jsonl"), overwrite=True)
            how = f"Simulator.replay({str(recording)!r}, game=…)" if game else f"pocketsim replay {shown(recording)}"
            self._note("recording", recording, how)
        if frame := session.device.display_list:
            with self._attempt("screen"):
                from simulator.render.software import rasterise

                screen = self._results.file(f"screen{suffix}.png")
                save_picture(screen, rasterise(frame))
                self._note("screen", screen, shown(screen))
        if recording:
            with self._attempt("trace"):
                self._trace(recording, game, suffix)

    def _trace(self, recording: Path, game: Game | None, suffix: str) -> None:
        from simulator.testing.trace import write_trace

        page = self._results.file(f"trace{suffix}.html")
        summary = write_trace(recording, page, game=game, failure=self._failure, title=self._title)
        self._note("trace", page, f"open {page.resolve().as_uri()} in a browser")
        if divergence := summary.divergence:
            self.lines.append(
                f"From frame {divergence.frame} a replay differs from what this test saw. A recording holds input "
                "alone, not what a test sets on a layer or what a Game object kept from an earlier launch."
            )

    def _note(self, kind: str, path: Path, how: str) -> None:
        self.files.append((kind, path))
        self.lines.append(f"{kind + ':':<10} {how}")

    @contextmanager
    def _attempt(self, kind: str) -> Iterator[None]:
        try:
            with hushed():
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a game's handler may call sys.exit or pytest.fail
            self.lines.append(f"{kind + ':':<10} could not be written ({type(error).__name__}: {error})")


@contextmanager
def hushed() -> Iterator[None]:
    """Play a game again without its prints and warnings being seen again."""
    with redirect_stdout(_Nowhere()), redirect_stderr(_Nowhere()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)
