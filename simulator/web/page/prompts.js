// The small buttons over the game, and the banner that stays until it is closed. index.html has their elements.

const element = (id) => document.getElementById(id);

/** Shows or hides one of the buttons over the game. */
export function showPrompt(id, isShown) {
  element(id).hidden = !isShown;
}

/** Shows a text and a link, which opens in a new tab. */
export function showBanner(text, label, address) {
  element("banner-text").textContent = text;
  element("banner-link").textContent = label;
  element("banner-link").href = address;
  element("banner-close").onclick = () => (element("banner").hidden = true);
  element("banner").hidden = false;
}

/** Folds the overlay's details away, or opens them, and sets the line under its buttons. */
export function arrangeOverlay({ isOpen, footnote }) {
  element("more").open = isOpen;
  element("footnote").textContent = footnote;
}
