"""`App`: the whole application but for the native window, which feeds it input and draws its pictures."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import PocketsimError, UsageError
from engine.geometry import Vec
from simulator.device.panel import Panel
from simulator.driver.pictures import save_picture
from simulator.driver.playback import DivergenceError, Playback
from simulator.driver.report import exit_code
from simulator.driver.session import Session
from simulator.window import bars, keepsakes
from simulator.window.clock import StepClock
from simulator.window.commands import Command
from simulator.window.controls import Controls
from simulator.window.fingers import Fingers
from simulator.window.history import Moment
from simulator.window.inspector import REFRESH_SECONDS, Inspector
from simulator.window.layout import INSPECTOR, MIN_WIDTH, Case, Layout
from simulator.window.lesson import Lesson, stroke_file
from simulator.window.loudspeaker import Loudspeaker
from simulator.window.notices import Notices
from simulator.window.phone import Phone
from simulator.window.posture import LEAN_DEGREES, Motion, angle_of
from simulator.window.screens import SystemScreens
from simulator.window.surface import Surface
from simulator.window.time_machine import TimeMachine
from simulator.window.watcher import Watcher

SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8)
SCALES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
AT_REST_SECONDS = 0.2  # between ticks while nothing moves


@dataclass(frozen=True)
class Settings:
    scale: float | None = None
    keys: Mapping[str, Vec] = field(default_factory=dict)
    record: Path | None = None
    watch: bool = False
    mute: bool = False
    speed: float = 1
    frames: int | None = None  # to close after
    screenshot: Path | None = None  # to save on closing


class App:
    def __init__(self, source: Session | Playback, settings: Settings) -> None:
        self.settings, self.keys, self.speed, self.scale = settings, settings.keys, settings.speed, settings.scale
        self.machine: TimeMachine = TimeMachine(source, self, settings.record)
        self.profile = self.machine.session.device.profile
        self.case, self.panel = Case.of(self.profile), Panel(self.profile.width, self.profile.height)
        self.size: tuple[float, float] = self.case.window_size(self.scale or 1, False)
        self.ratio = 1.0
        self.wanted_size: tuple[float, float] | None = None  # for the native window to take
        self.chrome, self.glass, self.notices = Surface(), Surface(), Notices()
        self.fingers = Fingers(self.machine, self.case.panel)
        self.phone: Phone = Phone(self.machine, self.notices.say)
        self.motion = Motion(self.moment.upright)
        self.screens = SystemScreens(self.glass, self.machine.send)
        self.controls, self.inspector = Controls(self), Inspector(self)
        self.loudspeaker = Loudspeaker(not settings.mute)
        self.lesson: Lesson | None = None
        self.key_list_open = self.shows_maps = self.minimised = self.finished = False
        self.stale = True  # the picture on the monitor is out of date
        self.now = time.perf_counter()
        self._clock = StepClock()
        self._looks: tuple[object, ...] = ()
        self._watcher = Watcher()
        self._has_diverged = self._is_up = False

    def launch(self) -> None:
        """A game that cannot start raises its error, unless it is watched and so can be fixed."""
        self.notices.update(self.now)
        self._watch(self.settings.watch)
        if not self.machine.replaying:
            self.machine.session.device.speaker.listener = self.loudspeaker.hear
        self.machine.launch()
        self._watch(self.settings.watch)
        self.motion, self._is_up = Motion(self.moment.upright), True

    def close(self) -> None:
        self._watch(False)
        self.loudspeaker.stop_all()
        self.machine.session.device.speaker.listener = None
        try:
            if self.settings.screenshot and self._is_up:
                self._write_screenshot(self.settings.screenshot)
                print(f"Saved {self.settings.screenshot}")
        finally:
            self.machine.close()

    @property
    def exit_code(self) -> int:
        return exit_code(self.machine.error) if self.machine.error else int(self._has_diverged)

    # What there is to show

    @property
    def moment(self) -> Moment:
        return self.machine.moment

    @property
    def title(self) -> str:
        game = self.machine.recorded.device.game
        return str(game.title) if game and game.title else keepsakes.name_of(self.machine.session)

    @property
    def layout(self) -> Layout:
        lean = LEAN_DEGREES * self.phone.tilt.now.x if self.machine.live else 0
        return Layout(self.case, self.size, self.ratio, self.inspector.open, self.motion.turn, lean, self.scale)

    @property
    def resting_zoom(self) -> float:
        """The layout's zoom once the phone has stopped turning."""
        turn = angle_of(self.moment.upright)
        return Layout(self.case, self.size, self.ratio, self.inspector.open, turn, 0, self.scale).zoom

    @property
    def shows_game(self) -> bool:
        return self.moment.state == "active" and not self.moment.error and not self.lesson

    @property
    def glass_orientation(self) -> str:
        """Which way up the picture on the glass is. The system's own screens are portrait, as on the phone."""
        moment = self.moment
        if moment.error and not self.lesson:
            return moment.upright
        return moment.orientation if self.lesson or self.shows_game else "portrait"

    def key_points(self) -> dict[str, Vec]:
        """Where on the panel each `--key` presses, if that is on the screen now."""
        orientation = self.moment.orientation
        on_screen = {
            key: point for key, point in self.keys.items() if self.panel.viewport(orientation).clamp(point) == point
        }
        return {key: self.panel.to_raw(orientation, *point) for key, point in on_screen.items()}

    def resize(self, size: tuple[float, float], ratio: float = 1) -> None:
        """Once the user has resized the window, the phone fills it."""
        if math.dist(size, self.size) > 2:
            self.scale = None
        self.size, self.ratio, self.stale = size, ratio, True

    # Time

    def tick(self, now: float) -> float:
        """Bring everything up to `now`. Returns the seconds until there is more to do."""
        machine, before, self.now = self.machine, self.moment, now
        self._reload_if_saved()
        is_halted = machine.paused or self.minimised or self.lesson or (machine.error and machine.cursor is None)
        if is_halted or machine.goal is not None:
            self._clock.stop()
        is_away = before.state not in ("active", "ended") and all(event.kind != "resume" for event in machine.queue)
        self.loudspeaker.set_audible(machine.live and not is_halted and not is_away)
        self.fingers.rest(now)
        self._advance(self._clock.due(now, self.speed))
        self.fingers.keep_only(machine.fingers_alive())

        moment = self.moment
        if moment.frame > before.frame and moment.shaken and not before.shaken:
            self.motion.shake(now, 16)
        elif moment.frame > before.frame and moment.vibrations > before.vibrations:
            self.motion.shake(now, 3)
        self.motion.update(now, moment.upright)
        self.notices.update(now)
        looks = self._what_shows()
        self.stale, self._looks = self.stale or looks != self._looks, looks

        if machine.goal is not None:
            return 0
        wait = AT_REST_SECONDS if is_halted else self._clock.wait(self.speed)
        return min(wait, 1 / 60) if self.motion.moving else max(wait, 1 / 70) if self.speed > 1 else wait

    def _advance(self, steps: int) -> None:
        machine, limit = self.machine, self.settings.frames
        if limit is not None:
            steps = min(steps, max(limit - machine.head, 0))
        if steps and machine.live:
            self.phone.step(steps)
        head, started = machine.head, time.perf_counter()
        machine.advance(steps)
        if steps and machine.head > head:
            self.inspector.step_seconds.append((time.perf_counter() - started) / (machine.head - head))
        if limit is not None and machine.goal is None:
            has_ended = machine.head == machine.span[1] if machine.replaying else self.moment.state == "ended"
            is_over = has_ended or self._has_diverged or machine.error is not None
            self.finished |= machine.head >= limit or (is_over and not self.settings.watch)

    def _what_shows(self) -> tuple[object, ...]:
        """All that can change the picture with no input."""
        machine, moment = self.machine, self.moment
        return (
            moment._replace(frame=0), bars.time_label(self), bars.status(self), self.motion.turn, self.motion.shudder,
            self.phone.tilt.now, self.notices.shown, machine.goal is not None and machine.head,
            machine.replaying and machine.position * 1000 // max(machine.span[1], 1),
            self.inspector.open and not machine.paused and self.now // REFRESH_SECONDS,
        )  # fmt: skip

    # What the time machine tells us

    def crashed(self, error: Exception, live: bool) -> None:
        session = self.machine.session
        self.loudspeaker.stop_all()
        keepsakes.report_crash(error, session if live else None)
        if not self._is_up and not self.settings.watch:
            self.finished = True
        else:
            self._watch(True)

    def diverged(self, error: DivergenceError) -> None:
        if self.machine.replaying:
            self._has_diverged = True
            self.warn(str(error))
        else:
            cause = str(error).partition(". ")[2].partition(" Record it again")[0]
            self.warn(f"From frame {error.frame} the game did not play the same way again. {cause}")

    def went_live(self) -> None:
        self._watch(self.settings.watch)
        speaker = self.machine.session.device.speaker
        speaker.listener = self.loudspeaker.hear
        self.loudspeaker.stop_all()
        for loop in speaker.loops.values():
            self.loudspeaker.hear(loop)

    # Commands

    def perform(self, command: Command) -> None:
        self.attempt(lambda: command.action(self))

    def attempt(self, action: Callable[[], object]) -> None:
        """What cannot be done is said, and the game goes on."""
        try:
            action()
        except PocketsimError as error:
            self.warn(str(error))
        self.stale = True

    def warn(self, message: str) -> None:
        print(f"warning: {message}", file=sys.stderr)
        self.notices.say(message, is_warning=True)

    def tell(self, message: str) -> None:
        print(message, flush=True)
        self.notices.say(message)

    def pause_or_play(self) -> None:
        self.machine.play() if self.machine.paused else self.machine.go_to(self.machine.position)

    def change_speed(self, by: int, wrap: bool = False) -> None:
        self.speed = _next_of(SPEEDS, self.speed, by) or (SPEEDS[0] if wrap else self.speed)

    def change_scale(self, by: int) -> None:
        if scale := _next_of(SCALES, self.resting_zoom, by):
            self.scale = scale
            self.size = self.wanted_size = self.case.window_size(scale, self.inspector.open)

    def toggle_inspector(self) -> None:
        self.inspector.open = not self.inspector.open
        width = self.size[0] + (INSPECTOR if self.inspector.open else -INSPECTOR)
        self.size = self.wanted_size = max(width, MIN_WIDTH), self.size[1]

    def toggle_maps(self) -> None:
        self.shows_maps = not self.shows_maps

    def toggle_key_list(self) -> None:
        self.key_list_open = not self.key_list_open

    def teach(self) -> None:
        self.controls.lose_focus()
        self.lesson = None if self.lesson else Lesson(stroke_file(self.machine.session), self.tell)

    def dismiss(self) -> None:
        if self.key_list_open:
            self.key_list_open = False
        elif self.lesson:
            self.teach()
        elif self.inspector.open:
            self.toggle_inspector()

    def quit(self) -> None:
        self.finished = True

    def reload(self) -> None:
        if self.machine.session.app.file is None:
            raise UsageError("This game was given as an object, so there is no file to reload.")
        self.machine.reload()

    def save_recording(self) -> None:
        session = self.machine.recorded
        path = keepsakes.keep(keepsakes.name_of(session), ".jsonl", session.save_recording)
        self.tell(f"Saved the recording. To see it:\n  {keepsakes.replay_command(session, path)}")

    def save_screenshot(self) -> None:
        self.tell(f"Saved {keepsakes.keep(keepsakes.name_of(self.machine.session), '.png', self._write_screenshot)}")

    def _write_screenshot(self, path: Path) -> None:
        from simulator.render.software import rasterise

        save_picture(path, rasterise(self.moment.picture))

    def _watch(self, wanted: bool) -> None:
        self._watcher.follow(self.machine.session) if wanted else self._watcher.stop()

    def _reload_if_saved(self) -> None:
        if saved := self._watcher.saved(self.machine.session):
            self.tell(f"Reloading: {', '.join(path.name for path in saved[:3])}{', …' * (len(saved) > 3)} changed")
            self.attempt(self.reload)


def _next_of(choices: tuple[float, ...], value: float, by: int) -> float | None:
    return next((choice for choice in choices[::by] if (choice - value) * by > 0.01), None)
