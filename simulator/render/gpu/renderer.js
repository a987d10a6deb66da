// Draws a frame's passes with WebGL 2, as gl.py does with OpenGL. The trace page and the web export both use it.
//
// A frame is `{ passes, records }`. `records` is a Uint32Array, and a pass is `{ width, height, background, keys,
// batches }`, with a key for each texture that its records refer to. encoding.py says what keys and batches are.
/* global FROM_PYTHON -- the shaders, the blend states and the records' layout, which shaders.py puts before this */

const { programs, blendStates, quadCorners, recordsACall, rowTexels, solid } = FROM_PYTHON;
const PASS_WORDS = 5;
const BATCH_WORDS = 14;
const NO_TEXTURE = 0;
const SWEEP_EVERY = 60; // draws; then the textures that the frame does not list, and spare targets, are deleted
const UNSEEN_SIDE = 32; // pixels; the corner that is filled of a frame which nobody will see

/** For each program, the size of its records and the offsets of their fields, in bytes. */
export const layouts = programs.map(({ recordBytes, offsets }) => ({ recordBytes, offsets }));

/** Why this browser cannot draw, in words for the user. */
export class RendererError extends Error {}

/** Room for so many words of records, in whole rows of the texture that they are uploaded to. */
export function newRecords(words) {
  const row = 4 * rowTexels;
  return new Uint32Array(Math.max(Math.ceil(words / row), 1) * row);
}

// The frame in a buffer from `pack_frame`.
function unpackFrame(bytes) {
  const { buffer } = bytes.slice(); // a copy, since it may lie in WebAssembly's memory, which `getTexture` can move
  const words = new Uint32Array(buffer);
  const passes = [];
  let at = 1;
  while (passes.length < words[0]) {
    const [width, height, , textureCount, batchCount] = words.subarray(at, at + PASS_WORDS);
    const background = new Uint8Array(buffer, 4 * (at + 2), 4);
    const keys = new Int32Array(buffer, 4 * (at + PASS_WORDS), textureCount);
    const batches = [];
    at += PASS_WORDS + textureCount;
    while (batches.length < batchCount) {
      const [program, blend, firstWord, count, ...clip] = words.subarray(at, at + 8);
      const matrix = new Float32Array(buffer, 4 * (at + 8), 6);
      batches.push({ program, blend, firstWord, count, clip, matrix });
      at += BATCH_WORDS;
    }
    passes.push({ width, height, background, keys, batches });
  }
  return { passes, records: words.subarray(at) };
}

// Each run of a batch's records that have one texture. Solid ones sample none, so they join the run that they are in.
function textureRuns(records, { program, firstWord, count }) {
  const { recordBytes, offsets } = programs[program];
  const shorts = new Uint16Array(records.buffer, records.byteOffset + 4 * firstWord, count * recordBytes / 2);
  const runs = [];
  let start = 0;
  let texture;
  for (let index = 0; index < count; index++) {
    const at = index * recordBytes;
    if (shorts[(at + offsets.flags) >> 1] & solid) continue;
    const next = shorts[(at + offsets.texture) >> 1];
    if (texture !== undefined && texture !== next) {
      runs.push({ start, stop: index, texture });
      start = index;
    }
    texture = next;
  }
  runs.push({ start, stop: count, texture });
  return runs;
}

// The indices by which each quad's two triangles share their four corners.
function quadIndices() {
  const each = quadCorners.length;
  return new Uint16Array(recordsACall * each).map((_, at) => 4 * Math.floor(at / each) + quadCorners[at % each]);
}

export class Renderer {
  #programs = null; // null while the context is lost
  #textures; // by key, each `{ texture }`, and a `framebuffer` too if it is a kept target
  #targets; // one for each pass but the last, reused by every frame
  #targetsNeeded; // the most since the last sweep
  #blank;
  #draws;
  #unseen = null; // during `showingLastFrame`, `{ last }`

  /**
   * `getTexture(key)` is called during `draw` for a key that is new, or was lost with the context. It returns a
   * premultiplied ImageBitmap, or an array of what `FrameEncoder.texture` gives.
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
    this.canvas = canvas;
    this.gl = gl;
    this.getTexture = getTexture;
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // or else it is never restored
      this.#programs = null;
    });
    canvas.addEventListener("webglcontextrestored", () => this.onrestored?.());
    this.#setUp();
  }

  /** `drawFrame`, for a buffer from `pack_frame`. */
  draw(bytes) {
    return this.drawFrame(unpackFrame(bytes));
  }

  /** Draws a frame, and sizes the canvas to it. Returns false while the context is lost. */
  drawFrame(frame) {
    const { gl, canvas } = this;
    if (gl.isContextLost()) return false;
    if (!this.#programs && !this.#setUp()) return false;
    const { width, height } = frame.passes.at(-1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#drawPasses(frame, null);
    this.#sweep(frame);
    if (this.#unseen) this.#unseen.last = frame;
    return true;
  }

  /**
   * Runs an action that draws many frames at once. Each has all its uploads and draw calls, but only the last is
   * filled beyond a corner. Without a GPU, filling a phone's screen takes several times as long as all the rest.
   */
  showingLastFrame(action) {
    this.#unseen = { last: null };
    try {
      return action();
    } finally {
      const { last } = this.#unseen;
      this.#unseen = null;
      if (last) this.drawFrame(last);
    }
  }

  // The last pass goes into `into`, or if that is null onto the canvas.
  #drawPasses({ passes, records }, into) {
    const { gl } = this;
    const earlier = passes.length - 1;
    this.#targetsNeeded = Math.max(this.#targetsNeeded, earlier);
    while (this.#targets.length < earlier) this.#targets.push(this.#newTarget());

    // Every texture is made ready first, since drawing a kept target uses the same targets and records.
    const runs = passes.map((pass) => pass.batches.map((batch) => this.#readyRuns(records, batch, pass.keys)));
    const rows = records.length / 4 / rowTexels;
    gl.activeTexture(gl.TEXTURE1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32UI, rowTexels, rows, 0, gl.RGBA_INTEGER, gl.UNSIGNED_INT, records);
    gl.activeTexture(gl.TEXTURE0);

    const side = this.#unseen && !into ? UNSEEN_SIDE : Infinity; // a kept target is drawn only once
    passes.forEach((pass, index) => {
      this.#drawPass(pass, runs[index], index < earlier ? this.#targets[index] : into, side);
    });
  }

  #readyRuns(records, batch, keys) {
    return textureRuns(records, batch).map(({ start, stop, texture }) => (
      { start, stop, texture: this.#textureOf(keys[texture] ?? NO_TEXTURE) }
    ));
  }

  // It fills no pixel whose x or y is beyond `side`.
  #drawPass({ width, height, background, batches }, runs, output, side) {
    const { gl } = this;
    const clipTo = (box) => {
      const [left, top, right, bottom] = box.map((edge) => Math.min(edge, side));
      gl.scissor(left, output ? top : height - bottom, right - left, bottom - top);
    };
    this.#bindOutput(output, width, height);
    gl.viewport(0, 0, width, height);
    clipTo([0, 0, width, height]);
    gl.clearColor(...Array.from(background, (channel) => channel / 255));
    gl.clear(gl.COLOR_BUFFER_BIT);
    batches.forEach((batch, index) => {
      const before = batches[index - 1];
      const program = this.#programs[batch.program];
      if (batch.program !== before?.program) {
        gl.useProgram(program.linked);
        gl.uniform3f(program.target, width, height, output ? 1 : -1);
      }
      if (batch.blend !== before?.blend) {
        const [equation, ...factors] = blendStates[batch.blend].map((name) => gl[name]);
        gl.blendEquation(equation);
        gl.blendFuncSeparate(...factors);
      }
      clipTo(batch.clip);
      gl.uniform2fv(program.matrix, batch.matrix);
      for (const { start, stop, texture } of runs[index]) {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        for (let first = start; first < stop; first += recordsACall) {
          const count = Math.min(stop - first, recordsACall);
          gl.uniform1i(program.firstWord, batch.firstWord + first * program.recordWords);
          if (program.drawsQuads) gl.drawElements(gl.TRIANGLES, count * quadCorners.length, gl.UNSIGNED_SHORT, 0);
          else gl.drawArrays(gl.TRIANGLES, 0, count * 3);
        }
      }
    });
  }

  #bindOutput(output, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, output?.framebuffer ?? null);
    if (!output || (output.width === width && output.height === height)) return;
    Object.assign(output, { width, height });
    gl.bindTexture(gl.TEXTURE_2D, output.texture);
    this.#fill(width, height, null);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, output.texture, 0);
  }

  #textureOf(key) {
    if (key === NO_TEXTURE) return this.#blank;
    if (key < 0) return this.#targets[-1 - key].texture;
    if (!this.#textures.has(key)) this.#textures.set(key, this.#load(this.getTexture(key)));
    return this.#textures.get(key).texture;
  }

  #load(content) {
    const { gl } = this;
    if (content.length === 1) {
      const kept = this.#newTarget();
      this.#drawPasses(unpackFrame(content[0]), kept);
      return kept;
    }
    const texture = this.#newTexture(gl.LINEAR);
    if (Array.isArray(content)) this.#fill(...content);
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, content);
    return { texture };
  }

  #fill(width, height, texels) {
    const { gl } = this;
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  }

  #newTexture(filter) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, filter);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
    return texture;
  }

  #newTarget() {
    const { gl } = this;
    return { texture: this.#newTexture(gl.LINEAR), framebuffer: gl.createFramebuffer(), width: 0, height: 0 };
  }

  #sweep({ passes }) {
    this.#draws++;
    if (this.#draws % SWEEP_EVERY) return;
    const listed = new Set(passes.flatMap((pass) => Array.from(pass.keys)));
    for (const [key, each] of this.#textures) {
      if (listed.has(key)) continue;
      this.#delete(each);
      this.#textures.delete(key);
    }
    for (const spare of this.#targets.splice(this.#targetsNeeded)) this.#delete(spare);
    this.#targetsNeeded = 0;
  }

  #delete({ texture, framebuffer }) {
    if (framebuffer) this.gl.deleteFramebuffer(framebuffer);
    this.gl.deleteTexture(texture);
  }

  // Returns false if the context was lost meanwhile.
  #setUp() {
    const { gl } = this;
    const linked = programs.map((program) => this.#link(program));
    if (linked.includes(null)) return false;
    gl.enable(gl.BLEND);
    gl.enable(gl.SCISSOR_TEST);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, quadIndices(), gl.STATIC_DRAW);
    // Without this, Safari rewrites every draw call to imitate OpenGL's choice of vertex for flat outputs.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    gl.activeTexture(gl.TEXTURE1);
    this.#newTexture(gl.NEAREST);
    gl.activeTexture(gl.TEXTURE0);
    this.#blank = this.#newTexture(gl.NEAREST);
    this.#fill(1, 1, new Uint8Array(4));
    this.#programs = linked;
    this.#textures = new Map();
    this.#targets = [];
    this.#targetsNeeded = 0;
    this.#draws = 0;
    return true;
  }

  // Returns null if the context was lost meanwhile.
  #link({ shaders, drawsQuads, recordBytes }) {
    const { gl } = this;
    const linked = gl.createProgram();
    if (gl.isContextLost()) return null;
    const stages = [[gl.VERTEX_SHADER, shaders.vertex], [gl.FRAGMENT_SHADER, shaders.fragment]].map(([kind, text]) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(linked, shader);
      return shader;
    });
    gl.linkProgram(linked);
    if (!gl.getProgramParameter(linked, gl.LINK_STATUS)) {
      if (gl.isContextLost()) return null;
      const log = [...stages.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(linked)].join(" ");
      throw new RendererError(`This browser refused the WebGL 2 shaders (${log.trim()}). Try another browser.`);
    }
    const uniform = (name) => gl.getUniformLocation(linked, name);
    gl.useProgram(linked);
    gl.uniform1i(uniform("records"), 1);
    gl.uniform1f(uniform("grid"), 2 ** gl.getParameter(gl.SUBPIXEL_BITS));
    return {
      linked,
      drawsQuads,
      recordWords: recordBytes / 4,
      target: uniform("target"),
      firstWord: uniform("first_word"),
      matrix: uniform("matrix"),
    };
  }
}
