"""The engine's own tests and the manual's examples, in the runtime that an export ships."""

import pytest
import yaml

from tests.simulator.web.hosted.node import HERE, ROOT, HostedPython

pytestmark = pytest.mark.slow

LEFT_OUT = yaml.safe_load((HERE / "left_out.yaml").read_text("utf-8"))
# The engine's tests run in parts, each of which ends well within a test's time limit.
LAYERS = ["tests/engine/layers"]
MAPS = ["tests/engine/collision", "tests/engine/maps"]
PICTURES = ["tests/engine/assets", "tests/engine/frame", "tests/engine/graphics"]


def other_engine_tests():
    names = {path.relative_to(ROOT / "tests/engine").parts[0] for path in ROOT.glob("tests/engine/**/test_*.py")}
    return sorted({f"tests/engine/{name}" for name in names} - {*LAYERS, *MAPS, *PICTURES})


def lacks_sample_data(outcome):
    """The same test skips on the desktop, which fails CI unless it is excused there."""
    return outcome["outcome"] == "skipped" and "../shared" in outcome["details"]


@pytest.mark.parametrize(
    ("tests", "at_least"),
    [
        pytest.param(LAYERS, 280, id="layers"),
        pytest.param(MAPS, 170, id="maps"),
        pytest.param(PICTURES, 850, id="pictures"),
        pytest.param(other_engine_tests(), 300, id="others"),
        pytest.param(["tests/test_docs.py::test_the_code_on_a_page_runs"], 15, id="manual"),
    ],
)
def test_they_pass_in_the_browsers_runtime(tests, at_least, tmp_path):
    names = [name for names in LEFT_OUT.values() for name in names if name.startswith(tuple(tests))]
    outcomes = HostedPython(tmp_path).pytest(tests, names)

    failures = [
        f"{one['name']}: {one['outcome']}\n{one['details']}"
        for one in outcomes
        if one["outcome"] not in ("passed", "left out") and not lacks_sample_data(one)
    ]
    assert not failures, "\n\n".join(failures)
    assert sum(one["outcome"] == "passed" for one in outcomes) >= at_least
    met = {one["name"] for one in outcomes if one["outcome"] == "left out"}
    assert [name for name in names if name not in met and not (ROOT / name).is_file()] == []
