"""Making sure that an MP3 states its length. Otherwise libsndfile guesses, and stops decoding at its guess."""

from __future__ import annotations

import struct

from simulator.device.audio_format import damaged

# Layer III's kilobits a second, by the header's index.
MPEG1_BITRATES = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
MPEG2_BITRATES = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
MPEG1_RATES = (44100, 48000, 32000, 0)
MPEG1, MONO = 3, 3


def with_length(data: bytes) -> bytes:
    """The stream, led by a Xing frame that counts its frames. Anything but Layer III is returned as it is."""
    if not _frame_size(data, 0):
        return data
    mono = data[3] >> 6 == MONO
    side_info = (17 if mono else 32) if data[1] >> 3 & 3 == MPEG1 else (9 if mono else 17)
    tag = data[4 + side_info : 20 + side_info]
    if tag[:4] in (b"Xing", b"Info") and len(tag) == 16:
        flags, _, size = struct.unpack(">4x3I", tag)
        if flags & 3 == 3 and len(data) < size * 0.9:  # some encoders count their tags in
            raise damaged(f"it is cut short, with {len(data):,} of its {size:,} bytes of sound")
        return data
    count = at = 0
    while 0 <= at < len(data):
        size = _frame_size(data, at)
        count += 0 < size <= len(data) - at
        at = at + size if size else data.find(data[:2], at + 1)
    head = bytes([0xFF, data[1] | 1, data[2] & 0x0C | 0x90, data[3]])  # no checksum, and room for the tag
    frame = head + bytes(side_info) + struct.pack(">4s2I", b"Xing", 1, count)
    return frame.ljust(_frame_size(head, 0), b"\0") + data


def _frame_size(data: bytes, at: int) -> int:
    """The bytes in the Layer III frame that begins here, or 0 if none does."""
    if at + 4 > len(data) or data[at] != 0xFF or data[at + 1] & 0xE6 != 0xE2:
        return 0
    version, settings = data[at + 1] >> 3 & 3, data[at + 2]
    rate = MPEG1_RATES[settings >> 2 & 3] // (4, 1, 2, 1)[version]
    bitrate = (MPEG1_BITRATES if version == MPEG1 else MPEG2_BITRATES)[settings >> 4]
    if version == 1 or not rate or not bitrate:
        return 0
    return (144_000 if version == MPEG1 else 72_000) * bitrate // rate + (settings >> 1 & 1)
