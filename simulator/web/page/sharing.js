// Opens links, and shares texts and recordings. A browser allows these only during a tap, and the game learns of a tap
// a frame later, which is too late for Safari. So whatever is refused becomes a button for the player to tap.

export const RECORDING_NOTICE = "The file holds your saved game, what you typed, and what the game sent and received.";

/** Opens an http, https or mailto address, which the host has checked. */
export function openUrl(url) {
  const isMail = /^mailto:/i.test(url);
  const follow = () => followLink(isMail ? { href: url } : { href: url, target: "_blank", rel: "noopener noreferrer" });
  if (isMail) return offer(url.split("?")[0].slice("mailto:".length), "Write an email", follow);
  // With "noopener" the result is always null, and a refusal could not be told.
  const opened = window.open(url, "_blank");
  if (opened) opened.opener = null;
  else offer(URL.canParse?.(url) ? new URL(url).host : url, "Open the link", follow);
}

/** Uses the share sheet, or the clipboard where there is none. */
export async function share(text, url, notice) {
  const whole = [text, url].filter(Boolean).join(" ");
  const attempt = async () => {
    if (navigator.share) return navigator.share(url ? { text, url } : { text });
    await navigator.clipboard.writeText(whole);
    notice("Copied to the clipboard.");
  };
  const showText = () => offer(whole); // so that the player can still select it
  try {
    await attempt();
  } catch (error) {
    if (isDismissal(error)) return;
    const again = () => attempt().catch((error) => isDismissal(error) || showText());
    offer(whole, navigator.share ? "Share" : "Copy", again);
  }
}

/** Tells the player what a recording holds, and lets them share or save it. */
export function offerRecording(name, text) {
  const { label, action } = recordingButton(name, () => text);
  offer(`A recording lets the game's maker see this session. ${RECORDING_NOTICE}`, label, action);
}

/** A button, as {label, action}, that hands over the recording that `read` gives. */
export function recordingButton(name, read) {
  const label = sharedFile(name, "") ? "Share the recording" : "Save the recording";
  return { label, action: () => shareRecording(name, read()) };
}

/** By the share sheet, or else as a download. It must be called during a tap. */
async function shareRecording(name, text) {
  const file = sharedFile(name, text);
  try {
    if (file) return await navigator.share({ files: [file] });
  } catch (error) {
    if (isDismissal(error)) return;
  }
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  followLink({ href, download: name });
}

/** Chrome's share sheet takes only a few kinds of file, and knows them by their suffix. */
function sharedFile(name, text) {
  const file = new File([text], `${name}.txt`, { type: "text/plain" });
  return navigator.maxTouchPoints > 0 && navigator.canShare?.({ files: [file] }) ? file : null;
}

const isDismissal = (error) => error.name === "AbortError";

function followLink(attributes) {
  Object.assign(document.createElement("a"), attributes).click();
}

/** Shows a text over the game, with a button for `action` if there is one. It replaces the one before. */
function offer(text, label, action) {
  document.getElementById("offer")?.remove();
  const box = Object.assign(document.createElement("div"), { id: "offer", role: "dialog", ariaLabel: label ?? "Share" });
  box.append(Object.assign(document.createElement("p"), { textContent: text }));
  const buttons = box.appendChild(document.createElement("div"));
  const addButton = (title, then) => {
    const button = buttons.appendChild(document.createElement("button"));
    button.textContent = title;
    button.addEventListener("click", () => {
      box.remove();
      then?.();
    });
  };
  if (label) addButton(label, action);
  addButton(label ? "Cancel" : "Close");
  document.body.append(box);
}
