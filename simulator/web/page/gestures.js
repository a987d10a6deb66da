/**
 * Calls `action` in each event in which a browser may let a page start sound, ask for a permission or open the
 * keyboard. Safari does not count the end of a drag, and does not say so, so `action` must expect to fail.
 */
export function onGesture(action) {
  for (const name of ["touchend", "mouseup", "keydown"]) window.addEventListener(name, action, true);
}
