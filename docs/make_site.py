"""Builds the manual as a searchable site in build/manual/site, and fails on a broken link.

Run `make docs`. The pages are copied to build/manual/pages as they lie in the repository, so that their links work in
both places, and the README's tables give their order. The reference is added there: the names that api.md promises,
with their docstrings and types.
"""

from __future__ import annotations

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from docs.promises import PUBLIC, attributes, promises

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "manual"
PAGES = BUILD / "pages"
LINK = re.compile(r"(?:\]\(|src=\"|href=\")(?!https?:)([^)#\s\"]+)")
EXAMPLE_LINK = re.compile(r"(/games/examples/\w+)\.py\)")


def copy_with_links(path: Path) -> None:
    """Copies a file and all that it links to. The generator reports a link to a file that is missing."""
    target = PAGES / path.relative_to(ROOT)
    if target.exists() or not path.is_file():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix != ".md":
        shutil.copy(path, target)
        return
    text = path.read_text(encoding="utf-8")
    target.write_text(EXAMPLE_LINK.sub(r"\1.md)", text), encoding="utf-8")
    for link in LINK.findall(text):
        copy_with_links((path.parent / link).resolve())


def write_examples() -> None:
    """Writes a page of each example's source, since a browser would download the file and not show it."""
    for path in (ROOT / "games" / "examples").glob("*.py"):
        name = path.stem
        page = f"""\
# examples/{name}

![The {name} example](../../docs/pictures/examples/{name}.webp)

Play it with `pocketsim run examples/{name}`, or go back to [all the examples](../../docs/examples.md).

```python
{path.read_text(encoding="utf-8")}```
"""
        (PAGES / path.relative_to(ROOT)).with_suffix(".md").write_text(page, encoding="utf-8")


def subjects(text: str) -> list[str]:
    """The names that have a row of their own in the text's tables, in its first cell."""
    cells = re.findall(r"^\| ([^|]*)\|", text, re.MULTILINE)
    return re.findall(r"`(\w+)[`(.]", " ".join(cells))


def reference_sections() -> dict[str, dict[Any, list[str]]]:
    """For each section of api.md, its classes and functions, each with the members that are promised."""
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    sections: dict[str, dict[Any, list[str]]] = {}
    members: dict[Any, list[str]] = {}
    for title, text in re.findall(r"^###? (.+)\n((?:(?!##).*\n)*)", page, re.MULTILINE):
        things = [PUBLIC[name] for name in subjects(text) if name in PUBLIC]
        mentioned = re.findall(r"`(\w+)[`(]", text)
        things += [PUBLIC[name] for name in mentioned if name in PUBLIC and name not in subjects(page)]
        for owners, name, _ in promises(text):
            holders = [owner for owner in owners if inspect.isclass(owner) and name in attributes(owner)]
            things += [holder for holder in holders if holder.__name__ not in subjects(page)]
            for holder in holders:
                members.setdefault(holder, []).append(name)
        for thing in things:
            is_described = inspect.isclass(thing) or inspect.isfunction(thing)
            if is_described and not any(thing in section for section in sections.values()):
                sections.setdefault(title, {})[thing] = members.setdefault(thing, [])
    for name in re.findall(r"^\| `([A-Z]\w+)\(.*\| its options", page, re.MULTILINE):
        options = inspect.signature(PUBLIC[name].__init__).parameters
        members[PUBLIC[name]] += [option for option in options if option in attributes(PUBLIC[name])]
    return sections


def write_reference() -> list[str]:
    """Writes a page for each section, and returns their paths."""
    paths = []
    promised = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    (PAGES / "reference").mkdir()
    for title, things in reference_sections().items():
        lines = [
            f"# {title.capitalize()}\n",
            "This page is made from the docstrings. [The API page](../docs/api.md) says which names are promised.\n",
        ]
        for thing, members in things.items():
            options = {
                "members": list(dict.fromkeys(members)),
                "inherited_members": list(dict.fromkeys(members)),
                # The engine makes some classes, such as Canvas, and their arguments are not promised.
                "merge_init_into_class": f"`{thing.__name__}(" in promised,
            }
            lines.append(f"::: {thing.__module__}.{thing.__name__}")
            lines.append(f"    options: {yaml.safe_dump(options, default_flow_style=True, width=10_000)}")
        paths.append(f"reference/{title.lower()}.md")
        (PAGES / paths[-1]).write_text("\n".join(lines), encoding="utf-8")
    return paths


def navigation(reference: list[str]) -> list[dict[str, Any]]:
    """The pages as the README's last section lists them. Each heading there is a tab, and a lower one is a group."""
    manual = (ROOT / "README.md").read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    tabs: dict[str, list[Any]] = {}
    for line in manual.splitlines():
        if line.startswith("### "):
            tab = tabs.setdefault(line.removeprefix("### "), [])
            group = tab
        elif line.startswith("#### "):
            group = []
            tab.append({line.removeprefix("#### "): group})
        elif line.startswith("| ["):
            group += LINK.findall(line.split("|")[1])
    tabs["Reference"].append({"Classes and functions": reference})
    return [{"Home": "README.md"}, *({title: pages} for title, pages in tabs.items())]


def main() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    copy_with_links(ROOT / "README.md")
    copy_with_links(ROOT / "docs" / "site.css")
    write_examples()
    settings = yaml.safe_load((ROOT / "docs" / "site.yml").read_text(encoding="utf-8"))
    settings["nav"] = navigation(write_reference())
    config = BUILD / "site.yml"
    config.write_text(yaml.safe_dump(settings), encoding="utf-8")
    result = subprocess.run([sys.executable, "-m", "zensical", "build", "--strict", "--config-file", config], cwd=BUILD)
    if result.returncode:
        sys.exit(result.returncode)
    print(f"To read it: python -m http.server --bind 127.0.0.1 --directory {BUILD / 'site'}")


if __name__ == "__main__":
    main()
