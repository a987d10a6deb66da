// Inlined in index.html, so that it can show a message even when no other file loads. It keeps to the syntax of
// iOS 11, so that an old iPhone can be told that it is too old.

(function () {
  "use strict";

  const NOTICE_MILLISECONDS = 8000;
  const TOO_OLD =
    "This browser is too old to run the game. An iPhone or iPad needs iOS 16.4 or later. Elsewhere, update the browser.";
  const MOST_CROPPED = 0.12; // of the preview's width or height
  const element = (id) => document.getElementById(id);
  const settings = JSON.parse(element("settings").textContent);
  const reload = { label: "Reload", action: () => location.reload() };
  const preview = element("preview");
  let noticeTimer;
  let markDriven;
  const driven = new Promise((resolve) => (markDriven = resolve)); // once a program uses window.pocketsim

  /** Shows the picture of the game's first frame that was drawn for a page like this one: see export/previews.py. */
  function showPreview() {
    const isHandheld = matchMedia("(pointer: coarse)").matches;
    const turn = "orientation" in window ? window.orientation : (window.screen.orientation || { angle: 0 }).angle;
    const angle = (turn + 360) % 360;
    const alike = (settings.previews || []).filter((page) => page.isWide === innerWidth > innerHeight);
    const page = alike.find((page) => isHandheld && page.angle === angle) || alike.find((page) => page.angle === null);
    element("overlay").classList.toggle("previewing", Boolean(page));
    preview.hidden = !page;
    if (!page) return;
    const screen = element("screen").getBoundingClientRect();
    const [width, height] = page.quarterTurns % 2 ? [screen.height, screen.width] : [screen.width, screen.height];
    const nearlyFits = Math.abs(Math.log(width / height / page.shape)) < MOST_CROPPED;
    Object.assign(preview.firstChild.style, {
      width: `${width}px`,
      height: `${height}px`,
      transform: `translate(-50%, -50%) rotate(${90 * page.quarterTurns}deg)`,
      objectFit: page.backdrop && nearlyFits ? "cover" : "contain",
      backgroundImage: page.backdrop ? `url(${page.backdrop})` : "",
    });
    preview.firstChild.src = page.picture;
  }

  /** It fades, since the game may begin by fading in from black. A program gets the game's own pixels at once. */
  function endPreview() {
    window.removeEventListener("resize", showPreview);
    element("overlay").classList.remove("previewing");
    preview.classList.add("fading");
    preview.ontransitionend = () => preview.remove();
    driven.then(() => preview.remove());
  }

  const overlay = {
    /** Shows how the loading goes. */
    progress(text, fraction) {
      if (element("progress").hidden) return;
      // It is called for each piece that arrives, and each change has the page laid out again.
      if (element("message").textContent !== text) element("message").textContent = text;
      if (fraction === 1 || fraction > element("progress").value + 0.02) element("progress").value = fraction;
    },

    /** Covers the game with a message. Each button is {label, action}. */
    show(text, details, buttons) {
      element("progress").hidden = true;
      element("message").textContent = text;
      element("details").textContent = details || "";
      element("details").hidden = !details;
      element("buttons").textContent = "";
      for (const { label, action } of buttons) {
        const button = element("buttons").appendChild(document.createElement("button"));
        button.textContent = label;
        button.addEventListener("click", action);
      }
      element("overlay").hidden = false;
    },

    fail(text, details, buttons) {
      endPreview();
      overlay.show(text, details, (buttons || []).concat(reload));
    },

    isShown() {
      return !element("overlay").hidden;
    },

    hide() {
      endPreview();
      element("overlay").hidden = true;
      // A slow start must not use up the time for reading a notice.
      if (!element("notice").hidden) overlay.notice(element("notice").textContent);
    },

    /** Shows a line over the game for a few seconds, or hides it if the text is empty. */
    notice(text) {
      element("notice").textContent = text;
      element("notice").hidden = !text;
      clearTimeout(noticeTimer);
      noticeTimer = setTimeout(() => (element("notice").hidden = true), NOTICE_MILLISECONDS);
    },
  };

  async function start() {
    if (location.protocol === "file:") {
      throw {
        plain:
          "A browser cannot run this game from a file:// address. Put the folder on a web server, or run " +
          "this command in it and open http://localhost:8000.",
        details: "python -m http.server --bind localhost",
      };
    }
    const address = new URL(settings.app + "main.js", location.href).href;
    const main = await import(address).catch((error) => {
      if (error instanceof SyntaxError) throw error;
      throw { plain: "The game could not be downloaded. Check the connection, and reload.", details: String(error) };
    });
    return main.start(settings, overlay, driven);
  }

  showPreview();
  window.addEventListener("resize", showPreview);
  // A player who is asked to tap will tap a button in the picture.
  element("overlay").addEventListener("click", ({ target, currentTarget }) => {
    const button = element("buttons").firstChild;
    if (button && target === currentTarget && currentTarget.classList.contains("previewing")) button.click();
  });
  const game = start().catch((error) => {
    throw error instanceof SyntaxError ? { plain: TOO_OLD, details: String(error) } : error;
  });
  game.catch((error) => {
    if (error.plain) overlay.fail(error.plain, error.details, error.buttons);
    else overlay.fail("The game could not start.", String(error));
  });

  const ready = game.then(
    () => undefined,
    (error) => Promise.reject(error.plain ? new Error(`${error.plain}\n${error.details || ""}`.trim()) : error),
  );
  ready.catch(() => {}); // shown above
  window.pocketsim = {
    get ready() {
      markDriven();
      return ready;
    },
  };
  for (const name of ["texts", "recording", "frame", "pause", "resume", "step", "replay"]) {
    window.pocketsim[name] = (...values) => window.pocketsim.ready.then(() => game).then((api) => api[name](...values));
  }
})();
