"""Watches one run of a game, and keeps its findings and a few frames of each screen."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from engine.frame.scene import Scene, without_numbers
from engine.geometry.vectors import Rect
from simulator.device.device import Device
from simulator.driver.audit import Finding, budget_findings, layout_findings
from simulator.session.observers import RunObserver

SAMPLE_FRAMES = 11  # a prime, so that a blinking label is not off at every sample
SETTLE_FRAMES = 60  # for a new screen to finish moving in
LAST_FRAMES = 150  # on the screen that a tour ends on: long enough for a slow blink
STILL_SAMPLES = 3  # in the same place, before a layout finding counts
STILL_UNITS = 2  # the ink of one digit differs from another's by less
BUDGET_EVERY = 3  # samples
MAX_SCREENS = 24
MAX_SHOTS = 3  # of one screen
MAX_NAMED_LAYERS = 3
SEPARATOR = " › "  # between the layers in a screen's name

Key = tuple[str, str, str, int]  # a finding's kind, layer and target, and which of those alike it is


@dataclass
class Shot:
    """One frame, with the findings that it shows."""

    scene: Scene
    findings: dict[Key, Finding]


@dataclass
class Visit:
    """What one run saw of one screen."""

    samples: int = 0
    layers: set[str] = field(default_factory=set)  # those drawn, and those with nothing to draw
    shots: list[Shot] = field(default_factory=list)
    findings: dict[Key, Finding] = field(default_factory=dict)  # of a budget, the worst


def screen_name(scene: Scene) -> str | None:
    """The topmost layers that are drawn. None during a transition, and while the game is not in front."""
    drawn = [layer for layer in scene.layers if layer.is_drawn]
    if not scene.active or not drawn or any(layer.transition < 1 for layer in drawn):
        return None
    names = dict.fromkeys(layer.name for layer in drawn)
    return SEPARATOR.join(list(names)[-MAX_NAMED_LAYERS:])


class ScreenNames(RunObserver):
    """Notes the screens that a run stays on, in order."""

    every = SAMPLE_FRAMES

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self._latest: str | None = None

    def on_frame(self, device: Device) -> None:
        name = screen_name(device.scene)
        if name and name == self._latest:
            self.names[name] = None
        self._latest = name


class ScreenSampler(RunObserver):
    """Audits a frame now and then, and adds to `visits` by the screen's name."""

    every = SAMPLE_FRAMES

    def __init__(self, visits: dict[str, Visit], *, after_frame: int = 0) -> None:
        self._after_frame = after_frame
        self._visits = visits
        self._streaks: dict[Key, tuple[Rect, int]] = {}  # where each finding is, and for how many samples it has been

    def on_frame(self, device: Device) -> None:
        if device.frame <= self._after_frame:
            return
        scene = device.scene
        name = screen_name(scene)
        if not name or not device.display_list or (name not in self._visits and len(self._visits) >= MAX_SCREENS):
            self._streaks = {}
            return
        visit = self._visits.setdefault(name, Visit())
        visit.layers.update(layer.name for layer in scene.layers if layer.is_drawn or "on_render" not in layer.handlers)
        shown = self._still(_keyed(layout_findings(scene, device.mapping)))
        self._keep_shot(visit, Shot(scene, shown))
        visit.findings = shown | visit.findings
        if visit.samples % BUDGET_EVERY == 0:
            for key, finding in _keyed(budget_findings(scene, device.profile)).items():
                visit.findings[key] = max(visit.findings.get(key, finding), finding, key=lambda one: one.amount)
        visit.samples += 1

    def _still(self, findings: dict[Key, Finding]) -> dict[Key, Finding]:
        """Those that have kept their place. One that is gone keeps its count, since it may be blinking."""
        streaks = self._streaks
        for key, finding in findings.items():
            assert finding.rect
            rect, count = self._streaks.get(key, (finding.rect, 0))
            if _is_same_place(rect, finding.rect):
                streaks[key] = (rect, count + 1)
            else:
                streaks[key] = (finding.rect, 1)
        return {key: finding for key, finding in findings.items() if streaks[key][1] >= STILL_SAMPLES}

    def _keep_shot(self, visit: Visit, shot: Shot) -> None:
        """A settled frame, and more only for findings that it does not show."""
        is_settling = visit.samples * SAMPLE_FRAMES <= SETTLE_FRAMES
        has_new = not shot.findings.keys() <= visit.findings.keys()
        if not visit.shots:
            visit.shots.append(shot)
        elif (is_settling or has_new) and shot.findings.keys() >= visit.shots[-1].findings.keys():
            visit.shots[-1] = shot
        elif has_new and len(visit.shots) < MAX_SHOTS:
            visit.shots.append(shot)


def _keyed(findings: list[Finding]) -> dict[Key, Finding]:
    """Numbers do not count, so that a score is one finding however often it changes."""
    seen: Counter[tuple[str, str, str]] = Counter()
    keyed = {}
    for finding in findings:
        target = finding.target if finding.kind in ("small_target", "overlap") else without_numbers(finding.target)
        alike = finding.kind, finding.layer, target
        keyed[(*alike, seen[alike])] = finding
        seen[alike] += 1
    return keyed


def _is_same_place(one: Rect, other: Rect) -> bool:
    """A number that changes alters a text's width, and leaves its left, its middle or its right where it was."""
    across = min(abs(one.x - other.x), abs(one.center.x - other.center.x), abs(one.right - other.right))
    return max(across, abs(one.y - other.y)) <= STILL_UNITS
