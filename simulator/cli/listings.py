"""`pocketsim devices` and `pocketsim games`."""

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
    import ast

    from simulator.device.bundle import bundled_folder
    from simulator.session.loader import bundled_games

    rows = [("game", "about")]
    for name in bundled_games():
        about = ast.get_docstring(ast.parse((bundled_folder("games") / name / "game.py").read_bytes())) or ""
        rows.append((name, about.partition("\n")[0]))
    print_table(rows)
    print("\nPlay one with: pocketsim run NAME")


COMMANDS = (games, devices)
