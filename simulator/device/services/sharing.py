"""Leaving the game: opening a link, and sharing a text or the session's recording. Each is an effect."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from engine.events import FRAME_RATE
from simulator.device.service import Effect, EffectType, Label, RealEnd, Service

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

RECORDING_NOTICE = "The file holds your saved game, what you typed, and what the game sent and received."


class Shared(NamedTuple):
    """What a game gave to `share`."""

    text: str
    url: str | None


def _open_label(effect: Effect, device: Device) -> Label:
    return Label("system", "Opened a link", effect.name)


def _share_label(effect: Effect, device: Device) -> Label:
    return Label("system", "Shared", f"{effect.name}  {effect.value['url'] or ''}")


def _recording_label(effect: Effect, device: Device) -> Label:
    return Label("system", "Shared the recording")


class SharingEnd(RealEnd):
    """Keeps the effects until the host takes them, since a recording is whole only between frames."""

    def __init__(self) -> None:
        self._effects: list[Effect] = []

    def perform(self, effect: Effect) -> None:
        self._effects.append(effect)

    def take(self) -> list[Effect]:
        """The effects since the last call."""
        effects = self._effects
        self._effects = []
        return effects


class Sharing(Service):
    """Notes what the game hands to the system. Only a host's end passes it on."""

    name = "sharing"
    effects = (
        EffectType("open_url", "the link {name}", "was opened", "was not opened", _open_label),
        EffectType("share", "the text {name}", "was shared", "was not shared", _share_label),
        EffectType("share_recording", "the recording", "was shared", "was not shared", _recording_label),
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.opened_urls: list[str] = []
        self.shared: list[Shared] = []
        self.shared_recordings = 0
        self._repeated: tuple[Effect, int] | None = None  # the latest effect, and the frame of its latest repeat

    def open_url(self, url: str) -> None:
        """Open a link."""
        self.opened_urls.append(url)
        self._leave(Effect("open_url", url))

    def share(self, text: str, url: str | None) -> None:
        """Offer a text to other apps."""
        self.shared.append(Shared(text, url))
        self._leave(Effect("share", text, {"url": url}))

    def share_recording(self) -> None:
        """Offer the player the session as a file."""
        self.shared_recordings += 1
        self._leave(Effect("share_recording"))

    def _leave(self, effect: Effect) -> None:
        """A call that was left in `on_update` opens one tab, and not sixty a second."""
        frame = self.device.frame
        before = self._repeated
        self._repeated = effect, frame
        if before and before[0] == effect and frame - before[1] < FRAME_RATE // 10:
            self.device.add_effect(effect)
        else:
            self.emit(effect)
