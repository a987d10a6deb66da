// Measures the page, and puts the canvas where the host asks.

const area = document.getElementById("screen");
const safeArea = document.getElementById("safe-area");
export const canvas = document.getElementById("game");

/** The fields of `Page` in host/browser.py. */
export function measurePage() {
  const outer = area.getBoundingClientRect();
  const inner = safeArea.getBoundingClientRect();
  return {
    width: outer.width,
    height: outer.height,
    density: window.devicePixelRatio,
    insets: [inner.top - outer.top, outer.right - inner.right, outer.bottom - inner.bottom, inner.left - outer.left],
    angle: window.orientation ?? window.screen.orientation?.angle ?? 0,
    handheld: matchMedia("(pointer: coarse)").matches,
  };
}

/** Calls `changed` whenever `measurePage` may give something new. */
export function watchPage(changed) {
  const observer = new ResizeObserver(changed);
  observer.observe(area);
  observer.observe(safeArea);
  window.addEventListener("resize", changed);
  window.addEventListener("orientationchange", changed);
  const watchDensity = () => {
    const query = matchMedia(`(resolution: ${window.devicePixelRatio}dppx)`);
    query.addEventListener("change", () => (changed(), watchDensity()), { once: true });
  };
  watchDensity();
}

/** The box is the canvas before it is turned clockwise about its centre. */
export function placeCanvas(left, top, width, height, quarterTurns) {
  Object.assign(canvas.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
    transform: quarterTurns ? `rotate(${90 * quarterTurns}deg)` : "",
  });
}
