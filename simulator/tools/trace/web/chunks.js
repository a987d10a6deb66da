// Unpacks the frames that chunks.py packed, into the buffers that the renderer draws, and the textures they sample.

import { blockOf, inflated, lastAt, parsed } from "trace/data.js";
import { packFrame } from "trace/renderer.js";

const CACHED_CHUNKS = 6, CACHED_TEXTURES = 256;

async function loadChunk(index, start) {
  const bytes = await inflated("chunk", index);
  let at = bytes.indexOf(10) + 1;
  const chunk = parsed(bytes.subarray(0, at));
  chunk.pictures = chunk.pictures.map(([gap, more, size, background, batches], number) => (
    { number, first: start + gap, last: start + gap + more, size, background, batches }
  ));
  for (const kind of chunk.kinds) {
    let total = 0;
    kind.offsets = kind.counts.map((count) => (total += count) - count);
    kind.columns = kind.asChanges.map((asChanges) => {
      const column = readColumn(bytes.subarray(at, (at += 4 * total)), total);
      if (asChanges) addUpChanges(column, kind);
      return column;
    });
  }
  return chunk;
}

function readColumn(planes, total) {
  return new Int32Array(total).map((_, at) => {
    const word = planes[at] | planes[total + at] << 8 | planes[2 * total + at] << 16 | planes[3 * total + at] << 24;
    return (word >>> 1) ^ -(word & 1);
  });
}

function addUpChanges(column, { counts, offsets }) {
  for (let later = 1; later < counts.length; later++) {
    const shared = Math.min(counts[later], counts[later - 1]);
    for (let at = 0; at < shared; at++) column[offsets[later] + at] += column[offsets[later - 1] + at];
  }
}

// A picture's records of one kind, as the display list had them. `indexOf` gives a texture's index in the frame.
function recordsOf({ flagBits, solid }, { words: size, factors, columns, counts, offsets }, number, indexOf) {
  const words = new Uint32Array(counts[number] * size), floats = new Float32Array(words.buffer);
  columns.forEach((column, word) => {
    for (let record = 0; record < counts[number]; record++) {
      const value = column[offsets[number] + record], at = record * size + word;
      if (word < factors.length) floats[at] = value / factors[word];
      else if (word < columns.length - 1) words[at] = value;
      else words[at] = (value & solid ? 0 : indexOf(value >> flagBits)) | value % 2 ** flagBits << 16;
    }
  });
  return { words, size, used: 0 };
}

// Keeps the latest few of something that is slow to make.
function cached(limit, make) {
  const kept = new Map();
  return (key) => {
    const value = kept.get(key) ?? make(key);
    kept.delete(key);
    kept.set(key, value);
    if (kept.size > limit) kept.delete(kept.keys().next().value);
    return value;
  };
}

function loadTexture(file) {
  const options = { colorSpaceConversion: "none", premultiplyAlpha: "premultiply" };
  return createImageBitmap(new Blob([blockOf("texture", file)]), options);
}

// Returns a function that gives the latest picture at or before a frame, with its buffer and its textures by key.
export function pictureFinder({ starts, files }) {
  const chunkAt = cached(CACHED_CHUNKS, (index) => loadChunk(index, starts[index]));
  const textureAt = cached(CACHED_TEXTURES, loadTexture);
  return async (frame) => {
    const index = lastAt(starts, frame, (start) => start);
    if (index < 0) return null;
    const chunk = await chunkAt(index), keys = [];
    const picture = chunk.pictures[lastAt(chunk.pictures, frame, ({ first }) => first)];
    const indexOf = (number) => {
      if (!keys.includes(files[number])) keys.push(files[number]);
      return keys.indexOf(files[number]);
    };
    const kinds = chunk.kinds.map((kind) => recordsOf(chunk, kind, picture.number, indexOf));
    const batches = picture.batches.map(([isTriangles, blend, count, ...state]) => {
      const kind = kinds[isTriangles], words = kind.words.subarray(kind.used, (kind.used += count * kind.size));
      return { isTriangles, blend, count, state, words };
    });
    const textures = new Map(await Promise.all(keys.map(async (key) => [key, await textureAt(key)])));
    return { picture, textures, buffer: packFrame(picture.size, picture.background, keys, batches) };
  };
}
