"""The device's language, and translating a game as the manual says."""

import locale
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

from engine.errors import InvalidValueError
from simulator import Simulator
from simulator.device.services.language import language_tag
from tests.spies import write

PAGE = (Path(__file__).parents[3] / "docs" / "languages.md").read_text(encoding="utf-8")


def blocks(kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def translated_game(folder):
    """Follows the manual."""
    if not shutil.which("msgfmt"):
        pytest.skip("needs GNU gettext")
    game = write(folder / "orchard.py", blocks("python")[0])
    start, compile = blocks("sh")
    subprocess.run(start, shell=True, cwd=folder, check=True, capture_output=True)
    (folder / "locale/de/LC_MESSAGES/orchard.po").write_text(blocks("po")[0], encoding="utf-8")
    subprocess.run(compile, shell=True, cwd=folder, check=True)
    return game


@pytest.mark.parametrize(
    ("given", "tag"),
    [("ja", "ja"), ("PT_br", "pt-BR"), ("de_DE.UTF-8@euro", "de-DE"), ("zh-hant-tw", "zh-Hant-TW"), ("es-419",) * 2],
)
def test_a_tag_gets_its_usual_spelling(given, tag):
    assert language_tag(given) == tag


@pytest.mark.parametrize("given", ["", "German", "../de", "de,fr", 7])
def test_what_is_no_tag_is_refused(given):
    with pytest.raises(InvalidValueError, match="a tag such as"):
        language_tag(given)


def test_gettext_follows_the_device_and_not_the_computer(tmp_path, launch, monkeypatch):
    game = translated_game(tmp_path)
    monkeypatch.setenv("LANGUAGE", "de")
    assert launch(game).texts == launch(game, language="fr").texts == ["Tap to pick", "0 apples"]
    monkeypatch.setenv("LANGUAGE", "en")
    sim = launch(game, language="de-AT")
    sim.tap(9, 9)
    with Simulator.replay(sim.save_recording(tmp_path / "run.jsonl")) as again:
        assert (again.top.device.language, again.texts) == ("de-AT", ["Zum Pflücken tippen", "1 Apfel"])


def test_install_serves_one_launch_alone(tmp_path, launch):
    game = translated_game(tmp_path)
    write(game, game.read_text().replace("_ = catalogue.gettext", "catalogue.install()"))
    german = launch(game, language="de")
    english = launch(game)
    assert (german.texts[0], english.texts[0]) == ("Zum Pflücken tippen", "Tap to pick")
    assert not hasattr(__import__("builtins"), "_")


BOUND = """
import gettext
from pathlib import Path

from engine import Game, Layer

gettext.bindtextdomain("orchard", Path(__file__).parent / "locale")
gettext.textdomain("orchard")


class Orchard(Layer):
    def on_render(self, canvas):
        canvas.text(gettext.gettext("Tap to pick"))
        canvas.text(gettext.dngettext("orchard", "{n} apple", "{n} apples", 1), 0, 30)
        canvas.text(gettext.dgettext("other", "Tap to pick"), 0, 60)


game = Game(Orchard)
"""


def test_bound_domains_follow_the_device_and_serve_one_launch_alone(tmp_path, launch, monkeypatch):
    game = write(translated_game(tmp_path), BOUND)
    monkeypatch.setenv("LANGUAGE", "de")
    english = launch(game)
    monkeypatch.setenv("LANGUAGE", "en")
    german = launch(game, language="de")
    assert english.texts == ["Tap to pick", "{n} apple", "Tap to pick"]
    assert german.texts == ["Zum Pflücken tippen", "{n} Apfel", "Tap to pick"]
    assert __import__("gettext").textdomain() == "messages"


def test_the_matrix_runs_a_test_in_each_language(pytester):
    translated_game(pytester.path)
    write(pytester.path / "test_orchard.py", blocks("python")[1])
    result = pytester.runpytest_inprocess("-v", "--pocketsim-language=en,DE,ja_JP")
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines(["*apple?en?*", "*apple?de?*", "*apple?ja-JP?*"])
    assert pytester.runpytest_inprocess("--pocketsim-language=all").ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize(("tag", "name"), [("pt-BR", "pt_BR"), ("zh-Hant-TW", "zh_TW"), ("ja", "ja_JP")])
def test_locale_gives_the_devices_language_and_not_the_computers(tmp_path, monkeypatch, tag, name):
    source = """
        import locale
        from locale import getdefaultlocale
        from engine import Game, Layer

        locale.setlocale(locale.LC_TIME, "")
        FOUND = locale.getlocale(), getdefaultlocale()
        game = Game(Layer)
    """
    monkeypatch.setenv("LC_ALL", "xx_XX.UTF-8")
    before = locale.setlocale(locale.LC_TIME)
    try:
        found = Simulator(write(tmp_path / "game.py", textwrap.dedent(source)), language=tag).module.FOUND
    finally:
        locale.setlocale(locale.LC_TIME, before)
    assert found == ((name, "UTF-8"), (name, "UTF-8"))
