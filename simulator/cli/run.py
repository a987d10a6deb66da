"""`pocketsim run`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli import options

if TYPE_CHECKING:
    from simulator.driver.session import Session

HEADLESS_FRAMES = 60


def run(
    game: options.Game,
    device: options.Device = "iphone",
    orientation: options.Orientation = None,
    seed: options.Seed = 0,
    limits: options.Limits = "strict",
    start: Annotated[str | None, typer.Option(metavar="LAYER", help="Begin at this layer.")] = None,
    headless: Annotated[bool, typer.Option("--headless", help="Run with no window, as fast as it goes.")] = False,
    frames: Annotated[
        int | None,
        typer.Option(min=0, help=f"Stop after this many frames. Headless, the default is {HEADLESS_FRAMES}."),
    ] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save the last frame as this picture.")] = None,
    record: Annotated[Path | None, typer.Option(help="Write a recording here as the game is played.")] = None,
    force: options.Force = False,
) -> None:
    """Play a game in a window, or run it headless."""
    from simulator.driver.session import Session
    from simulator.recording.format import refuse_to_overwrite

    if record and not force:
        refuse_to_overwrite(record, "pass --force")
    if screenshot:
        from simulator.driver.pictures import picture_format

        picture_format(screenshot)
    session = Session(game, device=device, orientation=orientation, seed=seed, limits=limits, start=start)
    _run_headless(session, HEADLESS_FRAMES if frames is None else frames, screenshot, record)


def _run_headless(session: Session, frames: int, screenshot: Path | None, record: Path | None) -> None:
    from simulator.driver.simulator import Simulator

    with Simulator._around(session.launch()) as sim:
        if record:
            session.recorder.stream_to(record)
        sim.step(frames)
        layers = " › ".join(type(layer).__name__ for layer in sim.layers) or "the game ended"
        print(f"Ran {sim.frame} frame{'s' * (sim.frame != 1)} on the {session.device.name}: {layers}.")
        if screenshot:
            sim.screenshot(screenshot)
            print(f"Saved {screenshot}")


COMMANDS = (run,)
