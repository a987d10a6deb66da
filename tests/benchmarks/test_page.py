"""The figures reach the page as they were measured."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from benchmarks import page, report
from benchmarks.harness import Row, Table
from tests.conftest import ROOT

RESULTS = {
    "rasteriser": [Row("Quick <work>", "a peer", 0.001, 0.003, faster=2.5), Row("Near", "a peer", 1, 7.999, faster=8)],
    "collision": [Row("Slow", "a better peer", 2e-6, 1e-6), Table("psnr", [["Picture", "PSNR"], ["sky", "40 dB"]])],
    "costs": [Table("costs", [["Work", "µs"], ["Draw", "7"]])],
    "memory": [Row("Kept", "before", 3e6, 2e6, at_most=1.1, unit="B", table="growth")],
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "LIBRARIES", ["numpy"])  # the peers are an optional extra
    for name in page.PAGES:
        (tmp_path / name).parent.mkdir()
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def pages_in(folder):
    return "".join((folder / name).read_text(encoding="utf-8") for name in page.PAGES)


def part(folder, name):
    text = pages_in(folder)
    return re.sub(" +", " ", re.search(f"<!-- {name} -->(.*?)<!-- end -->", text, re.DOTALL)[1])


def test_each_row_goes_to_its_table_and_every_shortfall_is_listed(folder):
    strokes = part(folder, "strokes")
    page.write(RESULTS, folder)
    assert "| Quick <work> | a peer | 1 ms | 3 ms | 3× faster | 2.5× met |" in part(folder, "speed")
    assert "8× **missed**" in part(folder, "speed")
    assert "| Slow | a better peer | 2 µs | 1 µs | 2× slower |" in part(folder, "other")
    assert "| 3 MB | 2 MB | 1.5× as much | ≤ 1.1× **missed** |" in part(folder, "growth")
    assert "| sky | 40 dB |" in part(folder, "psnr")
    assert re.findall(r"- (\w+)", part(folder, "shortfalls")) == ["Near", "Slow", "Kept"]
    assert "| Draw | 7 |" in part(folder, "costs")
    assert part(folder, "strokes") == strokes
    assert "Quick <work>" in ElementTree.parse(folder / "benchmarks/performance.svg").getroot().itertext()


def test_the_page_has_a_place_for_every_table():
    sources = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "benchmarks").glob("*.py"))
    text = pages_in(ROOT)
    names = {*re.findall(r'Table\(\s*"(\w+)"', sources), *report.HEADINGS, "machine", "shortfalls", "end"}
    assert set(re.findall(r"<!-- (\w+) -->", text)) == names
