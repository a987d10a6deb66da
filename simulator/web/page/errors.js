/** A failure with a message for the player, and details for the developer. */
export class PageError extends Error {
  constructor(plain, details = "", buttons = []) {
    super(plain);
    Object.assign(this, { plain, details, buttons });
  }
}
