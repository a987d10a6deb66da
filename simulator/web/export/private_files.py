"""Tells the files that a site must not publish unasked: keys and credentials, and what git ignores."""

from __future__ import annotations

import os
import re
import subprocess
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from pathspec import GitIgnoreSpec

from engine.assets.names import is_code, split_suffix
from engine.files import decode_text

_KEY_FILES = (
    "*.pem",
    "*.key",
    "*.p8",
    "*.p12",
    "*.pfx",
    "*.jks",
    "*.keystore",
    "*.bks",
    "*.ppk",
    "*.kdbx",
    "*.gpg",
    "*.pgp",
    "*.ovpn",
    "*.mobileprovision",
    "*.keychain*",
    "*.tfstate",
    "*.tfvars",
    "*.env",
    "*.env.*",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    "butler_creds",
    "htpasswd",
    "netrc",
    "_netrc",
    "key.properties",
    "keystore.properties",
)
_CREDENTIAL_STEM = re.compile(
    r"(.*[-_.])?(credentials?|creds|secrets|client_secret.*|service[-_]?account.*|adminsdk.*|api[-_]?keys?|passwords?)"
    r"|(access|auth|api)?[-_]?token|secret"
)
# A game may well have secret.png or secrets.tmx, so a stem counts only on the kinds of file that settings are kept in.
_SETTINGS_SUFFIXES = ("", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".txt", ".csv", ".properties")

# Each begins with plain text, which makes the search quick.
_SECRETS = {
    "a private key": (
        rb"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY",
        rb"PuTTY-User-Key-File-\d",
        rb"AGE-SECRET-KEY-1",
        rb"\A\xfe\xed\xfe\xed\0\0\0[\1\2]",  # a Java key store
        rb"\A\x30\x82[\0-\xff]{2}\x02\x01[\0\3][\x30\x02]",  # PKCS #1, #8 or #12, in DER
    ),
    "a service account": (rb'"type"\s*:\s*"(service_account|authorized_user)"',),
    "an access token": (
        rb"AKIA(?<![\w+/]AKIA)[A-Z2-7]{16}(?![\w+/=])",
        rb"AIza(?<![\w+/]AIza)[\w-]{35}(?![\w+/=])",
        rb"gh[pousr]_[A-Za-z0-9]{30}",
        rb"github_pat_\w{30}",
        rb"glpat-[\w-]{20}",
        rb"xox[abprs]-\d[\w-]{10}",
        rb"k_live_[A-Za-z0-9]{16}",
        rb"sk-(ant|proj)-[\w-]{20}",
        rb"npm_[A-Za-z0-9]{36}",
        rb"pypi-AgE[\w-]{30}",
        rb"eyJ[\w-]{10,200}\.eyJ[\w-]{10,2000}\.[\w-]{20}",
        rb"hooks\.slack\.com/services/T\w+/",
        rb"discord\.com/api/webhooks/\d+/[\w-]{30}",
    ),
    "a password in an address": (rb"://[\w.%-]{1,64}:[^\s/@:{}<>$\"']{4,100}@[\w-]",),
}
_SEARCHES = [(kind, re.compile(pattern)) for kind, patterns in _SECRETS.items() for pattern in patterns]
# A long value of letters and digits under such a name. A riddle's password is a word, and does not match.
_SECRET_SETTING = re.compile(
    rb"(?:secret|token|password|passwd|(?:api|secret|access|private)[-_]?key)[\"']?[ \t]*[:=][ \t]*"
    rb"(?:[\"']|(?=[\w+/=-]{16,200}[ \t\r]*$))(?=[\w+/=.-]{0,200}\d)(?=[\w+/=.-]{0,200}[a-z])[\w+/=.-]{16}",
    re.MULTILINE,
)


def has_credential_name(path: Path) -> bool:
    """Whether a file is named as keys and credentials are."""
    name = Path(path.name.lower())
    if is_code(name) or split_suffix(name.name)[1]:
        return False
    if any(fnmatchcase(name.name, pattern) for pattern in _KEY_FILES):
        return True
    return name.suffix in _SETTINGS_SUFFIXES and _CREDENTIAL_STEM.fullmatch(name.stem) is not None


def secret_in(content: bytes) -> str | None:
    """What kind of secret a file's content holds, such as "a private key"; None if it seems to hold none."""
    text = content.replace(b"\0", b"")  # so that UTF-16 matches too
    for kind, search in _SEARCHES:
        if search.search(content if search.pattern.startswith(rb"\A") else text):
            return kind
    return "a password or token" if _SECRET_SETTING.search(text.lower()) else None


class GitIgnore:
    """Git's rules for ignoring files, read from their files, so that they hold with no repository and no git.

    If they ignore the game's own script `main`, as a scratch folder's would, the lines that do so are passed over.
    """

    def __init__(self, main: Path) -> None:
        self._spared: Path | None = None
        self._rules: dict[Path, list[tuple[Path, GitIgnoreSpec]]] = {}
        self._ignored: dict[Path, bool] = {}
        self._user_rules = _user_ignore_file(main.parent)
        if self.ignores(main):
            self._spared = main
            self._rules.clear()
            self._ignored.clear()

    def ignores(self, path: Path, *, is_folder: bool = False) -> bool:
        """Whether git would ignore the file, or a folder on the way to it."""
        if path not in self._ignored:
            is_top = path == path.parent or (is_folder and _is_repository(path))
            self._ignored[path] = not is_top and (
                self.ignores(path.parent, is_folder=True) or self._matches(path, is_folder)
            )
        return self._ignored[path]

    def _matches(self, path: Path, is_folder: bool) -> bool:
        for folder, spec in reversed(self._rules_in(path.parent)):
            name = path.relative_to(folder).as_posix() + ("/" if is_folder else "")
            if (verdict := spec.check_file(name).include) is not None:
                return verdict
        return False

    def _rules_in(self, folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
        """The rules that hold in a folder, each with the folder that it starts from. The last has the most say."""
        if folder not in self._rules:
            files = [folder / ".gitignore"]
            outer = []
            if folder == folder.parent or _is_repository(folder):
                files = [self._user_rules, folder / ".git" / "info" / "exclude", *files]
            else:
                outer = self._rules_in(folder.parent)
            own = [(folder, self._read(file, folder)) for file in files if os.path.isfile(file)]
            self._rules[folder] = outer + own
        return self._rules[folder]

    def _read(self, file: Path, folder: Path) -> GitIgnoreSpec:
        spared = None
        if self._spared and self._spared.is_relative_to(folder):
            spared = self._spared.relative_to(folder).as_posix()
        lines = []
        for line in decode_text(file.read_bytes()).splitlines():
            with suppress(ValueError, re.error):  # git too passes over a line that is no pattern
                spec = GitIgnoreSpec.from_lines([line])
                if not (spared and spec.match_file(spared)):
                    lines.append(line)
        return GitIgnoreSpec.from_lines(lines)


def _is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _user_ignore_file(folder: Path) -> Path:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "config", "--path", "core.excludesFile"]
        answer = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=5)
        return Path(os.fsdecode(answer.stdout).strip())
    return Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
