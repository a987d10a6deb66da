"""Each release's documented names, signatures and flags remain. Additions are allowed."""

import pkgutil
import sys

import pytest

from simulator.testing.monkey import run_monkey
from tests.release.interface import commands, parameters
from tests.release.pinned import COMMITS, FILES, read_json

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def incompatibilities(name, old, new):
    """Why a call that suited the old parameters might not suit the new ones."""
    by_name = {parameter[0]: parameter for parameter in new}
    kinds = [kind for _, kind, _ in new]
    for index, (parameter, kind, default) in enumerate(old):
        if kind.startswith("VAR_"):
            # Spelling out the options that **options took is compatible.
            if kind not in kinds and (kind == "VAR_POSITIONAL" or len(new) < len(old)):
                yield f"{name} lost its variable arguments"
        elif kind == "POSITIONAL_ONLY":
            if index >= len(new) or kinds[index] not in POSITIONAL:
                yield f"{name} lost its positional parameter {parameter}"
        elif parameter not in by_name:
            if kind in POSITIONAL or "VAR_KEYWORD" not in kinds:
                yield f"{name} lost its parameter {parameter}"
        elif kind in POSITIONAL and (index >= len(new) or new[index][:2] != [parameter, kind]):
            yield f"{name} moved its parameter {parameter}"
        elif default is not None and by_name[parameter][2] not in (default, "None"):
            yield f"{name} changed the default of {parameter} from {default} to {by_name[parameter][2]}"
    for parameter, kind, default in new[len(old) :]:
        if default is None and not kind.startswith("VAR_"):
            yield f"{name} has the new required parameter {parameter}"


def is_field(name):
    """Whether it names a dataclass's field, which the class itself has only if there is a default."""
    module, _, path = name.partition(":")
    owner, _, member = path.partition(".")
    cls = getattr(sys.modules.get(module), owner, None)
    return member in getattr(cls, "__dataclass_fields__", ())


@pytest.fixture(params=COMMITS)
def interface(request):
    return read_json(FILES / request.param / "interface.json")


def test_public_names_and_signatures_remain(interface):
    problems = []
    for name, old in interface["names"].items():
        try:
            value = pkgutil.resolve_name(name)
        except (AttributeError, ImportError):
            if old is not None or not is_field(name):
                problems.append(f"{name} is gone")
            continue
        if old is not None:
            problems += incompatibilities(name, old, parameters(value) or [])
    assert not problems


@pytest.mark.parametrize(
    "new",
    [lambda a: 0, lambda b=1, a=0: 0, lambda a, b=2: 0, lambda a, *, b=1: 0, lambda a, b=1, *, c: 0],
    ids=["lost", "moved", "default", "keyword", "required"],
)
def test_an_incompatible_signature_is_noticed(new):
    assert list(incompatibilities("f", parameters(lambda a, b=1: 0), parameters(new)))


def test_commands_keep_their_flags(interface):
    current = commands()
    lost = {name: set(flags) - set(current.get(name, ())) for name, flags in interface["commands"].items()}
    assert not {name: flags for name, flags in lost.items() if flags}


def test_the_pytest_plugin_keeps_its_options(pytestconfig):
    for option in ("device", "orientation", "output", "update-screenshots", "update-recordings"):
        assert pytestconfig.getoption(f"--pocketsim-{option}", "missing") != "missing"
    for setting in ("device", "orientation", "output", "frame_timeout"):
        pytestconfig.getini(f"pocketsim_{setting}")  # raises if it is unknown


def test_the_pytest_plugin_keeps_its_fixtures(launch, pocketsim_device, pocketsim_orientation):
    assert (pocketsim_device, pocketsim_orientation) == ("iphone", None)
    assert launch(FILES / "0.2" / "lock").texts == ["0 right"]


def test_the_monkeys_report_keeps_its_members():
    def check(sim):
        assert sim.frame < 5

    report = run_monkey(FILES / "0.2" / "lock", frames=60, check=check)
    members = ["frames", "gestures", "layers", "unreached", "warnings", "goal_reached", "goal_run", "coverage", "texts"]
    assert [name for name in members if not hasattr(report, name)] == []
    members = ["error", "gestures", "write_recording", "write_test"]
    assert [name for name in members if not hasattr(report.fault, name)] == []
