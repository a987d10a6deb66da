"""What the art commands print. File names are always text, never markup."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rich.progress
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from engine.assets.atlas import load_atlas
from engine.assets.loading import load_image
from simulator.device.profile import Profile
from simulator.device.texture_rules import breaches, bytes_on_device, size_in_words
from simulator.pipeline.checking import Report
from simulator.pipeline.encoding import Progress
from simulator.pipeline.packing import Packed

LOG_EVERY = 1.0  # seconds between lines of progress, where there is no terminal to draw a bar on


def say(message: str, style: str = "") -> None:
    Console(highlight=False).print(_text(message, style), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True, highlight=False)
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),
        *rich.progress.Progress.get_default_columns()[1:],
    )
    if console.is_terminal:
        with rich.progress.Progress(*columns, console=console, transient=True) as bar:
            task = bar.add_task("", total=1)
            yield lambda doing, done: bar.update(task, description=_text(doing).plain, completed=done)
        return
    logged = time.monotonic()

    def log(doing: str, done: float) -> None:
        nonlocal logged
        if time.monotonic() - logged >= LOG_EVERY:
            logged = time.monotonic()
            console.print(_text(f"{doing}: {done:.0%}"), soft_wrap=True)

    yield log


def show_reports(folder: Path, reports: list[Report]) -> None:
    for report in reports:
        if report is not reports[0]:
            say("")
        say(f"{folder} on the {report.device}", "bold")
        table = _table("Texture", "Format", "Size", "On device", "Padding", "")
        for row in report.textures:
            format = f"{row.format} + mips" if row.mip_levels > 1 else row.format
            facts = [
                f"{row.width}×{row.height}",
                size_in_words(row.bytes),
                size_in_words(row.waste) if row.waste else "",
            ]
            cells = [row.file, format, *facts] if format else [row.file, "unreadable", "", "", ""]
            table.add_row(*map(_text, cells), "breach" if row.breaches else "", style="red" if row.breaches else None)
        if report.textures:
            _print(table)
        for breach in report.breaches:
            say(f"Breach: {breach}", "red")
        clashes = [
            f"{' and '.join(names)} differ only by case. The phone tells them apart, but macOS and Windows "
            "do not. Rename one."
            for names in report.case_clashes
        ]
        _show_notes(clashes + report.notes)
        if report.unused:
            say(f"{_count(len(report.unused), 'picture')} not checked: packed, or meant for another scale.", "dim")
        textures = _count(sum(row.format is not None for row in report.textures), "texture")
        waste = size_in_words(sum(row.waste for row in report.textures))
        verdict = _count(len(report.breaches), "breach", "es") if report.breaches else "No breaches"
        memory = f"{size_in_words(report.total_bytes)} of {size_in_words(report.budget)}"
        say(f"{textures}: {memory}, {waste} of it padding. {verdict}.", f"bold {'red' if report.breaches else 'green'}")


def show_packed(packed: Packed, profile: Profile) -> None:
    table, total, pictures = _table("Page", "Format", "Size", "On device", "Frames", "Filled"), 0, 0
    for path in packed.atlases:
        frames = list(load_atlas(path).values())
        image = frames[0].image
        cost = bytes_on_device(image, profile)
        filled = sum(frame.width * frame.height for frame in frames) / (image.width * image.height)
        size = f"{image.width}×{image.height}"
        table.add_row(
            *map(_text, (image.name, image.format, size, size_in_words(cost), str(len(frames)), f"{filled:.0%}"))
        )
        total, pictures = total + cost, pictures + len(frames)
    _print(table)
    _show_notes(packed.notes)
    say(
        f"Packed {_count(pictures, 'picture')} into {packed.atlases[0].parent}: "
        f"{size_in_words(total)} on the {profile.name}, against {size_in_words(packed.loose_bytes)} loose.",
        "bold",
    )


def show_converted(path: Path, profile: Profile, notes: list[str]) -> None:
    image = load_image(path)
    cost = size_in_words(bytes_on_device(image, profile))
    say(f"Wrote {path}: {image.width}×{image.height} {image.format}, {cost} on the {profile.name}.")
    _show_notes(notes + [breach.message for breach in breaches(image, profile)])


def _show_notes(notes: list[str]) -> None:
    for note in notes:
        say(f"Note: {note}", "yellow")


def _table(name: str, format: str, *figures: str) -> Table:
    columns = [Column(name, overflow="fold"), Column(format, no_wrap=True)]
    columns += [Column(figure, justify="right", no_wrap=True) for figure in figures]
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)


def _print(table: Table) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:  # in a log, a name should stay on one line
        console.width = 1000
    console.print(table)


def _text(words: str, style: str = "") -> Text:
    """A file's name may hold control codes, or bytes that are not UTF-8."""
    return Text("".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in words), style)


def _count(number: int, noun: str, ending: str = "s") -> str:
    return f"{number} {noun}{'' if number == 1 else ending}"
