// Unpacks the frames that chunks.py packed, as the renderer draws them, and the textures that they sample.

import { blockOf, inflated, lastAt, parsed } from "trace/data.js";
import { layouts, newRecords } from "trace/renderer.js";

const CACHED_CHUNKS = 6;
const CACHED_TEXTURES = 256;

async function loadChunk(index, start) {
  const bytes = await inflated("chunk", index);
  let at = bytes.indexOf(10) + 1;
  const chunk = parsed(bytes.subarray(0, at));
  chunk.pictures = chunk.pictures.map(([gap, more, passes], number) => (
    { number, first: start + gap, last: start + gap + more, passes }
  ));
  for (const kind of chunk.kinds) {
    let total = 0;
    kind.offsets = [];
    for (const count of kind.counts) {
      kind.offsets.push(total);
      total += count;
    }
    kind.columns = [];
    for (const asChanges of kind.asChanges) {
      const column = readColumn(bytes.subarray(at, at + 4 * total), total);
      if (asChanges) addUpChanges(column, kind);
      kind.columns.push(column);
      at += 4 * total;
    }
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

// Writes a picture's records of one program from `firstWord` on. `indexOf` gives the index of a texture's key.
function writeRecords(records, firstWord, chunk, program, number, indexOf) {
  const { stored, columns, counts, offsets: firsts } = chunk.kinds[program];
  const { recordBytes, offsets } = layouts[program];
  const floats = new Float32Array(records.buffer);
  const shorts = new Uint16Array(records.buffer);
  for (let record = 0; record < counts[number]; record++) {
    const row = firsts[number] + record;
    const at = firstWord + record * recordBytes / 4;
    stored.forEach(([word, factor], column) => {
      if (factor) floats[at + word] = columns[column][row] / factor;
      else records[at + word] = columns[column][row];
    });
    const keyAndFlags = columns[stored.length][row];
    shorts[2 * at + offsets.texture / 2] = indexOf(keyAndFlags >> chunk.flagBits);
    shorts[2 * at + offsets.flags / 2] = keyAndFlags & (2 ** chunk.flagBits - 1);
  }
}

// A picture as the renderer takes it, and the keys that it samples. Textures with the same file get the same key.
function frameOf(chunk, picture, files) {
  const keys = [];
  const indexOf = (storedKey) => {
    const key = storedKey > 0 ? files[storedKey - 1] + 1 : storedKey;
    if (!keys.includes(key)) keys.push(key);
    return keys.indexOf(key);
  };
  const nextWords = []; // for each program. The quads come first, so each begins at a multiple of four words
  let size = 0;
  chunk.kinds.forEach(({ counts }, program) => {
    nextWords.push(size);
    size += counts[picture.number] * layouts[program].recordBytes / 4;
  });
  const records = newRecords(size);
  nextWords.forEach((firstWord, program) => writeRecords(records, firstWord, chunk, program, picture.number, indexOf));

  const passes = picture.passes.map(([width, height, background, rows]) => {
    const batches = rows.map(([program, blend, count, ...numbers]) => {
      const firstWord = nextWords[program];
      nextWords[program] += count * layouts[program].recordBytes / 4;
      const clip = numbers.length > 6 ? numbers.slice(6) : [0, 0, width, height];
      return { program, blend, firstWord, count, clip, matrix: numbers.slice(0, 6) };
    });
    return { width, height, background, keys, batches };
  });
  return { frame: { passes, records }, keys };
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

// Returns a function that gives the latest picture at or before a frame, with its passes and its textures by key.
export function pictureFinder({ starts, files }) {
  const chunkAt = cached(CACHED_CHUNKS, (index) => loadChunk(index, starts[index]));
  const textureAt = cached(CACHED_TEXTURES, loadTexture);
  return async (number) => {
    const index = lastAt(starts, number, (start) => start);
    if (index < 0) return null;
    const chunk = await chunkAt(index);
    const picture = chunk.pictures[lastAt(chunk.pictures, number, ({ first }) => first)];
    const { frame, keys } = frameOf(chunk, picture, files);
    const loading = keys.filter((key) => key > 0).map(async (key) => [key, await textureAt(key - 1)]);
    return { picture, frame, textures: new Map(await Promise.all(loading)) };
  };
}
