// Draws the frames that encoding.py packs, with WebGL 2. The trace page and the web export both use it.
/* global FROM_PYTHON -- the shaders and the records' layout, which webgl.py puts before this file */

const { shaders, rowTexels, quadWords, triangleWords, quadTextureWord, triangleTextureWord, solid } = FROM_PYTHON;
const HEADER_WORDS = 5, BATCH_WORDS = 14;
const BLEND_FACTORS = [ // normal, additive, multiply, screen
  ["ONE", "ONE_MINUS_SRC_ALPHA"], ["ONE", "ONE"], ["DST_COLOR", "ONE_MINUS_SRC_ALPHA"], ["ONE", "ONE_MINUS_SRC_COLOR"],
];
const SWEEP_EVERY = 60; // draws; then the textures that the frame does not list are deleted

/** Why this browser cannot draw, in words for the user. */
export class RendererError extends Error {}

export class Renderer {
  /**
   * `getTexture(key)` is called during `draw` for a key that is new, or was lost with the context. It returns
   * `{ width, height, texels }` with premultiplied RGBA bytes, or a premultiplied ImageBitmap.
   */
  constructor(canvas, getTexture, { preserveDrawingBuffer = false } = {}) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer });
    if (!gl) {
      throw new RendererError(
        "This browser has no WebGL 2, or has it turned off. Turn on hardware acceleration, or try another browser.",
      );
    }
    /** Called when a lost context is back, and the canvas is blank. */
    this.onrestored = null;
    Object.assign(this, { canvas, gl, getTexture });
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // or else it is never restored
      this.program = null;
    });
    canvas.addEventListener("webglcontextrestored", () => this.onrestored?.());
    this.#setUp();
  }

  /** Draws a frame, and sizes the canvas to it. Returns false while the context is lost. */
  draw(bytes) {
    const { gl, canvas } = this;
    if (gl.isContextLost() || !(this.program || this.#setUp())) return false;
    // A copy, since the bytes may lie in WebAssembly's memory, which `getTexture` can move.
    const { buffer } = bytes.slice(), words = new Uint32Array(buffer), floats = new Float32Array(buffer);
    const [width, height, background, textureCount, batchCount] = words;
    const keys = words.subarray(HEADER_WORDS, HEADER_WORDS + textureCount);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor((background & 255) / 255, (background >> 8 & 255) / 255, (background >> 16 & 255) / 255, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform3f(this.uniforms.frame, width, height, -1);
    gl.activeTexture(gl.TEXTURE1);
    const rows = words.length / 4 / rowTexels;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32UI, rowTexels, rows, 0, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
    gl.activeTexture(gl.TEXTURE0);

    for (let index = 0, at = HEADER_WORDS + textureCount; index < batchCount; index++, at += BATCH_WORDS) {
      const [isTriangles, blend, first, count] = words.subarray(at, at + 4), [source, target] = BLEND_FACTORS[blend];
      gl.blendFuncSeparate(gl[source], gl[target], gl.ZERO, gl.ONE);
      gl.uniform2i(this.uniforms.batch, first, isTriangles);
      gl.uniform2fv(this.uniforms.state, floats, at + 4, 10);
      this.#drawBatch(words, first, count, isTriangles, keys);
    }
    this.#sweep(keys);
    return true;
  }

  // One call for each run of records with the same texture. Solid ones sample none, so they join the run they are in.
  #drawBatch(words, first, count, isTriangles, keys) {
    const [size, textureWord, vertices] = isTriangles
      ? [triangleWords, triangleTextureWord, 3] : [quadWords, quadTextureWord, 6];
    let start = 0, texture;
    const drawUpTo = (stop) => {
      this.#bind(keys[texture]);
      this.gl.drawArrays(this.gl.TRIANGLES, start * vertices, (stop - start) * vertices);
      start = stop;
    };
    for (let index = 0; index < count; index++) {
      const word = words[first + index * size + textureWord];
      if (word >>> 16 & solid) continue;
      if (texture !== undefined && texture !== (word & 0xffff)) drawUpTo(index);
      texture = word & 0xffff;
    }
    drawUpTo(count);
  }

  #bind(key) {
    const { gl } = this;
    if (key === undefined) return gl.bindTexture(gl.TEXTURE_2D, this.blank);
    if (this.textures.has(key)) return gl.bindTexture(gl.TEXTURE_2D, this.textures.get(key));
    const image = this.getTexture(key);
    this.textures.set(key, this.#newTexture(gl.LINEAR));
    if (image.texels) this.#fill(image);
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  }

  #fill({ width, height, texels }) {
    const { gl } = this;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  }

  #newTexture(filter) {
    const { gl } = this, texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, filter);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
    return texture;
  }

  #sweep(keys) {
    if (++this.draws % SWEEP_EVERY) return;
    for (const [key, texture] of this.textures) {
      if (keys.includes(key)) continue;
      this.gl.deleteTexture(texture);
      this.textures.delete(key);
    }
  }

  // Returns false if the context was lost meanwhile.
  #setUp() {
    const { gl } = this, program = gl.createProgram();
    if (gl.isContextLost()) return false;
    const stages = [[gl.VERTEX_SHADER, shaders.vertex], [gl.FRAGMENT_SHADER, shaders.fragment]].map(([kind, text]) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      if (gl.isContextLost()) return false;
      const log = [...stages.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)].join(" ");
      throw new RendererError(`This browser refused the WebGL 2 shaders (${log.trim()}). Try another browser.`);
    }
    gl.useProgram(program);
    const uniform = (name) => gl.getUniformLocation(program, name);
    gl.uniform1i(uniform("records"), 1);
    gl.enable(gl.BLEND);
    // Without this, Safari rewrites every draw call to imitate OpenGL's choice of vertex for flat outputs.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    gl.activeTexture(gl.TEXTURE1);
    this.#newTexture(gl.NEAREST);
    gl.activeTexture(gl.TEXTURE0);
    this.blank = this.#newTexture(gl.NEAREST);
    this.#fill({ width: 1, height: 1, texels: new Uint8Array(4) });
    const uniforms = { frame: uniform("frame"), batch: uniform("batch"), state: uniform("state") };
    Object.assign(this, { program, uniforms, textures: new Map(), draws: 0 });
    return true;
  }
}

/**
 * The buffer that `pack_frame` in encoding.py makes, for a page with no Python. Each batch has `isTriangles`, `blend`,
 * `count`, its records' `words`, and `state`: its matrix and any clip, in pixels.
 */
export function packFrame([width, height], [red, green, blue], keys, batches) {
  const roundUp = (size, step) => Math.ceil(size / step) * step, table = HEADER_WORDS + keys.length;
  let size = table + BATCH_WORDS * batches.length;
  const firsts = batches.map((batch) => (size = roundUp(size, 4) + batch.words.length) - batch.words.length);
  const words = new Uint32Array(roundUp(size, 4 * rowTexels)), floats = new Float32Array(words.buffer);
  words.set([width, height, red | green << 8 | blue << 16, keys.length, batches.length, ...keys]);
  batches.forEach((batch, index) => {
    const at = table + index * BATCH_WORDS;
    words.set([batch.isTriangles, batch.blend, firsts[index], batch.count], at);
    floats.set([0, 0, width, height], at + 10);
    floats.set(batch.state, at + 4);
    words.set(batch.words, firsts[index]);
  });
  return new Uint8Array(words.buffer);
}
