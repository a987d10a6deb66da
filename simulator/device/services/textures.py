"""Texture memory: who holds each texture, and what happens when a limit is broken."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING
from weakref import WeakSet

from engine.assets.images.image import Image
from engine.errors import PocketsimError, PocketsimWarning
from engine.runtime.runtime import Runtime
from simulator.device.service import Service
from simulator.device.services.lifecycle import Lifecycle
from simulator.device.services.texture_rules import (
    bytes_on_device,
    next_power_of_two,
    size_in_words,
    texture_budget,
    violations,
)

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

LIMITS = ("strict", "warn", "off")


class HardwareLimitError(PocketsimError):
    """The game asks for more than the device can do."""

    exit_code = 1


class TextureMemory(Service):
    """The textures in memory, each kept for as long as any layer holds it."""

    name = "textures"

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self._profile = options.profile
        self.limits = options.limits
        self.budget = texture_budget(self._profile)
        self.bytes = 0
        self.costs: dict[Image, int] = {}  # of the textures in memory
        self._held: dict[object, set[Image]] = {}
        self._holders: dict[Image, int] = {}
        self._passed: WeakSet[Image] = WeakSet()  # so that making a sprite does not check its texture again
        self._warned: set[str] = set()

    def admit(self, image: Image) -> bool:
        """Apply the rules for a single texture. False means that the GPU would draw it white."""
        if image in self.costs:
            return self.costs[image] > 0
        if image in self._passed:
            return True
        found = [] if self.limits == "off" else violations(image, self._profile)
        if found:
            self._violate(found[0].message, "The phone draws it white.", once=found[0].message)
        else:
            self._passed.add(image)
        return not found

    def admit_repeating(self, image: Image) -> bool:
        """As `admit`, for a texture that is drawn repeated."""
        if not self.admit(image):
            return False
        sides = next_power_of_two(image.width), next_power_of_two(image.height)
        if self.limits == "off" or self._profile.npot_textures == "full" or sides == (image.width, image.height):
            return True
        message = (
            f"{image.name} is {image.width}×{image.height}, and the {self._profile.name} repeats only textures whose "
            f"sides are powers of two. Resize it to {sides[0]}×{sides[1]}."
        )
        self._violate(message, "The phone draws it white.", once=message)
        return False

    def charge(self, image: Image, holder: object) -> None:
        """Keep `image` in memory for `holder`."""
        held = self._held.setdefault(holder, set())
        if image in held:
            return
        if image not in self.costs:
            cost = bytes_on_device(image, self._profile) if self.admit(image) else 0  # a refused upload takes none
            if self.limits != "off" and self.bytes + cost > self.budget:
                self._violate(self._out_of_memory(image, cost), "The phone sends a memory warning.", once="memory")
                if self.bytes <= self.budget:
                    self.is_busy = True
            self.costs[image] = cost
            self.bytes += cost
        held.add(image)
        self._holders[image] = self._holders.get(image, 0) + 1

    def release(self, holder: object, image: Image | None = None) -> None:
        """End the holder's use of `image`, or of all its images."""
        held = self._held.get(holder, set())
        for texture in list(held) if image is None else held & {image}:
            held.remove(texture)
            self._holders[texture] -= 1
            if not self._holders[texture]:
                del self._holders[texture]
                self.bytes -= self.costs.pop(texture)
        if not held:
            self._held.pop(holder, None)

    def before_update(self, runtime: Runtime) -> None:
        """Send the memory warning for a charge that went over the budget."""
        self.is_busy = False
        self.device.service(Lifecycle).memory_warning()

    def game_ended(self) -> None:
        """Empty the memory."""
        for holder in list(self._held):
            self.release(holder)

    def _violate(self, message: str, consequence: str, once: str) -> None:
        if self.limits == "strict":
            raise HardwareLimitError(message)
        if once not in self._warned:
            self._warned.add(once)
            warnings.warn(f"{message} {consequence}", PocketsimWarning, stacklevel=2)

    def _out_of_memory(self, image: Image, cost: int) -> str:
        largest = sorted([*self.costs.items(), (image, cost)], key=lambda item: -item[1])[:6]
        listed = ", ".join(f"{texture.name} ({size_in_words(size)})" for texture, size in largest)
        return (
            f"Texture memory ran out at {image.name}: the game needs {size_in_words(self.bytes + cost)}, and the "
            f"{self._profile.name}'s {self._profile.texture_memory_mb:g} MiB leave {size_in_words(self.budget)} beside "
            f"the frame buffer. The largest are {listed}. Call self.unload(name) on what is out of sight, "
            "or run `pocketsim pack --format pvrtc`."
        )
