// The list of events. Only the rows in view exist, so an hour's worth scrolls as quickly as a second's.

import { lastAt } from "trace/data.js";
import { OUTCOMES, byId, clock, element, titled } from "trace/dom.js";

const ROW = 28, MAX_CHIPS = 3;
const FILTERS = {
  Input: ["touch", "gesture", "text"], Moves: ["move"], Sensors: ["sensor"], System: ["system", "stack"],
  Network: ["network"], Sounds: ["sound"], Prints: ["print"],
};

const isRouted = ({ route }) => route.results.length > 0 || route.remark !== "";
const resultText = ({ layer, outcome }) => `${layer} ${OUTCOMES[outcome]}`;

// The layers' results that explain why an event matches; none if its own words do, and null if it does not match.
// The words that are not the event's own must all be in one layer's result, or "Play blocked" would find any blocking.
function matchesOf({ title, detail, route }, words) {
  const own = `${title} ${detail}`.toLowerCase(), rest = words.filter((word) => !own.includes(word));
  if (!rest.length) return [];
  const hasAll = (result) => rest.every((word) => ` ${resultText(result)}`.toLowerCase().includes(` ${word}`));
  const found = route.results.filter(hasAll);
  return found.length ? found : null;
}

export function eventsView(trace, { choose, refresh, pause }) {
  const list = byId("list"), rows = byId("rows"), search = byId("search");
  const present = new Set(trace.events.map((event) => event.kind)), hidden = new Set(FILTERS.Moves);
  let shown = [], explainable = [], words = [], frame = 0, chosen = null;

  for (const [name, kinds] of Object.entries(FILTERS)) {
    if (!kinds.some((kind) => present.has(kind))) continue;
    const button = element("button", `chip ${kinds[0]}`, name);
    button.ariaPressed = !hidden.has(kinds[0]);
    button.onclick = () => {
      for (const kind of kinds) if (!hidden.delete(kind)) hidden.add(kind);
      button.ariaPressed = !hidden.has(kinds[0]);
      filter();
      refresh();
    };
    byId("filters").append(button);
  }
  let isNewSearch = true;
  search.oninput = () => {
    isNewSearch = true;
    filter();
    refresh();
    revealCurrent();
  };
  // Enter goes to the first match and then to each in turn; with Shift, backwards.
  search.onkeydown = ({ key, shiftKey }) => {
    if (key !== "Enter" || !shown.length) return;
    const first = shiftKey ? -1 : 0, next = currentIndex() + (shiftKey ? -1 : 1);
    choose(shown.at(isNewSearch ? first : next % shown.length));
    isNewSearch = false;
    revealCurrent();
  };
  rows.onpointerdown = pause; // play would replace the row before the button came up
  rows.onclick = ({ target }) => {
    const row = target.closest(".row");
    if (row) choose(shown[row.dataset.index]);
  };
  let paintedAt;
  list.onscroll = () => list.scrollTop !== paintedAt && paint();
  new ResizeObserver(paint).observe(list);
  filter();

  function filter() {
    words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    shown = trace.events.filter((event) => !hidden.has(event.kind) && (!words.length || matchesOf(event, words)));
    explainable = trace.events.filter((event) => isRouted(event) && !(event.kind === "move" && hidden.has("move")));
    rows.style.height = `${shown.length * ROW}px`;
  }

  // The event that was picked; or else, of the latest frame that has any, the last one that went to the layers.
  function currentIndex() {
    const last = lastAt(shown, frame);
    let found = -1;
    for (let index = last; index >= 0 && shown[index].frame === shown[last].frame; index--) {
      if (shown[index] === chosen) return index;
      if (found < 0 && isRouted(shown[index])) found = index;
    }
    return found < 0 ? last : found;
  }

  // In a small window the page scrolls too, and its footer may cover the list.
  function revealCurrent() {
    (byId(`row-${currentIndex()}`) ?? rows.firstElementChild)?.scrollIntoView({ block: "nearest" });
  }

  function chipsFor(event) {
    const found = matchesOf(event, words);
    const results = found.length ? found : event.route.results.filter(({ outcome }) => outcome !== "passed");
    const chips = results.slice(0, MAX_CHIPS).map((result) => {
      const outcome = found.length ? element("span", "", ` ${OUTCOMES[result.outcome]}`) : "";
      const chip = element("span", `chip ${result.outcome}`, element("span", "layer clipped", result.layer), outcome);
      return titled(chip, `${resultText(result)}: ${result.why}`);
    });
    if (results.length > MAX_CHIPS) chips.push(element("span", "chip passed more", `+${results.length - MAX_CHIPS}`));
    return chips.length ? element("span", found.length ? "chips found" : "chips", ...chips) : "";
  }

  function rowFor(event, index, isCurrent) {
    const when = event.frame === frame ? "now" : event.frame > frame ? "later" : "";
    const row = element(
      "div", `row ${event.kind} ${when}`, element("time", "", clock(trace, event.frame)), element("i"),
      element("b", "", event.title), titled(element("span", "detail clipped", event.detail), event.detail),
      chipsFor(event),
    );
    Object.assign(row, { id: `row-${index}`, role: "option", ariaSelected: isCurrent });
    row.dataset.index = index;
    row.style.top = `${index * ROW}px`;
    return row;
  }

  function paint() {
    paintedAt = list.scrollTop;
    const first = Math.max(Math.floor(paintedAt / ROW) - 4, 0), current = currentIndex();
    const inView = shown.slice(first, first + Math.ceil(list.clientHeight / ROW) + 8);
    rows.replaceChildren(...inView.map((event, offset) => rowFor(event, first + offset, first + offset === current)));
    if (!shown.length) rows.append(element("p", "faint", "No events match."));
    list.setAttribute("aria-activedescendant", `row-${current}`);
  }

  return {
    // Returns the event to explain: the one that was picked, or else the latest input, listed or not.
    show(newFrame, newChosen) {
      [frame, chosen] = [newFrame, newChosen];
      const top = Math.max(currentIndex(), 0) * ROW;
      if (top < list.scrollTop || top + ROW > list.scrollTop + list.clientHeight) {
        list.scrollTop = top - list.clientHeight / 2;
      }
      paint();
      return chosen ?? explainable[lastAt(explainable, frame)];
    },
    move(step) {
      const index = currentIndex(), isPast = index >= 0 && shown[index].frame < frame;
      const from = isPast ? lastAt(shown, frame) + (step < 0 ? 1 : 0) : index;
      const next = shown[Math.min(Math.max(from + step, 0), shown.length - 1)];
      if (next && Math.sign(next.frame - frame) !== -Math.sign(step)) choose(next);
      revealCurrent();
    },
    rowsInView: () => Math.max(Math.floor(list.clientHeight / ROW) - 1, 1),
  };
}
