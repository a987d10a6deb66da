// The heading, the problems, and the panels beside the list.

import { lastAt } from "trace/data.js";
import { OUTCOMES, byId, clock, counted, element, sizeInWords, titled } from "trace/dom.js";

const FLAGS = ["Touch", "Gesture", "Sensor", "Keys", "Update", "Render"]; // in the order of Event's bits
const PROBLEMS = { exception: "Exception", divergence: "Diverged", failure: "Test failed" };
const RECENT_SOUNDS = 3, MAX_SOUNDS = 8, FRESH_FRAMES = 20;

const faint = (text) => element("p", "faint", text);
const line = (left, right, className = "") =>
  element("div", `line ${className}`, element("span", "clipped", left), element("span", "faint", right));

export function showHeading(trace, seek) {
  byId("title").textContent = document.title.replace(/ · [^·]*$/, "");
  const facts = [trace.game, trace.device, trace.frameTimes, `seed ${trace.seed}`, trace.recording];
  byId("facts").textContent = facts.filter(Boolean).join("  ·  ");
  byId("length").textContent = `of ${counted(trace.frames)}`;
  byId("frame").max = trace.frames;
  const goingTo = (frame, className, text) =>
    Object.assign(element("button", className, text), { onclick: () => seek(frame) });
  for (const [kind, name] of Object.entries(PROBLEMS)) {
    const first = trace.problems.find((problem) => problem.kind === kind);
    if (first) byId("badges").append(goingTo(first.frame, `chip ${kind}`, name));
  }
  if (!trace.problems.some(({ kind }) => kind === "divergence" || kind === "departure")) {
    const frames = `${counted(trace.checked)} ${trace.checked > 1 ? "frames" : "frame"}`;
    const text = trace.checked ? `${frames} verified` : "Unverified";
    byId("badges").append(element("span", `chip ${trace.checked ? "verified" : "unverified"}`, text));
  }
  document.querySelector("main").classList.toggle("troubled", trace.problems.length > 0);
  byId("problems").hidden = !trace.problems.length;
  byId("problems").append(...trace.problems.map((problem) => {
    const { kind, frame, title, text, place, traceback, outlines, outlinedFrame } = problem;
    const heading = element("div", "heading", element("b", "", title));
    heading.append(goingTo(frame, "chip", `frame ${counted(frame)}`));
    if (outlines?.length && outlinedFrame !== frame) {
      heading.append(goingTo(outlinedFrame, "chip", `outlined at ${counted(outlinedFrame)}`));
    }
    return element(
      "section", `card ${kind}`, heading, place ? element("pre", "place", place) : "", element("pre", "", text),
      traceback ? element("details", "", element("summary", "", "Traceback"), element("pre", "", traceback)) : "",
    );
  }));
}

export function showRoute(event) {
  if (!event) return byId("route").replaceChildren(faint("No input yet."));
  const { remark, results } = event.route;
  const parts = [line(element("b", "", event.title), `frame ${counted(event.frame)}`), faint(event.detail)];
  if (remark) parts.push(element("p", "", remark));
  results.forEach(({ layer, outcome, why, blocks }, index) => {
    const name = titled(element("b", "clipped", layer), layer);
    const heading = element("div", "heading", name, element("span", "chip", OUTCOMES[outcome]));
    parts.push(element("div", `verdict ${outcome}`, heading, faint(why)));
    if (blocks && index + 1 < results.length) parts.push(element("div", "wall", `${layer} blocks what is below`));
  });
  byId("route").replaceChildren(...parts);
}

export function showStack({ layers, depth }) {
  if (!depth) return byId("stack").replaceChildren(faint("The stack is empty."));
  const rows = layers.map(([name, gets, blocks]) => {
    const cells = FLAGS.map((flag, bit) => {
      const reached = gets >> bit & 1, stops = reached & blocks >> bit;
      const cell = element("td", `${reached ? "gets" : "misses"} ${stops ? "blocks" : ""}`, reached ? "●" : "–");
      const words = stops ? "reaches it, and stops here" : reached ? "reaches it" : "is blocked";
      cell.title = cell.ariaLabel = `${flag}: ${words}`;
      return cell;
    });
    return element("tr", "", titled(element("th", "clipped", name), name), ...cells);
  });
  const heads = element("tr", "", ...["", ...FLAGS].map((flag) => element("th", "", flag)));
  byId("stack").replaceChildren(
    element("table", "", element("thead", "", heads), element("tbody", "", ...rows)),
    depth > layers.length ? faint(`and ${counted(depth - layers.length)} more below`) : "",
    element("p", "legend", "Top first.  ● reaches the layer;  ", element("u", "", "dashed"), " stops there."),
  );
}

// The latest few sounds, and always all those of one frame together.
export function showSounds(trace, frame, { playing }) {
  const end = lastAt(trace.sounds, frame) + 1, oldest = trace.sounds[Math.max(end - RECENT_SOUNDS, 0)];
  const recent = end ? trace.sounds.slice(lastAt(trace.sounds, oldest.frame - 1) + 1, end).reverse() : [];
  const lines = [
    ...playing.map((name) => line(`♪ ${name}`, "playing")),
    ...recent.slice(0, MAX_SOUNDS).map((sound) => {
      const name = sound.title === "Sound" ? sound.detail : `${sound.title} ${sound.detail}`;
      return line(name, clock(trace, sound.frame), frame - sound.frame < FRESH_FRAMES ? "fresh" : "");
    }),
  ];
  if (recent.length > MAX_SOUNDS) lines.push(faint(`and ${counted(recent.length - MAX_SOUNDS)} more`));
  byId("sounds").replaceChildren(...(lines.length ? lines : [faint("None so far.")]));
}

export function showMemory(trace, { bytes, textures, textureCount }) {
  const fill = element("i", bytes > trace.budget ? "problem" : "got");
  fill.style.width = `${Math.min(100 * bytes / trace.budget, 100)}%`;
  byId("memory").replaceChildren(
    line(element("b", "", sizeInWords(bytes)), `of ${sizeInWords(trace.budget)}`),
    element("div", "gauge", fill),
    ...textures.map(([name, width, height, cost]) => line(name, `${width}×${height} · ${sizeInWords(cost)}`)),
    textureCount > textures.length ? faint(`and ${textureCount - textures.length} smaller`) : "",
  );
}
