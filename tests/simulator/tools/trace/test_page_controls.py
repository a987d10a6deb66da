"""Using the page in Chromium: with the keyboard, during play, and in a narrow window."""

import pytest

from tests.simulator.recording.takes import COUNTER
from tests.simulator.tools.trace.pages import LAYERED, frame_of, go, settled, traced, verdicts
from tests.spies import write_sound

pytestmark = [pytest.mark.browser, pytest.mark.slow]

PHONE, TABLET, DESKTOP = (390, 760), (960, 700), (1400, 900)
IS_UNCOVERED = """(target) => {
  const { left, top, bottom } = target.getBoundingClientRect();
  return [top + 6, bottom - 6].every((y) => target.contains(document.elementFromPoint(left + 12, y)));
}"""
FAINTEST_AND_SMALLEST = """() => {
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colors) => {
    for (const [color, opacity] of colors) {
      Object.assign(context, { fillStyle: color, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    }
    const linear = (byte) => (byte <= 10 ? byte / 3294 : (byte / 269 + 0.0521) ** 2.4);
    const [red, green, blue] = [...context.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const hasText = (one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const texts = [...document.querySelectorAll("body *")].filter((one) => one.checkVisibility() && hasText(one));
  const measured = texts.map((one) => {
    const behind = [], { color, opacity, fontSize } = getComputedStyle(one);
    for (let at = one; at; at = at.parentElement) behind.unshift([getComputedStyle(at).backgroundColor, 1]);
    const ratio = luminance(behind) / luminance([...behind, [color, opacity]]);
    return [Math.max(ratio, 1 / ratio), parseFloat(fontSize)];
  });
  return [0, 1].map((index) => Math.min(...measured.map((pair) => pair[index])));
}"""


def raising_at(folder, frame, depth=0):
    source = f"""
        def descend(depth):
            if depth:
                return (descend if depth % 2 else again)(depth - 1)
            raise ValueError("too deep")

        def again(depth):
            descend(depth)

        class Play(Layer):
            def on_click(self):
                descend({depth})
    """

    def script(sim):
        sim.step(frame - 2)
        with pytest.raises(ValueError):
            sim.tap(5, 5)

    (folder / "run.jsonl").unlink(missing_ok=True)
    return traced(folder, source, script)


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """At a quarter of its speed it lasts ten minutes, so that play is still going however slow the machine."""

    def script(sim):
        sim.step(70)
        sim.tap(100, 100)
        sim.step(9000)

    return traced(tmp_path_factory.mktemp("long"), COUNTER.replace("self.frames += 1", "pass"), script)


def play(page):
    page.select_option("#speed", "0.25")
    page.click("#play")
    page.wait_for_selector('#timeline:not([aria-valuenow="100"])')
    return page


def test_the_keys_and_the_timeline_move_through_it(visit, layered):
    page = visit(layered, "#0")
    end = int(page.get_attribute("#timeline", "aria-valuemax"))
    steps = [("ArrowRight", 1), ("Shift+ArrowRight", 61), ("ArrowUp", 41), ("ArrowDown", 70), ("ArrowLeft", 69)]
    for key, frame in [*steps, ("End", end), ("ArrowRight", end), ("Home", 0), ("e", end)]:
        page.keyboard.press(key)
        assert frame_of(page) == frame, key

    box = page.locator("#timeline").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 50 / end, box["y"] - 100)
    page.mouse.up()
    assert frame_of(page) == 50
    page.keyboard.press("Space")
    page.wait_for_selector(f'#timeline[aria-valuenow="{end}"]')
    assert page.get_attribute("#play", "aria-pressed") == "false"

    page.keyboard.press("/")
    page.keyboard.type("added pause")
    assert page.locator(".row").count() == 1
    page.click(".row")
    assert frame_of(page) == 71


@pytest.mark.parametrize("size", [PHONE, TABLET, DESKTOP])
def test_tab_reaches_every_panel_and_brings_it_into_view(visit, layered, size):
    page, reached = visit(layered, "#101", size), []
    for _ in range(30):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.ariaLabel"))
        if reached[-1] in ("Who got it", "Layer stack", "Sounds", "Texture memory"):
            assert page.locator(":focus").evaluate(IS_UNCOVERED), reached[-1]
    assert {"Problems", "Events", "Who got it", "Layer stack", "Sounds", "Texture memory", "Timeline"} <= set(reached)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


@pytest.mark.parametrize("size", [PHONE, TABLET])
def test_the_vertical_keys_scroll_a_narrow_page_until_the_timeline_has_the_focus(visit, layered, size):
    page = visit(layered, "#50", size)
    page.keyboard.press("End")
    page.wait_for_function("() => scrollY > 0")
    assert frame_of(page) == 50
    page.focus("#timeline")
    page.keyboard.press("Home")
    assert frame_of(page) == 0


def test_the_vertical_keys_scroll_a_long_traceback(visit, tmp_path):
    page = visit(raising_at(tmp_path, 10, depth=60))
    page.press("summary", "Enter")
    page.press("#problems", "PageDown")
    page.wait_for_function("() => document.getElementById('problems').scrollTop > 0")
    assert frame_of(page) == 10


@pytest.mark.parametrize("size", [PHONE, TABLET, DESKTOP])
def test_the_line_that_raised_is_in_view(visit, tmp_path, size):
    place = visit(raising_at(tmp_path, 10, depth=60), size=size).locator("#problems .place")
    assert 'raise ValueError("too deep")' in place.inner_text()
    assert place.evaluate(IS_UNCOVERED)


def test_a_reload_keeps_the_frame_unless_the_trace_was_made_again(visit, tmp_path):
    page = go(visit(raising_at(tmp_path, 10)), 4)
    page.wait_for_url("**/run.html#4")
    page.reload()
    assert frame_of(settled(page)) == 4
    raising_at(tmp_path, 30)
    page.reload()
    assert frame_of(settled(page)) == 30


def test_during_play_the_address_follows_and_a_click_or_a_typed_frame_goes_there(visit, long):
    page = play(visit(long, "#100"))
    page.wait_for_function("() => location.hash.slice(1) > 105")
    assert page.evaluate("dispatchEvent(new Event('blur')), location.hash.slice(1) == frame.value")
    assert page.get_attribute("#play", "aria-pressed") == "true"

    box = page.locator("#list").bounding_box()
    page.mouse.click(box["x"] + 100, box["y"] + 28 * 1.5, delay=200)
    assert frame_of(page) == 71

    play(go(page, 100)).click("#frame", click_count=3)
    page.keyboard.type("35", delay=100)
    page.keyboard.press("Enter")
    assert frame_of(page) == 35


def test_escape_keeps_the_search_and_its_filter_together(visit, layered):
    page = visit(layered)
    page.keyboard.press("/")
    page.keyboard.type("added pause")
    page.keyboard.press("Escape")
    assert (page.input_value("#search"), page.locator(".row").count()) == ("added pause", 1)
    assert page.locator("#search:focus").count() == 0


def test_enter_goes_through_the_matches_and_keeps_each_clear_of_the_footer(visit, layered):
    page = visit(layered, size=(400, 700))
    page.keyboard.press("/")
    page.keyboard.type("finger down")
    for key, frame in ("Enter", 10), ("Enter", 40), ("ArrowDown", 70), ("Enter", 100), ("Shift+Enter", 70):
        page.keyboard.press(key)
        assert frame_of(page) == frame
        assert page.locator('.row[aria-selected="true"]').evaluate(IS_UNCOVERED)


def test_at_800_pixels_names_are_whole_and_the_keys_reach_each_frame_and_problem(visit, layered):
    page = visit(layered, "#101", size=(800, 500))
    names = page.locator(".chips .layer, #stack tbody th")
    assert names.count() and names.evaluate_all("(all) => all.every((one) => one.scrollWidth <= one.clientWidth)")

    page.focus("#speed")
    page.keyboard.press("ArrowRight")
    assert (frame_of(page), page.input_value("#speed")) == (102, "1")

    for kind in "exception", "failure", "exception":
        page.keyboard.press("e")
        assert page.locator(f"#problems .{kind} .heading").evaluate(IS_UNCOVERED), kind


def test_a_large_landscape_screen_gets_the_width_and_zooms(visit, tmp_path):
    path = traced(tmp_path, COUNTER, lambda sim: sim.step(3), "orientations='landscape'", device="iphone-15")
    page = visit(path, size=(1280, 800))
    fitted = page.locator("#screen").bounding_box()["width"]
    assert fitted > 700
    page.keyboard.type("+++")
    assert page.locator("#screen").bounding_box()["width"] == 2 * 852
    assert page.locator("#view").evaluate("(view) => view.scrollLeft") > 400
    page.keyboard.press("0")
    assert page.locator("#screen").bounding_box()["width"] == fitted
    assert page.inner_text("#frame-time").endswith("ms in this replay")


def test_the_latest_input_is_explained_while_a_filter_hides_it(visit, layered):
    page = visit(layered, "#10")
    page.click("#filters >> text=Input")
    assert "Finger" not in page.inner_text("#rows")
    assert verdicts(page)[0] == "Hud | got it | on_touch_began"


@pytest.mark.parametrize(("words", "shown"), [("Hud blocked", "Hud blocked"), ("no handler", " no handler")])
def test_a_search_for_an_outcome_finds_the_rows_that_show_it(visit, layered, words, shown):
    page = visit(layered)
    page.fill("#search", words)
    rows = page.locator(".row").all_text_contents()
    assert rows and all(shown in row for row in rows)
    if words == "Hud blocked":
        assert len(rows) == 2  # the tap on Pause. Hud blocks Play in four others


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_long_layer_names_leave_the_coordinates_readable(visit, tmp_path, size):
    write_sound(tmp_path / "pop.wav")
    source = LAYERED.replace("Hud", "HeadsUpDisplayWithScoreLivesAndTheMiniMapAndThePauseButtonOverlay")
    page = visit(traced(tmp_path, source), size=size)
    detail = page.locator(".row", has_text="Finger down").locator(".detail")
    assert detail.inner_text() == "(100, 100) #0"
    assert detail.evaluate("(one) => one.scrollWidth <= one.clientWidth")


def test_the_layers_lane_names_a_short_stretch_in_its_tooltip(visit, layered):
    page = visit(layered)
    box, end = page.locator("#timeline").bounding_box(), int(page.get_attribute("#timeline", "aria-valuemax"))
    page.mouse.move(box["x"] + box["width"] * 72 / end, box["y"] + 28)
    assert page.get_attribute("#timeline", "title") == "Pause · frame 72"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_large_enough_and_has_contrast(visit, layered, scheme):
    page = visit(layered, "#41")
    page.emulate_media(color_scheme=scheme)
    contrast, size = page.evaluate(FAINTEST_AND_SMALLEST)
    assert contrast >= 4.5 and size >= 11
