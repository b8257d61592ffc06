// A key pressed just after the screen did something unexpected was meant for what was there before.

import { text } from "./texts.js";

// For a key that is already on its way, and for one that follows a glance at the screen.
export const MOMENT_MS = 600;
export const GLANCE_MS = 2000;
const AFTER_DIALOG_MS = 1200;
const NOTICE_MS = 3000;
const DIGIT = /^(Digit)?\d$/;
const notice = document.getElementById("too-soon");
let pausedUntil = 0;
let fading;

export function pause(milliseconds) {
  pausedUntil = Math.max(pausedUntil, performance.now() + milliseconds);
}

/** Says for a moment why a key did nothing. */
export function tell(wording = text("too-soon")) {
  notice.textContent = wording;
  clearTimeout(fading);
  fading = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
  return true;
}

/** If so, the screen says that the key did nothing. */
export const isTooSoon = () => performance.now() < pausedUntil && tell();

/** Digits choose in this dialog and judge outside it, so one that comes twice, or late, must not get through. */
export function holdDigitsAfter(dialog) {
  let until = 0;
  function swallow(event) {
    if (performance.now() >= until || dialog.open || event.target.matches("input:not([type=checkbox])")) return;
    if ([event.key, event.code].some((name) => DIGIT.test(name)) && tell()) event.preventDefault();
  }
  // The dialog's close event comes later, and a key can overtake it.
  new MutationObserver(() => (until = performance.now() + AFTER_DIALOG_MS)).observe(dialog, { attributeFilter: ["open"] });
  addEventListener("keydown", swallow, { capture: true });
}
