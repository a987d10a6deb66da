// The current frame in the page's address, as #600.

const INTERVAL = 400; // milliseconds; Safari refuses more frequent changes

export function addressKeeper(trace, seek) {
  let frame, timer = null;
  const named = () => location.hash.match(/^#(\d+)$/)?.[1];
  function write() {
    clearTimeout(timer);
    timer = null;
    history.replaceState({ trace: trace.identity }, "", `#${frame}`);
  }
  addEventListener("hashchange", () => seek(named() ?? frame));
  addEventListener("blur", write); // as when the address is clicked, to be copied
  return {
    // The history's state outlives a reload, and shows when the address was written by an earlier trace of this name.
    first: history.state && history.state.trace !== trace.identity ? undefined : named(),
    show(newFrame) {
      frame = newFrame;
      timer ??= setTimeout(write, INTERVAL);
    },
  };
}
