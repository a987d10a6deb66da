"""The development server: one site from memory behind a random token, with reloading, a log and uploads."""

from __future__ import annotations

import asyncio
import errno
import gzip
import logging
import os
import re
import secrets
import ssl
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from aiohttp import web
from watchfiles import awatch

from engine.errors import PocketsimError
from engine.files import shell_path
from simulator.session.error_report import describe
from simulator.web.errors import ExportError
from simulator.web.export.site import MEDIA_TYPES, Site, SiteBuilder
from simulator.web.serve.uploads import UploadLimitError, Uploads

KEPT_SECONDS = 600

DEFAULT_PORT = 8420
MAX_REQUEST_BYTES = 2 << 20
_POLL_SECONDS = 20
_COMPRESSED = (".html", ".js", ".wasm")  # the other files are compressed already
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a terminal would obey them


class Token:
    """A random token. With a `file`, it is the last run's if a page used that within `KEPT_SECONDS`."""

    def __init__(self, file: Path | None = None, *, renew: bool = False) -> None:
        self._file = file
        self.text = secrets.token_urlsafe(16)
        if file is None:
            return
        with suppress(OSError, ValueError):
            if renew or not 0 <= time.time() + 2 - file.stat().st_mtime <= KEPT_SECONDS:
                file.unlink()
                return
            kept = file.read_text("ascii")
            if re.fullmatch(r"[\w-]{22}", kept):
                self.text = kept

    def note_use(self) -> None:
        """A page is open. If that cannot be noted, the next run only has a new address."""
        if self._file:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with open(os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o600), "w", encoding="ascii") as file:
                    file.write(self.text)


class DevelopmentServer:
    """Serves what `builder` builds, and saves the sessions that are played in `results`."""

    def __init__(self, builder: SiteBuilder, results: Path, token: Token | None = None) -> None:
        self._token = token or Token()
        self.token = self._token.text
        self._builder = builder
        self._results = results.resolve()
        self._site = builder.build()
        self._folders = self._folders_of(self._site)
        self._uploads = Uploads(results, builder.game)
        self._changed = asyncio.Event()
        self._streams = {"stdout": sys.stdout, "stderr": sys.stderr}
        self._notes: Sequence[str] = ()
        self._print_notes(self._site)

    @asynccontextmanager
    async def listening(self, host: str, port: int | None, tls: ssl.SSLContext | None = None) -> AsyncIterator[str]:
        """Listen for the length of the block. Yields the page's address.

        With no `port` it prefers the same one each time, since the browser keeps saved games by it.
        """
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_REQUEST_BYTES)
        app.router.add_get("/{token}/version", self._version)
        app.router.add_post("/{token}/log", self._log)
        app.router.add_post("/{token}/recordings", self._begin_recording)
        app.router.add_post("/{token}/recordings/{id}", self._append_recording)
        app.router.add_get("/{token}/{path:.*}", self._file)
        quiet = logging.Logger(__name__, logging.CRITICAL)  # about requests that are not HTTP
        runner = web.AppRunner(app, access_log=None, logger=quiet, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await _bind(runner, host, port, tls)
            name = f"[{host}]" if ":" in host else host
            yield f"{'https' if tls else 'http'}://{name}:{runner.addresses[0][1]}/{self.token}/"
        finally:
            await runner.cleanup()

    async def watch(self, on_ready: Callable[[], None] = lambda: None) -> None:
        """Rebuild whenever one of the game's files is saved, for ever. `on_ready` is called once it is watching."""
        is_ready = False
        while True:
            folders = self._folders
            async for changes in awatch(
                *folders, rust_timeout=200, yield_on_timeout=True, ignore_permission_denied=True
            ):
                if not is_ready:
                    is_ready = True
                    on_ready()
                if any(not Path(name).is_relative_to(self._results) for _, name in changes):
                    await self.rebuild()
                if self._folders != folders:
                    break

    async def rebuild(self) -> None:
        """Build the site again, and reload the pages if it has changed. A failure is shown there and here."""
        try:
            site = await asyncio.to_thread(self._builder.build)
            self._folders = self._folders_of(site)
            stream = "stdout"
            message = "Reloading"
            self._print_notes(site)
        except (Exception, SystemExit) as error:
            stream = "stderr"
            message = describe(error)
            site = self._builder.build_error(message)
        if site.version != self._site.version:
            self._print(stream, message)
            self._site = site
            self._changed.set()
            self._changed = asyncio.Event()

    def _folders_of(self, site: Site) -> list[Path]:
        folders = {self._builder.game.folder, *(path.resolve().parent for path in site.packed.values())}
        return sorted(folder for folder in folders if folders.isdisjoint(folder.parents))

    def _print_notes(self, site: Site) -> None:
        if site.notes and site.notes != self._notes:
            self._print("stderr", "\n".join(site.notes))
        self._notes = site.notes

    def _print(self, stream: str, text: str) -> None:
        print(_CONTROL_CHARACTERS.sub("?", text), file=self._streams[stream], flush=True)

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        token, slash, _ = request.raw_path[1:].partition("?")[0].partition("/")
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            raise web.HTTPForbidden(text="Use the whole address that `pocketsim serve` printed.")
        if not slash:
            raise web.HTTPFound(f"/{self.token}/")
        try:
            response = await handler(request)
        except UploadLimitError as error:
            response = web.Response(status=413, text=str(error))
        except PocketsimError as error:
            response = web.Response(status=400, text=str(error).encode(errors="replace").decode())
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers.update({"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"})
        return response

    async def _file(self, request: web.Request) -> web.Response:
        path = request.match_info["path"] or "index.html"
        if path not in self._site.files:
            raise web.HTTPNotFound
        body = self._site.files[path]
        suffix = PurePosixPath(path).suffix
        headers = {"Vary": "Accept-Encoding"}
        if re.match(r"\w+-[0-9a-f]{12}\b", path):
            headers["Cache-Control"] = "max-age=86400, immutable"
        if suffix in _COMPRESSED and "gzip" in request.headers.get("Accept-Encoding", ""):
            body = await asyncio.to_thread(_gzipped, body)
            headers["Content-Encoding"] = "gzip"
        return web.Response(body=body, content_type=MEDIA_TYPES[suffix], headers=headers)

    async def _version(self, request: web.Request) -> web.Response:
        self._token.note_use()
        if request.query.get("after") == self._site.version:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_SECONDS)
        return web.Response(text=self._site.version)

    async def _log(self, request: web.Request) -> web.Response:
        (lines,) = await _fields(request, lines=list)
        for line in lines:
            match line:
                case {"stream": "stdout" | "stderr" as stream, "text": str(text)}:
                    self._print(stream, text.encode(errors="replace").decode())
                case _:
                    raise web.HTTPBadRequest(text="Each line of the log needs a stream and a text.")
        return web.Response(status=204)

    async def _begin_recording(self, request: web.Request) -> web.Response:
        id, path = self._uploads.begin(*await _fields(request, header=str))
        self._print("stdout", f"Recording to {shell_path(path)}")
        return web.json_response({"id": id})

    async def _append_recording(self, request: web.Request) -> web.Response:
        id = request.match_info["id"]
        if id not in self._uploads:
            raise web.HTTPNotFound
        self._uploads.append(id, *await _fields(request, offset=int, lines=str, tail=str))
        return web.Response(status=204)


@lru_cache(maxsize=64)
def _gzipped(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=4)


async def _fields(request: web.Request, **kinds: type) -> list[Any]:
    try:
        body = await request.json()
    except (ValueError, LookupError, RecursionError):
        body = None
    if not isinstance(body, dict) or any(type(body.get(name)) is not kind for name, kind in kinds.items()):
        raise web.HTTPBadRequest(text=f"This takes a JSON object with {', '.join(kinds)}.")
    return [body[name] for name in kinds]


async def _bind(runner: web.AppRunner, host: str, port: int | None, tls: ssl.SSLContext | None) -> None:
    try:
        await web.TCPSite(runner, host, DEFAULT_PORT if port is None else port, ssl_context=tls).start()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise ExportError(f"Cannot listen on {host}: {error.strerror}. Check --host and --port.") from None
        if port is not None:
            raise ExportError(f"Port {port} is in use. Choose another with --port, or leave that out.") from None
        await _bind(runner, host, 0, tls)
