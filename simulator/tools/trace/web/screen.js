// The phone: its screen at a frame, with the fingers on it and the differences of a divergence outlined.

import { pictureFinder } from "trace/chunks.js";
import { lastAt, stateAt } from "trace/data.js";
import { byId, counted, element, titled } from "trace/dom.js";
import { Renderer, RendererError } from "trace/renderer.js";
import { zoomer } from "trace/zoom.js";

const VEILS = { lock: "Locked", call: "Incoming call", home: "In the background", ended: "The game has ended" };

const sizeText = (size) => size.map((side) => +side.toFixed(1)).join("×");

function placed(mark, box) {
  const [left, top, width, height] = box.map((share) => `${100 * share}%`);
  Object.assign(mark.style, { left, top, width, height });
  return mark;
}

const outlineOf = ({ side, box, message }) => titled(placed(element("i", side), box), message);

export function screenView(trace) {
  const canvas = byId("screen"), findPicture = pictureFinder(trace.pictures);
  const divergence = trace.problems.find(({ kind }) => kind === "divergence");
  let size = trace.states[0].screen, shown = null, renderer, whyNoPicture;
  try {
    renderer = new Renderer(canvas, (key) => shown.textures.get(key), { preserveDrawingBuffer: true });
    renderer.onrestored = () => shown && renderer.drawFrame(shown.frame);
  } catch (error) {
    if (!(error instanceof RendererError)) throw error;
    whyNoPicture = `The screen cannot be shown. ${error.message}`;
  }

  const resize = zoomer(size);
  // The layout is chosen once, so that the panels stay where they are when the phone turns.
  const [width, height] = stateAt(trace, trace.frames).screen;
  document.querySelector("main").classList.toggle("wide", width > height);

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
    resize(size);
    byId("fingers").replaceChildren(...(trace.fingers[lastAt(trace.fingers, frame)]?.marks ?? []).map(fingerAt));
    const outlines = frame === divergence?.outlinedFrame ? divergence.outlines : [];
    byId("outlines").replaceChildren(...outlines.map(outlineOf));
    byId("legend").hidden = !outlines.length;
    const veil = whyNoPicture ?? (picture || frame ? VEILS[state.state] : "Nothing is drawn yet");
    Object.assign(byId("veil"), { textContent: veil ?? "", hidden: !veil });
    const age = picture && frame > picture.last ? ` · picture from frame ${counted(picture.last)}` : "";
    byId("caption").title = age && "Not every picture is kept, so that the page stays small.";
    const isTested = trace.endsAsTested && frame === trace.frames;
    const about = `${state.orientation} · ${sizeText(state.viewport)}${age}`;
    byId("caption").textContent = isTested ? "The screen that the test saw last" : about;
  };
}
