"""`Follower`: does what a recording's player meant, on a game that has changed or on another screen.

It aims each touch at the same thing wherever that now is, waits for what comes later than it did, scrolls to what a
list hides, fails a request that is new, and checks that the game goes through the same layers. `--update`, `--device`
and the audit all use it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from engine.assets.folders import RESULTS
from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList
from engine.frame.scene import KEYBOARD_COVERS, Drawn, PlacedControl, Scene, is_in_view, outline_of
from engine.geometry.vectors import Rect, Vec
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.network.events import REPLY
from simulator.recording import targets
from simulator.recording.format import EventLine
from simulator.recording.targets import TouchTarget
from simulator.replay.journey import Arrival, Journey, TargetedTouch, arrivals_between
from simulator.replay.new_requests import NewRequests
from simulator.session import scrolling
from simulator.session.observers import RunObserver
from simulator.session.session import Session

PATIENCE = 10 * FRAME_RATE  # how long a target or a layer is waited for
SAME_PLACE = 0.02  # units by which a box may differ from its stored form


class JourneyError(PocketsimError):
    """The game no longer lets a recording's player do what they did."""

    exit_code = 1
    frame = 0
    """The recording's frame at which it could not be followed."""
    picture: DisplayList | None = None
    """The screen at which it gave up."""

    def save_picture(self, name: str) -> str:
        """Save `picture` among the results. Returns a sentence that says where, or nothing if there is none."""
        # A browser has neither Pillow nor the software renderer.
        from simulator.render.image_files import save_image
        from simulator.render.software.rasteriser import rasterise

        if self.picture is None:
            return ""
        path = Path(RESULTS, f"{name}.png")
        save_image(path, rasterise(self.picture))
        return f"The screen at that step is in {path}."


class _Aim:
    """Moves one finger's path: with the box that it is in, or from a new start to a new end."""

    def __init__(self, path: TargetedTouch, boxes: tuple[Rect, Rect] | None, start: Vec, end: Vec | None) -> None:
        self._finger_path = path
        self._boxes = boxes
        self._start_shift = start - path.landing.point
        self._end_shift = self._start_shift if end is None or path.lift is None else end - path.lift.point
        self._position = path.landing.panel
        self._travelled = 0.0

    @property
    def is_unchanged(self) -> bool:
        """Whether the finger goes just where it did."""
        is_still = self._start_shift.length < 1e-6 and self._end_shift.length < 1e-6
        return is_still and (self._boxes is None or _is_same(*self._boxes))

    def next_point(self, x: float, y: float) -> Vec:
        """Where the finger goes in place of its next recorded position, in game units."""
        self._travelled += math.dist(self._position, (x, y))
        self._position = Vec(x, y)
        point = self._finger_path.landing.point_of(x, y)
        if self._boxes:
            return _moved(point, *self._boxes)
        share = self._travelled / self._finger_path.length if self._finger_path.length else 0
        return point + self._start_shift.lerp(self._end_shift, share)


def _is_same(old: Rect, new: Rect) -> bool:
    return all(abs(one - other) <= SAME_PLACE for one, other in zip(old, new, strict=True))


def _moved(point: Vec, old: Rect, new: Rect) -> Vec:
    """The point that lies in `new` as `point` does in `old`."""
    if _is_same(old, new):
        return point
    across = (point.x - old.x) / old.width if old.width else 0.5
    down = (point.y - old.y) / old.height if old.height else 0.5
    return new.at(across, down)


def _place_on(scene: Scene, thing: Drawn, target: TouchTarget) -> Vec:
    """The place on or beside `thing` that the finger had, or its middle if that place misses it or does not show."""
    outline = outline_of(thing)
    if _is_same(target.box, outline) and thing.clip.contains(target.point):
        return target.point
    point = _moved(target.point, target.box, outline)
    if outline.contains(point) and thing.clip.contains(point):
        return point
    # A label stands for its backing, which may be a banner over the board that the finger was really meant for.
    beside = target.point + (outline.center - target.box.center)
    if thing.clip.contains(beside) and targets.thing_meant_at(scene, beside) == thing:
        return beside
    return thing.point


class _Route(RunObserver):
    """Notes the layers that arrive, and stops the run at one that the journey does not have there."""

    def __init__(self, session: Session, journey: Journey) -> None:
        self._session = session
        self._journey = journey
        self.is_checked = True
        self.delay = 0
        """How many frames the run is behind the recording."""
        self.stack: Sequence[str] = []
        self.arrivals: list[Arrival] = []
        self.wrong_turn = ""

    def on_frame(self, device: Device) -> None:
        stack = device.layer_names
        if stack == self.stack:
            return
        for arrival in arrivals_between(device.frame, self.stack, stack):
            if self.is_checked and not self.wrong_turn:
                self.wrong_turn = self._compare(arrival)
            self.arrivals.append(arrival)
        self.stack = stack
        if self.is_checked and self.wrong_turn:
            self._session.stop()

    def _compare(self, arrival: Arrival) -> str:
        journey = self._journey
        here = f"the game goes to {_names(arrival.stack)} at frame {arrival.frame}"
        if len(self.arrivals) < len(journey.arrivals):
            recorded = journey.arrivals[len(self.arrivals)]
            if recorded.name != arrival.name:
                return f"{here}, where it went to {_names(recorded.stack)} at frame {recorded.frame}"
        elif journey.last_stack is not None or arrival.frame - self.delay <= journey.known_until:
            return f"{here}, where it stayed where it was"
        return ""


def _names(stack: Sequence[str]) -> str:
    return " > ".join(stack) or "its end"


class _SentEvents(RunObserver):
    """Collects the events of a scroll."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._earlier = len(device.pending)
        self.lines: list[EventLine] = []

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        for event in events[self._earlier :]:
            if event.kind != REPLY.kind:  # which `NewRequests` sent
                self.lines.append(EventLine(self._device.frame, event))
        self._earlier = 0


class Follower:
    """Plays a journey in a session that has just been launched.

    After its first `problem`, and from the recording's frame `gives_up_at`, it still aims at what it can find, but
    waits for nothing. `is_other_screen` says that the panel is not the recorded one, so that every touch is converted.
    """

    def __init__(
        self,
        session: Session,
        journey: Journey,
        *,
        is_other_screen: bool = False,
        patience: int = PATIENCE,
        gives_up_at: float = math.inf,
    ) -> None:
        self.session = session
        self.problem: JourneyError | None = None
        self.crash: BaseException | None = None
        """What the game raised, if `follow` played it."""
        self.changes: list[str] = []
        """What it did differently from the recording, in words."""
        self.sent: list[list[EventLine]] = []
        """What it sent in place of each of the journey's events."""
        self._journey = journey
        self._is_other_screen = is_other_screen
        self._patience = patience
        self._gives_up_at = gives_up_at
        self._route = _Route(session, journey)
        self._new_requests = NewRequests(session.device, journey)
        self._awaited = 0  # how many of the journey's arrivals have been waited for
        self._aims: dict[int, _Aim | None] = {}  # of each finger that is moved; None drops it
        self._touches = 0
        self._frame = 0  # of the recording
        self._has_left_for_good = False  # the player left the game, on a device that ends it then

    @property
    def length(self) -> int:
        """The journey's length, with all that it has waited."""
        return self._journey.length + self._route.delay

    @property
    def added_replies(self) -> list[EventLine]:
        """What it sent beside `sent`: a failure for each request that the recording has no reply to."""
        return self._new_requests.replies

    def play(self, *, keeps_going: bool = False, until: float = math.inf) -> None:
        """Follow the journey: to its end, to its first problem, or to the run's frame `until`."""
        session = self.session
        observers: list[RunObserver] = [self._route]
        if self._journey.requests is not None:
            observers.append(self._new_requests)
        with session.running_game(), session.sending_recorded_events(), session.observed_by(*observers):
            for index, line in enumerate(self._journey.events):
                if line.frame + self._route.delay >= until:
                    break
                self._reach(line.frame)
                if self.problem and not keeps_going:
                    return
                self.sent.append([])
                self._send(line.event, self._journey.paths.get(index))
                if self.problem and not keeps_going:
                    return
            if until < self.length:
                self._step_to(int(until))
            else:
                self._finish()

    # Keeping time

    def _reach(self, frame: int) -> None:
        """Play up to a frame of the recording. A layer that arrives late delays all that follows it by as much."""
        route = self._route
        self._frame = frame
        if frame >= self._gives_up_at:
            route.is_checked = False
        self._step_to(frame + route.delay)
        for recorded in self._journey.arrivals[self._awaited :]:
            if recorded.frame > frame or not route.is_checked:
                break
            if not self._wait(lambda: len(route.arrivals) > self._awaited):
                went = f"where it went to {_names(recorded.stack)} at frame {recorded.frame}"
                self._fail(f"the game stays in {_names(route.stack)}, {went}")
                break
            lateness = route.arrivals[self._awaited].frame - recorded.frame - route.delay
            if lateness > 0:
                route.delay += lateness
                self.changes.append(f"waited {_seconds(lateness)} for {recorded.name}")
            self._awaited += 1
        self._step_to(frame + route.delay)

    def _step_to(self, frame: int) -> None:
        device = self.session.device
        while device.frame < frame and (device.running or device.pending):
            self.session.step(frame - device.frame)
            if self._route.is_checked and self._route.wrong_turn:
                self._fail(self._route.wrong_turn)
                return

    def _wait(self, is_done: Callable[[], object]) -> bool:
        """Step until something is so, or patience runs out."""
        device = self.session.device
        last = device.frame + self._patience
        while not is_done():
            if not (self._route.is_checked and device.frame < last and (device.running or device.pending)):
                return False
            self._step_to(device.frame + 1)
        return True

    def _finish(self) -> None:
        journey = self._journey
        route = self._route
        self._reach(journey.length)
        self._step_to(self.length)
        if journey.last_stack is not None and route.is_checked:
            self._check_last_layers(journey.last_stack)
        self._check_requests()

    def _check_last_layers(self, last: Sequence[str]) -> None:
        journey = self._journey
        route = self._route
        device = self.session.device

        def is_there() -> bool:  # a screen that was still leaving may have left by now
            return route.stack[-1:] == last[-1:] and not Counter(route.stack) - Counter(last)

        if self._wait(is_there):
            route.delay = max(route.delay, device.frame - journey.length)
        elif device.running:
            self._fail(f"the game is left in {_names(route.stack)}, where it was left in {_names(last)}")
        else:
            self._fail(f"the game ends at frame {device.frame:,} of {journey.length:,}, where it went on")

    def _check_requests(self) -> None:
        """A new request may fail. One that takes a recorded one's place would leave that reply untested."""
        failed = self._new_requests.failed
        never_made = self._new_requests.never_made
        if failed and never_made:
            self._fail(f"the game asks for {failed[0]}, which has no recorded reply, and no longer for {never_made[0]}")
        self.changes += [f"failed {name} as if offline, since the recording has no reply to it" for name in failed]

    def _fail(self, reason: str) -> None:
        if self._route.is_checked:
            self._route.is_checked = False
            if self._has_left_for_good and not self.session.device.running:
                reason += ": the player left the game, which ends it on a device without multitasking"
            self.problem = JourneyError(reason)
            self.problem.frame = self._frame
            self.problem.picture = self.session.device.display_list

    # Input

    def _send(self, event: HardwareEvent, path: TargetedTouch | None) -> None:
        device = self.session.device
        kind, data = event
        if self._is_other_screen and kind == "resize":  # of a browser's window, which this device does not have
            if "orientation" not in data:
                return
            event = make_event("rotate", {"orientation": data["orientation"]})
        if self._is_other_screen and kind in ("fold", "unfold") and not device.profile.folds:
            return
        if kind in ("home", "answer", "relaunch"):
            self._has_left_for_good = kind != "relaunch" and not device.profile.multitasking
        if kind == "text" and self._frame in self._journey.typing_frames:
            self._wait_for_keyboard()
        if kind == "down":
            self._touches += 1
            self._aims.pop(data["finger"], None)
            if path:
                self._aim(data["finger"], path)
        if kind in ("down", "move") and data["finger"] in self._aims:
            aim = self._aims[data["finger"]]
            if aim is None:
                return
            x, y = device.mapping.to_panel(*device.viewport.clamp(aim.next_point(data["x"], data["y"])))
            event = make_event(kind, {"finger": data["finger"], "x": round(x, 6), "y": round(y, 6)})
        self.sent[-1].append(EventLine(device.frame, event))
        self.session.send_event(event)

    def _wait_for_keyboard(self) -> None:
        device = self.session.device
        start = device.frame
        if not self._wait(lambda: device.keyboard.visible):
            when = f"frame {self._frame:,} ({_seconds(self._frame)})"
            self._fail(f"text is typed at {when}, and the keyboard is not up in {_names(device.layer_names)}")
        if device.frame > start:
            self._route.delay += device.frame - start
            self.changes.append(f"waited {_seconds(device.frame - start)} for the keyboard")

    def _aim(self, finger: int, path: TargetedTouch) -> None:
        """Wait for a finger's targets, and work out its path."""
        device = self.session.device
        landing = path.landing
        is_turning = any(event.type.may_turn or event.type.changes_screen for event in device.pending)
        if not self._is_other_screen and (is_turning or landing.role == targets.BAR):
            return
        if landing.role == targets.BAR:
            self._aims[finger] = None
            return
        start = device.frame
        if is_turning:
            self._step_to(start + 1)
        scrolled = path.lift if path.lift and path.lift.role == targets.SCROLLED else None
        target = scrolled or landing
        step = f"touch {self._touches} (frame {self._frame:,}, {_seconds(self._frame)}) is on {target}"

        def is_in_reach() -> bool:
            self._scroll_to(target)
            return self._hindrance(target) is None

        if not self._wait(is_in_reach):
            self._fail(f"{step}, {self._hindrance(target)}")
        if device.frame > start:
            self._route.delay += device.frame - start
            if not self.sent[-1] and not is_turning:
                self.changes.append(f"waited {_seconds(device.frame - start)} for {target}")
        aim = self._aim_at(path, target, step)
        if self._is_other_screen or not aim.is_unchanged:
            self._aims[finger] = aim

    def _aim_at(self, path: TargetedTouch, target: TouchTarget, step: str) -> _Aim:
        device = self.session.device
        scene = device.scene
        landing = path.landing
        thing = self._find(scene, target)
        if thing is not None and not is_in_view(thing):
            thing = None
        boxes: tuple[Rect, Rect] | None = None
        if target.role == targets.KEYBOARD:
            boxes = target.box, targets.keys_area(device)
        elif target.role == targets.NOTHING:
            boxes = target.box, self._viewport_for(target)
        elif thing is not None and (
            target.role != targets.THING or (isinstance(thing, PlacedControl) and not path.lift)
        ):
            boxes = target.box, outline_of(thing)
        start = _moved(landing.point, *boxes) if boxes else landing.point
        if thing is not None and target.role == targets.THING:
            start = _place_on(scene, thing, target)
            if boxes and start != _moved(landing.point, *boxes):
                boxes = None
        end = None
        if path.lift and target is landing:
            end = self._end(scene, path.lift, step)
            boxes = None
        aim = _Aim(path, boxes, start, end)
        covering = scene.control_at(start)
        is_for_a_control = target.locator.kind == PlacedControl.kind or target.role == targets.KEYBOARD
        if covering and not covering.is_container and not is_for_a_control:
            self._fail(f'{step}, but the {covering.class_name} "{covering.name}" is there now')
        if not aim.is_unchanged and target.locator.kind:
            moved = f"from {_shown(landing.point)} to {_shown(start)}"
            if end is not None and path.lift:
                moved += f", and let go over {path.lift} at {_shown(end)}"
            self.changes.append(f"re-aimed touch {self._touches} at {target}, {moved}")
        return aim

    def _end(self, scene: Scene, lift: TouchTarget, step: str) -> Vec | None:
        """Where a finger that carries something lets it go. None keeps the shape of its path."""
        if lift.role == targets.NOTHING:
            return _moved(lift.point, lift.box, self._viewport_for(lift))
        thing = self._find(scene, lift)
        if thing is not None and is_in_view(thing):
            return _place_on(scene, thing, lift)
        if lift.role == targets.THING:
            self._fail(f"{step}, and is let go over {lift}, which is not on the screen")
        return lift.point

    def _viewport_for(self, target: TouchTarget) -> Rect:
        """What a finger on nothing keeps its place in. In a letterboxed game it keeps its very point."""
        device = self.session.device
        is_letterboxed = device.mapping.has_design_size and device.mapping.fit != "expand"
        return target.box if is_letterboxed and target.point in device.viewport else device.viewport

    def _find(self, scene: Scene, target: TouchTarget) -> Drawn | None:
        return scene.locate(target.locator, near=target.box.center) if target.locator.kind else None

    def _hindrance(self, target: TouchTarget) -> str | None:
        """Why a finger cannot go to its target yet, as the end of a sentence. None if it can."""
        device = self.session.device
        scene = device.scene
        if target.role == targets.KEYBOARD:
            return None if device.keyboard.slid else "which is not up"
        if target.role in (targets.NOTHING, targets.BOARD):
            is_reached = target.locator.layer in ("", *targets.layers_reached(scene))
            return None if is_reached else f"which takes no touches in {_names(device.layer_names)}"
        thing = self._find(scene, target)
        if thing is None:
            return f"which is not drawn in {_names(device.layer_names)}"
        is_clear = not isinstance(thing, PlacedControl) and not thing.color[3]
        if is_clear or not (is_in_view(thing) or scene.scroll_view_around(thing)):
            return "which is not on the screen"
        if not target.is_ready:
            return None
        if isinstance(thing, PlacedControl) and not thing.control.enabled:
            return "which is disabled"
        obstacle = scene.obstacle(thing, may_be_covered=not is_in_view(thing))
        if obstacle:
            return f"but {obstacle}"
        return None if is_in_view(thing) else "which cannot be scrolled to"

    def _scroll_to(self, target: TouchTarget) -> None:
        """Drag the scroll view that hides a target, if one does."""
        session = self.session
        if target.role != targets.THING or not session.device.scene.scroll_views:
            return
        collector = _SentEvents(session.device)
        with session.observed_by(collector):
            for _ in range(scrolling.MAX_PAGES):
                if not self._scroll_once(target):
                    break
        if collector.lines:
            self.sent[-1] += collector.lines
            self.changes.append(f"scrolled to {target}")

    def _scroll_once(self, target: TouchTarget) -> bool:
        scene = self.session.device.scene
        thing = self._find(scene, target)
        view = scene.scroll_view_around(thing) if thing else None
        if thing is None or view is None:
            return False
        if _is_same(target.box, outline_of(thing)) and thing.clip.contains(target.point):
            return False
        obstacle = scene.obstacle(thing, may_be_covered=True)
        is_hidden = thing.bounds.center not in thing.clip and obstacle is None
        if not is_hidden and obstacle != KEYBOARD_COVERS:
            return False
        return scrolling.scroll_towards(self.session, view, thing.bounds.center)


def follow(
    new_session: Callable[[], Session],
    journey: Journey,
    *,
    is_other_screen: bool = False,
    force: bool = False,
    observers: Sequence[RunObserver] = (),
) -> Follower:
    """Follow a journey in a new session, which is then closed. The result's `problem` says if that failed.

    With `force`, a journey that fails is played again to its end, without the wait that came to nothing.
    """

    def play(gives_up_at: float) -> Follower:
        with closing(new_session()) as session, session.observed_by(*observers):
            follower = Follower(session, journey, is_other_screen=is_other_screen, gives_up_at=gives_up_at)
            try:
                session.launch()
                follower.play()
            except (Exception, SystemExit) as error:
                follower.crash = error
            return follower

    first = play(math.inf)
    if not (force and first.problem):
        return first
    forced = play(first.problem.frame)
    forced.problem = first.problem
    return forced


def _seconds(frames: int) -> str:
    return f"{frames / FRAME_RATE:.2f} s"


def _shown(point: Vec) -> str:
    return f"({point.x:.0f}, {point.y:.0f})"
