// Draws a display list by the rules in engine/graphics/display_list.py. It is plain arithmetic, since a 2D canvas
// cannot tint or keep quads seamless, and WebGL is not everywhere.

const NUDGE = 1 / 512;
const firstPixel = (edge) => Math.ceil(Math.round(edge * 256) / 256 - 0.5);

function rasterise(picture, textures) {
  const { reel, states, size, offset, count } = picture;
  const image = new ImageData(Math.round(size[0] * reel.scale), Math.round(size[1] * reel.scale));
  for (let at = 3; at < image.data.length; at += 4) image.data[at] = 255;
  states.forEach(([start, ...numbers], index) => {
    const [a, b, c, d, e, f, left = 0, top = 0, right = image.width, bottom = image.height] =
      numbers.map((number) => number * reel.scale);
    const clip = [
      Math.max(firstPixel(left), 0), Math.max(firstPixel(top), 0),
      Math.min(firstPixel(right), image.width), Math.min(firstPixel(bottom), image.height),
    ];
    const matrix = [a, b, c, d, e, f];
    for (let quad = start; quad < (states[index + 1]?.[0] ?? count); quad++) {
      const values = reel.columns.map((column) => column[offset + quad]);
      drawQuad(image, values, sidesOf(values, reel, matrix), clip, textures.get(values[LOOK] >> FLAG_BITS));
    }
  });
  return image;
}

// In pixels: the first corner, the side along the source's rows, and the side down its columns.
function sidesOf(values, { steps, degreeSteps }, [a, b, c, d, e, f]) {
  const degrees = values[ROTATION] / degreeSteps;
  const exact = degrees % 90 ? (value) => value : Math.round;
  const cos = exact(Math.cos(degrees * Math.PI / 180)), sin = exact(Math.sin(degrees * Math.PI / 180));
  const through = (x, y) => [(a * x + c * y) / steps, (b * x + d * y) / steps];
  const left = values[LEFT], top = values[TOP], width = values[WIDTH], height = values[HEIGHT];
  const [x, y] = through(values[X] + cos * left - sin * top, values[Y] + sin * left + cos * top);
  return [x + e, y + f, ...through(cos * width, sin * width), ...through(-sin * height, cos * height)];
}

function drawQuad(image, values, [x0, y0, acrossX, acrossY, downX, downY], clip, texture) {
  const area = acrossX * downY - acrossY * downX, color = values[COLOR], flags = values[LOOK];
  if (!area || !(color >>> 24)) return;
  const reach = (start, one, other, pick) => firstPixel(start + pick(one, 0) + pick(other, 0));
  const left = Math.max(reach(x0, acrossX, downX, Math.min), clip[0]);
  const right = Math.min(reach(x0, acrossX, downX, Math.max), clip[2]);
  const top = Math.max(reach(y0, acrossY, downY, Math.min), clip[1]);
  const bottom = Math.min(reach(y0, acrossY, downY, Math.max), clip[3]);
  const upright = (!acrossY && !downX) || (!acrossX && !downY);

  // s and t run from 0 to 1 over the quad, and u and v over the source area in texels.
  const sX = downY / area, sY = -downX / area, tX = -acrossY / area, tY = acrossX / area;
  const columns = values[SOURCE_SIZE] & 0xffff, rows = values[SOURCE_SIZE] >>> 16, turned = flags & TURNED;
  const uX = columns * (turned ? -tX : sX), uY = columns * (turned ? -tY : sY);
  const vX = rows * (turned ? sX : tX), vY = rows * (turned ? sY : tY);
  const isUnit = (step, other) => Math.abs(Math.abs(step) - 1) + Math.abs(other) < 1e-4;
  const smooth = flags & SMOOTH && !((isUnit(uX, uY) && isUnit(vY, vX)) || (isUnit(uY, uX) && isUnit(vX, vY)));
  const nudge = smooth ? 0 : NUDGE;

  const alpha = (color >>> 24) / 255, hiding = flags & ADDITIVE ? 0 : alpha / 255;
  const tintRed = (color & 255) / 255 * alpha, tintGreen = (color >> 8 & 255) / 255 * alpha;
  const tintBlue = (color >> 16 & 255) / 255 * alpha;
  const pixels = image.data, texels = flags & SOLID ? null : texture.texels, pitch = texels ? texture.width * 4 : 0;
  const corner = (values[SOURCE_CORNER] >>> 16) * pitch + (values[SOURCE_CORNER] & 0xffff) * 4;

  for (let y = top; y < bottom; y++) {
    const dy = y + 0.5 + nudge / 4 - y0;
    for (let x = left, at = (y * image.width + left) * 4; x < right; x++, at += 4) {
      const dx = x + 0.5 + nudge - x0;
      if (!upright) {
        const s = dx * sX + dy * sY, t = dx * tX + dy * tY;
        if (s < 0 || s >= 1 || t < 0 || t >= 1) continue;
      }
      let red = 255, green = 255, blue = 255, cover = 255;
      if (texels) {
        const u = Math.max(Math.min(dx * uX + dy * uY + (turned ? columns : 0) - (smooth ? 0.5 : 0), columns - 1), 0);
        const v = Math.max(Math.min(dx * vX + dy * vY - (smooth ? 0.5 : 0), rows - 1), 0);
        const p = corner + (v | 0) * pitch + (u | 0) * 4;
        if (smooth) {
          const east = u - (u | 0), south = v - (v | 0);
          const q = east ? p + 4 : p, r = south ? p + pitch : p, s = q + r - p;
          const sWeight = east * south, qWeight = east - sWeight, rWeight = south - sWeight, pWeight = 1 - east - rWeight;
          red = texels[p] * pWeight + texels[q] * qWeight + texels[r] * rWeight + texels[s] * sWeight;
          green = texels[p + 1] * pWeight + texels[q + 1] * qWeight + texels[r + 1] * rWeight + texels[s + 1] * sWeight;
          blue = texels[p + 2] * pWeight + texels[q + 2] * qWeight + texels[r + 2] * rWeight + texels[s + 2] * sWeight;
          cover = texels[p + 3] * pWeight + texels[q + 3] * qWeight + texels[r + 3] * rWeight + texels[s + 3] * sWeight;
        } else {
          red = texels[p], green = texels[p + 1], blue = texels[p + 2], cover = texels[p + 3];
        }
        if (!cover) continue;
      }
      const showing = 1 - cover * hiding;
      pixels[at] = red * tintRed + pixels[at] * showing;
      pixels[at + 1] = green * tintGreen + pixels[at + 1] * showing;
      pixels[at + 2] = blue * tintBlue + pixels[at + 2] * showing;
    }
  }
}
