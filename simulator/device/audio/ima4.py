"""Apple's ima4: IMA ADPCM in packets of 64 samples, the usual compression of an iPhone game's sound."""

from __future__ import annotations

import numpy as np

from simulator.device.audio.format import Samples, SoundHeader

PACKET_BYTES = 34
PACKET_FRAMES = 64

# The step sizes of the IMA standard.
STEPS = (
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
)  # fmt: skip
LAST_INDEX = len(STEPS) - 1
BATCH = 8192  # packets decoded together, which bounds the working memory


def ima4_header(data: memoryview, rate: int, channels: int, skip: int = 0, frames: int | None = None) -> SoundHeader:
    """Packets in which the channels take turns. `skip` and `frames` cut off the encoder's padding."""
    count = len(data) // (PACKET_BYTES * max(channels, 1))
    length = count * PACKET_FRAMES - skip if frames is None else frames

    def decode() -> Samples:
        packets = np.frombuffer(data, np.uint8, count * channels * PACKET_BYTES).reshape(count, channels, -1)
        packets = packets[: (skip + length) // PACKET_FRAMES + 1]
        return np.stack([_decode_channel(packets[:, c]) for c in range(channels)], axis=1)[skip : skip + length]

    return SoundHeader(length, rate, channels, decode)


def _decode_channel(packets: np.ndarray) -> Samples:
    """Decode many packets side by side. Only the value that each starts from depends on the one before."""
    samples = np.empty((len(packets), PACKET_FRAMES), np.int16)
    value = 0
    index = 0
    for first in range(0, len(packets), BATCH):
        batch = packets[first : first + BATCH]
        heads = batch[:, 0].astype(np.int32) << 8 | batch[:, 1]
        changes, last_indices = _changes(batch[:, 2:], np.minimum(heads & 127, LAST_INDEX))
        # However often it clips on the way, a packet ends at its start plus its changes, held between two bounds.
        bounds = _accumulate(np.array([[-32768], [32767]], np.int32), changes)[-1]
        facts = np.stack([(heads & ~127).astype(np.int16), heads & 127, changes.sum(axis=0), *bounds, last_indices])
        starts = []
        for coarse, first_index, change, low, high, last_index in facts.T.tolist():
            # A packet holds only the top 9 bits of its start. Restarting from those would add a faint buzz.
            if first_index != index or abs(coarse - value) > 127:
                value = coarse
            starts.append(value)
            value = min(max(value + change, low), high)
            index = last_index
        samples[first : first + BATCH] = _accumulate(np.array(starts, np.int32), changes).T
    return samples.reshape(-1)


def _changes(body: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The change that each code makes, as [sample, packet], and each packet's step index at its end."""
    code = np.arange(16)
    step = np.array(STEPS)[:, None]
    size = (step >> 3) + (code & 1) * (step >> 2) + (code >> 1 & 1) * (step >> 1) + (code >> 2 & 1) * step
    change_of = np.where(code & 8, -size, size).ravel()
    index_after = (np.arange(len(STEPS))[:, None] + np.tile([-1, -1, -1, -1, 2, 4, 6, 8], 2)).clip(0, LAST_INDEX)
    changes = np.empty((PACKET_FRAMES, len(body)), np.int32)
    for sample in range(PACKET_FRAMES):
        entry = indices * 16 + (body[:, sample // 2] >> sample % 2 * 4 & 15)
        changes[sample] = change_of[entry]
        indices = index_after.take(entry)
    return changes, indices


def _accumulate(values: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """The running sums of `changes` from `values`, clipped to 16 bits at every step."""
    sums = []
    for change in changes:
        values = np.minimum(np.maximum(values + change, -32768), 32767)
        sums.append(values)
    return np.array(sums)
