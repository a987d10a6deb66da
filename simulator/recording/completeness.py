"""Whether a recording has the checksums that a replay needs in order to pass."""

from __future__ import annotations

from collections.abc import Iterator

from engine.errors import plural
from engine.files import shell_path
from simulator.recording.format import CRASHED, RecordingError
from simulator.recording.recording import Recording


class UnverifiedError(RecordingError):
    """A replay does not pass, because some of its frames could not be compared."""

    exit_code = 1


def require_checksums(recording: Recording, frames: int) -> None:
    """Raise unless each of the first `frames` has a checksum. Only input-only files and a final crash are exempt."""
    path = recording.path
    if recording.is_cut_off:
        raise UnverifiedError(f"{path} is damaged: its last line is cut off. Restore it, or delete that line.")
    if not recording.verifiable:
        version = f"{recording.header.checksum!r:.40}"
        raise UnverifiedError(
            f"{path} has checksums of the unknown version {version}, so no frame can be verified. Upgrade pocketsim."
        )
    if recording.is_input_only:
        return
    if not recording.length:
        raise UnverifiedError(f"{path} has no checksums, so no frame is verified. Record it again.")
    gaps = list(_gaps(recording, min(frames, recording.length - recording.ends_in_crash)))
    if not gaps:
        return
    fix = f"Add them with `pocketsim replay {shell_path(path)} --update`, or play it with --no-verify."
    if not any(line.checks for line in recording.checks_lines()):
        last_line = f'{{"frame": {recording.length}, "checks": ""}}'
        raise UnverifiedError(
            f"{path} has no checksums, so no frame is verified. {fix} "
            f'If it is meant as input only, end it with {last_line} as its only line of "checks".'
        )
    missing = plural(sum(map(len, gaps)), "frame")
    raise UnverifiedError(f"{path} has no checksums for {missing}, the first of which is frame {gaps[0].start}. {fix}")


def _gaps(recording: Recording, last: int) -> Iterator[range]:
    """The runs of frames, up to `last`, that have no checksum."""
    covered = 0
    for line in recording.checks_lines():
        for frame, check in enumerate(line.checks, line.start + 1):
            if check[0] != CRASHED and frame <= last:
                if frame > covered + 1:
                    yield range(covered + 1, frame)
                covered = frame
    if covered < last:
        yield range(covered + 1, last + 1)
