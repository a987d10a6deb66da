// The timeline: lanes for the top layer, input, sounds, texture memory and each frame's time, with the problems marked.

import { stateAt, timeAt } from "trace/data.js";
import { byId, clock, counted } from "trace/dom.js";

const RULER = 18, LANE = 20;
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600];
const LANE_OF_KIND = { touch: 1, move: 1, gesture: 1, text: 1, sensor: 1, system: 1, network: 1, sound: 2 };

export function timelineView(trace, seek) {
  const timeline = byId("timeline"), canvas = byId("lanes"), length = Math.max(trace.frames, 1);
  timeline.ariaValueMax = trace.frames;

  function paint() {
    const width = timeline.clientWidth, height = timeline.clientHeight, context = canvas.getContext("2d");
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(timeline), xOf = (frame) => frame / length * width;
    context.font = `11px ${style.fontFamily}`;
    const use = (color) => (context.fillStyle = color.startsWith("--") ? style.getPropertyValue(color) : color);
    const box = (lane, x, across, share = 1) =>
      context.fillRect(x, RULER + (lane + 1) * LANE - 1 - (LANE - 2) * share, across, (LANE - 2) * share);

    use("--soft");
    for (let lane = 0; lane < 5; lane++) box(lane, 0, width);
    use("--faint");
    const gap = trace.rate * (TICK_SECONDS.find((seconds) => xOf(seconds * trace.rate) >= 70) ?? TICK_SECONDS.at(-1));
    for (let frame = 0; frame <= length; frame += gap) {
      context.fillRect(Math.round(xOf(frame)), 5, 1, 11);
      if (xOf(frame) < width - 36) context.fillText(clock(trace, frame, 0), xOf(frame) + 5, 13);
    }

    const names = [];
    for (const { from, to, value: name } of stretches(trace, (state) => state.layers[0]?.[0])) {
      if (name === undefined) continue;
      if (!names.includes(name)) names.push(name);
      const across = Math.max(xOf(to - from) - 1, 1);
      use(`hsl(${215 + 97 * names.indexOf(name)} 65% 55% / 0.4)`);
      box(0, Math.min(xOf(from), width - 1), across);
      use("--ink");
      if (context.measureText(name).width + 10 < across) context.fillText(name, xOf(from) + 5, RULER + 14);
    }

    const painted = new Set();
    for (const { kind, frame } of trace.events) {
      const lane = LANE_OF_KIND[kind], x = Math.min(Math.floor(xOf(frame)), width - 2);
      if (!lane || painted.has(kind + x)) continue;
      painted.add(kind + x);
      use({ touch: "--accent", move: "--accent", sound: "--warn", system: "--faint" }[kind] ?? "--violet");
      box(lane, x, length > width ? 1 : 2, { move: 0.3, sensor: 0.3, gesture: 0.55 }[kind] ?? 0.85);
    }

    const peak = trace.states.reduce((most, state) => Math.max(most, state.bytes), 1);
    context.globalAlpha = 0.55;
    for (const { from, to, value: bytes } of stretches(trace, (state) => state.bytes)) {
      use(bytes > trace.budget ? "--bad" : "--good");
      box(3, xOf(from), xOf(to - from), bytes / peak);
    }
    context.globalAlpha = 1;

    // Each column shows its slowest frame, so that no single one is lost. A full bar is a frame's budget.
    const budget = 1000 / trace.rate, slowest = new Map(), across = Math.max(Math.ceil(xOf(1)), 1);
    trace.times.milliseconds.forEach((milliseconds, index) => {
      const x = Math.floor(xOf(trace.times.first + index - 0.5));
      slowest.set(x, Math.max(slowest.get(x) ?? 0, milliseconds));
    });
    for (const [x, milliseconds] of slowest) {
      use(milliseconds > budget ? "--bad" : "--accent");
      box(4, x, across, Math.min(Math.max(milliseconds / budget, 0.06), 1));
    }

    for (const { kind, frame } of trace.problems) {
      use(["divergence", "departure"].includes(kind) ? "--warn" : "--bad");
      context.fillRect(Math.min(Math.max(xOf(frame) - 2, 0), width - 5), 0, 5, height);
    }
  }
  new ResizeObserver(paint).observe(timeline);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);

  const frameAt = ({ clientX }) => (clientX - timeline.getBoundingClientRect().left) / timeline.clientWidth * length;
  timeline.onpointerdown = (event) => {
    timeline.setPointerCapture(event.pointerId);
    seek(frameAt(event));
  };
  timeline.onpointermove = (event) => {
    if (timeline.hasPointerCapture(event.pointerId)) seek(frameAt(event));
    const frame = Math.min(Math.max(Math.round(frameAt(event)), 0), trace.frames);
    timeline.title = `${stateAt(trace, frame).layers[0]?.[0] ?? "No layer"} · frame ${counted(frame)}`;
    if (event.offsetY > RULER + 4 * LANE && timeAt(trace, frame)) timeline.title += ` · ${timeAt(trace, frame)}`;
  };

  return (frame) => {
    byId("playhead").style.left = `${100 * frame / length}%`;
    byId("frame-time").textContent = timeAt(trace, frame);
    timeline.ariaValueNow = frame;
    timeline.ariaValueText = `frame ${frame}, ${clock(trace, frame)}`;
  };
}

// The runs of frames over which something about the state stays the same.
function stretches(trace, valueOf) {
  const changes = trace.states.filter((state, index) => !index || valueOf(state) !== valueOf(trace.states[index - 1]));
  return changes.map((state, index) => (
    { from: state.frame, to: changes[index + 1]?.frame ?? Math.max(trace.frames, 1), value: valueOf(state) }
  ));
}
