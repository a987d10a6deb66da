"""The exploring monkey's long runs, which `python -m benchmarks` leaves out: every bundled and gated game."""

from __future__ import annotations

import argparse
from functools import partial

from benchmarks import explore
from simulator.tools.monkey import MonkeyReport, run_monkey

GATED_FRAMES = 300_000

# Each game's frames, and the layers or texts that show how far play got, in order. The last is the target.
RUNS = {
    "touchlab": (50_000, []),
    "gems": (300_000, ["GameOver"]),
    "cavern": (500_000, ["Result", "Escaped!"]),
    "hopper": (500_000, ["Won"]),
    "quest": (
        2_000_000,
        [
            "Overworld",
            "Victory",
            "Find the shrine on the east lake",
            "Open the seal in the north-east",
            "Defeat the Dragon",
            "Ending",
        ],
    ),
}


def progress(report: MonkeyReport, milestones: list[str]) -> str:
    reached = [
        f"{name} after {report.texts[name]:,} frames" if name in report.texts else name
        for name in milestones
        if name in report.texts or name in report.layers
    ]
    missed = [name for name in milestones if name not in report.texts and name not in report.layers]
    return f"reached: {', '.join(reached) or '-'}; missed: {', '.join(missed) or '-'}"


def describe(report: MonkeyReport, outcome: str) -> str:
    lines = f"{report.coverage.share:.1%} of lines; " if report.coverage else ""
    fault = f"\n{report.fault}" if report.fault else ""
    return f"{report.frames:,} frames; {lines}{outcome}{fault}"


def main() -> None:
    gated = explore.GAMES
    parser = argparse.ArgumentParser("python -m benchmarks.explore_long", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help=f"any of {', '.join([*gated, *RUNS])}; all by default")
    parser.add_argument("--frames", type=int, help=f"in place of a bundled game's target, or of {GATED_FRAMES:,}")
    parser.add_argument("--jobs", type=int, default=1, help="for a bundled game; another count gives another run")
    parser.add_argument("--seeds", type=int, default=len(explore.SEEDS), help="for a gated game")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in (*gated, *RUNS)]:
        parser.error(f"there is no game {unknown[0]!r}.")
    for name in options.names or [*gated, *RUNS]:
        if name in gated:
            row = explore.row(name, range(options.seeds), options.frames or GATED_FRAMES)
            cells = zip(explore.HEADINGS, row, strict=True)
            print("; ".join(f"{heading}: {cell}" for heading, cell in cells), flush=True)
            continue
        frames, milestones = RUNS[name]
        run = partial(run_monkey, name, frames=options.frames or frames, jobs=options.jobs)
        explored = run(explore=True)
        print(f"{name}, exploring: {describe(explored, progress(explored, milestones))}", flush=True)
        # Random play notes no texts, so only its layers can be compared.
        plain = run()
        layers = f"layers: {', '.join(sorted(plain.layers))}"
        print(f"{name}, at random: {describe(plain, layers)}", flush=True)


if __name__ == "__main__":
    main()
