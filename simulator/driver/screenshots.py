"""Compares the screen with a stored picture."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from engine.assets.folders import RESULTS
from engine.assets.images.image import Pixels
from engine.errors import InvalidValueError, PocketsimError, plural
from simulator.device.services.language import DEFAULT_LANGUAGE
from simulator.render.image_files import TEXT_KEY, TEXT_VERSION, save_image
from simulator.session.session import Session

UPDATE_VARIABLE = "POCKETSIM_UPDATE_SCREENSHOTS"
_UPDATE = f"run pytest with --pocketsim-update-screenshots (or set {UPDATE_VARIABLE}=1)"
_OLD_TEXT = (
    " The reference seems to be from an older pocketsim, whose TrueType text had different pixels: text is now shaped "
    "and rasterised by HarfBuzz, alike on every machine. Such a reference needs updating once."
)
_RENAME = "give each a name of its own"


class ScreenshotError(PocketsimError, AssertionError):
    """The screen is not as its reference shows it, or there is no reference."""

    exit_code = 1


class ScreenshotPaths(NamedTuple):
    """Where a test's screenshots are read and written."""

    test_file: Path  # its references lie beside it
    result: Callable[[str], Path]  # where to write a result of this name
    confirmed: set[Path]  # the references that this run has matched or stored


current_paths: ContextVar[ScreenshotPaths | None] = ContextVar("current_paths", default=None)
"""Set by the pytest plugin for each test."""


def assert_screenshot(session: Session, name: str, tolerance: int, max_pixels: int) -> None:
    """Raise ScreenshotError unless the screen matches its reference, or the reference is being updated."""
    from simulator.render.software.rasteriser import rasterise  # at the top, it would be added to every site

    if not isinstance(tolerance, int) or not 0 <= tolerance < 255:
        raise InvalidValueError(f"The tolerance is {tolerance!r}. It takes whole levels of a colour, from 0 to 254.")
    if not isinstance(max_pixels, int) or max_pixels < 0:
        raise InvalidValueError(f"max_pixels is {max_pixels!r}. It takes a count of pixels, from 0 up.")
    here = current_paths.get() or _paths_of_caller()
    reference = _reference(session, name, here.test_file)
    actual = rasterise(session.current_frame())
    try:
        expected, is_current = _read(reference)
    except ValueError as error:
        problem = f"The screenshot {name!r} {error}."
        pictures = {"actual": actual}
    else:
        difference = _difference(expected, actual)
        wrong = difference > tolerance
        if expected.shape == actual.shape and wrong.sum() <= max_pixels:
            here.confirmed.add(reference)
            return
        problem = f"The screen differs from {reference}: {_mismatch(expected, actual, difference, tolerance)}."
        if not is_current and session.device.scene.texts:
            problem += _OLD_TEXT
        pictures = {"expected": expected, "actual": actual, "difference": _highlighted(actual, wrong)}
    if reference in here.confirmed:
        lines = [f"{problem} In this run it already stands for another screen. If both are right, {_RENAME}."]
    elif os.environ.get(UPDATE_VARIABLE, "").lower() not in ("", "0", "false", "no"):
        save_image(reference, actual)
        here.confirmed.add(reference)
        return
    else:
        lines = [f"{problem} If the screen is right, {_UPDATE}."]
    for role, pixels in pictures.items():
        path = here.result(f"{reference.stem}-{role}.png")
        save_image(path, pixels)
        lines.append(f"  {role + ':':<11} {path}")
    raise ScreenshotError("\n".join(lines))


def _reference(session: Session, name: str, test_file: Path) -> Path:
    """A plain name gets a picture for each device, orientation and language. One that ends in .png is a path."""
    if isinstance(name, (str, os.PathLike)) and os.fspath(name).lower().endswith(".png"):
        return test_file.parent / name
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w .+-]{0,99}", name):
        raise InvalidValueError(
            f"A screenshot cannot be named {name!r}. Use up to 100 letters, digits, spaces and dashes, "
            "or give the path of a .png file."
        )
    device = re.sub(r"\W+", "-", session.device.name.lower()).strip("-")
    parts = [name, device, session.device.orientation]
    if (language := session.options.settings["language"]) != DEFAULT_LANGUAGE:
        parts.append(language)
    return test_file.parent / "screenshots" / test_file.stem / f"{'-'.join(parts)}.png"


def _paths_of_caller() -> ScreenshotPaths:
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__name__", "").startswith("simulator."):
        frame = frame.f_back
    script = Path(frame.f_globals.get("__file__", "script") if frame else "script").resolve()
    return ScreenshotPaths(script, lambda name: Path(RESULTS, script.stem, name), set())


def _read(reference: Path) -> tuple[Pixels, bool]:
    """Its pixels, and whether it says that its text was rasterised as text is today."""
    try:
        with PIL.Image.open(reference) as image:
            return np.asarray(image.convert("RGB")), image.info.get(TEXT_KEY) == TEXT_VERSION
    except FileNotFoundError:
        raise ValueError(f"has no reference at {reference}") from None
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        raise ValueError(f"has a reference that cannot be read as a picture, {reference}") from None


def _difference(expected: Pixels, actual: Pixels) -> NDArray[np.int16]:
    """For each pixel of the screen, by how much its worst channel is off. One that the reference lacks is all off."""
    height, width = np.minimum(expected.shape[:2], actual.shape[:2])
    difference = np.full(actual.shape[:2], 255, np.int16)
    shared = np.s_[:height, :width]
    difference[shared] = np.abs(actual[shared].astype(np.int16) - expected[shared]).max(axis=2)
    return difference


def _mismatch(expected: Pixels, actual: Pixels, difference: NDArray[np.int16], tolerance: int) -> str:
    if expected.shape != actual.shape:
        return f"it is {actual.shape[1]}×{actual.shape[0]}, not {expected.shape[1]}×{expected.shape[0]}"
    rows, columns = np.nonzero(difference > tolerance)
    return (
        f"{plural(len(rows), 'pixel is', 'pixels are')} off by more than {tolerance} levels "
        f"(at worst {difference.max()}), between ({columns.min()}, {rows.min()}) and ({columns.max()}, {rows.max()})"
    )


def _highlighted(actual: Pixels, wrong: NDArray[np.bool_]) -> Pixels:
    """The screen in pale grey, with the wrong pixels red."""
    picture = np.repeat((190 + actual.mean(axis=2, keepdims=True) // 4).astype(np.uint8), 3, axis=2)
    picture[wrong] = 255, 0, 0
    return picture
