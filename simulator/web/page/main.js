// Loads the game, and connects the browser to the Python host (host/game.py).

import { AudioOutput } from "./audio.js";
import { RunningContext } from "./audio-context.js";
import { Clock } from "./clock.js";
import { DevelopmentServer } from "./development.js";
import { downloadAll } from "./download.js";
import { PageError } from "./errors.js";
import { listenForInput } from "./input.js";
import { GameKeys } from "./keys.js";
import { LostContext } from "./lost-context.js";
import { Motion } from "./motion.js";
import { arrangeOverlay, showPrompt } from "./prompts.js";
import { request, watchConnection } from "./network.js";
import { GAME_FOLDER, importHost, installGame, startPython } from "./python.js";
import { Renderer, RendererError } from "./renderer.js";
import { missingFeature } from "./safari.js";
import { canvas, measurePage, placeCanvas, watchPage } from "./screen.js";
import { RECORDING_NOTICE, offerRecording, openUrl, recordingButton, share } from "./sharing.js";
import { saveIdentity, storage } from "./storage.js";
import { signalRegularly } from "./stuck.js";
import { Typing } from "./typing.js";
import { WakeLock } from "./wake-lock.js";

const CRASHED = "The game stopped because of an error.";
const NO_WEBASSEMBLY = "This game needs WebAssembly, which is off in this browser.";
const isHidden = () => document.hidden || document.visibilityState === "hidden";

/** Resolves to the functions of `window.pocketsim` once the first frame is drawn. `driven` resolves at their use. */
export async function start(settings, overlay, driven) {
  const server = settings.development ? new DevelopmentServer(overlay.notice) : null;
  server?.watch(settings.version);
  if (settings.error) throw new PageError("The game cannot be built. Fix it, and save.", settings.error);
  // First, since making the sound and graphics contexts takes a while.
  const downloads = downloadAll(settings.files, (done) => overlay.progress("Downloading…", done));
  Promise.all(Object.values(downloads)).then(
    () => overlay.progress("Starting…", 1),
    () => {}, // `load` reports it
  );
  const page = new GamePage(settings, overlay, server);
  try {
    await page.load(downloads, driven);
  } catch (error) {
    if (!page.crashed) page.print("stderr", `${error.message}\n${error.details ?? ""}`.trim());
    throw error;
  }
  return page.testInterface();
}

class GamePage {
  crashed = null; // the error, once the game has raised one
  #clock = new Clock();
  #motion = new Motion();
  #sound = new RunningContext((isLocked) => showPrompt("sound", isLocked));
  #wakeLock = new WakeLock();
  #afterFrame = new MessageChannel(); // its message comes after the frame is shown; Safari has no idle callback
  #paused = false;
  #settings;
  #overlay;
  #server;
  #renderer;
  #graphics;
  #audio;
  #typing;
  #keys;
  #host;

  constructor(settings, overlay, server) {
    [this.#settings, this.#overlay, this.#server] = [settings, overlay, server];
  }

  print(stream, text) {
    (stream === "stdout" ? console.log : console.warn)(text);
    this.#server?.print(stream, text);
  }

  async load(downloads, driven) {
    const settings = this.#settings;
    this.#renderer = this.#makeRenderer();
    if (!window.WebAssembly) throw new PageError(missingFeature("WebAssembly", NO_WEBASSEMBLY));
    const downloaded = Promise.all(Object.values(downloads));
    const started = startPython(settings, downloads, this.print.bind(this));
    // The host is imported while the game may still be on its way.
    const [pyodide, { BrowserGame }] = await Promise.all([started, started.then(importHost), downloaded]);
    installGame(pyodide, await downloads.game, settings.folder);
    const read = (file) => pyodide.FS.readFile(`${GAME_FOLDER}/${file}`);
    this.#audio = new AudioOutput(this.#sound, settings.sounds, read, (text) => this.print("stderr", text));
    signalRegularly(pyodide, pyodide.pyimport("simulator.session.watchdog").listen_for_signals());
    if (settings.usesMotion) await this.#motion.ask(this.#overlay, driven);
    this.#host = BrowserGame(GAME_FOLDER, this.#services(), this.#facts());
    this.#run(() => this.#host.launch());
    if (this.crashed) throw this.crashed;
    this.#overlay.hide();
    this.#listen();
    this.#advance(1);
    this.#followVisibility();
    requestAnimationFrame(this.#refresh);
    // Last, so that the worker finds the files in the browser's cache, and does not delay the start.
    if (!settings.development) keepOffline();
  }

  testInterface() {
    const toJs = (proxy) => {
      const value = proxy.toJs({ dict_converter: Object.fromEntries });
      proxy.destroy();
      return value;
    };
    const functions = {
      texts: () => toJs(this.#host.texts()),
      recording: () => this.#host.recording(),
      frame: () => this.#host.frame,
      pause: () => void (this.#paused = true),
      resume: () => void (this.#paused = false),
      step: (frames = 1) => this.#advance(frames),
      replay: (recording, { draw = false, frames = -1, progress = () => {} } = {}) => {
        this.#paused = true;
        return this.#renderer.showingLastFrame(() => toJs(this.#host.replay(recording, draw, frames, progress)));
      },
    };
    const unlessCrashed = (action) => (...values) => {
      const result = this.crashed ? undefined : action(...values);
      if (this.crashed) throw new Error(`${this.crashed.plain}\n${this.crashed.details}`);
      return result;
    };
    return Object.fromEntries(Object.entries(functions).map(([name, action]) => [name, unlessCrashed(action)]));
  }

  #makeRenderer() {
    const texture = (key) => {
      const result = this.#host.texture(key);
      const content = result.toJs();
      result.destroy();
      return content;
    };
    try {
      const renderer = new Renderer(canvas, texture, { preserveDrawingBuffer: false });
      this.#graphics = new LostContext(renderer, this.#overlay, () => {
        if (!this.#host) return;
        this.#followVisibility();
        this.#run(() => this.#host.draw());
      });
      return renderer;
    } catch (error) {
      throw error instanceof RendererError ? new PageError(missingFeature("WebGL 2", error.message)) : error;
    }
  }

  /** What the host may call: `Browser` in host/game.py. */
  #services() {
    return {
      place: placeCanvas,
      draw: (frame) => {
        const buffer = frame.getBuffer("u8");
        try {
          this.#renderer.draw(buffer.data);
        } finally {
          buffer.release();
        }
      },
      sound: (...command) => this.#audio.handle(...command),
      is_paused: () => this.#paused,
      ...storage,
      notice: this.#overlay.notice,
      open_typing: (text, label) => this.#typing.open(text, label),
      close_typing: () => this.#typing.close(),
      request: (id, details, body) => {
        const reply = (outcome) => this.#run(() => this.#host.replied(id, ...outcome));
        request(JSON.parse(details), body.toJs()).then(reply);
      },
      open_url: openUrl,
      share: (text, url) => void share(text, url, this.#overlay.notice),
      offer_recording: (text) => offerRecording(`${this.#settings.name}.jsonl`, text),
      ended: () => {
        const again = () => {
          this.#overlay.hide();
          this.#run(() => this.#host.relaunch());
        };
        this.#overlay.show("The game has ended.", "", [{ label: "Play again", action: again }]);
      },
      crashed: (details, message) => this.#crash(details, message),
    };
  }

  #facts() {
    const gl = canvas.getContext("webgl2");
    const seed = new URLSearchParams(location.search).get("seed");
    return JSON.stringify({
      page: measurePage(),
      save: saveIdentity(this.#settings),
      seed: /^\d{1,15}$/.test(seed) ? Number(seed) : crypto.getRandomValues(new Uint32Array(1))[0],
      language: navigator.language,
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      utc_offset: -new Date().getTimezoneOffset(),
      max_texture_size: gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? 2048,
      has_motion: this.#motion.available,
      has_vibration: "vibrate" in navigator && navigator.maxTouchPoints > 0,
    });
  }

  #listen() {
    const host = this.#host;
    const input = (action) => {
      this.#server?.record(host);
      return this.#run(action);
    };
    listenForInput(canvas, (...event) => input(() => host.pointer(...event)));
    this.#keys = new GameKeys(host.keys, input);
    this.#typing = new Typing({
      edit: (text) => input(() => host.edit_text(text)),
      press: (character) => input(() => host.press_text_key(character)),
      cover: (top) => this.#run(() => host.cover(top)),
      stepNow: () => {
        if (!this.#isPlaying()) return;
        this.#clock.tookStepEarly();
        this.#advance(1);
      },
    });
    this.#afterFrame.port1.onmessage = () => this.#run(() => host.catch_up());
    watchConnection((online) => this.#run(() => host.set_online(online)));
    watchPage(() => this.#run(() => host.resize(JSON.stringify(measurePage()))));
    document.addEventListener("visibilitychange", () => this.#followVisibility());
    window.addEventListener("pagehide", () => this.#followVisibility(true));
    window.addEventListener("pageshow", () => this.#followVisibility());
  }

  /** Suspends the game while the player cannot see it. */
  #followVisibility(isLeaving = false) {
    const hidden = isLeaving || isHidden() || this.#graphics.hasLasted;
    this.#run(() => this.#host.set_hidden(hidden));
    const isLive = !hidden && !this.crashed;
    this.#sound.setAudible(isLive);
    this.#wakeLock.set(isLive && this.#settings.usesMotion);
    this.#clock.reset();
    this.#server?.upload(hidden);
  }

  #isPlaying() {
    return !this.#paused && !isHidden() && !this.#graphics.isLost;
  }

  #refresh = (milliseconds) => {
    if (this.crashed) return;
    requestAnimationFrame(this.#refresh);
    const steps = this.#clock.stepsAt(milliseconds);
    if (steps && this.#isPlaying()) this.#advance(steps);
  };

  #advance(steps) {
    const reading = this.#motion.take();
    this.#run(() => {
      if (reading && this.#settings.usesMotion) this.#host.motion(...reading);
      this.#keys.poll();
      if (this.#host.advance(steps)) this.#afterFrame.port2.postMessage(null);
    });
  }

  /** The host reports the game's exceptions itself. This catches the rest, such as running out of memory. */
  #run(action) {
    try {
      return this.crashed ? undefined : action();
    } catch (error) {
      this.#crash(String(error));
    }
  }

  #crash(details, message = CRASHED) {
    const button = recordingButton(`${this.#settings.name}-crash.jsonl`, () => this.#host.recording(true));
    this.crashed = new PageError(message, details, [button]);
    this.#overlay.fail(message, details, this.crashed.buttons);
    // Under `serve`, the player is the developer.
    arrangeOverlay({ isOpen: Boolean(this.#server), footnote: RECORDING_NOTICE });
    this.#sound.setAudible(false);
    this.#wakeLock.set(false);
    this.#typing?.close();
    this.print("stderr", details);
    this.#server?.record(this.#host);
  }
}

async function keepOffline() {
  try {
    await navigator.serviceWorker.register("service-worker.js", { updateViaCache: "none" });
  } catch {
    // Plain HTTP and some frames have no service workers. The game runs all the same.
  }
}
