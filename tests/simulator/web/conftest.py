"""Fixtures that need the browser runtime, which is fetched into the user's cache the first time."""

import pytest

from tests.simulator.web.chromium import chromium
from tests.simulator.web.sites import require_runtime
from tests.simulator.web.static_server import static_server


@pytest.fixture(scope="module")
def browser():
    require_runtime()
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A plain file server, with the `folder` that it serves."""
    require_runtime()
    folder = tmp_path_factory.mktemp("host")
    with static_server(folder) as server:
        server.folder = folder
        yield server
