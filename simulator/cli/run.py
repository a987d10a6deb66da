"""`pocketsim run`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import gc
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import PocketsimError, plural
from simulator.cli import options

if TYPE_CHECKING:
    from simulator.session.session import Session

HEADLESS_FRAMES = 60
FALLBACK_SCREENSHOT = Path("screenshot.png")


def run(
    game: options.Game,
    device: options.Device = "iphone",
    orientation: options.Orientation = None,
    scale: options.Scale = None,
    seed: options.Seed = 0,
    limits: options.Limits = "strict",
    start: Annotated[
        str | None, typer.Option(metavar="LAYER", help="Begin at this layer, as in Play or 'Level(3)'.")
    ] = None,
    now: options.Now = None,
    language: options.Language = None,
    storage: options.Storage = None,
    key: options.Keys = None,
    watch: options.Watch = False,
    mute: options.Mute = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start with empty storage, and leave yours alone.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a recording here as the game is played.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --record overwrite a file.")] = False,
    headless: options.Headless = False,
    or_headless: Annotated[
        bool,
        typer.Option("--or-headless", help=f"If no window can open, run headless and save {FALLBACK_SCREENSHOT}."),
    ] = False,
    frames: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"Stop after N frames. Headless, the default is {HEADLESS_FRAMES}."),
    ] = None,
    screenshot: options.Screenshot = None,
) -> None:
    """Play a game in a window, or run it headless."""
    from simulator.device.launch_options import given_settings
    from simulator.recording.format import refuse_to_overwrite
    from simulator.session.loader import find_game
    from simulator.session.session import Session

    options.check_common(scale, screenshot)
    if record and not force:
        refuse_to_overwrite(record, "pass --force")
    if fresh and storage:
        raise PocketsimError("--fresh starts with empty storage, and --storage with a file's. Give one of them.")
    for output in (record, screenshot):
        if storage and output and storage.resolve() == output.resolve():
            raise PocketsimError(f"{output} is the file of --storage, which is never written. Choose another name.")
    values = options.stored_values(storage)
    file = find_game(game)
    if not force:
        options.refuse_to_overwrite_art(screenshot, file.folder)
    new_session = partial(Session, file, device=device, orientation=orientation, seed=seed, limits=limits, start=start)
    if headless:
        options.refuse_without_window(key=key, watch=watch)
    else:
        from simulator.window.app import Settings
        from simulator.window.input.key_fingers import parse_keys
        from simulator.window.platform.native import NoWindowError, show
        from simulator.window.platform.system_settings import live_settings

        # A full collection would walk every module's objects, which takes longer than a frame.
        gc.freeze()
        session = new_session(
            storage=values if fresh or storage else file.user_store(),
            settings=live_settings(now=now, language=language),
        )
        keys = parse_keys(key or ())
        settings = Settings(
            scale=scale,
            keys=keys,
            record=record,
            watch=watch,
            mute=mute,
            frames=frames,
            screenshot=screenshot,
        )
        try:
            raise typer.Exit(show(session, settings))
        except NoWindowError as error:
            if not or_headless:
                raise
            print(f"No window can open ({error.cause}), so the game runs headless.", file=sys.stderr)
            screenshot = screenshot or FALLBACK_SCREENSHOT
    session = new_session(storage=values, settings=given_settings(now=now, language=language))
    _run_headless(session, HEADLESS_FRAMES if frames is None else frames, screenshot, record)


def _run_headless(session: Session, frames: int, screenshot: Path | None, record: Path | None) -> None:
    from simulator.driver.simulator import Simulator

    with Simulator.from_session(session) as sim:
        try:
            session.launch()
            if record:
                session.recorder.stream_to(record)
            sim.step(frames)
            if screenshot:
                session.current_frame()
        except (Exception, KeyboardInterrupt) as error:
            from simulator.session.error_report import exit_code
            from simulator.window.output_files import report_crash

            report_crash(error, session, "--headless")
            raise typer.Exit(exit_code(error)) from None
        layers = " › ".join(sim.layer_names) or "the game ended"
        print(f"Ran {plural(sim.frame, 'frame')} on the {session.device.name}: {layers}.")
        if screenshot:
            sim.screenshot(screenshot)
            print(f"Saved {screenshot}")


COMMANDS = (run,)
