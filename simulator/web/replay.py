"""Verifies recordings in a game's real export, in a headless browser that draws every frame."""

from __future__ import annotations

import base64
import io
import os
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import PIL.Image

from simulator.recording.recording import Recording
from simulator.render.image_files import save_image
from simulator.session.loader import GameFile
from simulator.session.observers import Progress, no_progress
from simulator.web.errors import BrowserReplayError, NoBrowserError
from simulator.web.export.archives import Files
from simulator.web.export.site import MEDIA_TYPES, SiteBuilder

_FILE_IN_PAGE = "/app/replay.jsonl"  # the recording, in the page's messages
BROWSER_VARIABLE = "POCKETSIM_BROWSER"
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--mute-audio", "--force-color-profile=srgb"]
# Far more than a game needs, even when it is drawn without a GPU on a busy machine.
START_SECONDS = 300
SECONDS_A_FRAME = 1

# It returns at once, so that a game that never yields cannot hold up the caller.
_START_REPLAY = """([text, frames, wantsPicture]) => {
  window.outcome = null;
  const canvas = document.getElementById("game");
  const finish = (outcome) => {
    const isLost = canvas.getContext("webgl2")?.isContextLost();
    if (isLost) outcome.error ??= "The browser lost its WebGL context while it drew the frames.";
    window.outcome = { ...outcome, picture: wantsPicture ? canvas.toDataURL() : "" };
  };
  const progress = (...values) => void window.reportProgress(...values);
  setTimeout(() => pocketsim.replay(text, { draw: true, frames, progress }).then(
    ({ frames, verified }) => finish({ frames, verified }),
    (error) => finish({ error: error.message }),
  ));
}"""


@dataclass(frozen=True)
class BrowserResult:
    """How many frames a browser played and verified, and its name and version."""

    frames: int
    verified: int
    browser: str


def find_browser(name: str | None = None) -> str | None:
    """The program that `name` or the environment names, or else the first that is installed, if any."""
    name = name or os.environ.get(BROWSER_VARIABLE)
    if not name:
        return next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program := shutil.which(os.path.expanduser(name)):
        return program
    raise NoBrowserError(f"There is no program {name!r}. Name Chromium, Chrome or Edge, by its path or as on PATH.")


class BrowserReplayer:
    """Starts a browser at its first replay, and exports each game once. Close it afterwards.

    `program` names the browser. The other arguments are those of `pocketsim export`.
    """

    def __init__(
        self,
        program: str | None = None,
        *,
        runtime_folder: Path | None = None,
        packages: Sequence[str] = (),
        include: Sequence[str] = (),
    ) -> None:
        try:
            from playwright import sync_api  # an extra
        except ImportError:
            raise NoBrowserError("A replay in a browser needs Playwright: pip install playwright") from None
        self._playwright = sync_api
        self._program = find_browser(program)
        self._builder_for = partial(
            SiteBuilder,
            runtime_folder=runtime_folder,
            packages=packages,
            include=include,
            with_previews=False,
            report=partial(print, file=sys.stderr),
        )
        # Playwright keeps an event loop running in its thread, which would break a suite's own asyncio tests.
        self._thread = ThreadPoolExecutor(1)
        self._closing = threading.Event()
        self._sites: dict[Path, Files] = {}
        self._browser: Any = None
        self._browser_resources = ExitStack()
        self._page: Any = None
        self._page_files: Files | None = None
        self._page_resources = ExitStack()
        self._progress: Progress = no_progress  # of the replay that is running

    def replay(
        self,
        recording: Recording,
        game: GameFile,
        *,
        frames: int | None = None,
        screenshot: Path | None = None,
        progress: Progress = no_progress,
    ) -> BrowserResult:
        """Verify a recording that passes on this computer, or raise `BrowserReplayError`.

        `screenshot` is for a picture of the last frame that the browser drew, such as the one that diverged.
        """
        if game.path not in self._sites:
            self._sites[game.path] = self._builder_for(game).build().files
        length = recording.length if frames is None else min(frames, recording.length)
        self._progress = progress
        progress(0, length, "Starting the browser")
        play = partial(self._play, self._sites[game.path], recording, length, screenshot is not None)
        outcome = self._thread.submit(play).result()
        if screenshot and outcome.get("picture"):
            with PIL.Image.open(io.BytesIO(base64.b64decode(outcome["picture"].partition(",")[2]))) as picture:
                save_image(screenshot, np.asarray(picture.convert("RGB")))
        if "error" in outcome:
            self._thread.submit(self._close_page).result()
            message = outcome["error"].split(f"{BrowserReplayError.__name__}: ", 1)[-1].strip()
            message = message.replace(_FILE_IN_PAGE, str(recording.path))
            raise BrowserReplayError(f"{recording.path} passes on this computer, but not in a browser.\n{message}")
        return BrowserResult(outcome["frames"], outcome["verified"], outcome["browser"])

    def close(self) -> None:
        """End the browser."""
        self._closing.set()
        try:
            self._thread.submit(self._close_page).result()
            self._thread.submit(self._browser_resources.close).result()
        finally:
            self._thread.shutdown()

    def _play(self, files: Files, recording: Recording, length: int, wants_picture: bool) -> dict[str, Any]:
        if self._browser is None:
            self._browser = self._launch()
        seconds = START_SECONDS + SECONDS_A_FRAME * length
        text = io.BytesIO()
        recording.write_to(text, recording.path.resolve().parent)
        try:
            if self._page_files is not files:
                self._open(files)
            self._page.evaluate(_START_REPLAY, [text.getvalue().decode(), length, wants_picture])
            outcome = self._await_outcome(seconds)
        except self._playwright.TimeoutError:
            return {"error": f"The page did not finish within {seconds:,} seconds. Look for a loop that never ends."}
        except self._playwright.Error as error:
            return {"error": f"The page stopped: {error.message.splitlines()[0]}"}
        name = Path(self._program or "chromium").stem
        return {**outcome, "browser": f"{name} {self._browser.version}"}

    def _await_outcome(self, seconds: int) -> Any:
        """A second at a time, so that Ctrl+C is obeyed."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                self._page.wait_for_function("window.outcome !== null", polling=50, timeout=1000)
                return self._page.evaluate("window.outcome")
            except self._playwright.TimeoutError:
                if self._closing.is_set() or time.monotonic() > deadline:
                    raise

    def _launch(self) -> Any:
        driver = self._browser_resources.enter_context(self._playwright.sync_playwright())
        try:
            browser = driver.chromium.launch(executable_path=self._program, args=_FLAGS)
        except self._playwright.Error as error:
            self._browser_resources.close()
            cause = error.message.splitlines()[0]
            problem = f"{self._program} did not start: {cause}" if self._program else "No browser was found on PATH"
            raise NoBrowserError(
                f"{problem}. Install Chromium, Chrome or Edge, or run `playwright install chromium`, or name one in "
                f"{BROWSER_VARIABLE}."
            ) from None
        self._browser_resources.callback(browser.close)
        return browser

    def _open(self, files: Files) -> None:
        self._close_page()
        address = self._page_resources.enter_context(_serving(files))
        context = self._browser.new_context(service_workers="block", viewport={"width": 390, "height": 844})
        self._page_resources.callback(context.close)
        # The page starts the game for a player before it replays, and that game must not reach its real servers.
        context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        self._page = context.new_page()
        self._page.expose_function("reportProgress", lambda *values: self._progress(*values))
        self._page.goto(address, timeout=1000 * START_SECONDS)
        self._page_files = files

    def _close_page(self) -> None:
        self._page_files = None
        self._page_resources.close()


@contextmanager
def _serving(files: Files) -> Iterator[str]:
    """Serves a site on loopback, at an address that other users of this computer cannot guess."""
    prefix = f"/{secrets.token_urlsafe(16)}/"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.removeprefix(prefix) or "index.html"
            if not self.path.startswith(prefix) or name not in files:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", MEDIA_TYPES[PurePosixPath(name).suffix])
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(files[name])

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(64)  # a page asks for all its modules at once
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}"
        finally:
            server.shutdown()
