"""The time zone data that a site gets."""

import zipfile
from importlib import metadata

from simulator.web.export.time_zones import zone_files


def test_the_zones_have_their_licence_and_are_not_taken_for_an_installed_package(tmp_path):
    (data,) = zone_files({"zoneinfo"}).values()
    path = tmp_path / "zones.zip"
    path.write_bytes(data)
    with zipfile.ZipFile(path) as archive:
        assert {"tzdata/zoneinfo/Europe/Oslo", "tzdata/LICENSE"} <= set(archive.namelist())
    assert list(metadata.distributions(path=[str(path)])) == []
