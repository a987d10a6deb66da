"""The public names as editors see them, and the names of classes."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

import engine
import simulator


@pytest.mark.parametrize("package", [engine, simulator], ids=["engine", "simulator"])
def test_the_stub_has_the_names_of_the_table_from_the_same_modules(package):
    stub = ast.parse(Path(package.__file__).with_suffix(".pyi").read_text("utf-8"))
    imports = [statement for statement in stub.body if isinstance(statement, ast.ImportFrom)]
    in_stub = {f"from {each.module} import {ast.unparse(name)}" for each in imports for name in each.names}
    assert in_stub == {f"from {module} import {name} as {name}" for name, module in package._MODULES.items()}


@pytest.mark.parametrize("package", [engine, simulator], ids=["engine", "simulator"])
def test_every_public_name_loads_and_is_offered_for_completion(package):
    for name in package.__all__:
        assert hasattr(package, name)
        assert name in dir(package)
    assert package.__version__ == engine.__version__
    assert not hasattr(package, "Nothing")


def test_no_class_name_stands_twice():
    """So that a search, a traceback or a sentence in the docs means one class."""
    files_by_name = defaultdict(list)
    for package in (engine, simulator):
        folder = Path(package.__file__).parent
        for path in folder.rglob("*.py"):
            for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.MULTILINE):
                files_by_name[name].append(path.relative_to(folder.parent).as_posix())
    assert files_by_name["Layer"] == ["engine/layers/layer.py"]
    assert {name: files for name, files in files_by_name.items() if len(files) > 1} == {}
