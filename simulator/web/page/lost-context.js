const PATIENCE_MILLISECONDS = 3000;
const LOST = "The browser has stopped showing the game's graphics. Reload to go on.";

/** Notes that the WebGL context is lost, and offers a reload if that lasts, since it may never come back. */
export class LostContext {
  isLost = false;
  /** Whether it has lasted so long that the game should be suspended, which lets it save. */
  hasLasted = false;

  /** `changed()` is called when `hasLasted` becomes true, and when the context is back. */
  constructor(renderer, overlay, changed) {
    let timer;
    let isOffered = false;
    renderer.canvas.addEventListener("webglcontextlost", () => {
      this.isLost = true;
      overlay.notice("Restoring the graphics…");
      timer = setTimeout(() => {
        this.hasLasted = true;
        overlay.notice("");
        changed();
        isOffered = !overlay.isShown(); // a crash's message says more
        if (isOffered) overlay.fail(LOST);
      }, PATIENCE_MILLISECONDS);
    });
    renderer.onrestored = () => {
      clearTimeout(timer);
      if (isOffered) overlay.hide();
      isOffered = false;
      this.isLost = false;
      this.hasLasted = false;
      overlay.notice("");
      changed();
    };
  }
}
