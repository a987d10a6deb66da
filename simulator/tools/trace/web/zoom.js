// The size at which the screen is shown: fitted to its room, or zoomed in and dragged about.

import { byId } from "trace/dom.js";

const BEZEL = 28, MAX_FITTED = 2;
const LEVELS = [0.5, 0.75, 1, 1.5, 2, 3, 4, 6]; // the page's pixels for one of the device's points

// Returns a function to call with the screen's size in points.
export function zoomer(size) {
  const room = byId("room"), view = byId("view"), glass = byId("glass");
  let level = null; // or fitted

  function fitted() {
    const zoom = Math.min((room.clientWidth - BEZEL) / size[0], (room.clientHeight - BEZEL) / size[1], MAX_FITTED);
    return zoom >= 1 && zoom < 1.15 ? 1 : zoom; // pixel for pixel is sharper than a little larger
  }

  function resize() {
    const zoom = level ?? fitted();
    glass.style.cssText = `width: ${size[0] * zoom}px; height: ${size[1] * zoom}px`;
    view.classList.toggle("zoomed", level !== null);
    byId("zoom-fit").textContent = level ? `${100 * level}%` : "Fit";
  }

  // What is under the pointer, or else in the middle, stays where it is.
  function zoomTo(wanted, pointer) {
    const frame = view.getBoundingClientRect(), before = glass.getBoundingClientRect();
    const x = pointer?.clientX ?? frame.left + frame.width / 2, y = pointer?.clientY ?? frame.top + frame.height / 2;
    level = wanted;
    resize();
    const after = glass.getBoundingClientRect();
    view.scrollLeft += after.left + (x - before.left) / before.width * after.width - x;
    view.scrollTop += after.top + (y - before.top) / before.height * after.height - y;
  }

  const larger = (factor) => LEVELS.find((one) => one > (level ?? fitted()) * factor) ?? LEVELS.at(-1);
  byId("zoom-in").onclick = () => zoomTo(larger(1.1));
  byId("zoom-out").onclick = () => zoomTo(LEVELS.findLast((one) => one < level && one > fitted()) ?? null);
  byId("zoom-fit").onclick = () => zoomTo(null);
  view.ondblclick = (event) => zoomTo(level ? null : larger(1.9), event);
  view.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
    if (buttons === 1 && pointerType === "mouse") view.scrollBy(-movementX, -movementY);
  };
  new ResizeObserver(resize).observe(room);

  return (newSize) => {
    size = newSize;
    resize();
  };
}
