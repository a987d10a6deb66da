// Making elements and wording numbers. Text only ever becomes a text node.

export const OUTCOMES = {
  got: "got it", kept: "kept it", raised: "raised", listening: "listening", passed: "no handler", blocked: "blocked",
};

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const titled = (made, title) => Object.assign(made, { title });

export function clock(trace, frame, digits = 2) {
  const seconds = frame / trace.rate;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

export const counted = (number) => number.toLocaleString("en");

export function sizeInWords(bytes) {
  if (bytes >= 2 ** 20) return `${+(bytes / 2 ** 20).toFixed(1)} MiB`;
  return bytes >= 1024 ? `${Math.round(bytes / 1024)} KiB` : `${bytes} B`;
}
