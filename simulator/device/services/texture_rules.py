"""What a texture costs on a device, and which of its rules it breaks."""

from __future__ import annotations

from typing import NamedTuple

from engine.assets.images.image import BITS_PER_PIXEL, Image, font_of_page, never_packed
from simulator.device.profile import Profile, device_names, load_profile

MIB = 1024 * 1024
_PVRTC_SMALLEST = {"pvrtc4": (8, 8), "pvrtc2": (16, 8)}  # two blocks each way


class Violation(NamedTuple):
    """One of a device's rules that a texture breaks."""

    rule: str  # "size", "power_of_two" or "square"
    message: str  # names the thing, the rule and the fix


def next_power_of_two(side: int) -> int:
    """The least power of two that is at least `side`."""
    return 1 << (side - 1).bit_length()


def size_on_device(image: Image, profile: Profile) -> tuple[int, int]:
    """A loader pads a PNG or JPEG where the GPU needs that. A PVR is uploaded as it is."""
    image = image.stored
    if image.container == "pvr" or profile.npot_textures != "none":
        return image.width, image.height
    return next_power_of_two(image.width), next_power_of_two(image.height)


def bytes_on_device(image: Image, profile: Profile) -> int:
    """The texture memory that an image takes, with its padding and mipmaps."""
    width, height = size_on_device(image, profile)
    least_width, least_height = _PVRTC_SMALLEST.get(image.format, (1, 1))
    least_bytes = profile.pvrtc_min_bytes if image.format in _PVRTC_SMALLEST else 0
    bits = BITS_PER_PIXEL[image.format]
    total = 0
    for level in range(image.mip_levels):
        texels = max(width >> level, least_width) * max(height >> level, least_height)
        total += max(least_bytes, texels * bits // 8)
    return total


def frame_buffer_bytes(profile: Profile) -> int:
    """The memory that the screen's own pixels take."""
    return round(profile.width * profile.scale) * round(profile.height * profile.scale) * 4


def texture_budget(profile: Profile) -> int:
    """The bytes left for textures once the frame buffer has its share."""
    return max(0, int(profile.texture_memory_mb * MIB) - frame_buffer_bytes(profile))


def violations(image: Image, profile: Profile, name: str | None = None) -> list[Violation]:
    """The rules that an image breaks: only the size if it is too large, since padding could not help it then."""
    found = _violations(image, profile, name)
    if found and found[0].rule == "size":
        return [Violation("size", f"{found[0].message} {first_device_advice(image)}")]
    return found


def first_device_advice(image: Image) -> str:
    """A sentence that names the oldest bundled device that takes an image as it is."""
    for name in device_names():
        profile = load_profile(name)
        if not _violations(image, profile) and bytes_on_device(image, profile) <= texture_budget(profile):
            return f"The first device that takes it is the {profile.name}: use `--device {name}`."
    return "No bundled device takes it as it is."


def _violations(image: Image, profile: Profile, name: str | None = None) -> list[Violation]:
    image = image.stored
    found = []
    font = font_of_page.get(image)
    what = f"{name or image.name} is {image.width}×{image.height}"
    limit = profile.max_texture_size
    padded = next_power_of_two(image.width), next_power_of_two(image.height)

    def add(rule: str, reason: str, fix: str, font_pages: str) -> None:
        if font:
            fix = f"It is a page of {font}, and `pack` leaves fonts alone: export that again with {font_pages}"
        elif why := never_packed.get(image):
            fix = f"{why}, so `pack` leaves it alone: replace it with {font_pages.replace('pages', 'pictures')}"
        found.append(Violation(rule, f"{what}; {reason}. {fix}."))

    if max(image.width, image.height) > limit:
        reason = f"the {profile.name}'s maximum texture size is {limit}×{limit}"
        add("size", reason, "Split it, or run `pocketsim pack --fit`", f"pages of at most {limit}×{limit}")
        return found
    if image.container == "pvr" and padded != (image.width, image.height):
        fix = f"Pad it to {padded[0]}×{padded[1]}, or run `pocketsim pack`"
        if profile.npot_textures == "none":
            reason = f"a PVR is uploaded as it is, and the {profile.name} needs each side to be a power of two"
            add("power_of_two", reason, fix, "such pages")
        elif profile.npot_textures == "limited" and image.mip_levels > 1:
            reason = f"the {profile.name} allows mipmaps only when each side is a power of two"
            add("power_of_two", reason, f"{fix}, or leave the mipmaps out", "such pages")
    if image.format in _PVRTC_SMALLEST and profile.pvrtc_square and image.width != image.height:
        side = max(padded)
        fix = f"Pad it to {side}×{side}, or run `pocketsim pack --format {image.format.removesuffix('4')}`"
        add("square", f"the {profile.name} needs PVRTC to be square", fix, "square pages")
    return found


def size_in_words(count: float) -> str:
    """A number of bytes, such as "1.5 MiB"."""
    if count >= MIB:
        return f"{count / MIB:.1f} MiB"
    if count >= 1024:
        return f"{count / 1024:.0f} KiB"
    return f"{count:.0f} B"
