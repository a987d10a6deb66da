import pytest

from engine import Event, Layer, PocketsimWarning, Screen, Sprite
from tests.spies import play, spy, write_picture


class Paused(Screen):
    popup = True
    transition_on = transition_off = 0
    event_filter = Event.INPUT | Event.UPDATE

    def on_input(self, input):
        if input.pressed(self.viewport):
            self.exit()

    def on_render(self, canvas):
        canvas.fade(0.75)
        canvas.text("Paused\nTap screen to unpause", rect=self.viewport, align="center", font="Zapfino", size=32)


def screen(color, *events, on=0, off=0, popup=False):
    layer = spy(*events, blocks=None, base=Screen, render=lambda _, canvas: canvas.clear(color))
    layer.transition_on, layer.transition_off, layer.popup = on, off, popup
    return layer


def corner(sim):
    return tuple(sim.screenshot()[0, 0])


def test_the_classic_pause_screen():
    class Play(Screen):
        frames = 0

        def on_input(self, input):
            if input.pressed(self.viewport):
                self.stack += Paused()

        def on_update(self):
            self.frames += 1

        def on_render(self, canvas):
            canvas.clear((200, 200, 200))

    sim = play(Play)
    with pytest.warns(PocketsimWarning, match="Zapfino") as caught:
        sim.tap(100, 100)
        frames = sim.layer(Play).frames
        sim.step(30)
    assert len(caught) == 1
    assert sim.layer(Play).frames == frames
    assert sim.texts == ["Paused\nTap screen to unpause"]
    assert corner(sim) == (50, 50, 50)
    sim.tap(100, 100)
    sim.step(5)
    assert [type(layer) for layer in sim.layers] == [Play]


def test_a_screen_without_a_transition_is_drawn_at_once():
    assert corner(play(screen("red"))) == (255, 0, 0)


def test_a_screen_fades_in_over_its_seconds_and_takes_input_meanwhile():
    layer = screen("white", "click", on=0.5)
    sim = play(layer)
    assert layer.transition == 0
    sim.tap(1, 1)
    sim.step(13)
    assert layer.transition == pytest.approx(0.5)
    assert corner(sim) == (128, 128, 128)
    sim.step(15)
    assert layer.transition == 1
    assert "click" in layer.heard


def test_a_covered_screen_is_updated_but_neither_drawn_nor_touched():
    low = screen("red", "update", "click")
    sim = play(low, screen("blue"))
    sim.tap(1, 1)
    assert low.heard == ["update", "update"]
    assert (low.covered, low.has_focus, low.transition) == (True, False, 0)


def test_a_popup_takes_the_input_but_does_not_cover():
    low = screen("red", "click")
    sim = play(low, screen((0, 0, 0, 0), popup=True))
    sim.tap(1, 1)
    assert (low.covered, low.has_focus, corner(sim)) == (False, False, (255, 0, 0))
    assert "click" not in low.heard


def test_the_screen_below_is_live_while_one_exits():
    low, high = screen("red", "click"), screen("blue", "click", "remove", off=0.5)
    sim = play(low, high)
    high.exit()
    sim.tap(1, 1)
    assert ("click" in low.heard, "click" in high.heard) == (True, False)
    sim.step(27)
    assert sim.top is high
    sim.step()
    assert sim.layers == [low]
    assert high.heard.count("remove") == 1


def test_a_transition_reverses_from_where_it_is():
    layer = screen("red", on=1, off=1)
    sim = play(Layer, layer)
    sim.step(30)
    layer.exit()
    sim.step(15)
    assert layer.transition == pytest.approx(0.25)


def test_transitions_run_whatever_the_filters_say():
    layer = screen("red", on=0.5)
    sim = play(layer, spy(blocks=Event.ALL))
    sim.step(30)
    assert layer.transition == 1


def test_a_screen_can_draw_its_own_transition():
    class Wipe(Screen):
        transition_on = 1

        def on_render(self, canvas):
            canvas.clear("white")

        def on_transition(self, canvas):
            with canvas.clip((0, 0, 320 * self.transition, 480)):
                self.on_render(canvas)

    sim = play(Wipe)
    sim.step(15)
    assert sim.screenshot()[0, 78:82, 0].tolist() == [255, 255, 0, 0]


def test_content_is_loaded_on_add_and_released_on_removal(tmp_path):
    write_picture(tmp_path / "art.png", (64, 64))
    layer = spy(base=Screen, add=lambda layer, _: Sprite("art"))
    sim = play(Layer, layer, assets=tmp_path)
    assert sim.texture_bytes == 64 * 64 * 4
    layer.exit()
    assert sim.texture_bytes == 0


def test_a_wrong_duration_is_named():
    with pytest.raises(ValueError, match=r"Spy\.transition_on is -1"):
        play(screen("red", on=-1))


def test_a_screen_that_is_leaving_is_no_longer_the_top():
    low, leaving, following = screen("red"), screen("blue", off=1), screen("green")
    sim = play(low, leaving)
    leaving.exit()
    low.stack.replace(following)
    sim.wait(1)
    assert sim.layers == [following]


def test_a_screen_can_be_opened_again_while_it_is_leaving():
    options = screen("blue", "add", "remove", off=1)
    sim = play(Layer, options)
    options.exit()
    sim.step(10)
    options.stack += options
    sim.wait(2)
    assert (sim.top, options.has_focus, options.heard.count("add")) == (options, True, 2)


def test_a_screen_that_exits_in_the_event_that_pushed_it_leaves():
    class Dialog(Screen):
        transition_off = 0.2

    def open_and_close(layer, touch):
        dialog = Dialog()
        layer.stack.push(dialog)
        dialog.exit()

    sim = play(spy(click=open_and_close))
    sim.tap(5, 5)
    assert len(sim.layers) == 1
