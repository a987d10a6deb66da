import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from engine import Button, Event, Layer, PauseOverlay, Screen, Script, Timer, Toggle, Tween, UsageError, until, wait
from simulator import Simulator
from simulator.session.error_report import game_frames
from tests.spies import play, spy, write


def running(script):
    """A game whose on_add is `script`, which is given the layer. The layer's `log` is for notes."""
    return play(spy(add=lambda layer, _: script(layer)))


def notes(sim):
    return [note for note in sim.layers[0].log if not isinstance(note, tuple)]


def test_each_step_takes_its_own_frames_and_none_is_lost_between_them():
    ship = SimpleNamespace(x=0)

    async def child():
        await wait(0.05)
        await Tween(ship, 0.05, x=0)
        return "landed"

    async def script(layer):
        await wait(0.1)
        layer.log.append(layer.device.frame)
        layer.log.append(await Tween(ship, 0.1, x=5))
        layer.log += [layer.device.frame, ship.x]
        layer.log.append(await Script(child()))
        layer.log.append(layer.device.frame)
        await until(lambda: True)
        await wait(0)
        layer.log.append(layer.device.frame)
        await until(lambda: layer.device.frame >= 25)
        layer.log.append(layer.device.frame)

    sim = running(script)
    sim.step(30)
    assert notes(sim) == [6, True, 12, 5, "landed", 18, 19, 25]


def test_a_script_pauses_with_its_layer_and_ends_with_it():
    async def count(layer):
        try:
            while True:
                await wait(0.1)
                log.append("tick")
        finally:
            log.append("ended")

    log = []
    counter = spy(add=lambda layer, _: count(layer))
    sim = play(Layer, counter)
    sim.step(9)
    sim.top.stack.push(PauseOverlay())
    sim.step(60)
    sim.top.stack.pop()
    sim.step(2)
    assert log == ["tick"]
    sim.step()
    sim.top.stack.pop()
    assert log == ["tick", "tick", "ended"]
    sim.step(60)
    assert len(log) == 3


def test_a_script_ends_with_the_game_and_not_when_it_is_collected():
    async def script(layer):
        try:
            await wait(9)
        finally:
            log.append("ended")

    log = []
    sim = running(script)
    sim.close()
    assert log == ["ended"]


def test_actions_and_handlers_may_be_async():
    class Play(Layer):
        def __init__(self):
            self.log = []
            Script(self.note("init"))

        async def note(self, value="button"):
            await wait(0.05)
            self.log.append(value)

        def on_add(self):
            Timer(0.1, lambda: self.note("timer"))
            Tween(SimpleNamespace(x=0), 0.2, x=1, then=lambda: self.note("tween"))
            self.controls = [Button("Go", self.note), Toggle("Sound", False, self.note, rect=(0, 60, 200, 44))]

        async def on_click(self, touch):
            await self.note("click")

        def on_render(self, canvas):
            canvas.draw(self.controls)

    sim = play(Play)
    sim.wait(0.5)
    for place in ("Go", "Sound", (5, 400)):
        sim.tap(place)
    sim.wait(0.1)
    assert sim.top.log == ["init", "timer", "tween", "button", True, "click"]


def test_an_async_handler_consumes_its_event_only_before_it_waits():
    class Top(Layer):
        async def on_click(self, touch):
            if touch.x > 100:
                await wait(0)
            return True

    below = spy("click")
    sim = play(below, Top)
    sim.tap(50, 200)
    sim.tap(200, 200)
    assert [touch.x for touch in below.values("click")] == [200]


@pytest.mark.parametrize(
    ("leave", "result"),
    [
        (lambda dialog: dialog.stack.pop("yes"), "yes"),
        (lambda dialog: dialog.exit(0), 0),
        (lambda dialog: dialog.exit(), None),
        (lambda dialog: dialog.stack.__isub__(dialog), None),
    ],
)
@pytest.mark.parametrize("seconds", [0, 0.5])
def test_ask_gives_the_result_of_a_dialog_that_blocks_updates(leave, result, seconds):
    class Dialog(Screen):
        event_filter = Event.ALL
        transition_off = seconds

        def on_click(self):
            leave(self)

    async def script(layer):
        layer.log.append([await layer.stack.ask(Dialog())])

    sim = running(script)
    sim.step(10)
    assert notes(sim) == []
    sim.tap(50, 200)
    assert notes(sim) == [[result]]


def test_a_script_can_be_cancelled_by_another_or_by_itself():
    async def slow(log):
        await wait(0.1)
        log.append("slow")

    async def script(layer):
        other = Script(slow(layer.log))
        Timer(0.05, other.cancel)
        layer.log.append([await other, other.done])
        own.cancel()
        await wait(0)
        layer.log.append("after")

    sim = play(spy())
    own = Script(script(sim.top))
    sim.step(30)
    assert notes(sim) == [[None, True]]
    assert own.done


async def forgets_wait(layer):
    await wait(0)
    wait(1)  # here
    await wait(1)


async def forgets_ask(layer):
    await wait(0)
    layer.stack.ask(Layer())  # here


async def forgets_in_a_loop(layer):
    await wait(0)
    while True:
        until(bool)  # here


async def sleeps(layer):
    await wait(0)
    await asyncio.sleep(1)  # here


async def yields_to_asyncio(layer):
    await wait(0)
    await asyncio.sleep(0)  # here


async def divides(layer):
    await wait(0)
    return 1 / 0  # here


def waits_in_a_plain_function(layer):
    Timer(0, lambda: wait(1))  # here


async def gives_until_a_value(layer):
    await wait(0)
    await until(layer.has_focus)  # here


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (forgets_wait, r"wait\(…\) was not awaited"),
        (forgets_ask, r"ask\(…\) was not awaited"),
        (forgets_in_a_loop, r"until\(…\) was not awaited"),
        (sleeps, "cannot use asyncio"),
        (yields_to_asyncio, "cannot use asyncio"),
        (divides, "division by zero"),
        (waits_in_a_plain_function, "Put async before"),
        (gives_until_a_value, "until needs a plain function"),
    ],
)
def test_a_mistake_is_named_at_the_game_s_line(script, message):
    sim = running(script)
    with pytest.raises(Exception, match=message) as caught:
        sim.step(5)
    assert game_frames(caught.value)[-1].line.endswith("# here")


@pytest.mark.parametrize("name", ["on_update", "on_render", "on_transition"])
def test_what_runs_in_every_frame_cannot_be_async(name):
    async def handler(self):
        pass

    with pytest.raises(UsageError, match=f"Play.{name} cannot be async"):
        type("Play", (Screen,), {name: handler})


def test_a_script_needs_a_coroutine():
    with pytest.raises(UsageError, match="with the brackets"):
        Script(divides)


def test_a_scripted_game_replays(tmp_path):
    source = """
        from engine import Button, Game, Layer, Screen, wait

        class Confirm(Screen):
            def on_render(self, canvas):
                canvas.draw(Button("Yes", lambda: self.exit("Agreed")))

        class Play(Layer):
            text = "Ready"

            async def on_add(self):
                await wait(0.2)
                self.text = await self.stack.ask(Confirm())

            def on_render(self, canvas):
                canvas.text(self.text, 20, 100)

        game = Game(Play)
        """
    sim = Simulator(write(tmp_path / "game.py", source))
    sim.tap("Yes")
    sim.wait_for("Agreed")
    sim.save_recording(tmp_path / "take.jsonl")
    assert "Agreed" in Simulator.replay(tmp_path / "take.jsonl").texts


@pytest.mark.parametrize("awaited", [lambda: wait(0.1), lambda: Tween(SimpleNamespace(x=0), 0.1, x=1)])
def test_a_cancelled_script_stops_again_at_an_await_in_a_finally_block(awaited):
    async def scene():
        try:
            await wait(9)
        finally:
            log.append("closing")
            await awaited()
            log.append("closed")

    async def script():
        try:
            await scene()
        except Exception:
            log.append("failed")
        finally:
            log.append("ended")

    log = []
    sim = play(Layer, spy(add=lambda layer, _: script()))
    sim.top.stack.pop()
    sim.wait(0.2)
    assert log == ["closing", "ended"]


def test_a_script_that_catches_its_cancellation_for_ever_is_named():
    async def stubborn():
        for _ in range(101):
            with suppress(BaseException):
                await wait(1)

    with play(spy()), pytest.raises(UsageError, match="stubborn goes on after it is cancelled"):
        Script(stubborn()).cancel()


def test_a_condition_is_asked_at_once_and_then_once_in_each_update():
    async def script(layer):
        await until(lambda: layer.log.append(layer.device.frame))

    sim = running(script)
    sim.step(3)
    assert notes(sim) == [0, 1, 2, 3]
