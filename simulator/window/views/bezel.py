"""The device's body: its shape from the profile, and its image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Image
from engine.frame.color import rgba
from engine.geometry.vectors import Rect
from simulator.device.profile import Profile
from simulator.window.views.immediate_ui import STAGE

SHADOW = 16  # points around the body
MAX_SIDE = 2400  # pixels; a larger image is stretched
TABLET_WIDTH = 600  # points
FOLDING_BORDER = 16

Shade = Sequence[float] | NDArray[Any]
Piece = tuple[tuple[int, int, int, int], Rect]  # an area of the image, and its place in panel coordinates


@dataclass(frozen=True)
class BezelGeometry:
    """The parts of the body, in panel coordinates."""

    panel: Rect
    body: Rect
    radius: float
    screen_radius: float
    home_button: Rect | None = None
    earpiece: Rect | None = None
    cutout: Rect | None = None  # a notch reaches above the panel, and an island does not
    hinge: Rect | None = None  # the spine of a closed phone, or the line across an open one
    lens: Rect | None = None  # of a closed phone's camera, drawn in the frame since its real place is not known

    @classmethod
    def of(cls, profile: Profile) -> BezelGeometry:
        """The body of a profile's device."""
        panel = Rect(0, 0, profile.width, profile.height)
        corner = min(profile.corner_radius, min(panel.size) / 2)
        is_tablet = min(panel.size) >= TABLET_WIDTH
        cutout = None
        if profile.cutout != "none":
            top = profile.cutout_top if profile.cutout == "island" else -profile.cutout_height
            bottom = profile.cutout_height + max(top, 0)
            cutout = Rect((panel.width - profile.cutout_width) / 2, top, profile.cutout_width, bottom - top)
        if profile.folds:
            return cls._folding(profile, panel, corner)
        if profile.home_indicator or cutout:
            if is_tablet:
                border = 46
            elif profile.cutout == "notch":
                border = 21
            else:
                border = 18
            return cls(
                panel=panel, body=panel.inset(-border), radius=corner + border, screen_radius=corner, cutout=cutout
            )
        side = 64 if is_tablet else 24
        end = 72 if is_tablet else 92
        button = 44 if is_tablet else 58
        earpiece = None
        if "proximity" in profile.hardware:
            earpiece = Rect.around((panel.center.x, 3 - end / 2), 62, 9)
        return cls(
            panel=panel,
            body=panel.inset(-side, -end),
            radius=44 if is_tablet else 56,
            screen_radius=corner,
            home_button=Rect.around((panel.center.x, panel.bottom + end / 2 - 2), button, button),
            earpiece=earpiece,
        )

    @classmethod
    def _folding(cls, profile: Profile, panel: Rect, corner: float) -> BezelGeometry:
        body = panel.inset(-FOLDING_BORDER)
        radius = corner + FOLDING_BORDER
        if profile.is_unfolded:
            line = Rect.around(body.center, body.width, 3)
            return cls(panel=panel, body=body, radius=radius, screen_radius=corner, hinge=line)
        spine = Rect(body.x - 11, body.y + 14, 11 + radius, body.height - 28)
        lens = Rect.around((panel.center.x, -5.5), 7, 7)
        return cls(panel=panel, body=body, radius=radius, screen_radius=corner, hinge=spine, lens=lens)

    @property
    def covers_screen(self) -> bool:
        """Whether the body hides part of the panel, and so is drawn over it."""
        return bool(self.screen_radius or self.cutout)

    @property
    def sleep_button(self) -> Rect:
        """On the top edge, or on the right of a phone with no home button."""
        if self.home_button or min(self.panel.size) >= TABLET_WIDTH:
            return Rect(self.body.right - self.radius - 62, self.body.y - 3, 56, 8)
        return Rect(self.body.right - 5, self.panel.height * 0.24, 8, 96)

    @property
    def side_buttons(self) -> list[Rect]:
        """The mute switch and the volume buttons."""
        if self.hinge:
            return []
        left = self.body.x - 2.5
        if self.home_button:
            return [Rect(left, -14, 8, 26), Rect(left, 34, 8, 88)]
        top = self.radius + 30
        return [Rect(left, top, 8, 30), Rect(left, top + 62, 8, 60), Rect(left, top + 138, 8, 60)]


def bezel_image(bezel: BezelGeometry, pixels_per_point: float) -> tuple[Image, list[Piece]]:
    """The body's image, and the pieces of it to draw. Few sizes are made, so that resizing stays smooth."""
    in_halves = math.ceil(pixels_per_point * 2 - 0.01) / 2
    largest = MAX_SIDE / max(bezel.body.size)
    return _image(bezel, min(in_halves, largest))


@lru_cache(maxsize=4)
def _image(bezel: BezelGeometry, scale: float) -> tuple[Image, list[Piece]]:
    """Only four strips around the screen are painted and drawn. The middle is most of the image, and is never seen."""
    area = bezel.body.inset(-SHADOW)
    width = round(area.width * scale)
    height = round(area.height * scale)
    end = min(max(bezel.screen_radius, bezel.cutout.bottom if bezel.cutout else 0), bezel.panel.height / 2 - 8)
    hole = bezel.panel.inset(4, end + 4).moved(-area.x, -area.y)
    left = int(hole.x * scale)
    top = int(hole.y * scale)
    right = int(hole.right * scale)
    bottom = int(hole.bottom * scale)
    strips = [
        (0, 0, width, top),
        (0, bottom, width, height - bottom),
        (0, top, left, bottom - top),
        (right, top, width - right, bottom - top),
    ]
    pixels = np.zeros((height, width, 4), np.uint8)
    pieces = []
    for x, y, w, h in strips:
        place = Rect(area.x + x / scale, area.y + y / scale, w / scale, h / scale)
        sheet = _Sheet(place, scale)
        _paint(sheet, bezel, place, scale)
        pixels[y : y + h, x : x + w] = sheet.straight_pixels()
        pieces.append(((x, y, w, h), place))
    return Image(pixels), pieces


def _paint(sheet: _Sheet, bezel: BezelGeometry, area: Rect, scale: float) -> None:
    sheet.fill(bezel.panel.inset(-2), 0, rgba(STAGE)[:3])  # a square screen's corners reach past a round body
    _paint_body(sheet, bezel, area, scale)
    corner = bezel.screen_radius
    if bezel.home_button:
        sheet.fill(bezel.panel.inset(-3), corner + 3, (33, 35, 41))
        _paint_home_button(sheet, bezel.home_button)
    sheet.fill(bezel.panel.inset(-2), corner + 2, (0, 0, 0))
    if bezel.earpiece:
        _paint_earpiece(sheet, bezel.earpiece)
    if bezel.covers_screen:
        _cut_screen(sheet, bezel)
    if bezel.lens:
        sheet.fill(bezel.lens, bezel.lens.width / 2, (30, 33, 44))
        sheet.fill(bezel.lens.inset(1.5), bezel.lens.width / 2 - 1.5, (22, 36, 74))


def _paint_body(sheet: _Sheet, bezel: BezelGeometry, area: Rect, scale: float) -> None:
    body = bezel.body
    x, y = sheet.grid(area)
    edge = _distance(x, y, body, bezel.radius)
    sheet.blend(area, 0.42 * np.clip(1 - edge / SHADOW, 0, 1) ** 2.5, (0, 0, 0))
    for button in (bezel.sleep_button, *bezel.side_buttons):
        sheet.fill(button, 2, (140, 146, 156))
    if bezel.lens and bezel.hinge:  # closed, so the spine shows behind the body
        spine_x, _ = sheet.grid(bezel.hinge)
        round_metal = np.interp(spine_x - bezel.hinge.x, (0, 4, 9, 12, 60), (70, 185, 110, 55, 40))
        sheet.fill(bezel.hinge, 9, round_metal[..., None] * (0.97, 0.99, 1.03))

    # The rim is a rounded band that catches the light along its length.
    along = 0.84 + 0.16 * np.cos((x * 0.8 + y) / max(body.size) * 11)
    across = np.interp(-edge, (0, 1, 2.5, 5, 6.5), (110, 215, 245, 165, 90))
    shine = 1 if bezel.home_button else 0.62
    sheet.fill(body, bezel.radius, (along * across * shine)[..., None] * (0.97, 0.99, 1.03), area)
    slope = (body.right - x) / body.width * 0.9 + (y - body.y) / body.height
    gloss = np.clip((0.62 - slope) * 400 * scale, 0, 1) * np.clip(1 - (y - body.y) / body.height * 1.6, 0, 1) * 20
    curve = np.exp(np.minimum(edge + 6.5, 0) / 3) * 14
    glass = curve[..., None]
    if bezel.home_button:
        glass = (gloss + curve)[..., None] + (10, 11, 14)
    sheet.fill(body.inset(6.5), bezel.radius - 6.5, glass, area)
    if bezel.hinge and not bezel.lens:  # open, so the two halves of the rim meet
        sheet.fill(bezel.hinge.inset(0, -9), 0, (96, 100, 108), outline=1)
        sheet.fill(bezel.hinge, 0, (12, 13, 16))


def _paint_earpiece(sheet: _Sheet, ear: Rect) -> None:
    sheet.fill(ear.inset(-1.5), ear.height / 2 + 1.5, (44, 47, 54))
    sheet.fill(ear, ear.height / 2, (2, 2, 3))
    sheet.fill(ear.inset(3, ear.height * 0.28), ear.height * 0.22, (58, 61, 68))


def _paint_home_button(sheet: _Sheet, home: Rect) -> None:
    sheet.fill(home, home.width / 2, (48, 51, 58))
    _, y = sheet.grid(home)
    dish = np.clip((y - home.y) / home.height, 0, 1) ** 2 * 30
    sheet.fill(home.inset(1.2), home.width / 2 - 1.2, dish[..., None] + (4, 5, 7), home)
    mark = home.inset(home.width * 0.335)
    sheet.fill(mark, mark.width * 0.27, (178, 183, 192), outline=1.8)


def _cut_screen(sheet: _Sheet, bezel: BezelGeometry) -> None:
    """Make the screen transparent, apart from its corners and its cut-out, which holds the camera."""
    x, y = sheet.grid(bezel.panel)
    outside = _distance(x, y, bezel.panel, bezel.screen_radius)
    cutout = bezel.cutout
    if cutout:
        is_notch = cutout.y < 0
        visible = cutout.bottom - max(cutout.y, 0)
        inside = -_distance(x, y, cutout, min(visible * (0.7 if is_notch else 0.5), cutout.width / 2))
        fillet = 6  # rounds the corners where a notch meets the screen's edge
        outside = np.hypot(np.maximum(outside + fillet, 0), np.maximum(inside + fillet, 0)) - fillet
    sheet.erase(bezel.panel, outside)
    if cutout:
        middle = cutout.bottom - visible * (0.62 if is_notch else 0.5)
        if is_notch:
            _paint_earpiece(sheet, Rect.around((cutout.center.x, middle), cutout.width / 4, 5))
        lens = Rect.around((cutout.center.x + cutout.width * (0.22 if is_notch else 0.35), middle), 11, 11)
        sheet.fill(lens, 5.5, (20, 22, 30))
        sheet.fill(lens.inset(3), 2.5, (22, 36, 74))


class _Sheet:
    """Premultiplied floats, painted in points."""

    def __init__(self, area: Rect, scale: float) -> None:
        self._area = area
        self._scale = scale
        self.pixels = np.zeros((round(area.height * scale), round(area.width * scale), 4), np.float32)
        self._x = area.x + (np.arange(self.pixels.shape[1], dtype=np.float32) + 0.5) / scale
        self._y = area.y + (np.arange(self.pixels.shape[0], dtype=np.float32)[:, None] + 0.5) / scale

    def grid(self, rect: Rect) -> tuple[NDArray[Any], NDArray[Any]]:
        rows, columns = self._slices(rect)
        return self._x[columns], self._y[rows]

    def fill(self, rect: Rect, radius: float, shade: Shade, within: Rect | None = None, outline: float = 0) -> None:
        """A `shade` that varies is given on the grid of `within`."""
        distance = _distance(*self.grid(within or rect), rect, radius)
        if outline:
            distance = np.abs(distance + outline / 2) - outline / 2
        self.blend(within or rect, np.clip(0.5 - distance * self._scale, 0, 1), shade)

    def blend(self, rect: Rect, alpha: NDArray[Any], shade: Shade) -> None:
        part = self.pixels[self._slices(rect)]
        alpha = alpha[..., None]
        part *= 1 - alpha
        part[..., :3] += alpha * np.asarray(shade, np.float32)
        part[..., 3:] += alpha

    def erase(self, rect: Rect, distance: NDArray[Any]) -> None:
        """Where `distance`, on the grid of `rect`, is negative."""
        self.pixels[self._slices(rect)] *= np.clip(0.5 + distance * self._scale, 0, 1)[..., None]

    def straight_pixels(self) -> NDArray[np.uint8]:
        alpha = self.pixels[..., 3:]
        straight = np.concatenate([self.pixels[..., :3] / np.maximum(alpha, 1e-4), alpha * 255], axis=2)
        return (straight + 0.5).clip(0, 255).astype(np.uint8)

    def _slices(self, rect: Rect) -> tuple[slice, slice]:
        x, y, width, height = (part * self._scale for part in rect.moved(-self._area.x, -self._area.y))
        rows = slice(max(int(y - 1), 0), max(int(y + height + 2), 0))
        columns = slice(max(int(x - 1), 0), max(int(x + width + 2), 0))
        return rows, columns


def _distance(x: NDArray[Any], y: NDArray[Any], rect: Rect, radius: float) -> NDArray[Any]:
    """To a rounded rectangle's edge; negative inside."""
    across = np.abs(x - rect.center.x) - (rect.width / 2 - radius)
    down = np.abs(y - rect.center.y) - (rect.height / 2 - radius)
    outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    return np.asarray(outside + np.minimum(np.maximum(across, down), 0) - radius)
