// Passes touches and the mouse to the host.

const POINTER_EVENTS = { pointerdown: "down", pointermove: "move", pointerup: "up", pointercancel: "cancel" };

/** `pointer(kind, id, x, y)` takes page coordinates. */
export function listenForInput(canvas, pointer) {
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
}
