"""Fetching the runtime, from a stand-in for Pyodide's release on loopback."""

import hashlib
import io
import tarfile

import pytest

from simulator.web.errors import ExportError
from simulator.web.export import runtime
from tests.simulator.web.static_server import static_server

CONTENTS = {name: f"the contents of {name}".encode() for name in runtime.PINS}


def write_release(folder, files):
    folder.mkdir(exist_ok=True)
    with tarfile.open(folder / "core.tar.bz2", "w:bz2") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"pyodide/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The server, on a machine with no npm and an empty cache. Small files stand for the pinned ones."""
    for name, data in CONTENTS.items():
        monkeypatch.setitem(runtime.PINS, name, hashlib.sha256(data).hexdigest())
    monkeypatch.setattr(runtime, "download_wheels", lambda arguments: {name: CONTENTS[name] for name in runtime.WHEELS})
    monkeypatch.setenv("POCKETSIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    write_release(tmp_path / "release", CONTENTS | {"../../escaped.txt": b"", "python.exe": b""})
    with static_server(tmp_path / "release") as server:
        monkeypatch.setattr(runtime, "RELEASE_URL", f"{server.url}core.tar.bz2")
        yield server


def test_without_npm_the_release_is_fetched_once(release, tmp_path):
    said = []
    assert runtime.load_runtime(report=said.append) == CONTENTS
    assert runtime.load_runtime(report=said.append) == CONTENTS
    assert release.requests == ["/core.tar.bz2"]
    assert len(said) == 2 and runtime.PYODIDE_VERSION in said[0]
    assert {path.name for path in (tmp_path / "cache").rglob("*.*") if path.is_file()} == set(CONTENTS)


def test_the_release_is_fetched_when_npm_fails(release, tmp_path):
    npm = tmp_path / "npm"
    npm.write_text("#!/bin/sh\necho no registry >&2\nexit 1\n")
    npm.chmod(0o755)
    assert runtime.load_runtime() == CONTENTS
    assert release.requests == ["/core.tar.bz2"]


def test_a_damaged_file_in_the_cache_is_fetched_again(release):
    runtime.load_runtime()
    (runtime.runtime_folder() / "pyodide.asm.wasm").write_bytes(b"half")
    assert runtime.load_runtime() == CONTENTS
    assert len(release.requests) == 2


def test_a_download_with_another_hash_is_refused_and_not_kept(release, tmp_path):
    write_release(tmp_path / "release", CONTENTS | {"pyodide.mjs": b"altered"})
    with pytest.raises(ExportError, match=r"does not match its pinned SHA-256 hash \(pyodide.mjs\)"):
        runtime.load_runtime()
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(("damage", "cause"), [("missing", "not found"), ("cut", "not a complete tar archive")])
def test_a_failed_download_names_its_cause_and_the_offline_option(release, tmp_path, damage, cause):
    archive = tmp_path / "release" / "core.tar.bz2"
    archive.unlink() if damage == "missing" else archive.write_bytes(archive.read_bytes()[:100])
    with pytest.raises(ExportError, match=rf"(?s){cause}.*--runtime FOLDER"):
        runtime.load_runtime()


def test_a_mirror_replaces_the_release(release, monkeypatch):
    monkeypatch.setenv("POCKETSIM_PYODIDE_URL", f"{release.url}core.tar.bz2?mirror")
    runtime.load_runtime()
    assert release.requests == ["/core.tar.bz2?mirror"]


def test_a_given_folder_is_checked_and_nothing_is_fetched(release, tmp_path):
    folder = tmp_path / "offline" / "copied"
    folder.mkdir(parents=True)
    for name, data in CONTENTS.items():
        (folder / name).write_bytes(data)
    assert runtime.load_runtime(folder.parent) == CONTENTS
    (folder / "pyodide.mjs").unlink()
    (folder / "python_stdlib.zip").write_bytes(b"other")
    with pytest.raises(ExportError, match=r"pyodide\.mjs is missing; python_stdlib\.zip does not match"):
        runtime.load_runtime(folder)
    with pytest.raises(ExportError, match="there is no folder"):
        runtime.load_runtime(tmp_path / "absent")
    assert not release.requests and not (tmp_path / "cache").exists()
