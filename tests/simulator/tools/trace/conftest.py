import pytest

from simulator.tools.trace import write_trace
from tests.simulator.recording.takes import record
from tests.simulator.render.in_browser import chromium
from tests.simulator.tools.trace.pages import LAYERED, MARKUP, settled
from tests.spies import write_picture, write_sound


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def blank(browser):
    """A page that fails the test if it raises, opens a dialog or asks for anything but itself."""
    page, complaints = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
    yield page
    page.close()
    assert not complaints


@pytest.fixture
def visit(blank):
    """Opens a trace by its file:// address."""

    def visit(path, address="", size=(1400, 900), wait=True):
        blank.set_viewport_size({"width": size[0], "height": size[1]})
        blank.goto(path.as_uri() + address)
        return settled(blank) if wait else blank

    return visit


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    def script(sim):
        sim.step(9)
        for point in (100, 200), (310, 200), (100, 20), (100, 300):  # down in frames 10, 40, 70 and 100
            sim.tap(point)
            sim.step(28)
        with pytest.raises(ValueError):
            sim.swipe((20, 300), (280, 300))

    folder = tmp_path_factory.mktemp("layered")
    write_picture(folder / "sign.png", (100, 60))
    write_sound(folder / "pop.wav")
    recording = record(folder, LAYERED, script, options=f"title={MARKUP!r}")
    write_trace(recording, folder / "run.html", title=MARKUP, failure=MARKUP)
    return folder / "run.html"
