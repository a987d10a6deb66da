"""Repeats a tour on one device, in one orientation."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing

from simulator.session.session import Session
from simulator.tools.audit.sampler import (
    MAX_SCREENS,
    SAMPLE_FRAMES,
    SETTLE_FRAMES,
    STILL_SAMPLES,
    ScreenSampler,
    Visit,
)
from simulator.tools.audit.tour import TourEvent, TourPlayer

BRIEF_FRAMES = (STILL_SAMPLES + 1) * SAMPLE_FRAMES  # a screen that never stays so long cannot be audited in passing

Stack = tuple[str, ...]


class Repeat:
    """A tour on one variant. `new_session` makes an unlaunched session. `visits` outlives an exception."""

    def __init__(self, new_session: Callable[[], Session], events: Sequence[TourEvent]) -> None:
        self._new_session = new_session
        self._events = events
        self.visits: dict[str, Visit] = {}
        self.frame = 0  # the one that is being played

    def play(self, length: int) -> None:
        """Play the whole tour. A test's recording may leave a screen at once, so play up to each such one again."""
        for frame in self._play_and_wait(length)[:MAX_SCREENS]:
            self._play_and_wait(frame, sampled_from=frame)

    def _play_and_wait(self, length: int, sampled_from: int = 0) -> list[int]:
        """Play so much of the tour, and let its last screen settle. Returns the frames that begin a brief screen."""
        first: dict[Stack, int] = {}
        lasting: set[Stack] = set()
        with closing(self._new_session()) as session, session.running_game():
            device = session.launch().device
            waiting = deque(one for one in self._events if one.frame < length)
            player = TourPlayer(device)
            sampler = ScreenSampler(device, self.visits)
            shown: Stack = ()
            since = 0
            for frame in range(length + SETTLE_FRAMES):
                self.frame = frame
                stack = tuple(layer.name for layer in device.scene.staying_layers)
                if stack != shown:
                    shown = stack
                    since = frame
                    first.setdefault(stack, since)
                elif frame - since >= BRIEF_FRAMES:
                    lasting.add(stack)
                while waiting and waiting[0].frame <= frame:
                    for event in player.events_for(waiting.popleft()):
                        session.send_event(event)
                session.step()
                if frame % SAMPLE_FRAMES == 0 and frame >= sampled_from:
                    sampler.sample()
        return [frame for stack, frame in first.items() if stack and stack not in lasting and frame < length]
