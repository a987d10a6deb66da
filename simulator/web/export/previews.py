"""Pictures of a game's first frame, which the page shows while it loads.

They are drawn in a process of their own, from the packed files alone, with no saved game, no network and none of this
computer's environment. So they show nothing that a new player would not see.
"""

from __future__ import annotations

import base64
import io
import json
import os
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import PIL.Image

from engine.assets.images.image import Pixels
from simulator.device.device import Device
from simulator.render.software.rasteriser import rasterise
from simulator.session.loader import GameFile
from simulator.session.session import Session
from simulator.web.errors import ExportError
from simulator.web.export import trial
from simulator.web.export.archives import Files
from simulator.web.host.browser import Page, PagePlacement, browser_profile, place

# A visitor gets the picture for the one of these that is most like their page: see page/start.js.
_PAGES = (
    Page(390, 700, density=1.5, handheld=True),
    Page(820, 360, density=1.5, angle=90, handheld=True),
    Page(820, 360, density=1.5, angle=270, handheld=True),
    Page(1280, 720, density=1.25),
    Page(480, 720, density=1.25),
)
_BLANK_RANGE = 48  # levels of colour, within which a frame shows nothing
# The backdrop is these rows and columns of the picture at a small size. The browser stretches it, which blurs it.
_SMALL_SIDE = 41
_BACKDROP_LINES = (0, 0, 8, 16, 24, 32, 40, 40)
_COMPUTER_NAMES = {"getlogin", "gethostname", "getfqdn", "uname", "getnode"}


class Previews(NamedTuple):
    """The pictures by file name, and for each kind of page which to show and how."""

    pictures: Files
    pages: list[dict[str, Any]]


def draw_previews(
    files: Mapping[str, bytes],
    main: str,
    originals: Iterable[Path],
    size: Sequence[float] | None,
    orientations: Sequence[str],
    names: Collection[str],
) -> Previews:
    """The previews of the game in `files`, whose code has these `names`. A game that fails here has none."""
    previews = Previews({}, [])
    if not _COMPUTER_NAMES.isdisjoint(names) or {"platform", "node"}.issubset(names):
        return previews
    placements = {page: place(page, size, orientations) for page in _PAGES}
    with trial.packed_copy(files) as folder:
        request = {
            "main": str(folder / main),
            "absent": [str(path) for path in originals],
            "size": size,
            "orientations": orientations,
        }
        with suppress(ExportError):
            trial.run_module(__name__, request, folder.parent)
        previews.pictures.update({path.name: path.read_bytes() for path in folder.parent.glob("*.webp")})

    for page, placement in placements.items():
        name = _file_name(placement)
        if name in previews.pictures:
            fills_page = sorted(placement.box[2:]) == sorted((page.width, page.height))
            previews.pages.append(
                {
                    "isWide": page.width > page.height,
                    "angle": page.angle if page.handheld else None,
                    "picture": name,
                    "shape": placement.box[2] / placement.box[3],
                    "quarterTurns": placement.quarter_turns,
                    "backdrop": _backdrop(previews.pictures[name]) if fills_page and size else None,
                }
            )
    return previews


def _file_name(placement: PagePlacement) -> str:
    """Screens of one shape share a picture."""
    return f"{placement.orientation.partition('_')[0]}-{round(10 * placement.panel[1] / placement.panel[0])}.webp"


def _backdrop(picture: bytes) -> str:
    """The colours of the picture's edges as an address, to go round it on a page of another shape."""
    with PIL.Image.open(io.BytesIO(picture)) as image:
        small = np.asarray(image.resize((_SMALL_SIDE, _SMALL_SIDE), PIL.Image.Resampling.BOX))
    buffer = io.BytesIO()
    PIL.Image.fromarray(small[np.ix_(_BACKDROP_LINES, _BACKDROP_LINES)]).save(buffer, "PNG")
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def _first_frame(main: Path, placement: PagePlacement) -> Pixels | None:
    """The first after any transition. If that is blank, the one a second later, and if that is too, None."""
    session = Session(
        GameFile(main, main.stem),
        device=browser_profile(placement, max_texture_size=4096, hardware=["accelerometer", "gyroscope", "vibration"]),
        orientation=placement.orientation,
        limits="off",
        record=False,
    )
    with closing(session):
        session.launch().step()
        while session.device.frame < trial.FRAMES and _is_coming_on(session.device):
            session.step()
        for frames in (0, trial.FRAMES):
            session.step(frames)
            pixels = rasterise(session.current_frame())
            if any(np.ptp(pixels[..., channel]) > _BLANK_RANGE for channel in range(3)):
                return pixels
    return None


def _is_coming_on(device: Device) -> bool:
    return device.running and any(layer.transition < 1 and not layer.exiting for layer in device.scene.layers[-1:])


def _main() -> None:
    request = json.load(sys.stdin)
    output = Path.cwd()
    main = Path(request["main"])
    os.chdir(main.parent)
    system_root = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}  # which Windows needs
    os.environ.clear()
    os.environ.update(system_root, HOME=str(output), USERPROFILE=str(output), USER="web_user", LOGNAME="web_user")
    sys.addaudithook(trial.FileWatcher(request["absent"]))
    for page in _PAGES:
        placement = place(page, request["size"], request["orientations"])
        target = output / _file_name(placement)
        if not target.exists():
            pixels = _first_frame(main, placement)
            if pixels is None:
                return
            PIL.Image.fromarray(pixels).save(target, quality=80)


if __name__ == "__main__":
    _main()
