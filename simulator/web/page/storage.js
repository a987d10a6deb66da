// localStorage for host/saves.py, which chooses the keys and merges. A browser that blocks it throws at any use.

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
