"""The real window, in a process of its own, driven with xdotool."""

import json
import os
import subprocess
import sys
import time

import numpy as np
import PIL.ImageGrab

from engine import Vec
from simulator import Simulator
from simulator.recording.recording import UnverifiedError
from simulator.window.views.stage import TIMELINE, TOOLBAR


def eventually(look):
    deadline, pause = time.monotonic() + 120, 0.03
    while not (found := look()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(pause := min(pause * 1.5, 0.5))
    return found


class Window:
    def __init__(self, display, folder, command, **environment):
        self._display, self._log, self.recording = display, folder / "log.txt", folder / "run.jsonl"
        self._environment = {**os.environ, "DISPLAY": display, "PYTHONUNBUFFERED": "1", **environment}
        self.ratio = self.zoom = 1
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, *map(str, command)], cwd=folder, env=self._environment, stdout=log, stderr=log
            )

    def wait_until_open(self):
        self.id = self.wait(lambda: self.xdotool("search --onlyvisible --name pocketsim$").strip())
        self.wait(lambda: self.pixels()[2, 2].any())
        return self

    def wait(self, look):
        def while_alive():
            is_alive = self.process.poll() is None
            found = look()
            assert found or is_alive, self.output
            return found

        return eventually(while_alive)

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    def xdotool(self, words):
        return subprocess.run(["xdotool", *words.split()], env=self._environment, capture_output=True, text=True).stdout

    @property
    def size(self):
        values = dict(line.split("=") for line in self.xdotool(f"getwindowgeometry --shell {self.id}").split())
        return Vec(int(values["WIDTH"]), int(values["HEIGHT"]))

    def pixel_of(self, point, viewport=(320, 480)):
        """Of a game that is upright on the monitor. With no window manager the window lies at (0, 0)."""
        center = self.size / 2 + (0, (TOOLBAR - TIMELINE) / 2 * self.ratio)
        return tuple(int(part) for part in center + (point - Vec(*viewport) / 2) * self.zoom * self.ratio)

    def to(self, point, viewport=(320, 480)):
        """The words that move the mouse there."""
        return "mousemove {} {}".format(*self.pixel_of(point, viewport))

    def pixels(self):
        return np.asarray(PIL.ImageGrab.grab((0, 0, *self.size), xdisplay=self._display).convert("RGB"))

    def is_still(self):
        """Whether it looks the same for a second, which is longer than any of the phone's animations."""
        first = self.pixels()
        for _ in range(10):
            time.sleep(0.1)
            if not np.array_equal(self.pixels(), first):
                return False
        return True

    def screen(self, viewport=(320, 480)):
        left, top = self.pixel_of((0, 0), viewport)
        return self.pixels()[top : top + viewport[1], left : left + viewport[0]]

    def _whole_lines(self):
        return self.recording.read_text().rpartition("\n")[0]

    def events(self, kind):
        lines = map(json.loads, self._whole_lines().splitlines())
        return [line for line in lines if line.get("event") == kind]

    def send(self, words, kind, count=1):
        """Do that, and wait until the recording holds so many more events of this kind.

        An event is recorded before it is delivered, so the game may not have printed anything yet.
        """
        wanted = len(self.events(kind)) + count
        self.xdotool(words)
        self.wait(lambda: len(self.events(kind)) >= wanted)

    def replayed(self):
        copy = self.recording.with_name("copy.jsonl")
        copy.write_text(self._whole_lines() + "\n")
        try:
            return Simulator.replay(copy)
        except UnverifiedError:  # the latest second has no checksums yet, and the rest did not diverge
            return Simulator.replay(copy, verify=False)

    def quit(self):
        self.xdotool("key ctrl+q")
        return self.process.wait(120)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.xdotool("keyup alt keyup shift keyup ctrl keyup Right keyup a mouseup 1 mouseup 3 mousemove 1500 1300")
