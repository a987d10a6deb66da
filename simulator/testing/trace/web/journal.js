// The list of events. Only the rows in view exist, so an hour's worth scrolls as lightly as a second's.

const ROW = 28, MAX_CHIPS = 3;
const FILTERS = {
  Input: ["touch", "gesture", "text"], Moves: ["move"], Sensors: ["sensor"], System: ["system", "stack"],
  Sounds: ["sound"], Prints: ["print"],
};

const isRouted = ({ route }) => route.verdicts.length > 0 || route.remark !== "";

function journalView(trace, choose) {
  const list = byId("list"), rows = byId("rows"), search = byId("search");
  const present = new Set(trace.events.map((event) => event.kind)), hidden = new Set(FILTERS.Moves);
  let shown = [], routed = [], frame = 0, chosen = null;

  for (const [name, kinds] of Object.entries(FILTERS)) {
    if (!kinds.some((kind) => present.has(kind))) continue;
    const button = element("button", `chip ${kinds[0]}`, name);
    button.ariaPressed = !hidden.has(kinds[0]);
    button.onclick = () => {
      for (const kind of kinds) if (!hidden.delete(kind)) hidden.add(kind);
      button.ariaPressed = !hidden.has(kinds[0]);
      filter();
      choose(null);
    };
    byId("filters").append(button);
  }
  search.oninput = () => {
    filter();
    choose(null);
  };
  rows.onclick = ({ target }) => {
    const row = target.closest(".row");
    if (row) choose(shown[row.dataset.index]);
  };
  list.onscroll = paint;
  new ResizeObserver(paint).observe(list);
  filter();

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = ({ title, detail, route }) => {
      const text = [title, detail, ...route.verdicts.map(({ layer, outcome }) => `${layer} ${outcome}`)].join(" ");
      return words.every((word) => text.toLowerCase().includes(word));
    };
    shown = trace.events.filter((event) => !hidden.has(event.kind) && (!words.length || matches(event)));
    routed = shown.filter(isRouted);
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

  function rowFor(event, index, isCurrent) {
    const verdicts = event.route.verdicts.filter(({ outcome }) => outcome !== "passed");
    const chips = verdicts.slice(0, MAX_CHIPS).map(({ layer, outcome, why }) =>
      Object.assign(element("span", `chip ${outcome}`, layer), { title: why }));
    if (verdicts.length > MAX_CHIPS) chips.push(element("span", "chip passed", `+${verdicts.length - MAX_CHIPS}`));
    const when = event.frame === frame ? "now" : event.frame > frame ? "later" : "";
    const row = element(
      "div", `row ${event.kind} ${when}`, element("time", "", clock(trace, event.frame)), element("i"),
      element("b", "", event.title), element("span", "detail clipped", event.detail), ...chips,
    );
    Object.assign(row, { id: `row-${index}`, role: "option", ariaSelected: isCurrent });
    row.dataset.index = index;
    row.style.top = `${index * ROW}px`;
    return row;
  }

  function paint() {
    const first = Math.max(Math.floor(list.scrollTop / ROW) - 4, 0), current = currentIndex();
    const inView = shown.slice(first, first + Math.ceil(list.clientHeight / ROW) + 8);
    rows.replaceChildren(...inView.map((event, offset) => rowFor(event, first + offset, first + offset === current)));
    if (!shown.length) rows.append(element("p", "faint", "No events match."));
    list.setAttribute("aria-activedescendant", `row-${current}`);
  }

  return {
    // Returns the event to explain.
    show(newFrame, newChosen) {
      [frame, chosen] = [newFrame, newChosen];
      const index = currentIndex(), top = Math.max(index, 0) * ROW;
      if (top < list.scrollTop || top + ROW > list.scrollTop + list.clientHeight) {
        list.scrollTop = top - list.clientHeight / 2;
      }
      paint();
      return shown[index] === chosen ? chosen : routed[lastAt(routed, shown[index]?.frame ?? -1)];
    },
    move(step) {
      const index = currentIndex();
      const isPast = index >= 0 && shown[index].frame < frame;
      const next = shown[isPast ? lastAt(shown, frame) + Math.max(step, 0) : index + step];
      if (next) choose(next);
    },
  };
}
