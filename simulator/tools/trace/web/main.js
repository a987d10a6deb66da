// Ties the views to one current frame, which the keys, the buttons and the address can all move.

import { addressKeeper } from "trace/address.js";
import { loadTrace, stateAt } from "trace/data.js";
import { byId, clock } from "trace/dom.js";
import { eventsView } from "trace/events.js";
import { listenToKeys } from "trace/keys.js";
import { showHeading, showMemory, showRoute, showSounds, showStack } from "trace/panels.js";
import { screenView } from "trace/screen.js";
import { timelineView } from "trace/timeline.js";

function show(trace) {
  let frame = 0, chosen = null, playing = null, drawing = false, shownState;

  document.body.classList.add("loaded");
  const showScreen = screenView(trace), showTimeline = timelineView(trace, stopAt);
  const address = addressKeeper(trace, stopAt);
  const events = eventsView(trace, {
    choose: (event) => stopAt(event.frame, event),
    refresh: () => seek(frame),
    pause: () => play(false),
  });
  showHeading(trace, stopAt);

  function seek(to, event = null) {
    [frame, chosen] = [Math.min(Math.max(Math.round(to) || 0, 0), trace.frames), event];
    const state = stateAt(trace, frame);
    showTimeline(frame);
    showRoute(events.show(frame, chosen));
    showSounds(trace, frame, state);
    if (state !== shownState) {
      showStack((shownState = state));
      showMemory(trace, state);
    }
    byId("clock").textContent = clock(trace, frame);
    byId("frame").value = frame;
    address.show(frame);
    draw().catch(fail);
  }

  // A picture takes a moment, so scrubbing skips to the latest that is wanted.
  async function draw() {
    if (drawing) return;
    document.body.ariaBusy = drawing = true;
    for (let drawn; drawn !== frame; ) await showScreen((drawn = frame));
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

  // Several problems may share a frame, so the one in view is remembered.
  let problem = 0;
  function nextProblem() {
    const { problems } = trace;
    if (!problems.length) return;
    const isAtOne = problems[problem].frame === frame;
    problem = isAtOne ? (problem + 1) % problems.length : Math.max(problems.findIndex((one) => one.frame >= frame), 0);
    stopAt(problems[problem].frame);
    byId("problems").children[problem].scrollIntoView({ block: "nearest" });
  }

  const turnPage = (step, { target }) =>
    target.id === "list" ? events.move(step * events.rowsInView()) : stopAt(frame + step * 10 * trace.rate);
  const keys = {
    " ": () => play(!playing),
    ArrowLeft: ({ shiftKey }) => stopAt(frame - (shiftKey ? trace.rate : 1)),
    ArrowRight: ({ shiftKey }) => stopAt(frame + (shiftKey ? trace.rate : 1)),
    PageUp: (event) => turnPage(-1, event),
    PageDown: (event) => turnPage(1, event),
    Home: () => stopAt(0),
    End: () => stopAt(trace.frames),
    ArrowUp: () => events.move(-1),
    ArrowDown: () => events.move(1),
    e: nextProblem,
    "+": () => byId("zoom-in").click(),
    "=": () => byId("zoom-in").click(),
    "-": () => byId("zoom-out").click(),
    0: () => byId("zoom-fit").click(),
    "/": () => byId("search").focus(),
    "?": () => byId("help").showModal(),
  };
  listenToKeys(keys);
  byId("back").onclick = keys.ArrowLeft;
  byId("forward").onclick = keys.ArrowRight;
  byId("play").onclick = keys[" "];
  byId("help-button").onclick = keys["?"];
  byId("help").onclick = () => byId("help").close();
  byId("frame").onfocus = () => play(false); // or play would write over what is typed
  byId("frame").onchange = ({ target }) => stopAt(target.valueAsNumber);
  seek(address.first ?? trace.problems[0]?.frame ?? 1);
}

function stop(message) {
  byId("notice").textContent = message;
  document.body.classList.remove("loaded");
  document.body.ariaBusy = false;
}

function fail(error) {
  stop(`This trace cannot be shown (${error.message}). The file is damaged, or the browser is from before 2023.`);
}

if (byId("end")) loadTrace().then(show).catch(fail);
else stop("This trace is incomplete: the end of the file is missing. Copy it again, or run pocketsim trace again.");
