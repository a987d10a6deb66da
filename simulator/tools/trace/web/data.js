// Reading the data in the page.

import { byId } from "trace/dom.js";

export function blockOf(name, index = 0) {
  const text = atob(byId(`${name}-${index}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export async function inflated(name, index) {
  const stream = new Response(blockOf(name, index)).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

async function rowsOf(name, make) {
  let frame = 0;
  return parsed(await inflated(name)).map(([gap, ...values]) => ({ frame: (frame += gap), ...make(...values) }));
}

export async function loadTrace() {
  const trace = parsed(await inflated("metadata"));
  trace.identity = byId("metadata-0").textContent;
  const routes = trace.routes.map(([remark, results]) => ({
    remark,
    results: results.map(([layer, outcome, why, blocks]) => ({ layer, outcome, why, blocks })),
  }));
  const eventOf = (kind, title, detail, route) => ({ kind, title, detail, route: routes[route] });
  trace.events = await rowsOf("events", eventOf);
  trace.sounds = trace.events.filter((event) => event.kind === "sound");
  trace.states = await rowsOf("states", (state) => state);
  trace.fingers = await rowsOf("fingers", (marks) => ({ marks }));
  trace.pictures = parsed(await inflated("pictures"));
  trace.times = parsed(await inflated("times"));
  return trace;
}

// The index of the last of these, which are in order, that lies at or before `frame`; -1 if there is none.
export function lastAt(items, frame, frameOf = (item) => item.frame) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frameOf(items[middle]) <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// How long a frame took, in words; empty if that is not known.
export function timeAt({ times }, frame) {
  const milliseconds = times.milliseconds[frame - times.first];
  return milliseconds === undefined ? "" : `${milliseconds.toFixed(1)} ms ${times.where}`;
}

export const stateAt = (trace, frame) => trace.states[Math.max(lastAt(trace.states, frame), 0)];
