"""Writing a site without losing anything of the user's."""

import json
import subprocess
import sys
import zipfile

import pytest

from engine.assets.folders import SITE_MANIFEST
from simulator.web.errors import ExportError
from simulator.web.export import output
from simulator.web.export.output import keep_edits, write_folder, write_zip

FIRST = {"index.html": b"1", "app-1/main.js": b"", "game-1.zip": b""}
SECOND = {"index.html": b"2", "app-2/main.js": b""}


def listing(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def test_a_second_export_removes_only_the_files_of_the_first(tmp_path):
    (tmp_path / ".git").mkdir()
    write_folder(tmp_path, FIRST)
    (tmp_path / "CNAME").write_text("mine")
    write_folder(tmp_path, SECOND)
    assert listing(tmp_path) == {".git", "CNAME", SITE_MANIFEST, "index.html", "app-2", "app-2/main.js"}
    assert (tmp_path / "index.html").read_bytes() == b"2"


@pytest.mark.parametrize("name", ["index.html", "notes.txt", SITE_MANIFEST])
def test_a_folder_of_other_files_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ExportError, match="did not write"):
        write_folder(tmp_path, FIRST)
    with pytest.raises(ExportError, match="is a file"):
        write_folder(tmp_path / name, FIRST)
    assert listing(tmp_path) == {name} and (tmp_path / name).read_text() == "mine"


def test_an_edited_manifest_removes_nothing_outside_the_folder(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("mine")
    write_folder(tmp_path / "site", FIRST)
    names = ["../outside.txt", str(outside), "", "."]
    (tmp_path / "site" / SITE_MANIFEST).write_text(json.dumps({"format": "pocketsim-site", "files": names}))
    write_folder(tmp_path / "site", SECOND)
    assert outside.read_text() == "mine"


def test_a_zip_replaces_only_an_earlier_export(tmp_path):
    write_zip(tmp_path / "site.zip", FIRST)
    write_zip(tmp_path / "site.zip", SECOND)
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert set(archive.namelist()) == {*SECOND, SITE_MANIFEST}
    zipfile.ZipFile(tmp_path / "mine.zip", "w").close()
    with pytest.raises(ExportError, match="did not write it"):
        write_zip(tmp_path / "mine.zip", FIRST)


def test_what_a_killed_export_was_writing_is_removed(tmp_path):
    write_folder(tmp_path, FIRST)
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    for name in (".index.html", ".game-1.zip", "app-1/.main.js", f".{SITE_MANIFEST}", ".mine"):
        (tmp_path / f"{name}.{ended.pid}.part").write_text("half")
    write_folder(tmp_path, SECOND)
    assert listing(tmp_path) == {f".mine.{ended.pid}.part", SITE_MANIFEST, "index.html", "app-2", "app-2/main.js"}


def test_an_edited_file_is_copied_before_it_is_replaced(tmp_path):
    site = tmp_path / "site"
    write_folder(site, FIRST)
    assert keep_edits(site, SECOND, tmp_path / "kept") == {}
    (site / "index.html").write_text("mine")
    copies = keep_edits(site, SECOND, tmp_path / "kept")
    assert {name: copy.read_text() for name, copy in copies.items()} == {"index.html": "mine"}


def test_a_file_that_hosts_refuse_is_named(tmp_path, monkeypatch):
    assert output.size_warnings({"game-1.zip": bytes(25 << 20)}) == []
    (warning,) = output.size_warnings({"index.html": b"", "game-1.zip": bytes(26 << 20)})
    assert "game-1.zip has 26 MiB" in warning
    monkeypatch.setattr(output, "MAX_ITCH_BYTES", 1_000_000)
    with pytest.raises(ExportError, match=r"up to 1 MB, and game-1\.zip has 2 MB"):
        write_zip(tmp_path / "site.zip", {"game-1.zip": bytes(2_000_000)})
    assert not (tmp_path / "site.zip").exists()
