"""Telling keys, credentials and git-ignored files from a game's own."""

import shutil
import subprocess
from pathlib import Path

import pytest

from simulator.web.export.private_files import GitIgnore, has_credential_name, secret_in
from tests.spies import write

# In pieces, so that no scanner takes this file for a leak.
SECRETS = [
    "-----BEGIN RSA " + "PRIVATE KEY-----",
    '{"type": "service' + '_account"}',
    "key = AKIA" + "ABCDEFGH23456777",
    "gh" + "p_" + "a1" * 18,
    "postgres://me:" + "hunter22@db/scores",
    'API_KEY = "' + 'f00dfeed12345678abcd"',
    "BUTLER_API_KEY=" + "f00dfeed12345678abcd\r\n",
]


@pytest.mark.parametrize("name", ["a.PEM", "AuthKey_1.p8", "release.jks", ".env.local", "id_rsa", "credentials.json"])
def test_a_credential_is_known_by_its_name(name):
    assert has_credential_name(Path(name))


@pytest.mark.parametrize("name", ["key.png", "secret.tmx", "keys.json", "tokens.json", "secret_room.json", "a.env.png"])
def test_a_games_own_keys_and_secrets_are_not_credentials(name):
    assert not has_credential_name(Path(name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", SECRETS)
def test_a_credential_is_known_by_its_content(text, encoding):
    assert secret_in(text.encode(encoding))


@pytest.mark.parametrize(
    "text",
    ['password = "swordfish"', "token = self.board.tokens_by_row1[0]", "AAAAKIAAAAAAAAAAAAAAAAAAAAA", "http://a:80/"],
)
def test_ordinary_code_and_data_hold_no_secret(text):
    assert secret_in(text.encode()) is None


def test_ignore_files_mean_what_they_do_to_git(tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    write(tmp_path / ".gitignore", "*.csv\n/top.txt\nprivate/\n!private/a.txt\n**/deep/*.json\n!\n")
    write(tmp_path / "game" / ".gitignore", "!words.csv\n/only.txt\n")
    folders = ["", "game/", "game/private/", "game/deep/", "private/"]
    names = [
        folder + file for folder in folders for file in ("a.csv", "words.csv", "top.txt", "only.txt", "a.txt", "a.json")
    ]
    rules = GitIgnore(tmp_path / "game" / "game.py")
    ours = [name for name in names if rules.ignores(tmp_path / name)]
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    answer = subprocess.run(["git", "check-ignore", *names], cwd=tmp_path, capture_output=True, text=True)
    assert ours and ours == answer.stdout.split()


def test_rules_hold_without_git_and_spare_a_game_that_is_ignored_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (tmp_path / ".gitignore").write_text("scratch/\r\nlocal.py\r\n", "utf-16")
    rules = GitIgnore(tmp_path / "scratch" / "game.py")
    assert rules.ignores(tmp_path / "scratch" / "local.py")
    assert not rules.ignores(tmp_path / "scratch" / "hero.py")
