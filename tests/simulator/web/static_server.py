"""A plain file server on loopback, for the tests and the benchmarks."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if not self.server.is_offline:  # otherwise the connection closes with no answer
            super().do_GET()

    def guess_type(self, path):
        return self.server.wasm_type if path.endswith(".wasm") else super().guess_type(path)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, address):
        """A page that closes drops its downloads."""


@contextmanager
def static_server(folder, wasm_type="application/octet-stream"):
    """Yields the server, with its `url`, the paths of its `requests`, and a switch `is_offline`.

    By default it is like a server that was set up before WebAssembly.
    """
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.url, server.requests, server.is_offline = f"http://127.0.0.1:{server.server_port}/", [], False
        server.wasm_type = wasm_type
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
