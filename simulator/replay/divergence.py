"""`DivergenceError`: a replay that differs from its recording, with its differences and their likely cause."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.folders import STARTER, STARTER_FOLDER
from engine.assets.names import is_code
from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from engine.files import shell_path
from engine.frame.display_list import DisplayList
from engine.runtime.game import Game
from simulator.recording.format import Header, current_system
from simulator.recording.recording import Recording
from simulator.replay.differences import Difference
from simulator.session.loader import GameFile, InstalledGame, digest_of

MAX_LISTED = 8  # differences, or files
PLAYED_COLOR = (255, 48, 48)
RECORDED_COLOR = (0, 208, 255)

_SYSTEM_NAMES = {"os": "", "python": "Python ", "numpy": "numpy ", "pocketsim": "pocketsim "}
_LIKELY_CAUSES = (
    "The likely causes are looping over a set of strings or of objects, an unseeded random generator of the game's "
    "own (use self.random), a library that reads the wall clock, a test that changed the game's state directly, "
    "or an edit to the recording."
)


class DivergenceError(PocketsimError, AssertionError):
    """A replay drew or did something other than what was recorded. `frame` is the first that differs."""

    exit_code = 1

    def __init__(self, recording: Recording, game: Game | GameFile, frame: int, what: str = "") -> None:
        """`what` says what happened, if that is more than that the game drew or did something else."""
        super().__init__()
        self.recording = recording
        self.game = game
        self.frame = frame
        self._what = what
        self.is_drawn_alike = False
        """Whether only its effects differ."""
        self.exception: tuple[int, str] | None = None
        """The frame and the class's name of an exception that the game went on to raise."""
        self.differences: list[Difference] = []
        """What changed, each with a `message`, a `rect` and a `recorded_rect`."""
        self.differences_frame = frame
        """The frame that `differences` describe: `frame`, or a later one that the recording has a keyframe of."""
        self.picture: DisplayList | None = None
        """That frame as it was played."""
        self.cause = ""
        self.advice = ""

    @property
    def what(self) -> str:
        """What happened, as a clause."""
        what = self._what or f"the game {'did' if self.is_drawn_alike else 'drew'} something else"
        if self.exception:
            frame, name = self.exception
            what += f", and at frame {frame} it raised {name}"
        return what

    @property
    def summary(self) -> str:
        """One line: the frame, and the first difference."""
        what = self.differences[0] if self.differences else self.what
        return f"{self.recording.path} diverges at frame {self.frame} ({self.frame / FRAME_RATE:.2f} s): {what}."

    def __str__(self) -> str:
        start = f"{self.recording.path} diverges at frame {self.frame} ({self.frame / FRAME_RATE:.2f} s): {self.what}."
        ending = f"{self.cause} {self.advice}".strip()
        if not self.differences:
            return f"{start} {ending}"
        when = "" if self.differences_frame == self.frame else f" At frame {self.differences_frame}:"
        alike = list(Counter(map(str, self.differences)).items())
        lines = [f"  {text}" + f" ({count} times)" * (count > 1) for text, count in alike[:MAX_LISTED]]
        others = sum(count for _, count in alike[MAX_LISTED:])
        if others:
            lines.append(f"  and {others} more")
        return "\n".join([start + when, *lines, ending])

    def __reduce__(self) -> tuple[Any, ...]:
        """To cross from a worker process, without the game, the recording's lines or the picture."""
        names = "differences", "differences_frame", "is_drawn_alike", "exception", "cause", "advice"
        state = {name: getattr(self, name) for name in names}
        recording = Recording(self.recording.header, path=self.recording.path)
        return type(self), (recording, None, self.frame, self._what), state

    def screenshot(self) -> NDArray[np.uint8] | None:
        """The frame with each difference outlined: red where it is now, and blue where it was recorded."""
        import PIL.Image  # a browser has neither Pillow nor the software renderer
        import PIL.ImageDraw

        from simulator.render.software.rasteriser import rasterise

        if self.picture is None:
            return None
        image = PIL.Image.fromarray(rasterise(self.picture))
        scale = self.picture.scale
        x, y = self.picture.origin
        pen = PIL.ImageDraw.Draw(image)
        width = max(2, min(image.size) // 200)
        boxes = []
        for color, side in ((RECORDED_COLOR, "recorded_rect"), (PLAYED_COLOR, "rect")):
            for rect in filter(None, (getattr(difference, side) for difference in self.differences)):
                left = max(rect.left * scale + x - width, 0)
                top = max(rect.top * scale + y - width, 0)
                right = max(min(rect.right * scale + x + width, image.width - 1), left)
                bottom = max(min(rect.bottom * scale + y + width, image.height - 1), top)
                pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), outline="black", width=width + 2)
                boxes.append(((left, top, right, bottom), color))
        for box, color in boxes:  # over every dark edge
            pen.rectangle(box, outline=color, width=width)
        return np.asarray(image)

    def explain(self, app: InstalledGame, findings: list[str]) -> None:
        """Set `cause` and `advice`. `findings` are the game's lines that were seen to be nondeterministic."""
        header = self.recording.header
        changed = changed_files(header, app)
        system = _system_change(header)
        update = f"If the change is intended, run `pocketsim replay {shell_path(self.recording.path)} --update`"
        self.advice = f"{update}, or play the same input with --no-verify." if changed or system else ""
        if changed:
            others = f" and {len(changed) - MAX_LISTED} more" if len(changed) > MAX_LISTED else ""
            files = f"The game's files have changed since it was recorded: {', '.join(changed[:MAX_LISTED])}{others}."
        elif any(is_code(name) for name in header.files):
            files = "The game's files are as recorded."
        else:
            files = "The recording does not say what the game's source was, so that may have changed."
        guess = "" if changed or system or findings else _LIKELY_CAUSES
        self.cause = " ".join(filter(None, [files, system, guess])) + "".join(f"\n{line}" for line in findings)
        if findings:
            self.advice = ""


def changed_files(header: Header, app: InstalledGame) -> list[str]:
    """The game's files that are no longer as the recording lists them."""
    running = list(app.namespace.digests.values()) if app.namespace else []  # a renamed module is not a changed one
    # A site holds the starter art among the game's own files.
    for name in header.files:
        folder, _, file = name.rpartition("/")
        if folder.endswith(STARTER) and _is_inside(name) and os.path.isfile(STARTER_FOLDER / file):
            running.append(digest_of(STARTER_FOLDER / file))
    return [
        name if os.path.isfile(app.folder / name) else f"{name} (gone)"
        for name, digest in header.files.items()
        if digest not in running and _is_inside(name) and not _has_digest(app.folder / name, digest)
    ]


def _is_inside(name: str) -> bool:
    """Whether a name stays in the game's folder on any system. A stranger's recording must not probe other files."""
    path = PureWindowsPath(name)
    return name.isprintable() and not path.anchor and ".." not in path.parts


def _has_digest(path: Path, digest: str) -> bool:
    return os.path.isfile(path) and digest_of(path) == digest


def _system_change(header: Header) -> str:
    here = current_system()
    keys = [key for key in _SYSTEM_NAMES if header.system.get(key, here[key]) != here[key]]
    if not keys:
        return ""
    then = ", ".join(f"{_SYSTEM_NAMES[key]}{header.system[key]!s:.60}" for key in keys)
    now = ", ".join(f"{_SYSTEM_NAMES[key]}{here[key]!s:.60}" for key in keys)
    return (
        f"It was recorded on {then}, and this is {now}. The last digits of math.sin, sum and other float arithmetic "
        "differ between systems and versions, and a simulation can magnify them."
    )
