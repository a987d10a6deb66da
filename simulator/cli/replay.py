"""`pocketsim replay`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli import window_options

if TYPE_CHECKING:
    from simulator.driver.playback import Playback


def replay(
    recording: Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Play it on this game, if the recorded one has moved.")
    ] = None,
    no_verify: Annotated[
        bool, typer.Option("--no-verify", help="Play the input without comparing frames, as on a changed game.")
    ] = False,
    headless: window_options.Headless = False,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .gif or .mp4 that shows the fingers, with no window.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --video overwrite a file.")] = False,
    screenshot: window_options.Screenshot = None,
    frames: Annotated[int | None, typer.Option(min=0, metavar="N", help="Stop after N frames.")] = None,
    speed: Annotated[float, typer.Option(metavar="FACTOR", help="How fast the window plays.")] = 1,
    scale: window_options.Scale = None,
    key: window_options.Keys = None,
    watch: window_options.Watch = False,
    mute: window_options.Mute = False,
) -> None:
    """Play a recording again, and check that each frame is the same."""
    from simulator.driver.playback import Playback

    window_options.check_common(scale, screenshot)
    window_options.check_between("--speed", speed, 0.05, 64)
    if headless or video:
        window_options.refuse_without_window(key=key, watch=watch)
    if video:
        _check_video(video, force, frames)
    playback = Playback(recording, game=game, verify=not no_verify)
    if headless or video:
        _replay_headless(playback, frames, video, screenshot)
        return

    from simulator.window.app import Settings
    from simulator.window.key_fingers import parse_keys
    from simulator.window.native import show

    keys = parse_keys(key or (), playback.session.device.profile)
    raise typer.Exit(show(playback, Settings(scale, keys, None, watch, mute, speed, frames, screenshot)))


def _check_video(video: Path, force: bool, frames: int | None) -> None:
    from engine.errors import InvalidValueError
    from simulator.recording.format import refuse_to_overwrite
    from simulator.testing.video import check_video_path

    check_video_path(video)
    if frames is not None:
        raise InvalidValueError("--video shows a whole recording. Leave out --frames.")
    if not force:
        refuse_to_overwrite(video, "pass --force")


def _replay_headless(playback: Playback, frames: int | None, video: Path | None, screenshot: Path | None) -> None:
    from simulator.driver.simulator import Simulator

    with Simulator._around(playback.session) as sim:
        try:
            _write_video(playback, video) if video else playback.advance(frames)
            if screenshot:
                playback.session.current_frame()
        finally:
            print(playback.summary(), flush=True)  # before any error, whose frame it gives
            # The frame that diverged, or the last before a crash, is the one worth seeing.
            if screenshot and playback.session.device.display_list:
                sim.screenshot(screenshot)
                print(f"Saved {screenshot}")
    if video:
        print(f"Saved {video}")


def _write_video(playback: Playback, path: Path) -> None:
    from simulator.cli.progress import progress_bar
    from simulator.testing.video import write_video

    with progress_bar("Filming") as show_progress:
        write_video(playback, path, progress=lambda frame: show_progress(frame, playback.length))


COMMANDS = (replay,)
