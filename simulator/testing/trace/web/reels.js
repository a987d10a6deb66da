// Unpacks the display lists that quads.py packed, and the textures that they sample.

const [X, Y, ROTATION, LEFT, TOP, WIDTH, HEIGHT, SOURCE_CORNER, SOURCE_SIZE, COLOR, LOOK] = Array(11).keys();
const SMOOTH = 1, ADDITIVE = 2, SOLID = 4, TURNED = 8, FLAG_BITS = 4;

async function loadReel(index, start) {
  const bytes = await inflated("reel", index);
  const headEnd = bytes.indexOf(10);
  const reel = parsed(bytes.subarray(0, headEnd));
  let total = 0;
  reel.pictures = reel.pictures.map(([first, more, count, size, states]) => {
    total += count;
    return { reel, first: start + first, last: start + first + more, offset: total - count, count, size, states };
  });
  reel.columns = reel.asChanges.map((asChanges, number) => {
    const planes = bytes.subarray(headEnd + 1 + 4 * total * number);
    const column = new Int32Array(total);
    for (let at = 0; at < total; at++) {
      const word = planes[at] | planes[total + at] << 8 | planes[2 * total + at] << 16 | planes[3 * total + at] << 24;
      column[at] = (word >>> 1) ^ -(word & 1);
    }
    for (let later = 1; asChanges && later < reel.pictures.length; later++) {
      const before = reel.pictures[later - 1], { offset, count } = reel.pictures[later];
      for (let at = Math.min(count, before.count); at--; ) column[offset + at] += column[before.offset + at];
    }
    return column;
  });
  return reel;
}

async function loadTexture(index) {
  const bitmap = await createImageBitmap(blockOf("texture", index), { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  const texels = context.getImageData(0, 0, width, height).data;
  for (let at = 0; at < texels.length; at += 4) {
    const alpha = texels[at + 3] / 255;
    if (alpha < 1) for (let channel = 0; channel < 3; channel++) texels[at + channel] *= alpha;
  }
  return { width, texels };
}

// Returns a function that gives the latest picture at or before a frame, with its textures.
function pictureFinder({ starts, files }) {
  const reelAt = cached(6, (index) => loadReel(index, starts[index]));
  const textureAt = cached(1024, loadTexture);
  return async (frame) => {
    const index = lastAt(starts, frame, (start) => start);
    if (index < 0) return null;
    const { pictures, columns } = await reelAt(index);
    const picture = pictures[lastAt(pictures, frame, ({ first }) => first)];
    const looks = [...new Set(columns[LOOK].subarray(picture.offset, picture.offset + picture.count))];
    const numbers = looks.filter((look) => !(look & SOLID)).map((look) => look >> FLAG_BITS);
    const textures = await Promise.all(numbers.map(async (number) => [number, await textureAt(files[number])]));
    return { picture, textures: new Map(textures) };
  };
}
