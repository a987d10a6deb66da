// The game's storage, in localStorage. The key does not depend on the address, which itch.io changes at each upload.

export class SavedGame {
  #key;
  #notice;
  #warned = false;

  constructor(id, notice) {
    this.#key = `pocketsim:${id}`;
    this.#notice = notice;
  }

  /** JSON text, or an empty string if nothing is saved. */
  read() {
    try {
      return localStorage.getItem(this.#key) ?? "";
    } catch {
      return ""; // `write` tells the player
    }
  }

  /** A `suffix` writes beside the saved game, and leaves that as it is. */
  write(text, suffix = "") {
    try {
      localStorage.setItem(this.#key + suffix, text);
    } catch {
      if (!this.#warned) this.#notice("Progress cannot be saved: this browser's storage is blocked or full.");
      this.#warned = true;
    }
  }
}
