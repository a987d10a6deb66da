"""Each benchmark's last results, kept in build/, so that one can be measured again without the rest."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path

from benchmarks.harness import Row, Table
from engine.files import atomic_write

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "build" / "benchmarks"

Results = dict[str, list[Row | Table]]


def save(name: str, found: list[Row | Table]) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    atomic_write(FOLDER / f"{name}.json", json.dumps([asdict(item) for item in found], default=float).encode())


def forget(name: str) -> None:
    (FOLDER / f"{name}.json").unlink(missing_ok=True)


def load(names: list[str]) -> Results:
    if missing := [name for name in names if not (FOLDER / f"{name}.json").exists()]:
        raise SystemExit(f"Some results are missing. Run: python -m benchmarks --write {' '.join(missing)}")
    saved = {name: json.loads((FOLDER / f"{name}.json").read_bytes()) for name in names}
    return {name: [(Table if "lines" in item else Row)(**item) for item in items] for name, items in saved.items()}
