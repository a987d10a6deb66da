"""Chromium, and a page in it that draws frames with the WebGL renderer."""

import base64
import io
import shutil
from contextlib import contextmanager

import numpy as np
import PIL.Image
import pytest

from engine.frame.passes import KeptTarget
from simulator.render.gpu.encoding import FrameEncoder, pack_frame
from simulator.render.gpu.shaders import module_source

SET_UP = """async (source) => {
  const { Renderer } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const canvas = document.createElement("canvas");
  let offered;
  window.uploads = 0;
  window.renderer = new Renderer(canvas, (key) => {
    window.uploads++;
    return offered[key].map((part) => (typeof part === "string" ? bytes(part) : part));
  });
  window.objects = 0;
  for (const [verb, change] of [["create", 1], ["delete", -1]]) {
    for (const name of [`${verb}Texture`, `${verb}Framebuffer`]) {
      const original = renderer.gl[name].bind(renderer.gl);
      renderer.gl[name] = (...given) => ((window.objects += change), original(...given));
    }
  }
  window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  window.draw = (frame, textures, times) => {
    offered = textures;
    for (let time = 1; time < times; time++) renderer.draw(bytes(frame));
    if (!renderer.draw(bytes(frame))) return null;
    const error = renderer.gl.getError();
    if (error && error !== renderer.gl.CONTEXT_LOST_WEBGL) throw new Error(`WebGL error ${error}`);
    return canvas.toDataURL();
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


def as_text(data):
    return base64.b64encode(data).decode()


class WebGLPage:
    def __init__(self, page):
        self._page, self._encoder = page, FrameEncoder()
        page.evaluate(SET_UP, module_source())

    @property
    def uploads(self):
        return self._page.evaluate("uploads")

    @property
    def objects(self):
        """The textures and framebuffers that were made since it was set up, less those that were deleted."""
        return self._page.evaluate("objects")

    def draw(self, frame, times=1):
        """The picture, or None while the context is lost."""
        buffer = self._encoder.encode(frame)
        picture = self._page.evaluate("(given) => draw(...given)", [as_text(buffer), self._offered(frame), times])
        return picture and decode_picture(picture)

    def _offered(self, drawing):
        offered = {}

        def offer(texture):
            key = self._encoder.key(texture)
            content = self._encoder.texture(key)
            offered[str(key)] = [*content[:-1], as_text(content[-1])]
            if isinstance(texture, KeptTarget):
                pack_frame(texture, offer)
            return key

        pack_frame(drawing, offer)
        return offered

    def lose_context(self):
        self._page.evaluate(
            "new Promise((done) => { renderer.canvas.addEventListener('webglcontextlost', () => done());"
            " loser.loseContext(); })"
        )

    def restore_context(self):
        self._page.evaluate("new Promise((done) => { renderer.onrestored = done; loser.restoreContext(); })")
