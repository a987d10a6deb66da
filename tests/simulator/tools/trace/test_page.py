"""What the page shows, in Chromium."""

import pytest

from simulator import Simulator
from simulator.tools.trace import frames, write_trace
from tests.simulator.recording.takes import COUNTER, SAMPLER, VERSION_1, record, write_game
from tests.simulator.render.in_browser import decode_picture
from tests.simulator.tools.trace.pages import MARKUP, assert_alike, frame_of, go, screen_of, settled, traced, verdicts
from tests.simulator.web.webkit import webkit
from tests.spies import write_picture, write_sound

pytestmark = [pytest.mark.browser, pytest.mark.slow]

EVERY_DRAWABLE = """
    import numpy as np
    from engine import Group, Mesh

    class Play(Layer):
        def on_add(self):
            noise = np.random.default_rng(0).integers(0, 256, (8, 8, 4), np.uint8)
            corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
            self.mesh = Mesh(Image(noise), corners * 100 + 20, [(0, 1, 2), (0, 2, 3)], uvs=corners * 2, repeat=True)
            self.tinted = [Sprite(Image(noise), 60 + 40 * i, 150, scale=6, blend=blend)
                           for i, blend in enumerate(["normal", "additive", "multiply", "screen"])]
            self.group = Group(Sprite(Image(noise), scale=4), x=200, y=60, alpha=0.7)

        def on_update(self):
            self.mesh.vertices[2] += 1
            self.group.rotation += 3

        def on_render(self, canvas):
            canvas.rect((-50, -50, 999, 999), "teal")
            canvas.polygon([(10, 200), (150, 190), (80, 230), (140, 290)], "gold", alpha=0.8)
            canvas.draw([self.mesh, *self.tinted, self.group])
            canvas.text("Sharp at any scale", 10, 300)
"""


@pytest.mark.parametrize("source", ["sampler", "gems"])
def test_the_screen_is_what_the_rasteriser_draws(visit, tmp_path, monkeypatch, source):
    monkeypatch.setattr(frames, "CHUNK_FRAMES", 25)
    sim, expected = Simulator(SAMPLER, "iphone-4") if source == "sampler" else Simulator("gems"), {}
    for action in (
        lambda: sim.tap(200, 460),
        lambda: sim.tap("Keys" if source == "sampler" else "Play"),
        lambda: sim.step(40),
        lambda: sim.pinch((160, 150), 3),
        lambda: sim.rotate("landscape_left"),
        lambda: sim.step(10),
        sim.relaunch,
    ):
        action()
        expected[sim.frame] = sim.screenshot()
    write_trace(sim.save_recording(tmp_path / "run.jsonl"), tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    for frame in sorted(expected, reverse=True):
        assert_alike(screen_of(go(page, frame)), expected[frame])
    assert page.inner_text("#badges") == f"{sim.frame} frames verified"


def test_meshes_and_blends_are_drawn_in_a_letterbox_and_after_a_resize(visit, tmp_path):
    expected = {}

    def script(sim):
        sim.step(5)
        sim.tap(250, 0.5)
        expected[sim.frame] = sim.screenshot()
        sim.session.send("resize", width=400, height=420, scale=1.5)
        sim.step(3)
        expected[sim.frame] = sim.screenshot()

    page = visit(traced(tmp_path, EVERY_DRAWABLE, script, "size=(250, 330), fit='letterbox'", device="iphone-5"))
    for frame, picture in expected.items():
        assert_alike(screen_of(go(page, frame)), picture)
    finger, screen = go(page, 6).locator("#fingers i").bounding_box(), page.locator("#screen").bounding_box()
    top_bar = (568 - 330 * 320 / 250) / 2
    assert (finger["y"] + finger["height"] / 2 - screen["y"]) / screen["height"] == pytest.approx(
        top_bar / 568, abs=0.005
    )


def test_the_screen_comes_back_after_a_lost_context(visit, layered):
    page = visit(layered, "#9")
    before = screen_of(page)
    page.evaluate("""async () => {
      const canvas = document.getElementById("screen");
      const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const next = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done)));
      loser.loseContext();
      await next("webglcontextlost");
      loser.restoreContext();
      await next("webglcontextrestored");
    }""")
    assert before.any() and (screen_of(page) == before).all()


def test_without_webgl_it_says_so_and_the_rest_works(blank, layered):
    blank.add_init_script("""
      const real = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? real.call(this, kind) : null; };
    """)
    blank.goto(layered.as_uri())
    assert "no WebGL 2" in settled(blank).inner_text("#veil")
    assert verdicts(go(blank, 10))[0] == "Hud | got it | on_touch_began"


def test_it_works_in_webkit(display, tmp_path):
    path = traced(tmp_path, EVERY_DRAWABLE, lambda sim: sim.step(3))
    with webkit(display) as browser:
        browser.open(f"{path.as_uri()}#3")
        badge, picture = browser.run("""return (async () => {
          while (document.body.getAttribute("aria-busy") !== "false") await new Promise((done) => setTimeout(done, 50));
          return [document.getElementById("badges").innerText.trim(), document.getElementById("screen").toDataURL()];
        })()""")
    assert badge == "3 frames verified"
    assert_alike(decode_picture(picture), Simulator.replay(tmp_path / "run.jsonl").screenshot())


@pytest.mark.parametrize("share", [0.5, 0.9, 0.999])
def test_a_half_copied_file_says_so(visit, layered, tmp_path, share):
    whole = layered.read_bytes()
    (tmp_path / "half.html").write_bytes(whole[: int(len(whole) * share)])
    page = visit(tmp_path / "half.html", wait=False)
    assert "incomplete" in page.inner_text("#notice")
    assert page.is_visible("#notice") and not page.is_visible("#play")


def test_a_button_whose_action_raises_is_shown_as_raising(visit, tmp_path):
    source = """
        class Play(Layer):
            def on_render(self, canvas):
                canvas.draw(Button("Go", self.go, rect=(0, 0, 99, 99)))

            def go(self):
                1 / 0
    """

    def script(sim):
        sim.step()
        with pytest.raises(ZeroDivisionError):
            sim.tap("Go")

    assert verdicts(visit(traced(tmp_path, source, script))) == ["Play | raised | Its Button “Go” raised an exception"]


@pytest.mark.parametrize(("count", "ending"), [(4, "pop"), (11, "and 3 more")])
def test_all_of_a_frames_sounds_are_listed_or_counted(visit, tmp_path, count, ending):
    write_sound(tmp_path / "pop.wav")
    source = COUNTER.replace("self.clicks += 1", f"[Sound('pop', voices={count}).play() for _ in range({count})]")
    page = visit(traced(tmp_path, source), "#72")
    assert page.locator("#sounds .line").count() == min(count, 8)
    assert page.locator("#sounds > *").last.inner_text().startswith(ending)


def test_it_says_which_layers_got_or_blocked_each_event(visit, layered):
    page = visit(layered)
    assert verdicts(go(page, 10)) == ["Hud | got it | on_touch_began", "Play | got it | on_touch_began"]
    assert verdicts(go(page, 40)) == ["Hud | kept it | on_touch_began returned True", "Play | blocked | Stopped at Hud"]
    assert verdicts(go(page, 41))[1] == "Play | blocked | The finger is Hud's"
    assert verdicts(go(page, 70))[0].startswith("Hud | kept it | Its Button “</script>")
    assert verdicts(go(page, 101)) == [
        "Pause | got it | on_click",
        "Hud | blocked | Blocked by Pause's event_filter",
        "Play | blocked | Blocked by Pause's event_filter",
    ]


def test_it_shows_the_stack_sounds_memory_and_fingers_at_each_point(visit, layered):
    page = visit(layered, "#9")
    assert page.locator("#stack tbody th").all_inner_texts() == ["Hud", "Play"]
    assert "None so far" in page.inner_text("#sounds") and page.inner_text("#memory b") == "0 B"
    assert page.locator("#fingers i").count() == 0

    go(page, 100)
    assert page.locator("#stack tbody th").all_inner_texts() == ["Pause", "Hud", "Play"]
    assert page.locator("#stack tbody tr").last.locator("td").all_inner_texts() == [*"–––––●"]
    assert "pop" in page.inner_text("#sounds")
    assert page.inner_text("#memory b") == "32 KiB" and "sign.png" in page.inner_text("#memory")
    finger, screen = page.locator("#fingers i.down").bounding_box(), page.locator("#screen").bounding_box()
    for start, size, expected in ("x", "width", 100 / 320), ("y", "height", 300 / 480):
        assert (finger[start] + finger[size] / 2 - screen[start]) / screen[size] == pytest.approx(expected, abs=0.005)


def test_it_opens_at_the_exception_with_the_games_own_line(visit, layered):
    page = visit(layered)
    assert frame_of(page) == int(page.get_attribute("#timeline", "aria-valuemax")) > 130
    problem = page.inner_text("#problems .exception")
    assert "game.py" in problem and "in on_swipe" in problem and "runtime.py" not in problem
    assert "Play | raised | on_swipe raised an exception" in verdicts(page)


def test_markup_stays_text(visit, layered):
    page = go(visit(layered), 70)
    assert page.title().startswith(MARKUP)
    for place in "#title", "#facts", "#problems .exception", "#problems .failure", "#rows":
        assert MARKUP in page.text_content(place)
    assert page.locator("img").count() == 0 and page.locator("b", has_text="bold").count() == 0


def test_events_that_no_layer_gets_say_why(visit, tmp_path):
    def script(sim):
        sim.lock()
        sim.tap(5, 5)
        sim.resume()
        sim.rotate("landscape")

    write_trace(record(tmp_path, script=script, options="orientations='portrait'"), tmp_path / "run.html")
    page = visit(tmp_path / "run.html", "#2")
    assert "the screen is locked" in page.inner_text("#route") and page.inner_text("#veil") == "Locked"
    assert "The interface stays portrait" in go(page, 5).inner_text("#route")


def test_every_kind_of_event_is_listed(visit, tmp_path):
    write_trace(VERSION_1, tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    for words in "swipe right", "tilt x 0.5", "shake got", "compass 90", "photo got", "text ë", "memory warning":
        page.fill("#search", words)
        assert page.locator(".row").count(), words


def test_a_divergence_is_marked_and_the_rest_still_shows(visit, tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("+= 1\n\n        def on_update", "+= 2\n\n        def on_update"))
    write_trace(path, tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    assert (frame_of(page), page.inner_text("#badges")) == (72, "Diverged")
    assert_alike(screen_of(go(page, 150)), Simulator.replay(path, verify=False).screenshot())


def test_what_differs_is_outlined_where_it_is_and_where_it_was(visit, tmp_path):
    source = """
        class Play(Layer):
            def on_render(self, canvas):
                canvas.rect((32, 48, 64, 96), "red")
    """
    path = record(tmp_path, source)
    write_game(tmp_path, source.replace("32, 48", "160, 240"))
    write_trace(path, tmp_path / "run.html")
    page = visit(tmp_path / "run.html")
    screen = page.locator("#screen").bounding_box()
    for side, corner in ("recorded", 0.1), ("played", 0.5):
        box = page.locator(f"#outlines .{side}").bounding_box()
        assert (box["x"] - screen["x"]) / screen["width"] == pytest.approx(corner, abs=0.005)
        assert (box["y"] - screen["y"]) / screen["height"] == pytest.approx(corner, abs=0.005)
        assert box["width"] / screen["width"] == pytest.approx(0.2, abs=0.005)
    assert "moved" in page.inner_text("#problems")
    assert go(page, 100).locator("#outlines i").count() == 0


def test_a_game_that_cannot_launch_still_gets_a_page(visit, tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, "def Play(:")
    write_trace(path, tmp_path / "run.html")
    assert "SyntaxError" in visit(tmp_path / "run.html").inner_text("#problems")


def test_pictures_are_thinned_to_fit_and_the_page_says_so(visit, tmp_path, monkeypatch):
    source = """
        import numpy as np

        class Play(Layer):
            def on_add(self):
                self.dust = SpriteBatch("dot", 2000)

            def on_render(self, canvas):
                self.dust.positions = np.random.rand(2000, 2) * 300
                canvas.draw(self.dust)
    """
    write_picture(tmp_path / "dot.png", (2, 2))
    path = record(tmp_path, source, lambda sim: sim.step(900))
    monkeypatch.setattr(frames, "BUDGET", 600_000)  # every frame would take 6 MB
    write_trace(path, tmp_path / "run.html")
    assert (tmp_path / "run.html").stat().st_size < 600_000 * 2
    page = visit(tmp_path / "run.html", "#900")
    assert "picture from" not in page.inner_text("#caption")
    assert_alike(screen_of(page), Simulator.replay(path).screenshot())
    assert "picture from frame" in go(page, 500).inner_text("#caption") + go(page, 501).inner_text("#caption")
