"""What is refused before a Tiled file is parsed."""

import pytest

from engine.assets.library import AssetLibrary
from engine.errors import AssetError
from engine.maps.tiled.fields import LIMITS
from engine.maps.tiled.reader import MapFile


@pytest.mark.parametrize("tag", ["layer", "object", "tileset"])
def test_too_many_elements_of_one_kind_are_refused_without_parsing(tmp_path, tag):
    path = tmp_path / "big.tmx"
    path.write_text("<map></mismatched>" + f'<{tag} name="a"/>' * (LIMITS[f"{tag}s"] + 1), "utf-8")
    with pytest.raises(AssetError, match=f"has more than [0-9,]+ {tag}s"):
        MapFile(path, AssetLibrary(tmp_path))
