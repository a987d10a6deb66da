"""The audit's page: the findings, and a contact sheet of each screen. It has no script, and all text is escaped."""

from __future__ import annotations

from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from engine.files import atomic_write
from engine.geometry.orientation import turn
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect
from simulator.device.profile import Profile
from simulator.tools.audit.accepting import FILE_NAME, Acceptance
from simulator.tools.audit.report import AuditReport, Figure, ReportedFinding, headline
from simulator.tools.audit.sampler import Key

ZOOM = 0.6  # CSS pixels to a point
MAX_SIDE = 512  # CSS pixels
_MARK = b'<meta name="generator" content="pocketsim-audit '


def write_page(report: AuditReport, path: Path) -> None:
    """Write the page whole, or not at all."""
    numbers = {key: number for number, key in enumerate(report.ordered(), 1)}
    errors = [
        f'<li class="failing"><b>The game raised an exception</b><pre>{escape(text)}</pre>'
        f'<p class="faint">On {escape(report.where(variants))}</p></li>'
        for text, variants in report.errors.items()
    ]
    findings = [_finding(report, entry, numbers[key]) for key, entry in report.ordered().items()]
    linked: set[Key] = set()
    page = Template((files(__package__) / "page.html").read_text(encoding="utf-8")).substitute(
        title=escape(report.title),
        verdict="passed" if report.passed else "failing",
        headline=escape(headline(report)),
        source=escape(report.source),
        findings="\n".join(errors + findings),
        screens="\n".join(_screen(report, screen, numbers, linked) for screen in report.screens),
    )
    atomic_write(path, page.encode(errors="replace"))


def is_audit_page(path: Path) -> bool:
    """Whether a file is an audit's page, which can always be made again."""
    try:
        with path.open("rb") as file:
            return _MARK in file.read(512)
    except OSError:
        return False


def _tone(entry: ReportedFinding) -> str:
    return "failing" if entry.fails else "accepted" if entry.accepted else "note"


def _finding(report: AuditReport, entry: ReportedFinding, number: int) -> str:
    finding = entry.finding
    tone = _tone(entry)
    screens = ", ".join(dict.fromkeys(screen for screen, _, _ in entry.places))
    where = report.where([variant for _, variant, _ in entry.places])
    line = Acceptance.of(finding)
    accept = f" · to accept it, add <code>{escape(str(line))}</code> to {FILE_NAME}" if entry.fails else ""
    return (
        f'<li class="{tone}" id="finding-{number}"><a class="number" href="#outline-{number}">{number}</a>'
        f'<span class="kind">{finding.kind}{"" if entry.fails else f" · {tone}"}</span>'
        f'<p>{escape(finding.message)}</p><p class="faint">{escape(screens)}, on {escape(where)}{accept}</p></li>'
    )


def _screen(report: AuditReport, screen: str, numbers: dict[Key, int], linked: set[Key]) -> str:
    figures = sorted(report.screens[screen].values(), key=_upright_and_small_first)
    missed = report.not_reached(screen)
    remark = ""
    if missed:
        remark = f'<p class="faint">The same input did not reach it on {escape(report.where(missed))}.</p>'
    sheet = "\n".join(_figure(report, figure, numbers, linked) for figure in figures)
    return f'<section><h2>{escape(screen)}</h2>{remark}<div class="sheet">{sheet}</div></section>'


def _upright_and_small_first(figure: Figure) -> tuple[bool, float]:
    width, height = figure.mapping.screen.size
    return width > height, width * height


def _figure(report: AuditReport, figure: Figure, numbers: dict[Key, int], linked: set[Key]) -> str:
    """`linked` is the findings whose first outline is on the page already."""
    mapping = figure.mapping
    profile = figure.variants[0].profile
    caption = escape(report.where(figure.variants))
    width, height = mapping.screen.size
    zoom = min(ZOOM, MAX_SIDE / max(width, height))
    marks = []
    if mapping.safe_area != mapping.viewport:
        marks.append(f'<i class="safe" style="{_placed(_in_points(mapping.safe_area, mapping), mapping)}"></i>')
    if mapping.fold:
        marks.append(f'<i class="safe" style="{_placed(_in_points(mapping.fold, mapping), mapping)}"></i>')
    if profile.cutout != "none":
        marks.append(f'<i class="cutout" style="{_placed(_cutout(profile, mapping), mapping)}"></i>')
    outlines: list[str] = []
    outlined: list[str] = []
    for key, finding in figure.findings.items():
        assert finding.rect
        number = numbers[key]
        tone = _tone(report.entries[key])
        anchor = "" if key in linked else f' id="outline-{number}"'
        linked.add(key)
        place = _placed(_in_points(finding.rect, mapping).intersection(mapping.screen), mapping)
        beside = f' style="margin-left: {20 * outlined.count(place)}px"'  # one thing may have two findings
        outlined.append(place)
        outlines.append(
            f'<a class="outline {tone}"{anchor} href="#finding-{number}" title="{escape(finding.message)}" '
            f'style="{place}"><span class="number"{beside}>{number}</span></a>'
        )
    return (
        f'<figure style="width: {width * zoom:.0f}px"><div class="phone" style="aspect-ratio: {width:g} / {height:g}">'
        f'<div class="glass" style="border-radius: {max(profile.corner_radius * zoom, 2):.0f}px">'
        f'<img src="{figure.picture}" alt="{caption}">{"".join(marks)}</div>{"".join(outlines)}</div>'
        f'<figcaption>{caption} <span class="faint">{width:g}×{height:g}</span></figcaption></figure>'
    )


def _in_points(rect: Rect, mapping: ScreenMapping) -> Rect:
    return Rect(*mapping.to_pixels(rect.x, rect.y) / mapping.density, *rect.size * mapping.points_per_unit)


def _cutout(profile: Profile, mapping: ScreenMapping) -> Rect:
    """On the screen as it is held, in points. A notch runs off the edge, so that only its inner corners are round."""
    extra = profile.cutout_height if profile.cutout == "notch" else 0
    middle = turn(mapping.orientation, 0, profile.cutout_top + (profile.cutout_height - extra - profile.height) / 2)
    width, height = turn(mapping.orientation, profile.cutout_width, profile.cutout_height + extra)
    return Rect.around(mapping.screen.center + middle, abs(width), abs(height))


def _placed(rect: Rect, mapping: ScreenMapping) -> str:
    width, height = mapping.screen.size
    corner = f"left: {rect.x / width:.2%}; top: {rect.y / height:.2%}"
    return f"{corner}; width: {rect.width / width:.2%}; height: {rect.height / height:.2%}"
