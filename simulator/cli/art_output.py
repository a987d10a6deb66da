"""What the art commands print. File names are always text, never markup."""

from __future__ import annotations

from pathlib import Path

from rich.console import Console
from rich.text import Text

from engine.assets.atlases.atlas import load_atlas
from engine.assets.images.loading import load_image
from engine.errors import plural
from simulator.cli.progress import print_table, printable
from simulator.device.profile import Profile
from simulator.device.services.texture_rules import bytes_on_device, size_in_words, violations
from simulator.pipeline.checking import Report, Row
from simulator.pipeline.packing import Packed

FIGURES = range(2, 6)  # the columns that are aligned right


def say(message: str, style: str = "") -> None:
    """Print a line, in colour on a terminal."""
    Console(highlight=False).print(Text(printable(message), style), soft_wrap=True)


def show_reports(folder: Path, reports: list[Report]) -> None:
    """Print what `check` found."""
    for report in reports:
        if report is not reports[0]:
            say("")
        say(f"{folder} on the {report.device}", "bold")
        if report.textures:
            heading = ["Texture", "Format", "Size", "On device", "Padding", ""]
            print_table([heading, *map(_cells, report.textures)], right=FIGURES)
        for breach in report.breaches:
            say(f"Breach: {breach}", "red")
        clashes = [
            f"{' and '.join(names)} differ only by case. The phone tells them apart, but macOS and Windows "
            "do not. Rename one."
            for names in report.case_clashes
        ]
        _show_notes(clashes + report.notes)
        if report.unused:
            say(f"{plural(len(report.unused), 'picture')} not checked: packed, or meant for another scale.", "dim")
        textures = plural(sum(row.format is not None for row in report.textures), "texture")
        waste = size_in_words(sum(row.waste for row in report.textures))
        verdict = plural(len(report.breaches), "breach", "breaches") if report.breaches else "No breaches"
        memory = f"{size_in_words(report.total_bytes)} of {size_in_words(report.budget)}"
        say(f"{textures}: {memory}, {waste} of it padding. {verdict}.", f"bold {'red' if report.breaches else 'green'}")


def _cells(row: Row) -> list[str]:
    if row.format is None:
        return [row.file, "unreadable", "", "", "", "breach"]
    format = f"{row.format} + mips" if row.mip_levels > 1 else row.format
    sizes = f"{row.width}×{row.height}", size_in_words(row.bytes), size_in_words(row.waste) if row.waste else ""
    return [row.file, format, *sizes, "breach" if row.breaches else ""]


def show_packed(packed: Packed, profile: Profile) -> None:
    """Print what `pack` wrote."""
    rows = [["Page", "Format", "Size", "On device", "Frames", "Filled"]]
    total = 0
    pictures = 0
    for path in packed.atlases:
        frames = list(load_atlas(path).values())
        image = frames[0].image
        cost = bytes_on_device(image, profile)
        filled = sum(frame.width * frame.height for frame in frames) / (image.width * image.height)
        size = f"{image.width}×{image.height}"
        rows.append([image.name, image.format, size, size_in_words(cost), str(len(frames)), f"{filled:.0%}"])
        total = total + cost
        pictures = pictures + len(frames)
    print_table(rows, right=FIGURES)
    _show_notes(packed.notes)
    say(
        f"Packed {plural(pictures, 'picture')} into {packed.atlases[0].parent}: "
        f"{size_in_words(total)} on the {profile.name}, against {size_in_words(packed.loose_bytes)} loose.",
        "bold",
    )


def show_converted(path: Path, profile: Profile, notes: list[str]) -> None:
    """Print what `convert` wrote."""
    image = load_image(path)
    cost = size_in_words(bytes_on_device(image, profile))
    say(f"Wrote {path}: {image.width}×{image.height} {image.format}, {cost} on the {profile.name}.")
    _show_notes(notes + [violation.message for violation in violations(image, profile)])


def _show_notes(notes: list[str]) -> None:
    for note in notes:
        say(f"Note: {note}", "yellow")
