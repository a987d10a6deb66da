// Passes touches, the mouse and keys to the host.

const POINTER_EVENTS = { pointerdown: "down", pointermove: "move", pointerup: "up", pointercancel: "cancel" };
const KEYS = { Enter: "\n", Backspace: "\b" };

/** `pointer(kind, id, x, y)` takes page coordinates. `key(text)` returns whether the game took it. */
export function listenForInput(canvas, { pointer, key }) {
  const down = new Set();
  const cancel = (id) => down.delete(id) && pointer("cancel", id, 0, 0);

  for (const [name, kind] of Object.entries(POINTER_EVENTS)) {
    // Only the press must be on the canvas: a drag may leave it.
    (kind === "down" ? canvas : window).addEventListener(name, (event) => {
      const id = event.pointerId;
      if (kind === "down" ? event.button !== 0 : !down.has(id)) return;
      // A button that was released outside the frame, or over a menu, sent no event.
      if (kind === "move" && event.pointerType === "mouse" && !event.buttons) return cancel(id);
      if (kind === "down") down.add(id);
      else if (kind !== "move") down.delete(id);
      pointer(kind, id, event.clientX, event.clientY);
      if (kind === "down" && event.isTrusted) canvas.setPointerCapture(id);
      if (kind === "down") window.focus(); // in a frame, for the keys
    });
  }

  // Safari would otherwise zoom on a double tap or a pinch, and magnify on a long press.
  for (const name of ["touchstart", "gesturestart", "contextmenu", "dblclick"]) {
    canvas.parentElement.addEventListener(name, (event) => event.cancelable && event.preventDefault(), {
      passive: false,
    });
  }

  window.addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey); // AltGr is reported as Ctrl+Alt
    const text = KEYS[event.key] ?? ([...event.key].length === 1 ? event.key : "");
    if (text && !isShortcut && key(text)) event.preventDefault();
  });
}

/** Calls `action` in each event in which a browser lets a page start sound or ask for a permission. */
export function onGesture(action) {
  for (const name of ["touchend", "mouseup", "keydown"]) window.addEventListener(name, action, true);
}
