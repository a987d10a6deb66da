"""Builds a game's static site in memory, with its home-screen icons."""

from __future__ import annotations

import colorsys
import html
import io
import json
import os
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

import engine
from engine.assets.images.loading import load_image
from simulator.render.gpu.shaders import module_source
from simulator.session.loader import GameFile
from simulator.web.export import archives, runtime
from simulator.web.export.archives import Files
from simulator.web.export.fonts import FontCost
from simulator.web.export.game_archive import pack_game
from simulator.web.export.libraries import PURE_PYTHON, build_libraries, licenses_in
from simulator.web.export.wheels import load_packages

_PAGE = Path(__file__).parent.with_name("page")
_LARGE_LIBRARY_BYTES = 8_000_000  # Chrome will not compile more during an import, so the page loads these ahead
_NOT_MODULES = ("start.js", "service-worker.js")
_BUILT_IN = ("engine", "simulator", "numpy", "uharfbuzz", "bidi", *PURE_PYTHON)

MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".zip": "application/zip",
    ".zst": "application/zstd",
}

SIZES = (180, 192, 512)  # iOS takes the first, and Android the others
_FONT = Path(engine.__file__).parent / "text" / "fonts" / "Roboto-Bold.ttf"


@dataclass(frozen=True)
class Site:
    """A site's files by path, its version, and the game's own files that are packed in it."""

    files: Files
    version: str
    packed: dict[str, Path]
    notes: Sequence[str] = ()  # lines on what was left out
    fonts: Sequence[FontCost] = ()


class SiteBuilder:
    """Fetches and prepares what does not change with the game's files, so that `build` is quick to repeat.

    `runtime_folder` replaces the download. `packages` are requirements or wheel files, and `include` glob patterns
    of more files to pack. A `development` site talks to `pocketsim serve`, and is not kept for offline use. It has
    no pictures of the first frame, which would delay each reload.
    """

    def __init__(
        self,
        game: GameFile,
        *,
        runtime_folder: Path | None = None,
        packages: Sequence[str] = (),
        include: Sequence[str] = (),
        icon: Path | None = None,
        subset_fonts: bool = False,
        development: bool = False,
        with_previews: bool = True,
        report: Callable[[str], None] = print,
    ) -> None:
        self.game = game
        self._include = include
        self._icon = icon
        self._subset_fonts = subset_fonts
        self._development = development
        self._with_previews = with_previews and not development
        fetched = runtime.load_runtime(runtime_folder, report)
        libraries = build_libraries(fetched, report)
        extra = load_packages(packages)
        self._modules = {*_BUILT_IN, *(re.split(r"[./]", name)[0] for name in extra)}
        self._licenses = libraries.licenses | licenses_in(extra)
        self._pyodide = {
            # Some servers know no media type for .mjs, and a browser then refuses the module.
            "pyodide.js": fetched["pyodide.mjs"],
            "pyodide.asm.js": fetched["pyodide.asm.mjs"],
            "pyodide.asm.wasm": fetched["pyodide.asm.wasm"],
        }
        self._archives = dict(libraries.archives)
        self._large_libraries = sorted(
            name for name, data in extra.items() if data.startswith(b"\0asm") and len(data) > _LARGE_LIBRARY_BYTES
        )
        if extra:
            self._archives["packages.zip"] = archives.pack(extra)

    def build(self) -> Site:
        """The site of the game's files as they are now."""
        packed = pack_game(
            self.game,
            self._modules,
            self._include,
            may_crash=self._development,
            subset_fonts=self._subset_fonts,
            with_previews=self._with_previews,
            has_other_packages="packages.zip" in self._archives,
        )
        title = str(packed.game.title or self.game.name)
        beside = (self.game.folder / "icon.png", (packed.game.assets or self.game.folder / "assets") / "icon.png")
        picture = self._icon or next((path for path in beside if path.is_file()), None)

        files: Files = {}
        pyodide = _add_folder(files, "pyodide", self._pyodide)
        downloads = {"wasm": f"{pyodide}pyodide.asm.wasm"}
        if self._development:  # a browser that caches nothing still keeps these: see page/download.js
            downloads["script"] = f"{pyodide}pyodide.asm.js"
        for name, archive in (self._archives | {"game.zip": packed.archive}).items():
            role, _, suffix = name.partition(".")
            downloads[role] = f"{role}-{archives.digest({name: archive})}.{suffix}"
            files[downloads[role]] = archive
        listed = {
            role: {"path": path, "size": len(files[path]), "keep": self._development and role != "game"}
            for role, path in downloads.items()
        }
        previews = _add_folder(files, "previews", packed.previews.pictures)
        settings = {
            "name": self.game.name,
            "save": {"id": packed.game.id, "title": title, "source": _source_of(self.game)},
            "folder": packed.folder,
            "pyodide": pyodide,
            "lockFile": runtime.LOCK_FILE,
            "files": listed,
            "largeLibraries": self._large_libraries,
            "sounds": packed.sounds,
            "usesMotion": packed.uses_motion,
            "previews": [page | {"picture": previews + page["picture"]} for page in packed.previews.pages],
        }
        version = self._add_page(files, title, picture, packed.game.orientations, settings)
        files |= {f"licenses/{name}": text for name, text in (self._licenses | packed.licenses).items()}
        return Site(files, version, packed.files, packed.notes, packed.fonts)

    def build_error(self, message: str) -> Site:
        """A site that only shows why the game cannot be built, and waits for the next version."""
        files: Files = {}
        return Site(files, self._add_page(files, self.game.name, None, (), {"error": message}), {})

    def _add_page(
        self, files: Files, title: str, picture: Path | None, orientations: Sequence[str], settings: dict[str, Any]
    ) -> str:
        """Add the page, its scripts, icons, manifest and service worker. Returns the site's version."""
        page = {path.name: path.read_bytes() for path in _PAGE.iterdir() if path.is_file()}
        modules = {name: text for name, text in page.items() if name.endswith(".js") and name not in _NOT_MODULES}
        app = _add_folder(files, "app", modules | {"renderer.js": module_source().encode()})
        icons = _add_folder(files, "icons", {f"{size}.png": png for size, png in make_icons(picture, title).items()})
        settings = settings | {"app": app, "development": self._development}
        manifest = _manifest(title, icons, orientations)
        version = archives.digest(page | {"settings": json.dumps(settings).encode(), "manifest": manifest})

        if not self._development:
            sizes = json.dumps({path: len(data) for path, data in files.items()}, indent=2)
            constants = f'const VERSION = "{version}";\nconst FILES = {sizes};\n\n'
            files["service-worker.js"] = constants.encode() + page["service-worker.js"]
        # Otherwise each level of imports would cost a round trip before the large downloads could start.
        scripts = [path for path in files if path.startswith(app)]
        values = {
            "title": html.escape(title),
            "icon": f"{icons}192.png",
            "apple_icon": f"{icons}180.png",
            "preloads": "\n".join(f'<link rel="modulepreload" href="{path}">' for path in scripts),
            "style": page["style.css"].decode(),
            "script": page["start.js"].decode(),
            "settings": json.dumps(settings | {"version": version}).replace("<", "\\u003c"),
        }
        index = re.sub(r"\{\{(\w+)\}\}", lambda match: values[match[1]], page["index.html"].decode())
        files["index.html"] = index.encode(errors="replace")
        files["manifest.webmanifest"] = manifest
        return version


def _source_of(game: GameFile) -> str:
    """Tells apart games that have no id, without publishing a path."""
    return f"bundled-{game.name}" if game.bundled else f"{zlib.crc32(os.fsencode(game.path)):08x}"


def _add_folder(files: Files, name: str, contents: Files) -> str:
    folder = f"{name}-{archives.digest(contents)}/"
    files.update({folder + file: data for file, data in contents.items()})
    return folder


def _manifest(title: str, icons: str, orientations: Sequence[str]) -> bytes:
    shapes = {name.partition("_")[0] for name in orientations}
    manifest = {
        "name": title,
        "short_name": title,
        "start_url": "./",
        "scope": "./",
        "display": "fullscreen",
        "orientation": shapes.pop() if len(shapes) == 1 else "any",
        "background_color": "#1b1f2a",
        "theme_color": "#000000",
        "icons": [{"src": f"{icons}{size}.png", "sizes": f"{size}x{size}", "type": "image/png"} for size in (192, 512)],
    }
    return json.dumps(manifest, indent=1).encode()


def make_icons(picture: Path | None, title: str) -> dict[int, bytes]:
    """An opaque square PNG of each size. iOS would show transparent pixels as black."""
    icon = _background(title)
    if picture is None:
        letter = next((character for character in title.upper() if character.isalnum() and character < "ԯ"), "•")
        ImageDraw.Draw(icon).text((256, 256), letter, "white", ImageFont.truetype(_FONT, 300), anchor="mm")
    else:
        art = Image.fromarray(load_image(picture).pixels)
        factor = 512 / max(art.size)
        resampling = Image.Resampling.NEAREST if factor >= 4 else Image.Resampling.LANCZOS  # pixel art stays crisp
        art = art.resize((max(round(art.width * factor), 1), max(round(art.height * factor), 1)), resampling)
        icon.paste(art, ((512 - art.width) // 2, (512 - art.height) // 2), art)
    return {size: _png(icon.resize((size, size), Image.Resampling.LANCZOS)) for size in SIZES}


def _background(title: str) -> Image.Image:
    hue = zlib.crc32(title.encode(errors="replace")) / 2**32
    top, bottom = (
        Image.new("RGB", (512, 512), tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.65, value)))
        for value in (0.75, 0.4)
    )
    return Image.composite(bottom, top, Image.linear_gradient("L").resize((512, 512)))


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()
