"""`DeviceScreen`: what is on the device's screen: the game, a system screen, an error or the stroke editor."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from engine.assets.images.image import Image
from engine.errors import PocketsimError
from engine.frame.display_list import DisplayList
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect
from simulator.render.stats import heat_map
from simulator.replay.timeline import Timeline
from simulator.window import output_files
from simulator.window.input.commands import Perform
from simulator.window.views.collision_overlay import collision_overlay
from simulator.window.views.immediate_ui import ImmediateUI
from simulator.window.views.popups import Notices
from simulator.window.views.stroke_editor import StrokeEditor, stroke_file
from simulator.window.views.system_screens import SystemScreens, draw_error


class DeviceScreen:
    """The contents of the screen at the timeline's frame."""

    def __init__(self, timeline: Timeline, notices: Notices, perform: Perform) -> None:
        self.ui = ImmediateUI()
        self.editor: StrokeEditor | None = None
        self.overlay: str | None = None  # "maps" or "heat_map"
        self._timeline = timeline
        self._notices = notices
        self._perform = perform
        self._system_screens = SystemScreens(self.ui, timeline.send)
        self._overlaid: tuple[DisplayList, DisplayList] | None = None  # the last frame, without and with the overlay

    @property
    def shows_game(self) -> bool:
        """Whether touches go to the game."""
        record = self._timeline.record
        return record.state == "active" and not record.error and not self.editor

    @property
    def mapping(self) -> ScreenMapping:
        """From the panel to points, the way up that the contents are. The system's screens are portrait."""
        record = self._timeline.record
        if self.editor or self.shows_game:
            return record.profile.mapping(record.orientation)
        return record.profile.mapping(record.upright if record.error else "portrait")

    @property
    def title(self) -> str:
        """The game's title, or else its name."""
        session = self._timeline.session
        game = session.device.game
        return str(game.title) if game and game.title else output_files.name_of(session)

    def toggle_editor(self) -> None:
        """Open or close the stroke editor."""
        self.editor = None if self.editor else StrokeEditor(stroke_file(self._timeline.session), self._notices.tell)

    def toggle_overlay(self, name: str) -> None:
        """Show this overlay in place of any other, or hide it."""
        self.overlay = None if self.overlay == name else name
        self._overlaid = None

    def draw(self, scale: float) -> DisplayList:
        """The game's frame as it is, or one of the window's own at `scale` pixels to a point."""
        record = self._timeline.record
        if self.shows_game:
            return self._with_overlay(record.display_list)
        screen = self.mapping.viewport
        safe = self.mapping.safe_area
        self.ui.begin(screen.size, scale)
        if self.editor:
            self.editor.draw(self.ui, screen, safe, partial(self._perform, "type", "\n"))
        elif record.error:
            fix = "Fix it and save to continue from this frame. " if self._timeline.session.app.file else ""
            draw_error(self.ui, screen, safe, record.error, f"{fix}Drag the timeline to look back.")
        else:
            self._system_screens.draw(screen, safe, record, self.title)
        return self.ui.finish()

    def _with_overlay(self, frame: DisplayList) -> DisplayList:
        if not self.overlay:
            return frame
        if self._overlaid is None or self._overlaid[0] is not frame:
            draw_overlay = collision_overlay if self.overlay == "maps" else self._heat_map
            try:
                self._overlaid = frame, draw_overlay(frame)
            except PocketsimError as error:
                self.overlay = None
                self._overlaid = None
                self._notices.warn(str(error))
                return frame
        return self._overlaid[1]

    def _heat_map(self, frame: DisplayList) -> DisplayList:
        """At one pixel to a point, since a dense screen has too many pixels to count at each frame."""
        density = max(self._timeline.record.profile.scale, 1)
        left, top, width, height = (round(pixels / density) for pixels in (*frame.origin, *frame.pixel_size))
        frame = replace(frame, scale=frame.scale / density, letterbox=(left, top, width, height))
        image = Image(heat_map(frame))
        self.ui.begin(frame.pixel_size, 1)
        self.ui.image(image, (0, 0, *frame.pixel_size), Rect(0, 0, *frame.pixel_size), smooth=False)
        return self.ui.finish()
