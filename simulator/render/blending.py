"""What the strips and the spans both need: a quad's texels, and how they go onto the frame."""

from __future__ import annotations

from engine.graphics.display_list import ADDITIVE
from simulator.render import lanes
from simulator.render.jit import Array, Record, inlined
from simulator.render.workspace import VECTOR

WHITE = 0xFFFFFFFF


@inlined
def has_source(quad: Record, textures: Array) -> bool:
    """Whether it names some texels, and all of them are in its texture."""
    if quad.texture >= len(textures):
        return False
    texture, (column, row, columns, rows) = textures[quad.texture], quad.source
    return 0 < columns <= texture.width - column and 0 < rows <= texture.height - row


@inlined
def hides(quad: Record) -> bool:
    """Whether nothing shows through its opaque texels."""
    return quad.color[3] == 255 and not quad.flags & ADDITIVE


@inlined
def tint_of(quad: Record) -> int:
    """Its premultiplied colour. With no alpha, covering is adding."""
    red, green, blue, alpha = quad.color
    color = (red * alpha + 127) // 255 | (green * alpha + 127) // 255 << 8 | (blue * alpha + 127) // 255 << 16
    return color if quad.flags & ADDITIVE else color | alpha << 24


@inlined
def fill(address: int, size: int, pixel: int) -> None:
    for offset in range(0, size, VECTOR):
        lanes.store(address + offset, lanes.repeat(pixel))
