// Ties the views to one current frame, which the keys, the buttons and the address can all move.

async function main() {
  const trace = await loadTrace();
  let frame = 0, chosen = null, playing = null, drawing = false, shownState, addressTimer;

  const showScreen = screenView(trace);
  const showTimeline = timelineView(trace, stopAt);
  const journal = journalView(trace, (event) => (event ? stopAt(event.frame, event) : seek(frame)));
  showHeading(trace, stopAt);
  const stateAt = (at) => trace.states[Math.max(lastAt(trace.states, at), 0)];

  function seek(to, event = null) {
    [frame, chosen] = [Math.min(Math.max(Math.round(to) || 0, 0), trace.frames), event];
    const state = stateAt(frame);
    showTimeline(frame);
    showRoute(trace, journal.show(frame, chosen));
    showSounds(trace, frame, state);
    if (state !== shownState) {
      showStack((shownState = state));
      showMemory(trace, state);
    }
    byId("clock").textContent = clock(trace, frame);
    byId("frame").value = frame;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", `#${frame}`), 300);
    draw().catch(fail);
  }

  // A picture takes a moment, so scrubbing skips to the latest that is wanted.
  async function draw() {
    if (drawing) return;
    document.body.ariaBusy = drawing = true;
    for (let drawn; drawn !== frame; ) await showScreen((drawn = frame), stateAt(frame));
    document.body.ariaBusy = drawing = false;
  }

  function stopAt(to, event) {
    play(false);
    seek(to, event);
  }

  function play(wanted) {
    cancelAnimationFrame(playing);
    playing = null;
    byId("play").ariaPressed = wanted;
    let position = frame < trace.frames ? frame : 0, before;
    const tick = (now) => {
      position += Math.min(now - (before ?? now), 250) / 1000 * trace.rate * byId("speed").value;
      before = now;
      playing = requestAnimationFrame(tick);
      (position < trace.frames ? seek : stopAt)(position);
    };
    if (wanted) playing = requestAnimationFrame(tick);
  }

  const problemFrames = trace.problems.map((problem) => problem.frame).sort((one, other) => one - other);
  const keys = {
    " ": () => play(!playing),
    ArrowLeft: ({ shiftKey }) => stopAt(frame - (shiftKey ? trace.rate : 1)),
    ArrowRight: ({ shiftKey }) => stopAt(frame + (shiftKey ? trace.rate : 1)),
    PageUp: () => stopAt(frame - 10 * trace.rate),
    PageDown: () => stopAt(frame + 10 * trace.rate),
    Home: () => stopAt(0),
    End: () => stopAt(trace.frames),
    ArrowUp: () => journal.move(-1),
    ArrowDown: () => journal.move(1),
    e: () => stopAt(problemFrames.find((at) => at > frame) ?? problemFrames[0] ?? frame),
    "/": () => byId("search").focus(),
    "?": () => byId("help").showModal(),
  };
  onkeydown = (event) => {
    const { target } = event, key = event.key === "E" ? "e" : event.key;
    if (key === "Escape") target.blur();
    const isTheTargets = target.matches("button") ? key === " "
      : target.matches("input, select") && !(target.id === "search" && ["ArrowUp", "ArrowDown"].includes(key));
    if (!keys[key] || isTheTargets || event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
    event.preventDefault();
    keys[key](event);
  };
  // Space presses a button that was reached by Tab. One that was clicked lets go of it, so that Space plays.
  onclick = ({ target, detail }) => {
    if (detail) target.closest("button")?.blur();
  };
  byId("back").onclick = keys.ArrowLeft;
  byId("forward").onclick = keys.ArrowRight;
  byId("play").onclick = keys[" "];
  byId("help-button").onclick = keys["?"];
  byId("help").onclick = () => byId("help").close();
  byId("frame").onchange = ({ target }) => stopAt(target.valueAsNumber);
  const addressed = () => location.hash.match(/^#(\d+)$/)?.[1];
  onhashchange = () => stopAt(addressed() ?? frame);
  seek(addressed() ?? trace.problems[0]?.frame ?? 1);
}

function fail(error) {
  byId("facts").textContent = `This trace cannot be shown: ${error.message}. It needs a browser from 2023 or later.`;
  throw error;
}

main().catch(fail);
