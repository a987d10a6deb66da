// Reading the data in the page, and small things that every view uses. Text only ever becomes a text node.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function blockOf(name, index = 0) {
  const text = atob(byId(`${name}-${index}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

async function inflated(name, index) {
  const stream = blockOf(name, index).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

async function rowsOf(name, make) {
  let frame = 0;
  return parsed(await inflated(name)).map(([gap, ...values]) => ({ frame: (frame += gap), ...make(...values) }));
}

async function loadTrace() {
  const trace = parsed(await inflated("facts"));
  const routes = trace.routes.map(([remark, verdicts]) => ({
    remark,
    verdicts: verdicts.map(([layer, outcome, why, blocks]) => ({ layer, outcome, why, blocks })),
  }));
  trace.events = await rowsOf("events", (kind, title, detail, route) => ({ kind, title, detail, route: routes[route] }));
  trace.sounds = trace.events.filter((event) => event.kind === "sound");
  trace.states = await rowsOf("states", (state) => state);
  trace.fingers = await rowsOf("fingers", (marks) => ({ marks }));
  trace.pictures = parsed(await inflated("pictures"));
  return trace;
}

// The index of the last of these, which are in order, that lies at or before `frame`; -1 if there is none.
function lastAt(items, frame, frameOf = (item) => item.frame) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frameOf(items[middle]) <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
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

function clock(trace, frame, digits = 2) {
  const seconds = frame / trace.rate;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

const counted = (number) => number.toLocaleString("en");

const sizeInWords = (bytes) =>
  bytes >= 2 ** 20 ? `${+(bytes / 2 ** 20).toFixed(1)} MiB` : bytes >= 1024 ? `${Math.round(bytes / 1024)} KiB` : `${bytes} B`;
