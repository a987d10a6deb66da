// localStorage for host/saves.py, which chooses the keys and merges. A browser that blocks it throws at any use.

import { showBanner } from "./prompts.js";
import { isInForeignFrame, isWebKit } from "./safari.js";

const WILL_NOT_LAST =
  "On this page, your progress is lost when the browser closes. To keep it, play in the game's own tab, which " +
  "starts with a new save.";
let hasSaved = false;

/** At the first save, asks the browser to keep it, or tells the player that it will not. */
function protectSaves() {
  if (hasSaved) return;
  hasSaved = true;
  // Safari keeps the storage of another site's frame, such as itch.io's, only for the session.
  if (isWebKit() && isInForeignFrame()) showBanner(WILL_NOT_LAST, "Open in a new tab", location.href);
  else navigator.storage?.persist?.().catch(() => {});
}

function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

/** The storage functions of `Browser` in host/browser.py. */
export const storage = {
  stored_keys: () => attempt(() => JSON.stringify(Object.keys(localStorage)), "[]"),
  load: (key) => attempt(() => localStorage.getItem(key) ?? undefined), // Python takes only undefined for None
  save: (key, text) =>
    attempt(() => {
      localStorage.setItem(key, text);
      protectSaves();
      return true;
    }, false),
  remove: (key) => attempt(() => localStorage.removeItem(key)),
};

/** What tells this game's save from those of the others on its origin. */
export function saveIdentity(settings) {
  // `pocketsim serve` gives every game the same address.
  const address = settings.development ? settings.save.source : new URL(".", location.href).pathname;
  return { ...settings.save, address };
}
