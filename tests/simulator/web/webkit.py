"""Debian's WebKit (the package webkit2gtk-driver), driven by WebDriver on an X display."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress

import pytest

TIMEOUT_SECONDS = 300


class WebKit:
    def __init__(self, address):
        self._address = address
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        capabilities = {"alwaysMatch": {"timeouts": {"script": TIMEOUT_SECONDS * 1000}}}
        self._address += "/" + self._send("POST", "", {"capabilities": capabilities})["sessionId"]

    def open(self, url):
        self._send("POST", "/url", {"url": url})

    def run(self, script, *arguments):
        """Runs the body of a function, and returns its result. A promise is awaited."""
        return self._send("POST", "/execute/sync", {"script": script, "args": arguments})

    def click(self, x, y):
        steps = [
            {"type": "pointerMove", "x": round(x), "y": round(y)},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self._send("POST", "/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def screenshot(self):
        """The page as PNG bytes."""
        return base64.b64decode(self._send("GET", "/screenshot"))

    def quit(self):
        with suppress(OSError, AssertionError):
            self._send("DELETE", "")

    def _send(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self._address + path, data, {"Content-Type": "application/json"}, method=method
        )
        try:
            with self._opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(f"WebKit refused {path}: {error.read().decode()}") from None


@contextmanager
def webkit(display):
    """Yields a `WebKit` on the X display of that name, or skips the test if there is none installed."""
    program = shutil.which("WebKitWebDriver")
    if not program:
        pytest.skip("needs WebKitWebDriver, from Debian's webkit2gtk-driver")
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    command = [program, "--host=127.0.0.1", f"--port={port}"]
    environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "LIBGL_ALWAYS_SOFTWARE": "1"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as driver:
        try:
            _wait_for(port, driver)
            browser = WebKit(f"http://127.0.0.1:{port}/session")
            try:
                yield browser
            finally:
                browser.quit()
        finally:
            driver.terminate()


def _wait_for(port, driver):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while driver.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise AssertionError("WebKitWebDriver did not start.")
