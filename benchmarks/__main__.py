"""Run the benchmarks, each in a process of its own, and print the tables."""

from __future__ import annotations

import argparse
import sys
import time
import traceback
from pathlib import Path

from benchmarks import page, report, results
from benchmarks.harness import in_new_process, measure


def available() -> list[str]:
    """The headline ones come first, in their table's order."""
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    names = [file.stem for file in files if "\ndef run(" in file.read_text(encoding="utf-8")]
    return [*report.HEADLINE, *(name for name in names if name not in report.HEADLINE)]


def main() -> None:
    known = available()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument(
        "--write", action="store_true", help="update benchmarks/README.md, with the last results of those not run now"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]!r}. Choose from: {', '.join(known)}.")
    names = options.names or known
    measured = [name for name in names if measure_and_keep(name)]
    print(*report.tables(results.load(measured)).values(), sep="\n\n")
    if failed := [name for name in names if name not in measured]:
        sys.exit(f"Failed: {' '.join(failed)}. The other results are kept, so only these need running again.")
    if options.write:
        page.write(results.load(known), results.ROOT)


def measure_and_keep(name: str) -> bool:
    print(f"{name}…", end=" ", file=sys.stderr, flush=True)
    start = time.perf_counter()
    results.forget(name)
    try:
        results.save(name, in_new_process(measure, name))
    except Exception:
        traceback.print_exc()
        return False
    print(f"{time.perf_counter() - start:.0f} s", file=sys.stderr)
    return True


if __name__ == "__main__":
    main()
