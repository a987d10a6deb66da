"""Putting a run's figures into benchmarks/README.md and the manual, between their markers."""

from __future__ import annotations

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks import chart, report
from benchmarks.harness import Row
from benchmarks.results import Results
from engine.files import atomic_write

PAGES = ("benchmarks/README.md", "docs/performance.md")
LIBRARIES = ("numpy", "numba", "pygame-ce", "pyglet", "arcade")


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    details = cpuinfo.read_text() if cpuinfo.exists() else ""
    name = re.search(r"model name\s*: (.+)", details)
    vectors = " with AVX-512" if "avx512bw" in details else " with AVX2" if "avx2" in details else ""
    libraries = ", ".join(f"{library} {version(library)}" for library in LIBRARIES)
    busy = hasattr(os, "getloadavg") and os.getloadavg()[1] > (os.cpu_count() or 1) + 1
    return (
        f"Measured on {os.cpu_count()} cores of {name[1] if name else platform.machine()}{vectors}, under "
        f"{platform.system()} and Python {platform.python_version()}, with {libraries}."
    ) + " The machine was busy with other work, which inflates the times and skews the ratios." * busy


def shortfalls(rows: list[Row]) -> str:
    """Worked out from the rows, so that the page cannot claim more than was measured."""
    lines = [
        f"- {row.work}, against {row.peer}: {report.result(row)}."
        for row in rows
        if row.met is False or (row.table == "speed" and row.at_most is None and row.ours > row.theirs)
    ]
    return "\n".join(lines) or "In this run no peer won, and no target was missed."


def write(results: Results, root: Path) -> None:
    """A table that was not measured, as when its data is absent, stays as it is."""
    groups = report.grouped(results)
    texts = {page: (root / page).read_text(encoding="utf-8") for page in PAGES}
    everything = [row for rows in groups.values() for row in rows]
    for name, content in {"machine": machine(), "shortfalls": shortfalls(everything), **report.tables(results)}.items():
        start = f"<!-- {name} -->"
        page = next((page for page, text in texts.items() if start in text), PAGES[0])
        before, _, rest = texts[page].partition(start)
        _, end, after = rest.partition("<!-- end -->")
        if not end:
            raise SystemExit(f"{page} has no place for a table. Add {start} and then <!-- end --> to it.")
        texts[page] = f"{before}{start}\n\n{content}\n\n{end}{after}"
    for page, text in texts.items():
        atomic_write(root / page, text.encode())
    atomic_write(root / "benchmarks" / "performance.svg", chart.svg(groups["speed"]).encode())
