"""Run the benchmarks, each in a process of its own, and print the tables."""

from __future__ import annotations

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import report
from benchmarks.harness import measure


def available() -> list[str]:
    files = Path(__file__).parent.glob("[a-z]*.py")
    return sorted(file.stem for file in files if "\ndef run(" in file.read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(available())}; all by default")
    rows = []
    for name in parser.parse_args().names or available():
        print(f"{name}…", file=sys.stderr)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rows += process.submit(measure, name).result()
    print(*(report.table(rows, name) for name in report.HEADINGS if any(r.table == name for r in rows)), sep="\n\n")


if __name__ == "__main__":
    main()
