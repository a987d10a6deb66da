// The phone: its screen at a frame, with the fingers on it and the differences of a divergence outlined.

import { pictureFinder } from "trace/chunks.js";
import { lastAt, stateAt } from "trace/data.js";
import { byId, counted, element, titled } from "trace/dom.js";
import { Renderer, RendererError } from "trace/renderer.js";

const BEZEL = 28, MAX_ZOOM = 2;
const VEILS = { lock: "Locked", call: "Incoming call", home: "In the background", ended: "The game has ended" };

const sizeText = (size) => size.map((side) => +side.toFixed(1)).join("×");

function placed(mark, box) {
  const [left, top, width, height] = box.map((share) => `${100 * share}%`);
  Object.assign(mark.style, { left, top, width, height });
  return mark;
}

const outlineOf = ({ side, box, message }) => titled(placed(element("i", side), box), message);

export function screenView(trace) {
  const canvas = byId("screen"), room = byId("room"), findPicture = pictureFinder(trace.pictures);
  const divergence = trace.problems.find(({ kind }) => kind === "divergence");
  let size = trace.states[0].screen, shown = null, renderer, whyNoPicture;
  try {
    renderer = new Renderer(canvas, (key) => shown.textures.get(key), { preserveDrawingBuffer: true });
    renderer.onrestored = () => shown && renderer.drawFrame(shown.frame);
  } catch (error) {
    if (!(error instanceof RendererError)) throw error;
    whyNoPicture = `The screen cannot be shown. ${error.message}`;
  }

  function fit() {
    const zoom = Math.min((room.clientWidth - BEZEL) / size[0], (room.clientHeight - BEZEL) / size[1], MAX_ZOOM);
    const snapped = zoom >= 1 && zoom < 1.15 ? 1 : zoom; // pixel for pixel is sharper than a little larger
    byId("glass").style.cssText = `width: ${size[0] * snapped}px; height: ${size[1] * snapped}px`;
  }
  new ResizeObserver(fit).observe(room);

  function fingerAt([x, y, faded]) {
    const radius = trace.fingerRadius * (1 + faded / 2), mark = element("i", faded ? "" : "down");
    mark.style.opacity = 1 - faded;
    const box = [x - radius, y - radius, 2 * radius, 2 * radius];
    return placed(mark, box.map((length, index) => length / size[index % 2]));
  }

  return async (frame) => {
    const state = stateAt(trace, frame), found = renderer ? await findPicture(frame) : null, picture = found?.picture;
    const isNew = picture && picture !== shown?.picture;
    shown = found;
    if (isNew) renderer.drawFrame(found.frame);
    canvas.style.visibility = picture ? "" : "hidden";
    size = stateAt(trace, picture?.first ?? frame).screen;
    fit();
    byId("fingers").replaceChildren(...(trace.fingers[lastAt(trace.fingers, frame)]?.marks ?? []).map(fingerAt));
    const outlines = frame === divergence?.outlinedFrame ? divergence.outlines : [];
    byId("outlines").replaceChildren(...outlines.map(outlineOf));
    byId("legend").hidden = !outlines.length;
    const veil = whyNoPicture ?? (picture || frame ? VEILS[state.state] : "Nothing is drawn yet");
    Object.assign(byId("veil"), { textContent: veil ?? "", hidden: !veil });
    const age = picture && frame > picture.last ? ` · picture from frame ${counted(picture.last)}` : "";
    byId("caption").title = age && "Not every picture is kept, so that the page stays small.";
    byId("caption").textContent = `${state.orientation} · ${sizeText(state.viewport)}${age}`;
  };
}
