"""Chromium, and a page in it that draws frames with the WebGL renderer."""

import base64
import io
import shutil
from contextlib import contextmanager

import numpy as np
import PIL.Image
import pytest

from simulator.render.gpu.encoding import FrameEncoder
from simulator.render.gpu.webgl import module_source

SET_UP = """async (source) => {
  const { Renderer } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const canvas = document.createElement("canvas");
  let offered;
  window.uploads = 0;
  window.renderer = new Renderer(canvas, (key) => {
    const [width, height, texels] = offered[key];
    window.uploads++;
    return { width, height, texels: bytes(texels) };
  });
  window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  window.draw = (frame, textures) => {
    offered = textures;
    return renderer.draw(bytes(frame)) ? canvas.toDataURL() : null;
  };
}"""


@contextmanager
def chromium(*arguments):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=arguments)
        yield browser
        browser.close()


def decode_picture(data_url):
    return np.array(PIL.Image.open(io.BytesIO(base64.b64decode(data_url.split(",")[1]))).convert("RGB"))


class WebGLPage:
    def __init__(self, page):
        self._page, self._encoder = page, FrameEncoder()
        page.evaluate(SET_UP, module_source())

    @property
    def uploads(self):
        return self._page.evaluate("uploads")

    def draw(self, frame):
        """The picture, or None while the context is lost."""
        buffer, textures = self._encoder.encode(frame), {}
        for key in np.frombuffer(buffer, "<u4", len(frame.textures), 20).tolist():
            width, height, texels = self._encoder.texture(key)
            textures[str(key)] = width, height, base64.b64encode(texels).decode()
        picture = self._page.evaluate("(given) => draw(...given)", [base64.b64encode(buffer).decode(), textures])
        return picture and decode_picture(picture)

    def lose_context(self):
        self._page.evaluate(
            "new Promise((done) => { renderer.canvas.addEventListener('webglcontextlost', () => done());"
            " loser.loseContext(); })"
        )

    def restore_context(self):
        self._page.evaluate("new Promise((done) => { renderer.onrestored = done; loser.restoreContext(); })")
