import shutil

import pytest

from tests.release.pinned import FILES

collect_ignore = ["files"]


@pytest.fixture
def copy_of(tmp_path):
    """Copies a pinned folder, such as "0.2/sampler", for a test that may write in it."""

    def copy(name):
        return shutil.copytree(FILES / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))

    return copy
