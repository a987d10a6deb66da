"""`Outside`: the window's real network, and what it does with the things that a game opens or shares."""

from __future__ import annotations

import threading
import webbrowser
from collections.abc import Callable
from dataclasses import replace

from engine.errors import PocketsimError
from simulator.device.device import Ends
from simulator.device.network.connection import Connection
from simulator.device.services.sharing import RECORDING_NOTICE, SharingEnd
from simulator.recording.frame_times import FrameTimeLog
from simulator.recording.recording import Recording
from simulator.session.session import Session
from simulator.window import output_files
from simulator.window.platform.http_client import HttpClient
from simulator.window.views.popups import Notices


class Outside:
    """It outlives the sessions of a window, and is connected to each only once that is live."""

    def __init__(self, notices: Notices) -> None:
        self.frame_times = FrameTimeLog()
        self.copy: Callable[[str], object] | None = None
        """Puts a text on the clipboard, once there is a native window."""
        self._notices = notices
        self._client = HttpClient()
        self._sharing = SharingEnd()
        self.connection = Connection(self._client.send)
        self.ends: Ends = {"network": self.connection, "sharing": self._sharing}

    def hand_over(self, session: Session) -> None:
        """Between frames: carry out what the game has asked for."""
        for effect in self._sharing.take():
            if effect.kind == "open_url":
                self._open(effect.name)
            elif effect.kind == "share":
                self._share(" ".join(filter(None, (effect.name, effect.value["url"]))))
            else:
                self._save_recording(session)

    def close(self) -> None:
        """Let the last requests finish."""
        self._client.close()

    def _open(self, url: str) -> None:
        self._notices.tell(f"Opening {url}")
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # some browsers make it wait

    def _share(self, text: str) -> None:
        """A desktop has no share sheet."""
        if self.copy:
            self.copy(text)
        self._notices.say(f"The game shared this, which is now on the clipboard:\n{text}")

    def _save_recording(self, session: Session) -> None:
        so_far = session.recorder.snapshot()
        recording = Recording(replace(so_far.header, frame_times=self.frame_times.snapshot()), so_far.lines())
        try:
            path = output_files.save_unique(output_files.name_of(session), ".jsonl", recording.save)
        except PocketsimError as error:
            self._notices.warn(f"The recording could not be saved. {error}")
        else:
            self._notices.tell(f"Saved the recording as {path}. {RECORDING_NOTICE}")
