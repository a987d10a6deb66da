"""A small HTTP server on loopback, which keeps what it is sent, and a game that talks to it."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCORES = """
    from engine import Button, Game, Layer

    URL = {url!r}


    class Scores(Layer):
        def on_add(self):
            self.shown = []
            self.points = 0
            self.device.fetch(URL + {first!r}, then=self.show)
            self.post = Button("Post", self.send, rect=(20, 300, 120, 50))

        def send(self):
            self.points += 7
            headers = {{"X-Key": "open" + "sesame"}}
            self.device.fetch(URL + {path!r}, json={{"points": self.points}}, headers=headers, then=self.show)

        def show(self, response):
            self.shown.append(f"{{response.status}} {{response.error or response.text}}")

        def on_render(self, canvas):
            canvas.clear("navy")
            canvas.draw(self.post)
            for row, text in enumerate(self.shown):
                canvas.text(text, 10, 10 + 20 * row, size=12)


    game = Game(Scores)
"""


def scores_game(url="http://127.0.0.1:9", first="/scores", path="/scores"):
    return SCORES.format(url=url, first=first, path=path)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, body, self.headers))
        if self.path == "/held":
            self.server.release.wait(60)
        replies = {"/large": b"x" * (2**20 + 1), "/binary": bytes(range(256))}
        posts = sum(method == "POST" for method, *_ in self.server.seen)
        self._answer(404 if self.path == "/missing" else 200, replies.get(self.path, json.dumps([posts]).encode()))

    do_POST = do_GET

    def do_OPTIONS(self):
        self._answer(204, b"")

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "*")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def loopback_server():
    """It has its `url`, and the requests that it has `seen`. It answers /held once `release` is set."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.handle_error = lambda *_: None  # a client that has given up
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.seen = []
    server.release = threading.Event()
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield server
    finally:
        server.release.set()
        server.shutdown()
        thread.join()
        server.server_close()
