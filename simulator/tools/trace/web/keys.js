// The keyboard. A key keeps its usual meaning where it has one: typing in a field, or scrolling a panel or the page.

import { byId } from "trace/dom.js";

const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

function isTheBrowsers(target, key) {
  if (target.matches("select")) return key === " " || SCROLL_KEYS.includes(key);
  if (target.matches("input")) return !(target.id === "search" && ["ArrowUp", "ArrowDown"].includes(key));
  if (key === " ") return target.matches("button, summary");
  if (!SCROLL_KEYS.includes(key) || target.matches("#list, #timeline")) return false;
  const page = document.documentElement;
  return Boolean(target.closest("aside, #problems")) || page.scrollHeight > page.clientHeight;
}

// `actions` has a function for each key, which is given the event.
export function listenToKeys(actions) {
  addEventListener("keydown", (event) => {
    const { target } = event, key = event.key === "E" ? "e" : event.key;
    if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
    if (key === "Escape") {
      event.preventDefault(); // or a search field would empty itself, and leave its filter on
      target.blur();
    } else if (actions[key] && !isTheBrowsers(target, key)) {
      event.preventDefault();
      actions[key](event);
    }
  });
  // Space presses a button that was reached by Tab. One that was clicked loses the focus, so that Space plays.
  addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
  // So does a list from which the mouse has picked.
  let isPointed = false;
  addEventListener("pointerdown", () => (isPointed = true));
  addEventListener("keydown", () => (isPointed = false));
  addEventListener("change", ({ target }) => isPointed && target.matches("select") && target.blur());
}
