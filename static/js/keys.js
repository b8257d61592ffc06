// A page's keys. A control with data-keys="j arrowdown" is clicked by either key, or focused if it is a field.
// `?` lists them, each by its own text or its data-key-help, unless that is empty. A key with no button of its
// own gets a hidden one; a control inside something hidden, or behind an open dialog, has no key.

import { remember, remembered } from "./storage.js";

const FIELD = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]";
const SYMBOLS = { arrowup: "↑", arrowdown: "↓", arrowleft: "←", arrowright: "→" };
const SWITCHED_OFF = "monalign:keys-off";
const help = document.getElementById("keys");
const enabled = document.getElementById("keys-enabled");

/** The character typed; on a layout without Latin letters, the one that the key has on an English layout. */
function keyOf({ key = "", code = "", shiftKey }) {
  if (key === " ") return "space";
  if (key === "؟" || key === "？") return "?";
  if (/^([a-z0-9?/]|[a-z]{2,})$/i.test(key) && !["Dead", "Process", "Unidentified"].includes(key)) return key.toLowerCase();
  if (code === "Slash" && !/^[-_!=]$/.test(key)) return shiftKey ? "?" : "/";
  return code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase() ?? key.toLowerCase();
}

const keysOf = (control) => control.dataset.keys.split(" ").filter(Boolean);

function controlsIn(scope) {
  const isReachable = (control) => !control.parentElement.closest("[hidden], dialog:not([open])") && !control.closest("#archived ~ * .unless-archived");
  return [...scope.querySelectorAll("[data-keys]")].filter(isReachable);
}

function onKey(event) {
  if (event.isComposing || event.defaultPrevented || event.target.matches(FIELD)) return;
  const key = keyOf(event);
  // Enter and the space bar belong to whatever has the focus.
  if ((key === "enter" || key === "space") && event.target.matches("a, button, input, summary")) {
    if (event.repeat) event.preventDefault();
    return;
  }
  const isShortcut = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
  if (isShortcut || (!enabled.checked && key.length === 1)) return;
  const control = controlsIn(document.querySelector("dialog:modal") ?? document).find((each) => keysOf(each).includes(key));
  if (!control) return;
  event.preventDefault();
  // A key held down is one press, unless it only moves about.
  if (event.repeat && !("keyRepeats" in control.dataset)) return;
  if (control.matches(FIELD)) control.focus();
  else control.click();
}

/** Enter and Escape in an input method's word are its own. Safari ends the word first, and tells only by the code. */
function shieldComposing(event) {
  if (!(event.isComposing || event.keyCode === 229) || !event.target.matches(FIELD)) return;
  event.stopPropagation();
  if (event.key === "Escape" && !event.isComposing) event.preventDefault();
}

function wordingOf(control) {
  const named = control.dataset.keyHelp ?? control.getAttribute("aria-label");
  const copy = (control.labels?.[0] ?? control).cloneNode(true);
  for (const cap of copy.querySelectorAll("kbd")) cap.remove();
  return named ?? copy.textContent.trim();
}

function helpRow(control) {
  if (control.dataset.keyHelp === "") return [];
  const [keys, wording] = [document.createElement("dt"), document.createElement("dd")];
  for (const key of keysOf(control)) {
    keys.appendChild(document.createElement("kbd")).textContent = SYMBOLS[key] ?? key[0].toUpperCase() + key.slice(1);
  }
  wording.textContent = wordingOf(control);
  return [keys, wording];
}

function showHelp() {
  document.getElementById("page-keys").replaceChildren(...controlsIn(document).flatMap(helpRow));
  help.showModal();
}

enabled.checked = !remembered(SWITCHED_OFF);
enabled.addEventListener("change", () => remember(SWITCHED_OFF, enabled.checked ? "" : "yes"));
document.getElementById("show-keys").addEventListener("click", showHelp);
document.addEventListener("keydown", shieldComposing, { capture: true });
document.addEventListener("keydown", onKey);
