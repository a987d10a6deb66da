import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine import PocketsimError
from simulator.driver.audit import Finding
from simulator.recording.reader import read_recording
from simulator.tools.audit import audit_game, write_page
from simulator.tools.audit.accepting import Acceptance, parse_acceptance, read_acceptances
from simulator.tools.audit.report import as_text, headline
from tests.simulator.recording.takes import record, write_game
from tests.simulator.render.in_browser import chromium

MARKUP = '<img src=x onerror=alert(1)>"$title'
SCREENS = f"""
    class Shop(Screen):
        def on_render(self, canvas):
            canvas.draw(Button({MARKUP!r}, rect=(100, 200, 30, 30)))

    class Map(Screen):
        def on_add(self):
            self.door = Sprite(Image(__import__("numpy").full((16, 16, 4), 255, "u1"), name="door"))

        def on_click(self, touch):
            if self.door.contains(touch):
                self.stack += Shop()

        def on_render(self, canvas):
            self.door.x, self.door.y = self.viewport.right - 70, self.viewport.bottom - 70
            canvas.draw(self.door)

    class Play(Screen):
        score = 0

        def on_render(self, canvas):
            self.score += 7
            canvas.text(f"Score {{self.score}}", 60, 4)
            canvas.text("Welcome", min(self.score / 2 - 60, 100), 100)
            canvas.draw(Button("Map", lambda: self.stack.push(Map()), anchor="bottom_right"))
"""


def visit_all(sim):
    sim.step(70)
    sim.tap("Map")
    sim.step(70)
    sim.tap(250, 410)
    sim.step(2)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = record(tmp_path_factory.mktemp("game"), SCREENS, visit_all, f"title={MARKUP!r}")
    return audit_game(None, read_recording(path), devices=["iphone", "iphone-3g", "iphone-x"])


def test_a_recording_reaches_its_screens_on_every_device_and_orientation(report):
    assert len(report.variants) == 4 + 4 + 3
    assert [name.split(" › ")[-1] for name in report.screens] == ["Play", "Map", "Shop"]
    assert not any(map(report.not_reached, report.screens))


def test_each_thing_is_reported_once_and_nothing_that_is_moving_in(report):
    button, score, label = report.as_json()["findings"]
    assert (label["kind"], label["target"], label["note"]) == ("small_text", MARKUP, True)  # shrunk to fit
    assert (score["kind"], score["target"][:6], button["kind"], button["target"]) == (
        "unsafe_area",
        "Score ",
        "small_target",
        MARKUP,
    )
    assert [(place["device"], place["orientation"]) for place in score["places"]] == [("iPhone X", "portrait")]
    assert len(button["places"]) == 11 and not report.passed


def test_devices_that_show_the_same_picture_share_a_figure(report):
    captions = [report.where(figure.variants) for figure in report.screens["Play"].values()]
    assert captions[:2] == ["iPhone, iPhone 3G in portrait", "iPhone, iPhone 3G in landscape"]
    assert len(captions) == 5


@pytest.mark.browser
@pytest.mark.slow
def test_the_page_outlines_each_finding_keeps_text_as_text_and_fits_a_phone(report, tmp_path):
    write_page(report, tmp_path / "audit.html")
    with chromium() as browser:
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "audit.html").as_uri())
        assert len(requests) == 1 and page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.inner_text("h1") == MARKUP and MARKUP in page.inner_text("#finding-1")
        assert page.locator("img").count() == page.locator("figure").count() == 15
        outline = page.locator("#outline-1").bounding_box()
        screen = page.locator(".phone:has(#outline-1)").bounding_box()
        assert (outline["x"] - screen["x"]) / screen["width"] == pytest.approx(100 / 320, abs=0.01)
        assert (outline["y"] - screen["y"]) / screen["height"] == pytest.approx(200 / 480, abs=0.01)


def test_a_screen_that_a_recording_leaves_at_once_is_audited_too(tmp_path):
    source = """
        class Help(Screen):
            transition_on = 0.3

            def on_render(self, canvas):
                canvas.draw(Button("x", self.exit, rect=(100, 200, 20, 20)))

        class Play(Screen):
            def on_render(self, canvas):
                canvas.draw(Button("Help", lambda: self.stack.push(Help()), rect=(100, 100, 80, 40)))
    """
    path = record(tmp_path, source, lambda sim: (sim.tap("Help"), sim.tap("x"), sim.tap("Help")))
    report = audit_game(None, read_recording(path), devices=["iphone"], orientations=["portrait"])
    assert sorted(finding["target"] for finding in report.as_json()["findings"]) == ["Help", "x"]


def test_a_tilt_is_the_same_to_the_player_in_every_orientation(tmp_path):
    source = """
        class Won(Layer):
            pass

        class Play(Layer):
            def on_accelerate(self, reading):
                if reading.screen.x > 0.3 and len(self.stack) == 1:
                    self.stack += Won()
    """
    path = record(tmp_path, source, lambda sim: (sim.step(30), sim.tilt(0.5, -0.8), sim.step(5)))
    report = audit_game(None, read_recording(path), devices=["iphone"])
    assert list(report.screens) == ["Play", "Play › Won"] and not any(map(report.not_reached, report.screens))


def test_a_game_that_fails_on_one_device_is_audited_on_the_rest(tmp_path):
    source = """
        class Play(Layer):
            def on_render(self, canvas):
                canvas.text(1 / (self.viewport.height - 568))
    """
    report = audit_game(
        write_game(tmp_path, source, "orientations='portrait'"), devices=["iphone", "iphone-5", "ipad"], frames=20
    )
    ((message, variants),) = report.errors.items()
    assert "ZeroDivisionError" in message and "game.py" in message
    assert report.where(variants) == report.where(report.not_reached("Play")) == "iPhone 5" and not report.passed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_of_accepted_findings_is_read_as_people_save_it(tmp_path, encoding):
    text = "# on purpose\r\n\r\n Small_Target :  Café  [x]? \r\noverdraw\r\nclipped_text:Time: *"
    (tmp_path / "audit-accept.txt").write_bytes(text.encode(encoding))
    small, overdraw, clipped = read_acceptances(tmp_path)
    assert small.covers(Finding("small_target", "Café\n[x]?", "")) and not small.covers(
        Finding("small_target", "Café x!", "")
    )
    assert overdraw == Acceptance("overdraw") and clipped.covers(Finding("clipped_text", "Time: 12", ""))


def test_a_misspelt_kind_is_refused_with_its_line(tmp_path):
    (tmp_path / "audit-accept.txt").write_text("overdraw\nsmall_targets:Go")
    with pytest.raises(PocketsimError, match=r"audit-accept.txt'?, line 2: .*small_target"):
        read_acceptances(tmp_path)


LABELS = st.text("a *?[]:=#\n\\é", max_size=4)


@given(LABELS, LABELS)
@example("*", "Go")
def test_the_line_that_the_page_suggests_accepts_its_finding_and_no_other(target, other):
    finding = Finding("unsafe_area", target, "")
    line = parse_acceptance(str(Acceptance.of(finding)))
    assert line.covers(finding)
    assert line.covers(Finding("unsafe_area", other, "")) == (other.split() == target.split())


def audit_source(folder, source, devices, options="", **more):
    game = write_game(folder, source, f"orientations='portrait', {options}")
    return audit_game(game, devices=devices, frames=20, **more)


SHOP_ON_OLD_PHONES = """
    class Credits(Screen):
        pass

    class Shop(Screen):
        pass

    class Play(Screen):
        def on_render(self, canvas):
            if self.device.safe_area.y == 0:
                canvas.draw(Button("Shop", lambda: self.stack.push(Shop()), rect=(100, 100, 80, 44)))
"""


@pytest.mark.parametrize("devices", [["iphone", "iphone-x"], ["iphone-x"]])
def test_a_screen_that_a_device_did_not_reach_fails_until_it_is_accepted(tmp_path, devices):
    path = record(tmp_path, SHOP_ON_OLD_PHONES, lambda sim: sim.tap("Shop"), "orientations='portrait'")
    missed = audit_game(None, read_recording(path), devices=devices)
    [finding] = missed.as_json()["findings"]
    assert (finding["kind"], finding["target"], missed.passed) == ("not_reached", "Shop", False)
    assert 'the Button "Shop"' in finding["message"]
    accepted = audit_game(None, read_recording(path), devices=devices, accept=["not_reached:Shop"])
    assert accepted.passed and not accepted.unused_acceptances
    for each in (missed, accepted):
        assert re.search(r"Not checked on iPhone X: .*Shop\. Never seen: Credits", headline(each))
        write_page(each, tmp_path / "audit.html")


def test_the_advice_holds_on_the_worst_device_and_each_place_is_reported(tmp_path):
    source = """
        class Play(Layer):
            def on_render(self, canvas):
                canvas.draw([Button("+", rect=(100, y, 30, 30)) for y in (100, 200, 300)])
    """
    text = as_text(audit_source(tmp_path, source, ["iphone-15", "iphone-5"], "size=(320, 480)"))
    assert text.count("at least 44 units") == 3
    assert re.findall(r"at \(100, (\d+)\)", text) == ["100", "200", "300"]


@pytest.mark.parametrize("frames", [5, 10, 30, 60])
def test_a_blinking_label_under_the_notch_is_found(tmp_path, frames):
    source = f"""
        class Play(Layer):
            def on_render(self, canvas):
                if self.device.frame // {frames} % 2:
                    canvas.text("Insert coin", 100, 4)
    """
    [finding] = audit_source(tmp_path, source, ["iphone-x"]).as_json()["findings"]
    assert (finding["kind"], finding["target"]) == ("unsafe_area", "Insert coin")


def test_the_screens_of_a_recording_that_can_no_longer_be_followed_are_not_reached(tmp_path):
    source = """
        class Shop(Layer):
            def on_render(self, canvas):
                canvas.text("Goods", 100, 200)

        class Play(Layer):
            def on_render(self, canvas):
                canvas.draw(Button("Shop", lambda: self.stack.push(Shop()), rect=(20, 80, 99, 50)))
    """
    path = record(tmp_path, source, lambda sim: sim.tap("Shop"))
    write_game(tmp_path, source.replace("99, 50)", "99, 50), enabled=False"))
    report = audit_game(None, read_recording(path), devices=["iphone"], orientations=["portrait"])
    assert not report.passed and "Not checked on iPhone: Shop." in headline(report)
    assert "which is disabled" in as_text(report)


def test_an_audit_that_saw_no_screen_does_not_pass(tmp_path):
    game = write_game(tmp_path, "class Play(Layer):\n    def on_update(self):\n        self.stack -= self")
    report = audit_game(game, devices=["iphone"], orientations=["portrait"], frames=30)
    assert not report.passed and "Nothing was checked" in headline(report)
