"""What a texture costs on a device, and which of its rules it breaks."""

from __future__ import annotations

from typing import NamedTuple

from engine.assets.image import BITS_PER_PIXEL, Image
from simulator.device.profile import Profile

MIB = 1024 * 1024
_PVRTC_SMALLEST = {"pvrtc4": (8, 8), "pvrtc2": (16, 8)}  # two blocks each way


class Breach(NamedTuple):
    rule: str  # "size", "power_of_two" or "square"
    message: str  # names the thing, the rule and the fix


def next_power_of_two(side: int) -> int:
    return 1 << (side - 1).bit_length()


def size_on_device(image: Image, profile: Profile) -> tuple[int, int]:
    """A loader pads a PNG or JPEG where the GPU needs that. A PVR is uploaded as it is."""
    if image.container == "pvr" or profile.npot_textures != "none":
        return image.width, image.height
    return next_power_of_two(image.width), next_power_of_two(image.height)


def bytes_on_device(image: Image, profile: Profile) -> int:
    width, height = size_on_device(image, profile)
    least_width, least_height = _PVRTC_SMALLEST.get(image.format, (1, 1))
    least_bytes = profile.pvrtc_min_bytes if image.format in _PVRTC_SMALLEST else 0
    bits = BITS_PER_PIXEL[image.format]
    return sum(
        max(least_bytes, max(width >> level, least_width) * max(height >> level, least_height) * bits // 8)
        for level in range(image.mip_levels)
    )


def frame_buffer_bytes(profile: Profile) -> int:
    return profile.width * profile.height * profile.scale**2 * 4


def texture_budget(profile: Profile) -> int:
    """The bytes left for textures once the frame buffer has its share."""
    return max(0, int(profile.texture_memory_mb * MIB) - frame_buffer_bytes(profile))


def breaches(image: Image, profile: Profile, name: str | None = None) -> list[Breach]:
    """Only the size if it is too large, since padding could not help it then."""
    found = []
    what, limit = f"{name or image.name} is {image.width}×{image.height}", profile.max_texture_size
    padded = next_power_of_two(image.width), next_power_of_two(image.height)
    if max(image.width, image.height) > limit:
        message = (
            f"{what}; the {profile.name}'s textures end at {limit}×{limit}. Split it, or run `pocketsim pack --fit`."
        )
        return [Breach("size", message)]
    if image.container == "pvr" and padded != (image.width, image.height):
        fix = f"Pad it to {padded[0]}×{padded[1]}, or run `pocketsim pack`"
        if profile.npot_textures == "none":
            rule = f"a PVR is uploaded as it is, and the {profile.name} needs each side to be a power of two"
            found.append(Breach("power_of_two", f"{what}; {rule}. {fix}."))
        elif profile.npot_textures == "limited" and image.mip_levels > 1:
            rule = f"the {profile.name} allows mipmaps only when each side is a power of two"
            found.append(Breach("power_of_two", f"{what}; {rule}. {fix}, or leave the mipmaps out."))
    if image.format in _PVRTC_SMALLEST and profile.pvrtc_square and image.width != image.height:
        side = max(padded)
        fix = f"Pad it to {side}×{side}, or run `pocketsim pack --format {image.format.removesuffix('4')}`."
        found.append(Breach("square", f"{what}; the {profile.name} needs PVRTC to be square. {fix}"))
    return found


def size_in_words(count: float) -> str:
    return (
        f"{count / MIB:.1f} MiB" if count >= MIB else f"{count / 1024:.0f} KiB" if count >= 1024 else f"{count:.0f} B"
    )
