// Tells the cases in which Safari, and so every browser on an iPhone, behaves differently.

export const isWebKit = () => navigator.vendor === "Apple Computer, Inc.";

/** Whether the game is in a frame of another origin's page, as it is on itch.io. */
export function isInForeignFrame() {
  try {
    return window.top.location.origin !== location.origin;
  } catch {
    return true;
  }
}

/** The message for a browser that lacks `feature`, which Lockdown Mode removes. Other browsers get `otherwise`. */
export function missingFeature(feature, otherwise) {
  if (!isWebKit()) return otherwise;
  return (
    `This game needs ${feature}, which is off in this browser. If Lockdown Mode is on, turn it off for this site, ` +
    "under Website Settings in Safari's page menu."
  );
}
