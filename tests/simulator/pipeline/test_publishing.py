import itertools
import shutil
import warnings
from pathlib import Path

import pytest

from engine.assets.library import AssetLibrary
from simulator.pipeline import pack
from tests.engine.assets.samples import BLUE, GREEN, RED, flat, put

OLD = {"a": (700, RED), "b": (600, GREEN), "c": (8, BLUE)}
NEW = {"a": (8, GREEN), "b": (9, BLUE), "c": (10, RED)}


def provide(folder, pictures):
    for name, (side, colour) in pictures.items():
        put(folder / f"{name}.png", flat(side, side, colour))


def seen(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        frames = {name: AssetLibrary(game).frame(name) for name in OLD}
    return {name: (frame.source_width, tuple(frame.pixels[-1, -1])) for name, frame in frames.items()}


@pytest.mark.parametrize("output", ["assets", "assets/packed"])
def test_a_pack_stopped_at_any_step_leaves_the_old_art_or_the_new(tmp_path, output):
    sources, game = tmp_path / "art", tmp_path / "game"
    provide(sources, OLD)
    assert len(pack(sources, game / output).atlases) == 2
    provide(sources, NEW)
    copies = (shutil.copytree(game, tmp_path / f"copy{count}") for count in itertools.count())
    states = []

    def watched(real):
        def call(*args, **options):
            states.append(next(copies))  # what a kill at this moment would leave
            return real(*args, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink", "rmdir"):
            patch.setattr(Path, name, watched(getattr(Path, name)))
        pack(sources, game / output)
    outcomes = [seen(state) for state in states]
    assert [key for key, _ in itertools.groupby(outcomes)] == [OLD, NEW]
    for state in (states[2], states[outcomes.index(NEW) + 1]):
        pack(sources, state / output)
        assert sorted(path.name for path in (state / output).iterdir()) == ["art-1.json", "art-1.png"]
