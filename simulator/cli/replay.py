"""`pocketsim replay`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import re
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InvalidValueError, plural
from simulator.cli import options, web
from simulator.cli.progress import progress_bar

if TYPE_CHECKING:
    from simulator.replay.follower import Follower
    from simulator.replay.playback import Playback
    from simulator.web.replay import BrowserReplayer


def replay(
    recording: Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Play it on this game, if the recorded one has moved.")
    ] = None,
    no_verify: Annotated[
        bool, typer.Option("--no-verify", help="Play the input without comparing frames, as on a changed game.")
    ] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Accept a changed game: follow the touches, and rewrite the checksums.")
    ] = False,
    device: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Follow its touches on another device, and check that this works. It also takes `all` or a list.",
        ),
    ] = None,
    headless: options.Headless = False,
    browser: Annotated[
        bool, typer.Option("--browser", help="Verify it in the exported game as well, in a headless browser.")
    ] = False,
    browser_program: Annotated[
        str | None, typer.Option(metavar="PROGRAM", help="With --browser: Chromium, Chrome or Edge, if not on PATH.")
    ] = None,
    runtime: web.Runtime = None,
    package: web.Packages = None,
    include: web.Include = None,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .gif or .mp4 that shows the fingers, with no window.")
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Let --video or --screenshot overwrite, or --update accept another journey."),
    ] = False,
    screenshot: options.Screenshot = None,
    frames: Annotated[int | None, typer.Option(min=0, metavar="N", help="Stop after N frames.")] = None,
    speed: Annotated[float, typer.Option(metavar="FACTOR", help="How fast the window plays.")] = 1,
    scale: options.Scale = None,
    key: options.Keys = None,
    watch: options.Watch = False,
    mute: options.Mute = False,
) -> None:
    """Play a recording again, and check that each frame is the same."""
    from simulator.device.profile import expand_devices
    from simulator.replay.playback import Playback

    if browser or browser_program:
        unfit = {"--update": update, "--no-verify": no_verify, "--device": device, "--video": video}
        if given := [name for name, value in unfit.items() if value]:
            raise InvalidValueError(f"--browser verifies a recording as it was made. Leave out {', '.join(given)}.")
        options.check_common(scale, screenshot)
        options.refuse_without_window(key=key, watch=watch)
        from simulator.web.replay import BrowserReplayer

        replayer = BrowserReplayer(
            browser_program, runtime_folder=runtime, packages=package or (), include=include or ()
        )
        with closing(replayer):
            playback = Playback(recording, game=game)
            if not force:
                options.refuse_to_overwrite_art(screenshot, playback.session.app.folder)
            _replay_in_browser(replayer, playback, frames, screenshot)
        return
    if runtime or package or include:
        raise InvalidValueError("--runtime, --package and --include are for the export that --browser makes. Add it.")
    for_one_play: dict[str, object] = {
        "--video": video,
        "--screenshot": screenshot,
        "--frames": frames is not None,
        "--key": key,
        "--watch": watch,
    }
    if update:
        _update(recording, game, force, {"--no-verify": no_verify, "--device": device, **for_one_play})
        return
    devices = expand_devices(options.names_in([device])) if device else []
    if len(devices) > 1:
        _check_devices(recording, game, devices, for_one_play)
        return
    options.check_common(scale, screenshot)
    options.check_between("--speed", speed, 0.05, 64)
    if headless or video:
        options.refuse_without_window(key=key, watch=watch)
    if video:
        _check_video(video, force, frames)
    playback = Playback(recording, game=game, verify=not no_verify, device=devices[0] if devices else None)
    if not force:
        options.refuse_to_overwrite_art(screenshot, playback.session.app.folder)
    if headless or video:
        _replay_headless(playback, frames, video, screenshot)
        return

    from simulator.window.app import Settings
    from simulator.window.input.key_fingers import parse_keys
    from simulator.window.platform.native import show

    keys = parse_keys(key or ())
    settings = Settings(
        scale=scale,
        keys=keys,
        watch=watch,
        mute=mute,
        speed=speed,
        frames=frames,
        screenshot=screenshot,
    )
    raise typer.Exit(show(playback, settings))


def _update(path: Path, game: str | None, force: bool, other_options: dict[str, object]) -> None:
    from simulator.replay.update import update_recording

    if given := [name for name, value in other_options.items() if value]:
        raise InvalidValueError(f"--update plays the whole recording on its own device. Leave out {', '.join(given)}.")
    with progress_bar("Updating") as show_progress:
        update = update_recording(path, game=game, force=force, progress=show_progress)
    print(update.message)


def _check_devices(path: Path, game: str | None, devices: list[str], other_options: dict[str, object]) -> None:
    from simulator.device.profile import load_profile
    from simulator.recording.reader import read_recording
    from simulator.replay.other_device import follow_on_devices, warn_of_missing_hardware
    from simulator.replay.playback import recorded_game, suppress_output
    from simulator.session.loader import find_game

    if given := [name for name, value in other_options.items() if value]:
        raise InvalidValueError(f"Several devices are only checked, and not shown. Leave out {', '.join(given)}.")
    screens = {}  # by the device's name and what is special about the screen
    for name in devices:
        profile = load_profile(name)
        screens[name, ""] = profile
        if profile.folds:
            screens[name, "unfolded"] = profile.unfolded()
    recording = read_recording(path)
    source = find_game(game) if game else recorded_game(recording)
    followers = follow_on_devices(recording, source, list(screens.values()))
    failed = set()
    for (name, pose), profile in screens.items():
        if not pose:
            warn_of_missing_hardware(recording, profile)
        with suppress_output():
            follower = next(followers)
        label = f"{name}, {pose}" if pose else name
        picture = "-".join(filter(None, [path.stem, Path(name).stem, pose]))
        print(f"{label}: {_outcome(follower, picture)}", flush=True)
        if follower.problem or follower.crash:
            failed.add(name)
    made = f"{len(devices) - len(failed)} of {len(devices)} devices"
    print(f"The journey can be made on {made}. Targets and layers were checked, and frames were not.")
    if failed:
        raise typer.Exit(1)


def _outcome(follower: Follower, picture_name: str) -> str:
    from simulator.session.error_report import describe

    if follower.problem:
        return f"failed, because {follower.problem}. {follower.problem.save_picture(picture_name)}"
    if follower.crash:
        return f"the game crashes at frame {follower.session.device.frame}:\n{describe(follower.crash)}"
    return f"followed, with {plural(len(follower.changes), 'change')} to the input."


def _check_video(video: Path, force: bool, frames: int | None) -> None:
    from simulator.recording.format import refuse_to_overwrite
    from simulator.tools.video.render import check_video_path

    check_video_path(video)
    if frames is not None:
        raise InvalidValueError("--video shows a whole recording. Leave out --frames.")
    if not force:
        refuse_to_overwrite(video, "pass --force")


def _replay_headless(playback: Playback, frames: int | None, video: Path | None, screenshot: Path | None) -> None:
    try:
        if video:
            _write_video(playback, video)
        else:
            playback.advance(frames)
        if screenshot:
            playback.session.current_frame()
    finally:
        print(playback.summary(), flush=True)  # before any error, whose frame it gives
        if screenshot:
            _save_screenshot(playback, screenshot)
        playback.session.close()
    if video:
        print(f"Saved {video}")
    if playback.played is not playback.recording:
        _compare_outcome(playback)
    playback.require_checksums(frames)


def _replay_in_browser(
    replayer: BrowserReplayer, playback: Playback, frames: int | None, screenshot: Path | None
) -> None:
    """On this computer first, so that a changed game is not taken for a fault of the browser's."""
    from simulator.session.loader import GameFile

    game = playback.session.app.source
    assert isinstance(game, GameFile)
    _replay_headless(playback, frames, None, None)
    with progress_bar("Exporting") as progress:
        result = replayer.replay(playback.recording, game, frames=frames, screenshot=screenshot, progress=progress)
    verified = "all" if result.verified == result.frames else f"{result.verified:,}"
    print(f"In {result.browser}, the export drew {plural(result.frames, 'frame')}, {verified} verified.")
    if screenshot:
        print(f"Saved {screenshot}")


def _save_screenshot(playback: Playback, path: Path) -> None:
    """The frame that diverged with its differences outlined, or else the last that was drawn."""
    from simulator.render.image_files import save_image
    from simulator.render.software.rasteriser import rasterise

    pixels = playback.divergence.screenshot() if playback.divergence else None
    if pixels is None and (frame := playback.session.device.display_list):
        pixels = rasterise(frame)
    if pixels is not None:
        save_image(path, pixels)
        print(f"Saved {path}")


def _compare_outcome(playback: Playback) -> None:
    """On another device the frames differ, but the input should lead through the same layers."""
    from simulator.replay.follower import JourneyError

    device = playback.session.device
    print(f"On the {device.name} it ends with the layers: {', '.join(device.layer_names) or 'none'}.")
    if playback.problem is None:
        return
    try:
        playback.require_journey()
    except JourneyError:
        slug = re.sub(r"\W+", "-", device.name.lower())
        print(playback.problem.save_picture(f"{playback.recording.path.stem}-{slug}"))
        raise
    print(f"warning: Its journey cannot be made there, because {playback.problem}.", file=sys.stderr)


def _write_video(playback: Playback, path: Path) -> None:
    from simulator.tools.video.render import write_video

    with progress_bar("Writing the video") as show_progress:
        write_video(playback, path, progress=show_progress)


COMMANDS = (replay,)
