// Typing, through a text field that is out of sight. It opens the phone's own keyboard, and the browser does the
// accents, composition, dictation, autocorrection and pasting in it. host/text_input.py turns its text into events.

import { showPrompt } from "./prompts.js";
import { isInForeignFrame, isWebKit } from "./safari.js";

// A frame is not told of the keyboard. These shares of the page's height are about the most that one covers.
const ASSUMED_COVER = { portrait: 0.5, landscape: 0.65 };
const MIN_KEYBOARD_HEIGHT = 40; // less than this is a bar of the browser's

export class Typing {
  #field = document.getElementById("typing");
  #host;
  #isHandheld = matchMedia("(pointer: coarse)").matches;
  #isOpen = false; // the game's keyboard is up
  #label; // of the TextField that has the focus; undefined if a layer's on_text gets the typing
  #isComposing = false;
  #isInTap = false;
  #hasRisen = false; // the phone's keyboard, since the field was given the focus

  /**
   * `host` has `edit(text)`, `press(character)` and `cover(top)`, and `stepNow()`, which runs the game's next step.
   */
  constructor(host) {
    this.#host = host;
    const field = this.#field;
    field.addEventListener("input", () => this.#edited());
    field.addEventListener("compositionstart", () => (this.#isComposing = true));
    field.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#edited();
    });
    field.addEventListener("keydown", (event) => this.#keyDown(event));
    field.addEventListener("focus", () => this.#report());
    field.addEventListener("blur", () => this.#report());
    for (const name of ["resize", "scroll"]) window.visualViewport?.addEventListener(name, () => this.#report());

    const screen = document.getElementById("screen");
    screen.addEventListener("touchend", () => this.#tapped());
    screen.addEventListener("mouseup", () => this.#isOpen && this.#focus());
    document.getElementById("type").addEventListener("click", () => this.#focus());
    document.getElementById("paste").addEventListener("click", () => this.#paste());
    // A press anywhere else would take the focus, and close the keyboard.
    window.addEventListener("mousedown", (event) => this.#isOpen && event.preventDefault());
  }

  /** The game has shown its keyboard, or the text before its caret has changed. `label` is a TextField's. */
  open(text, label) {
    const field = this.#field;
    // A composition may run past a field's limit on its way to a shorter text.
    const mayCompose = this.#isComposing && label === this.#label && text !== "" && field.value.startsWith(text);
    this.#label = label;
    field.setAttribute("aria-label", label || "Text");
    // A layer's own on_text may drop characters, and a correction would then delete too many.
    field.setAttribute("autocorrect", this.#isControl ? "on" : "off");
    field.spellcheck = this.#isControl;
    if (field.value !== text && !mayCompose) {
      field.value = text;
      this.#isComposing = false;
    }
    if (this.#isOpen) return;
    this.#isOpen = true;
    field.disabled = false;
    // Outside a tap, Safari would give the focus and no keyboard, and so would Chrome before the first tap.
    const needsTap = this.#isHandheld && (isWebKit() || !navigator.userActivation?.hasBeenActive);
    if (!this.#isInTap && !needsTap) this.#focus();
    this.#report();
  }

  /** The game has hidden its keyboard, or has stopped. */
  close() {
    this.#isOpen = false;
    this.#isComposing = false;
    this.#field.blur();
    this.#field.disabled = true;
    this.#report();
  }

  get #isControl() {
    return this.#label !== undefined;
  }

  /** Safari opens its keyboard only inside the tap's own event, so the game must hear of the tap at once. */
  #tapped() {
    this.#isInTap = true;
    try {
      this.#host.stepNow();
    } finally {
      this.#isInTap = false;
    }
    if (this.#isOpen) this.#focus();
  }

  #focus() {
    // Android's Back hides the keyboard and leaves the focus. Only a new focus brings it up again.
    if (this.#isHandheld && this.#keyboardTop() === undefined) this.#field.blur();
    this.#hasRisen = false;
    this.#field.focus({ preventScroll: true });
    this.#report();
  }

  #edited() {
    // An accent that waits for its letter is not yet a character. Android composes every word, so it cannot wait.
    const waits = this.#isComposing && !this.#isControl && !this.#isHandheld;
    if (this.#isOpen && !waits) this.#host.edit(this.#field.value);
  }

  #keyDown(event) {
    event.stopPropagation(); // it is text, and not one of the game's keys
    if (event.isComposing || event.keyCode === 229) return; // Safari ends a composition before its last keydown
    const character = this.#characterOf(event);
    if (character === undefined) return;
    event.preventDefault();
    if (character === "\n") this.#field.value = "";
    if (character) this.#host.press(character);
  }

  /** What a key sends that would not change the field's text. The field's own caret stays at its end. */
  #characterOf({ key }) {
    if (key === "Enter") return "\n";
    if (key === "Backspace" && !this.#field.value) return "\b";
    if (/^(Arrow|Home$|End$|Page|Tab$)/.test(key)) return "";
    return undefined;
  }

  /** A long press on the canvas has no Paste menu, so a phone gets a button. */
  async #paste() {
    const text = await navigator.clipboard.readText().catch(() => ""); // the player may refuse
    const field = this.#field;
    field.value = (field.value + text.replace(/\s*[\r\n]\s*/g, " ")).slice(0, field.maxLength);
    this.#edited();
  }

  #report() {
    if (!this.#isHandheld) return;
    const top = this.#keyboardTop();
    this.#hasRisen ||= top !== undefined;
    const isPutAway = document.activeElement !== this.#field || (this.#hasRisen && top === undefined);
    showPrompt("type", this.#isOpen && isPutAway);
    showPrompt("paste", this.#isOpen && !isPutAway && Boolean(navigator.clipboard?.readText));
    if (this.#isOpen) this.#host.cover(top);
  }

  /** Where the phone's keyboard begins on the page, if it is up. */
  #keyboardTop() {
    if (document.activeElement !== this.#field) return undefined;
    const { width, height } = document.getElementById("screen").getBoundingClientRect();
    if (isInForeignFrame()) return height * (1 - ASSUMED_COVER[width > height ? "landscape" : "portrait"]);
    const view = window.visualViewport;
    const top = view ? view.offsetTop + view.height : height;
    return top < height - MIN_KEYBOARD_HEIGHT ? top : undefined;
  }
}
