"""The compiled rasteriser's loops over pixels. Each is plain Python that numba turns into vector instructions.

Two habits keep that so. Results are cast to the narrowest type, since numba widens every integer to 64 bits. Indices
are unsigned, since numba tests a signed one for being negative.

A pixel's colour is one word of premultiplied RGBA. `word & PAIR` is its red and blue and `word >> 8 & PAIR` its green
and alpha, each with room to be multiplied by a byte.
"""

from __future__ import annotations

from typing import Any

from numpy import array, int32, int64, uint8, uint16, uint32, uint64

from engine.frame.passes import BLEND_MODES
from engine.frame.placement import POSITION_SHIFT, Placement, crossings, pixel_within

Array = Any  # numba knows more about these than a type checker can
Word = Any
Terms = tuple[Array, Array]  # for each RGB byte: the share of the picture that is kept, and what is added to it

NORMAL = BLEND_MODES.index("normal")
ADDITIVE = BLEND_MODES.index("additive")
MULTIPLY = BLEND_MODES.index("multiply")
SCREEN = BLEND_MODES.index("screen")
DESTINATION_IN = BLEND_MODES.index("destination_in")
DESTINATION_OUT = BLEND_MODES.index("destination_out")

PAIR = 0x00FF00FF
EACH_CHANNEL = 0x01010101
GROUP = 1024  # pixels that are sampled together: enough for long loops, few enough to stay in the cache
STEP = 32  # a short loop runs on to a multiple of this, to have no slow remainder; every array has the room
US, VS, SAMPLES, WORK_ROWS = range(4)  # the rows of `work`, which has a word for each pixel on its way
ONE, TWO, THREE, FOUR = map(uint64, (1, 2, 3, 4))  # adding a signed number to an unsigned one would give a float
WORD_BITS = uint64(32)
MAX_WIDTH = 20_000  # pixels in a row
# A mask for the bytes after a row's end. An `if` in its place is vectorised only on processors with AVX-512.
BEYOND = array([0, 255], uint8).repeat([MAX_WIDTH * 3, STEP])


def find_spans(p: Placement, left: int, top: int, right: int, bottom: int, spans: Array) -> None:
    """For each row of that box: the first pixel that the quad covers, in `spans[0]`, and how many it covers."""
    for i in range((bottom - top + 7) // 8 * 8):
        start, stop = crossings(p, top + i)
        start = pixel_within(start, float(left), float(right))
        spans[0, i] = start
        spans[1, i] = pixel_within(stop, start, float(right)) - start


def find_positions(p: Placement, top: int, spans: Array, row: int, rows: int, work: Array) -> tuple[int, int]:
    """Lay `placement.position` for the spans from `row` on end to end in US and VS, until they make a group.

    Returns the row after the last that was taken, and the number of pixels.
    """
    count = 0
    while row < rows and count < GROUP:
        x = spans[0, uint64(row)]
        y = top + row
        length = spans[1, uint64(row)]
        u = p.u + x * p.u_x + y * p.u_y
        v = p.v + x * p.v_x + y * p.v_y
        for i in range(uint64((length + 7) // 8 * 8)):
            work[US, uint64(count) + i] = u >> POSITION_SHIFT
            work[VS, uint64(count) + i] = v >> POSITION_SHIFT
            u = u + p.u_x
            v = v + p.v_x
        row = row + 1
        count = count + length
    return row, count


def sample(texels: Array, corner: int, stride: int, p: Placement, count: int, work: Array, fetched: Any) -> None:
    """Fill SAMPLES from the positions. `corner` is the index of the source area's first texel.

    Fetching texels is the one step that cannot use vectors, so it has a loop to itself, which moves two at a time.
    `fetched` is one array, as those pairs and as words.
    """
    pairs, words = fetched
    count = (count + 15) // 16 * 16  # whatever the extra positions are, they are clamped
    for i in range(uint64(count)):
        u = uint32(min(max(int32(work[US, i]), int32(0)), int32((p.columns - 1) * 256)))
        v = uint32(min(max(int32(work[VS, i]), int32(0)), int32((p.rows - 1) * 256)))
        work[US, i] = u
        work[VS, i] = v
        work[SAMPLES, i] = uint32(corner) + uint32((v >> 8) * uint32(stride)) + (u >> 8)
    if not p.smooth:
        for i in range(uint64(count)):
            work[SAMPLES, i] = texels[work[SAMPLES, i]]
        return
    for i in range(uint64(count)):
        upper = uint64(work[SAMPLES, i])
        lower = upper + uint64(stride)  # past the area's edge a texel's weight is 0, and the texture has a spare row
        pairs[0, i] = uint64(texels[upper]) | uint64(texels[upper + ONE]) << WORD_BITS
        pairs[1, i] = uint64(texels[lower]) | uint64(texels[lower + ONE]) << WORD_BITS
    for i in range(uint64(count)):
        at = i * TWO
        four = words[0, at], words[0, at + ONE], words[1, at], words[1, at + ONE]
        work[SAMPLES, i] = bilinear(four, work[US, i] & 255, work[VS, i] & 255)


def tint_samples(color: Word, count: int, work: Array) -> None:
    """Multiply SAMPLES by a colour."""
    for i in range(uint64(count)):
        work[SAMPLES, i] = tinted(work[SAMPLES, i], color)


def to_terms(samples: Array, count: int, blend: int, terms: Terms) -> None:
    """Turn the bytes of SAMPLES into terms, which makes every blend onto an opaque picture the loop of `blend_row`."""
    kept, added = terms
    count = (count + STEP - 1) // STEP * STEP
    for i in range(uint64(count)):
        at = i * FOUR
        to = i * THREE
        rgb = samples[at], samples[at + ONE], samples[at + TWO]
        clear = uint8(~samples[at + THREE])
        kept[to], kept[to + ONE], kept[to + TWO] = clear, clear, clear
        added[to], added[to + ONE], added[to + TWO] = rgb
    # The other blends amend the normal one's terms, since a choice within that loop would keep it from using vectors.
    if blend == ADDITIVE:
        for i in range(uint64(count * 3)):
            kept[i] = 255
    elif blend == SCREEN:
        for i in range(uint64(count * 3)):
            kept[i] = ~added[i]
    elif blend == MULTIPLY:
        for i in range(uint64(count * 3)):
            kept[i] += min(added[i], uint8(~kept[i]))
            added[i] = 0


def blend_row(picture: Array, target: int, terms: Terms, source: int, pixels: int) -> None:
    """Blend so many pixels, given the first one's index in `picture` and in `terms`, which are both RGB bytes."""
    to = uint64(target * 3)
    at = uint64(source * 3)
    size = pixels * 3
    first = uint64(MAX_WIDTH * 3 - size)
    for i in range(uint64((size + STEP - 1) // STEP * STEP)):
        beyond = BEYOND[first + i]  # past the end, all is kept and nothing added
        kept = times(picture[to + i], uint8(terms[0][at + i] | beyond))
        picture[to + i] = kept + min(uint8(terms[1][at + i] & ~beyond), uint8(255 - kept))


def blend_box(picture: Array, target: int, width: int, terms: Terms, source: int, stride: int, size: Any) -> None:
    """`blend_row` for each row of a box."""
    for i in range(size[1]):
        blend_row(picture, target + i * width, terms, source + i * stride, size[0])


def blend_spans(picture: Array, target: int, width: int, terms: Terms, spans: Array, rows: Any, advance: int) -> None:
    """`blend_row` for each span in a range of rows. Their terms lie end to end, or with no `advance` are the same."""
    at = 0
    for row in range(uint64(rows[0]), uint64(rows[1])):
        blend_row(picture, target + int64(row) * width + spans[0, row], terms, at, spans[1, row])
        at += spans[1, row] * advance


def blend_rgba_row(words: Array, target: int, work: Array, source: int, pixels: int, blend: int) -> None:
    """Blend so many SAMPLES into a picture that has alpha, given the first one's index in each."""
    to = uint64(target)
    at = uint64(source)
    for i in range(uint64(pixels)):
        color = work[SAMPLES, at + i]
        under = words[to + i]
        if blend == DESTINATION_IN:
            words[to + i] = tinted(under, _alpha(color))
        elif blend == DESTINATION_OUT:
            words[to + i] = tinted(under, _alpha(uint32(~color)))
        elif blend == MULTIPLY:
            words[to + i] = _sum(tinted(under, _kept(color, MULTIPLY)), tinted(color, _alpha(uint32(~under))))
        else:
            words[to + i] = _sum(tinted(under, _kept(color, blend)), color)


def blend_rgba_spans(
    words: Array, target: int, width: int, work: Array, spans: Array, rows: Any, advance: int, blend: int
) -> None:
    """`blend_spans` for a picture that has alpha."""
    at = 0
    for row in range(uint64(rows[0]), uint64(rows[1])):
        blend_rgba_row(words, target + int64(row) * width + spans[0, row], work, at, spans[1, row], blend)
        at += spans[1, row] * advance


def bilinear(four: tuple[Word, Word, Word, Word], across: int, down: int) -> Word:
    """Interpolate two rows of two texels. The weights are in 256ths."""
    a, b, c, d = four
    red_blue = _mix(_mix(a, b, across), _mix(c, d, across), down)
    return red_blue | _mix(_mix(a >> 8, b >> 8, across), _mix(c >> 8, d >> 8, across), down) << 8


def tinted(word: Word, color: Word) -> Word:
    """The product of two colours."""
    red_blue = _scaled(word, color, 0) | _scaled(word, color, 16)
    return red_blue | _scaled(word, color, 8) | _scaled(word, color, 24)


def times(one: Any, other: Any) -> Any:
    """The product of two bytes that stand for 0 to 1, rounded to nearest."""
    return uint8(uint16(one * other + 127) // uint16(255))


def _scaled(word: Word, color: Word, shift: int) -> Word:
    product = uint32(uint32(word >> shift & 255) * uint32(color >> shift & 255) + 128)
    return uint32(uint32(product + (product >> 8)) >> 8 << shift)  # as `times`, with no division


def _mix(first: Word, second: Word, weight: int) -> Word:
    total = uint32(uint32(first & PAIR) * uint32(256 - weight)) + uint32(uint32(second & PAIR) * uint32(weight))
    return uint32(uint32(total + uint32(0x00800080)) >> 8 & PAIR)


def _add(one: Word, other: Word) -> Word:
    """Two pairs, saturating."""
    return (one + other | (one + other >> 8 & PAIR) * 255) & PAIR


def _sum(one: Word, other: Word) -> Word:
    """Two colours, saturating."""
    return uint32(_add(one & PAIR, other & PAIR) | _add(one >> 8 & PAIR, other >> 8 & PAIR) << 8)


def _alpha(color: Word) -> Word:
    """Its alpha, in every channel."""
    return uint32((color >> 24) * EACH_CHANNEL)


def _kept(color: Word, blend: int) -> Word:
    """The share of each channel of the picture that stays under this colour."""
    clear = uint32(~_alpha(color))
    if blend == MULTIPLY:
        return _sum(color, clear)
    if blend == ADDITIVE:
        return uint32(255 * EACH_CHANNEL)
    if blend == SCREEN:
        return uint32(~color)
    return clear
