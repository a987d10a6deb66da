"""`pocketsim devices`, `pocketsim games` and `pocketsim examples`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

from simulator.cli.progress import print_table


def devices() -> None:
    """List the bundled devices."""
    from simulator.device.profile import device_names, load_profile

    rows = [("device", "name", "screen", "cut-out", "largest texture", "memory", "touches", "hardware")]
    for name in device_names():
        profile = load_profile(name)
        screen = f"{profile.width}×{profile.height} @{profile.scale:g}x"
        figures = f"{profile.max_texture_size}", f"{profile.texture_memory_mb:g} MiB", f"{profile.max_touches}"
        rows.append((name, profile.name, screen, profile.cutout, *figures, ", ".join(profile.hardware)))
    print_table(rows)


def games() -> None:
    """List the bundled games."""
    from simulator.session.loader import bundled_games

    _print_games("game", bundled_games())


def examples() -> None:
    """List the examples, each of which shows one feature."""
    from simulator.session.loader import bundled_examples

    _print_games("example", bundled_examples())


def _print_games(heading: str, names: list[str]) -> None:
    from simulator.session.loader import find_bundled, summary_of

    rows = [(heading, "about")]
    for name in names:
        if game := find_bundled(name):
            rows.append((name, summary_of(game)))
    print_table(rows)
    print("\nPlay one with: pocketsim run NAME")
    print("Copy one with: pocketsim new my_game --from NAME")


COMMANDS = (games, examples, devices)
