"""`App`: the application without its native window, which feeds it input and draws its display lists."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path

from engine.errors import PocketsimError, UsageError
from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList
from engine.frame.passes import Texture
from engine.geometry.vectors import Rect, Vec
from simulator.device.moments import checked_moment
from simulator.device.profile import Profile
from simulator.device.services.clock import WallClock
from simulator.device.services.speaker import SpeakerEnd
from simulator.recording.recording import UnverifiedError
from simulator.render.image_files import save_image
from simulator.render.software.rasteriser import rasterise
from simulator.replay.follower import JourneyError
from simulator.replay.playback import DivergenceError, Playback
from simulator.replay.timeline import Crashed, Seeking, Timeline
from simulator.session.error_report import exit_code, for_terminal
from simulator.session.session import Session
from simulator.window import output_files
from simulator.window.input.commands import COMMANDS, DeviceCommands
from simulator.window.input.controls import Controls
from simulator.window.input.key_fingers import check_points
from simulator.window.input.pose import LEAN_DEGREES
from simulator.window.outside import Outside
from simulator.window.platform.audio_output import AudioOutput
from simulator.window.platform.clock import StepClock
from simulator.window.platform.watcher import Watcher
from simulator.window.views import bars
from simulator.window.views.device_screen import DeviceScreen
from simulator.window.views.immediate_ui import STAGE, ImmediateUI
from simulator.window.views.inspector import REFRESH_SECONDS, Inspector
from simulator.window.views.popups import DevicePicker, Notices, draw_key_list
from simulator.window.views.stage import Stage, next_of
from simulator.window.views.stage_view import draw_stage
from simulator.window.views.window_state import TimelineStatus, WindowState

SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8)
IDLE_SECONDS = 0.2  # between ticks while nothing moves


@dataclass(frozen=True)
class Settings:
    """The command line's options for the window."""

    scale: float | None = None
    keys: Mapping[str, Vec] = field(default_factory=dict)
    record: Path | None = None
    watch: bool = False
    mute: bool = False
    speed: float = 1
    frames: int | None = None  # to close after
    screenshot: Path | None = None  # to save on closing


class App:
    """Owns the window's parts, advances them, and carries out commands. No part refers back to it."""

    def __init__(self, source: Session | Playback, settings: Settings, wall_clock: WallClock | None = None) -> None:
        timeline = Timeline(source, self)
        self.timeline = timeline
        self.ui = ImmediateUI()
        self.notices = Notices()
        self.audio = AudioOutput(not settings.mute)
        self._speaker_end = SpeakerEnd(play=self.audio.handle)
        self.outside = Outside(self.notices)
        self.stage = Stage(timeline.record, settings.scale)
        self.screen = DeviceScreen(timeline, self.notices, self.perform)
        self.device = DeviceCommands(timeline, self.notices.say)
        self.inspector = Inspector(self.ui, timeline, self.device, self.perform, self.outside.connection)
        self._picker = DevicePicker(timeline.record.profile, partial(self.perform, "switch_device"))
        self.controls = Controls(
            timeline, self.stage, self.screen, self.ui, self._picker, self.device.tilt, settings.keys, self.perform
        )
        self.minimised = False
        self.finished = False
        self.now = time.perf_counter()
        self._settings = settings
        self._speed = settings.speed
        self._actions = self._action_table()
        self._clock = StepClock()
        self._wall_clock = wall_clock  # without one, live play does not follow the real time
        self._watcher = Watcher()
        self._key_list_open = False
        self._has_diverged = False
        self._has_launched = False
        self._drawn: tuple[object, ...] = ()  # the `_appearance` when the window was last drawn
        self._quit_code = 0
        self._first_playback = source if isinstance(source, Playback) else None

    def launch(self) -> None:
        """Start the game. If it cannot start, the app is `finished`, unless it is watched and so can be fixed."""
        self.notices.update(self.now)
        self._watch(self._settings.watch)
        self.timeline.launch()
        record = self.timeline.record
        self._has_launched = True
        if not record.error:
            check_points(self._settings.keys, record.mapping, record.profile.name)
        self.stage.update(self.now, record, 0)
        self.stage.motion.finish_turn()

    def quit(self, code: int = 0) -> None:
        """Ask to close, with this exit code unless the game has failed."""
        self.finished = True
        self._quit_code = code

    def close(self) -> None:
        """End the game, and write the files that the settings ask for."""
        self.finished = True
        self._watch(False)
        self._finish_replay()
        try:
            if self._settings.screenshot and (self.timeline.head or not self.timeline.error):
                self._write_screenshot(self._settings.screenshot)
                print(f"Saved {self._settings.screenshot}")
        finally:
            self.timeline.close()
            self.outside.close()
            self.audio.reset()
        if self._settings.record:
            note = output_files.unchecked_note(self.timeline.session, self._settings.record)
            if note:
                print(note)

    def _finish_replay(self) -> None:
        """Say how much of a replay was verified, and fail one that lacks checksums or could not be followed."""
        if playback := self.timeline.playback:
            print(playback.summary(), flush=True)
        if self._first_playback and not self.exit_code:
            try:
                self._first_playback.require_checksums(self._settings.frames)
                self._first_playback.require_journey()
            except (UnverifiedError, JourneyError) as error:
                print(for_terminal(error), file=sys.stderr)
                self._quit_code = error.exit_code

    @property
    def exit_code(self) -> int:
        """The code for the command to exit with."""
        return exit_code(self.timeline.error) if self.timeline.error else int(self._has_diverged) or self._quit_code

    # Time

    def tick(self, now: float) -> float:
        """Bring everything up to `now`. Returns the seconds until there is more to do."""
        timeline = self.timeline
        self.now = now
        self.notices.update(now)
        self._reload_if_saved()
        is_halted = bool(timeline.paused or self.minimised or self.screen.editor or isinstance(timeline.state, Crashed))
        if is_halted or isinstance(timeline.state, Seeking):
            self._clock.stop()
        is_resuming = any(event.kind == "resume" for event in timeline.queue)
        is_away = timeline.record.state not in ("active", "ended") and not is_resuming
        self.audio.set_paused(is_halted or is_away or not timeline.live)
        self._advance(self._clock.due(now, self._speed))
        self.stage.update(now, timeline.record, LEAN_DEGREES * self.device.tilt.now.x if timeline.live else 0)
        self.controls.update(now)

        if isinstance(timeline.state, Seeking):
            return 0
        wait = IDLE_SECONDS if is_halted else self._clock.wait(self._speed)
        if self.stage.motion.moving:
            return min(wait, 1 / 60)
        return max(wait, 1 / 70) if self._speed > 1 else wait

    def _advance(self, steps: int) -> None:
        timeline = self.timeline
        limit = self._settings.frames
        if limit is not None:
            steps = min(steps, max(limit - timeline.head, 0))
        if steps and timeline.live:
            self.device.step(steps)
            self._correct_clock()
        head = timeline.head
        was_live = timeline.live
        started = time.perf_counter()
        with self.inspector.splitting_step(is_shown=self.stage.inspector_open and steps > 0) as is_slowed:
            timeline.advance(steps)
        if steps and timeline.head > head and not is_slowed:
            self.inspector.step_seconds.append((time.perf_counter() - started) / (timeline.head - head))
        if was_live:
            self.outside.frame_times.add(head, timeline.head, time.perf_counter() - started)
        self.outside.hand_over(timeline.session)
        if limit is not None and not isinstance(timeline.state, Seeking):
            has_ended = timeline.head == timeline.span[1] if timeline.replaying else timeline.record.state == "ended"
            is_over = has_ended or self._has_diverged or timeline.error is not None
            self.finished |= timeline.head >= limit or (is_over and not self._settings.watch)

    def _correct_clock(self) -> None:
        """The correction goes before the player's events, so that `on_resume` sees the right time."""
        session = self.timeline.session
        if (session.device.running or self.timeline.queue) and (seconds := session.device.clock.seconds_behind()):
            session.send("correct_clock", seconds=seconds)

    # Drawing

    @property
    def needs_redraw(self) -> bool:
        """Whether the window would look other than when it was last drawn."""
        return self._appearance() != self._drawn

    def invalidate(self) -> None:
        """Make the window need a redraw."""
        self._drawn = ()

    def draw_screen(self) -> DisplayList:
        """The device's screen, upright."""
        return self.screen.draw(self.stage.resting_zoom * self.stage.ratio)

    def draw_window(self, screen: Texture, size: tuple[int, int]) -> DisplayList:
        """The whole window. `screen` holds the pixels of `draw_screen`, and is `size` large."""
        ui = self.ui
        state = self._state()
        window = Rect(0, 0, *self.stage.size)
        self._drawn = self._appearance()
        ui.begin(self.stage.size, self.stage.ratio)
        draw_stage(ui, state, screen, size, self.perform)
        if self.stage.inspector_open:
            self.inspector.draw(state)
        bars.draw_toolbar(ui, state, self.perform)
        bars.draw_timeline(ui, state, self.perform)
        self.notices.draw(ui, state.layout.stage)
        if self._picker.open:
            self._picker.draw(ui, window, state.layout.stage.y)
        elif self._key_list_open:
            draw_key_list(ui, window, state.keys, state.taken_keys, partial(self.perform, "help"))
        else:
            bars.draw_tip(ui, window)
        return ui.finish(STAGE)

    def _state(self) -> WindowState:
        stage = self.stage
        screen = self.screen
        timeline = self.timeline
        is_on = {
            "inspector": stage.inspector_open,
            "help": self._key_list_open,
            "teach": screen.editor,
            "devices": self._picker.open,
            screen.overlay or "": True,
        }
        return WindowState(
            layout=stage.layout,
            resting_zoom=stage.resting_zoom,
            shake_offset=stage.motion.shake_offset,
            record=timeline.record,
            screen=screen.mapping,
            status=TimelineStatus.of(timeline),
            speed=self._speed,
            tilt=self.device.tilt.now if timeline.live else None,
            keys=self._settings.keys,
            taken_keys=self.controls.taken_keys(),
            markers=self.controls.markers() if screen.shows_game else None,
            active=frozenset(name for name in is_on if is_on[name]),
        )

    def _appearance(self) -> tuple[object, ...]:
        """All that can change the window's pixels, apart from commands."""
        stage = self.stage
        status = TimelineStatus.of(self.timeline)
        return (
            self.timeline.record._replace(frame=0),
            bars.time_label(status),
            status.rewound,
            status.seek,
            status.replaying and 1 + status.position * 1000 // max(status.span[1], 1),
            stage.size,
            stage.ratio,
            stage.motion.turn,
            stage.motion.shake_offset,
            self.device.tilt.now,
            self.notices.shown,
            self.controls.revision,
            stage.inspector_open and not status.paused and self.now // REFRESH_SECONDS,
        )

    # The timeline's listener

    def crashed(self, error: BaseException, live: bool) -> None:
        """Report it, and wait for a fix."""
        self.audio.reset()
        output_files.report_crash(error, self.timeline.session if live else None)
        if isinstance(error, KeyboardInterrupt) or not (self._has_launched or self._settings.watch):
            self.finished = True
        self._watch(not self.finished)

    def diverged(self, error: DivergenceError) -> None:
        """Warn of it. In a replay it also fails the command."""
        if self.timeline.replaying:
            self._has_diverged = True
            self.notices.warn(str(error))
        else:
            self.notices.warn(f"From frame {error.frame} the game did not play the same way again. {error.cause}")

    def launching(self) -> None:
        """Connect the real ends, in time for the sounds and requests of `on_add`."""
        self.timeline.session.device.connect(self.outside.ends)
        self.audio.reset()
        self.timeline.session.device.connect({"speaker": self._speaker_end})

    def went_live(self) -> None:
        """Connect the new session to the audio, the watcher and the file of `--record`."""
        session = self.timeline.session
        self._watch(self._settings.watch)
        if self._wall_clock:
            session.device.connect({"clock": self._wall_clock})
        if session.device.speaker.end is not self._speaker_end:
            self.launching()
        if self._settings.record:
            try:
                session.recorder.stream_to(self._settings.record)
            except PocketsimError as error:
                if not self._has_launched:
                    raise
                self.notices.warn(f"{error} The game continues; {COMMANDS['save'].key_label()} saves its recording.")

    # Commands

    def perform(self, name: str, /, *arguments: object) -> None:
        """Carry out a command. One that cannot be done gives a warning, and the game continues."""
        try:
            self._actions[name](*arguments)
        except PocketsimError as error:
            self.notices.warn(str(error))
        self.invalidate()

    def _action_table(self) -> dict[str, Callable[..., object]]:
        device = self.device
        timeline = self.timeline
        return {
            "rotate_left": partial(device.rotate, -1),
            "rotate_right": partial(device.rotate, 1),
            "face_up": partial(device.lay, "face_up"),
            "face_down": partial(device.lay, "face_down"),
            "fold": device.fold,
            "half_fold": device.half_fold,
            "shake": device.shake,
            "home": device.home,
            "lock": device.lock,
            "call": device.call,
            "memory": device.memory_warning,
            "photo": device.photo,
            "relaunch": partial(timeline.send, "relaunch"),
            "devices": lambda: self._picker.toggle(timeline.record.profile),
            "switch_device": self._switch_device,
            "pause": self._toggle_pause,
            "back": partial(timeline.step_by, -1),
            "forward": partial(timeline.step_by, 1),
            "back_far": partial(timeline.step_by, -FRAME_RATE),
            "forward_far": partial(timeline.step_by, FRAME_RATE),
            "scrub": timeline.scrub,
            "slower": partial(self._change_speed, -1),
            "faster": partial(self._change_speed, 1),
            "cycle_speed": partial(self._change_speed, 1, wrap=True),
            "reload": self._reload,
            "restart": self._restart,
            "save": self._save_recording,
            "screenshot": self._save_screenshot,
            "teach": self._toggle_editor,
            "type": self._type,
            "inspector": self.stage.toggle_inspector,
            "maps": partial(self.screen.toggle_overlay, "maps"),
            "heat_map": partial(self.screen.toggle_overlay, "heat_map"),
            "larger": partial(self.stage.change_scale, 1),
            "smaller": partial(self.stage.change_scale, -1),
            "help": self._toggle_key_list,
            "dismiss": self._dismiss,
            "say": self.notices.say,
            "quit": self.quit,
        }

    def _toggle_pause(self) -> None:
        if self.timeline.paused:
            self.timeline.play()
        else:
            self.timeline.go_to(self.timeline.position)

    def _type(self, text: str) -> None:
        if self.screen.editor:
            self.screen.editor.type(text)
        else:
            self.timeline.send("text", text=text)

    def _change_speed(self, direction: int, wrap: bool = False) -> None:
        self._speed = next_of(SPEEDS, self._speed, direction) or (SPEEDS[0] if wrap else self._speed)

    def _toggle_key_list(self) -> None:
        self._key_list_open = not self._key_list_open

    def _toggle_editor(self) -> None:
        self.controls.lose_focus()
        self.screen.toggle_editor()

    def _dismiss(self) -> None:
        active = self._state().active
        for name in ("devices", "help", "teach", "inspector"):
            if name in active:
                self.perform(name)
                return

    def _reload(self) -> None:
        if self.timeline.session.app.file is None:
            raise UsageError("This game was given as an object, so there is no file to reload.")
        self.timeline.reload()

    def _restart(self) -> None:
        seek = self.timeline.state
        if isinstance(seek, Seeking) and seek.seconds_left is not None:
            self._relaunch(start=seek.restart.start)

    def _switch_device(self, profile: Profile) -> None:
        self._relaunch(device=profile)
        self.stage.update(self.now, self.timeline.record, 0)
        self.stage.fit_device()
        self.controls.update(self.now)

    def _relaunch(self, **changes: object) -> None:
        if self._settings.record:  # which is about to start again
            self._save_recording()
        self.controls.lose_focus()
        session = self.timeline.session
        clock = session.device.clock
        now = clock.peek() + timedelta(seconds=clock.seconds_behind() or 0)
        settings = {**session.options.settings, "now": checked_moment(now)}
        self._wall_clock = self._wall_clock and self._wall_clock.restarted()
        self.timeline.relaunch(orientation=self.timeline.record.held, settings=settings, **changes)

    def _save_recording(self) -> None:
        session = self.timeline.session
        path = output_files.save_unique(output_files.name_of(session), ".jsonl", self.timeline.recording().save)
        self.notices.tell(f"Saved the recording. To see it:\n  {output_files.replay_command(session, path)}")
        if note := output_files.unchecked_note(session, path):
            self.notices.tell(note)

    def _save_screenshot(self) -> None:
        path = output_files.save_unique(output_files.name_of(self.timeline.session), ".png", self._write_screenshot)
        self.notices.tell(f"Saved {path}")

    def _write_screenshot(self, path: Path) -> None:
        save_image(path, rasterise(self.timeline.record.display_list))

    def _watch(self, wanted: bool) -> None:
        if wanted:
            self._watcher.follow(self.timeline.session)
        else:
            self._watcher.stop()

    def _reload_if_saved(self) -> None:
        if saved := self._watcher.saved(self.timeline.session):
            names = [path.name for path in saved[:3]] + (["…"] if len(saved) > 3 else [])
            self.notices.tell(f"Reloading: {', '.join(names)} changed")
            self.perform("reload")
