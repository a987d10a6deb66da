"""The releases, the folder of what each one wrote, and a way to play a recording's input through the public API.

The files under files/VERSION were written by that release's own code. They are never changed or written again.
"""

import hashlib
import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
FILES = Path(__file__).parent / "files"
COMMITS = {"0.1": "ef8eda8", "0.2": "3dd28d7"}


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_lines(recording):
    """The header and the other lines of a recording, as dictionaries."""
    return [json.loads(line) for line in recording.read_text(encoding="utf-8").splitlines()]


def play_input(sim, recording):
    """Sends a recording's events, and yields the frame's number after each step. No checksum is compared."""
    lines = read_lines(recording)[1:]
    events = {}
    for line in lines:
        if "event" in line:
            events.setdefault(line["frame"], []).append(line)
    for frame in range(lines[-1]["frame"]):
        for event in events.get(frame, []):
            fields = {key: value for key, value in event.items() if key not in ("frame", "event")}
            sim.send(event["event"], **fields)
        sim.step()
        yield frame + 1


def pixel_digest(pixels):
    return hashlib.sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()[:16]
