"""What an audit of a whole game found: each finding once, with every place where it shows."""

from __future__ import annotations

import base64
import hashlib
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import PIL.Image

from engine.errors import plural
from engine.frame.scene import Scene
from engine.geometry.screen_mapping import ScreenMapping
from simulator.device.profile import Profile
from simulator.driver.audit import Finding
from simulator.render.gpu.encoding import pack_frame
from simulator.render.software.rasteriser import rasterise
from simulator.tools.audit.accepting import NOT_REACHED, Acceptance
from simulator.tools.audit.sampler import SEPARATOR, Key, Shot, Visit

PICTURE_DENSITY = 1.5  # pixels to a point, at most
MAX_PICTURE_SIDE = 900
HALF_OPEN = " (half open)"  # ends the name of a folding phone's second screen


class Variant(NamedTuple):
    """A device, held one way."""

    profile: Profile
    orientation: str

    def __str__(self) -> str:
        return f"{self.profile.name}, {self.orientation}"


@dataclass
class ReportedFinding:
    """One finding, wherever it shows."""

    places: list[tuple[str, Variant, Finding]] = field(default_factory=list)  # each with its screen
    accepted: bool = False

    @property
    def finding(self) -> Finding:
        """As it showed where it was worst, so that its advice holds on every device."""
        return max((finding for _, _, finding in self.places), key=lambda finding: finding.amount)

    @property
    def fails(self) -> bool:
        """Whether it fails the audit."""
        return not self.accepted and not self.finding.is_note


@dataclass
class Figure:
    """One picture of a screen, and the variants on which it looks exactly so."""

    picture: str  # a data URL
    mapping: ScreenMapping
    findings: dict[Key, Finding]
    variants: list[Variant] = field(default_factory=list)


@dataclass
class AuditReport:
    """The result of `audit_game`."""

    title: str
    source: str  # how the screens were reached, in words
    acceptances: Sequence[Acceptance] = ()
    variants: list[Variant] = field(default_factory=list)
    entries: dict[Key, ReportedFinding] = field(default_factory=dict)
    screens: dict[str, dict[object, Figure]] = field(default_factory=dict)
    errors: dict[str, list[Variant]] = field(default_factory=dict)  # what the game raised, and where
    never_seen: set[str] = field(default_factory=set)  # the game's layers that were audited on no variant
    detours: dict[Variant, str] = field(default_factory=dict)  # where the tour first went another way

    @property
    def passed(self) -> bool:
        """Whether a screen was audited, the game raised nothing, and each finding and missed screen is accepted."""
        has_failing = any(entry.fails for entry in self.entries.values())
        return any(self.screens.values()) and not self.errors and not has_failing

    @property
    def unused_acceptances(self) -> list[Acceptance]:
        """Those that cover no finding."""
        findings = [finding for entry in self.entries.values() for _, _, finding in entry.places]
        return [acceptance for acceptance in self.acceptances if not any(map(acceptance.covers, findings))]

    def add(
        self, variant: Variant, mapping: ScreenMapping, visits: dict[str, Visit], problem: Exception | None
    ) -> None:
        """Take in one run. Its frames become pictures, so that its textures can be freed."""
        self.variants.append(variant)
        if problem:
            self.detours[variant] = str(problem).partition("\n")[0]
        for screen, visit in visits.items():
            self.never_seen -= visit.layers
            for key, finding in visit.findings.items():
                self._add_place(key, screen, variant, finding)
            figures = self.screens.setdefault(screen, {})
            for shot in visit.shots:
                look = _look(shot, variant, mapping)
                if look not in figures:
                    figures[look] = Figure(_picture(shot.scene, mapping), mapping, shot.findings)
                figures[look].variants.append(variant)

    def add_lost_layers(self, recorded: Iterable[str], problem: Exception) -> None:
        """A recording could not be followed even on its own device. Each layer that it lost by that is a screen."""
        for layer in recorded:
            if layer in self.never_seen:
                self.never_seen.remove(layer)
                self.screens[layer] = {}
        for variant in self.variants:
            self.detours.setdefault(variant, str(problem).partition("\n")[0])

    def add_missed_screens(self) -> None:
        """Once every run is in, make a finding of each screen that some variant did not reach."""
        for screen in self.screens:
            layer = screen.rpartition(SEPARATOR)[2]
            for variant in self.not_reached(screen):
                sentences = [f"The screen {screen} was not reached, and so not checked."]
                if variant in self.detours:
                    sentences.append(f"On the {variant}: {self.detours[variant]}")
                sentences.append(f"Audit a recording that reaches it there, or accept {NOT_REACHED}:{layer}.")
                finding = Finding(NOT_REACHED, target=layer, message=" ".join(sentences), layer=layer)
                self._add_place((NOT_REACHED, layer, screen, 0), screen, variant, finding)

    def _add_place(self, key: Key, screen: str, variant: Variant, finding: Finding) -> None:
        entry = self.entries.setdefault(key, ReportedFinding())
        entry.places.append((screen, variant, finding))
        entry.accepted |= any(acceptance.covers(finding) for acceptance in self.acceptances)

    def ordered(self) -> dict[Key, ReportedFinding]:
        """The entries that fail, then the notes, then the accepted ones."""
        return dict(sorted(self.entries.items(), key=lambda pair: (pair[1].accepted, pair[1].finding.is_note)))

    def not_reached(self, screen: str) -> list[Variant]:
        """The variants on which the same input did not lead to a screen."""
        reached = [variant for figure in self.screens[screen].values() for variant in figure.variants]
        return [variant for variant in self.variants if variant not in reached]

    def where(self, variants: Sequence[Variant]) -> str:
        """Some variants in few words. A device stands alone if all of its orientations are among them."""
        by_phrase: dict[str, list[str]] = {}
        for name in dict.fromkeys(variant.profile.name for variant in variants):
            held = {variant.orientation for variant in variants if variant.profile.name == name}
            tried = {variant.orientation for variant in self.variants if variant.profile.name == name}
            phrase = "" if held == tried else f" in {_held(held)}"
            by_phrase.setdefault(phrase, []).append(name)
        devices = {variant.profile.name for variant in self.variants}
        return "; ".join(
            ("every device" if len(names) == len(devices) > 1 else ", ".join(names)) + phrase
            for phrase, names in by_phrase.items()
        )

    def as_json(self) -> dict[str, Any]:
        """Plain values, without the pictures."""
        return {
            "game": self.title,
            "passed": self.passed,
            "variants": [_variant_json(variant) for variant in self.variants],
            "screens": [
                {"name": screen, "not_reached": list(map(_variant_json, self.not_reached(screen)))}
                for screen in self.screens
            ],
            "never_seen": sorted(self.never_seen),
            "findings": list(map(_entry_json, self.ordered().values())),
            "errors": [
                {"message": text, "places": list(map(_variant_json, where))} for text, where in self.errors.items()
            ],
        }


def headline(report: AuditReport) -> str:
    """What was found, how much was looked at, and what was not."""
    entries = [entry for entry in report.entries.values() if entry.finding.kind != NOT_REACHED]
    failing = sum(entry.fails for entry in entries)
    accepted = sum(entry.accepted for entry in entries)
    notes = len(entries) - failing - accepted
    parts = [plural(failing, "layout finding") if failing else "No layout findings"]
    if report.errors:
        parts.append(plural(len(report.errors), "exception"))
    if notes:
        parts.append(plural(notes, "note"))
    if accepted:
        parts.append(f"{accepted} accepted")
    devices = len({variant.profile.name.removesuffix(HALF_OPEN) for variant in report.variants})
    audited = sum(bool(figures) for figures in report.screens.values())
    sentences = [f"{', '.join(parts)}, in {plural(audited, 'screen')} on {plural(devices, 'device')}."]
    if not audited:
        sentences.append("Nothing was checked, since the game showed no screen for long enough.")
    sentences += _missed_screens(report)
    if report.never_seen:
        sentences.append(f"Never seen: {', '.join(sorted(report.never_seen))}.")
    return " ".join(sentences)


def _missed_screens(report: AuditReport) -> list[str]:
    """A sentence for each set of variants on which screens were not reached, accepted or not."""
    by_place: dict[str, list[str]] = {}
    for screen in report.screens:
        if missed := report.not_reached(screen):
            by_place.setdefault(report.where(missed), []).append(screen)
    return [f"Not checked on {where}: {', '.join(screens)}." for where, screens in by_place.items()]


def as_text(report: AuditReport) -> str:
    """The exceptions, each finding that is not accepted, the screens and the headline."""
    blocks = [f"On {report.where(variants)}:\n{text}" for text, variants in report.errors.items()]
    for entry in report.ordered().values():
        if not entry.accepted:
            finding = entry.finding
            screens = ", ".join(dict.fromkeys(screen for screen, _, _ in entry.places))
            kind = f"note ({finding.kind})" if finding.is_note else finding.kind
            where = report.where([variant for _, variant, _ in entry.places])
            place = f"at ({finding.rect.x:.0f}, {finding.rect.y:.0f}) " if finding.rect else ""
            blocks.append(f"{kind}: {finding.message}\n  {place}in {screens}, on {where}")
    return "\n\n".join([*blocks, f"Screens: {', '.join(report.screens) or 'none'}\n{headline(report)}"])


def _held(orientations: set[str]) -> str:
    names = list(orientations)
    for pair, both in (
        (("landscape_right", "landscape_left"), "landscape"),
        (("portrait", "portrait_upside_down"), "portrait"),
    ):
        if set(pair) <= set(names):
            names = [*(name for name in names if name not in pair), both]
    return " and ".join(sorted(names))


def _variant_json(variant: Variant) -> dict[str, Any]:
    return {"device": variant.profile.name, "orientation": variant.orientation}


def _entry_json(entry: ReportedFinding) -> dict[str, Any]:
    finding = entry.finding
    return {
        "kind": finding.kind,
        "target": finding.target,
        "message": finding.message,
        "layer": finding.layer,
        "note": finding.is_note,
        "accepted": entry.accepted,
        "places": [
            {
                "screen": screen,
                **_variant_json(variant),
                "rect": there.rect and [round(n, 2) for n in there.rect],
                "message": there.message,
            }
            for screen, variant, there in entry.places
        ],
    }


def _look(shot: Shot, variant: Variant, mapping: ScreenMapping) -> object:
    """Equal for shots that would give the same figure."""
    profile = variant.profile
    body = profile.corner_radius, profile.cutout, profile.cutout != "none" and variant.orientation
    pixels = hashlib.sha256(pack_frame(shot.scene.display_list)).digest()
    return pixels, mapping.screen, mapping.insets, body, tuple(shot.findings)


def _picture(scene: Scene, mapping: ScreenMapping) -> str:
    image = PIL.Image.fromarray(rasterise(scene.display_list))
    file = io.BytesIO()
    side = round(min(max(mapping.screen.size) * PICTURE_DENSITY, MAX_PICTURE_SIDE))
    image.thumbnail((side, side), PIL.Image.Resampling.HAMMING)
    image.save(file, "JPEG", quality=82)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
