"""The mistakes that beginners make, as the command reports them."""

import sys

import pytest

from simulator import Simulator
from simulator.cli.main import main
from simulator.session.error_report import error_report
from tests.spies import write, write_picture

START = "from engine import Game, Layer, Sprite\nclass Play(Layer):\n"
END = "\ngame = Game(Play)\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_picture(tmp_path / "assets" / "Ship.png")
    (tmp_path / "assets" / "torn.png").write_bytes((tmp_path / "assets" / "Ship.png").read_bytes()[:60])

    def run(body, *options, game="mon jeu é.py"):
        write(tmp_path / "mon jeu é.py", START + "".join(f"    {line}\n" for line in body.split("\n")) + END)
        monkeypatch.setattr(sys, "argv", ["pocketsim", "run", game, "--headless", *options])
        with pytest.raises(SystemExit) as ended:
            main()
        message = capsys.readouterr().err
        assert all("mon jeu" in line for line in message.split("\n") if line.startswith("  File")), message
        return ended.value.code, message

    return run


MISTAKES = {
    "handler without self": ("def on_update(dt): pass", "Write: def on_update(self, dt)"),
    "method without self": ("def fire(): pass\ndef on_add(self): self.fire()", "did you leave out self"),
    "attribute without self": ("def on_add(self): self.score = 0\ndef on_update(self): print(score)", "self.score"),
    "counter without self": ("def on_update(self): score += 1", "as self.score"),
    "stack without self": ("def on_add(self): stack.pop()", "Write self.stack"),
    "class pushed": ("def on_add(self): self.stack += Play", "self.stack += Play()"),
    "stack appended to": ("def on_add(self): self.stack.append(Layer())", "The stack has +="),
    "stack in init": ("def __init__(self): self.stack += Layer()", "from __init__ to on_add"),
    "sprite without super": (
        "class Hero(Sprite):\n    def __init__(self): self.lives = 3\ndef on_render(self, c): c.draw(self.Hero())",
        'super().__init__("image_name")',
    ),
    "drawing in update": ("def on_update(self): canvas.clear()", "Draw in on_render"),
    "drawing as in Pygame Zero": ("def on_render(self): Sprite('Ship').draw()", "canvas.draw(sprite)"),
    "dt not asked for": ("def on_update(self): self.x = dt", "Add dt to the handler's arguments"),
    "name not imported": ("event_filter = Event.ALL", "Add Event to the line"),
    "misspelt import": ("from engine import Sprit", "Did you mean 'Sprite'"),
    "misspelt handler": ("def on_clik(self): pass", "Did you mean on_click"),
    "misspelt attribute": ("score = 0\ndef on_add(self): self.scoer += 1", "Did you mean 'score'"),
    "rect without brackets": ("def on_render(self, canvas): canvas.rect(0, 0, 9, 9)", "(x, y, width, height)"),
    "unknown option": ("ship = Sprite('Ship', angle=3)", "Sprite(name, x=0, y=0, *, rotation=0"),
    "layer without init": ("def on_add(self): self.stack += Layer(3)", "define its __init__"),
    "rect changed": ("def on_add(self): self.viewport.x = 1", "rect.moved"),
    "wrong letter case": ("ship = Sprite('ship')", "there is the file Ship.png"),
    "missing image": ("ship = Sprite('rocket')", "no image 'rocket'"),
    "damaged image": ("ship = Sprite('torn')", "torn.png"),
    "not a number": ("def on_render(self, c): c.draw(Sprite('Ship', x=float('nan')))", "its x is nan"),
    "syntax": ("def on_add(self)", "SyntaxError"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_names_the_game_s_line_and_says_what_to_do(run, mistake):
    body, advice = MISTAKES[mistake]
    code, message = run(body)
    assert advice in message
    assert 'mon jeu é.py", line' in message
    assert code == (1 if "Traceback" in message else 2)


@pytest.mark.parametrize(
    ("options", "game", "advice"),
    [
        ([], "nothing.py", "no game at 'nothing.py'"),
        (["--device", "ipod"], "gems", "Did you mean"),
        (["--orientation", "sideways"], "gems", "Choose from: portrait"),
        (["--limits", "none"], "gems", "strict, warn, off"),
    ],
)
def test_bad_input_is_one_message_and_exits_2(run, options, game, advice):
    code, message = run("pass", *options, game=game)
    assert (code, message.count("\n")) == (2, 1)
    assert advice in message


def test_a_first_layer_that_needs_arguments_is_told_how_to_get_them(run):
    assert "Game(lambda: Play(arguments))" in run("def __init__(self, foe): pass")[1]


def test_sys_exit_is_not_taken_for_success(run):
    code, message = run("def on_update(self): raise SystemExit")
    assert code == 1 and "self.stack -= self" in message and "line 3" in message


@pytest.mark.parametrize("picture", ["assets/Ship.png", "sky.png"])
def test_a_screenshot_does_not_overwrite_the_game_s_art(run, tmp_path, picture):
    before = write_picture(tmp_path / picture).read_bytes()
    code, message = run("name = 'sky'", "--screenshot", picture)
    assert (code, (tmp_path / picture).read_bytes()) == (2, before) and "--force" in message


@pytest.mark.parametrize(
    ("body", "message", "line"),
    [
        ("def on_update(self): print(Spirte)", "NameError: name 'Spirte' is not defined\nDid you mean 'Sprite'?", 3),
        ("def on_update(self): raise KeyboardInterrupt", "KeyboardInterrupt", 3),
        ("pass\n    def (", "SyntaxError: invalid syntax", 4),
    ],
)
def test_an_error_is_also_a_value(tmp_path, body, message, line):
    game = write(tmp_path / "game.py", f"{START}    {body}{END}")
    with pytest.raises((NameError, KeyboardInterrupt, SyntaxError)) as caught:
        Simulator(game).step()
    report = error_report(caught.value)
    assert (report.message, [(frame.filename, frame.lineno) for frame in report.frames]) == (
        message,
        [(str(game), line)],
    )
