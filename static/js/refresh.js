// Keeps the parts marked data-live up to date, for as long as <main> has data-refresh.
// The page is then loaded again, unless <main> has data-stay or the reader would lose what they have entered.

const LEAVING_MS = 15_000;
const main = document.querySelector("main");
let leavingUntil = 0;

const CONTROLS = "a, button, input, select, summary, [tabindex]";
const FIELDS = "textarea, input:not([type=checkbox], [type=radio])";
const openIn = (part) => [...part.querySelectorAll("details")].map((details) => details.open);

/** Keeps the focus, and what the reader has folded or unfolded. */
function swap(part, replacement) {
  const [open, folds] = [openIn(part), replacement.querySelectorAll("details")];
  if (open.length === folds.length) folds.forEach((details, index) => (details.open = open[index]));
  if (replacement.innerHTML === part.innerHTML) return;
  const focused = document.activeElement;
  const hadFocus = part.contains(focused);
  part.replaceWith(replacement);
  const isSame = (control) => (focused.id ? control.id === focused.id : control.outerHTML === focused.outerHTML);
  if (hadFocus) [replacement, ...replacement.querySelectorAll(CONTROLS)].find(isSame)?.focus({ preventScroll: true });
}

function swapLiveParts(fresh) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (replacement) swap(part, replacement);
  }
}

/** A form whose script keeps entries outside its fields says so with data-begun. */
function hasEntries() {
  const isChanged = (field) => field.value !== field.defaultValue;
  return main.querySelector("[data-begun]") || [...main.querySelectorAll(FIELDS)].some(isChanged);
}

function offerReload(fresh) {
  swapLiveParts(fresh);
  main.prepend(document.getElementById("not-reloaded").content);
}

async function refresh() {
  // A hidden tab fetches nothing: results that nobody is looking at must not make votes final.
  const response = document.hidden || Date.now() < leavingUntil ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const isOver = !fresh.querySelector("main[data-refresh]");
    if (isOver && "stay" in main.dataset) return swapLiveParts(fresh);
    if (isOver && hasEntries()) return offerReload(fresh);
    if (isOver && Date.now() > leavingUntil) return location.replace(location.pathname + location.search);
    swapLiveParts(fresh);
  }
  setTimeout(refresh, main.dataset.refresh);
}

setTimeout(refresh, main.dataset.refresh);
// Reloading would cancel a link that was just followed. A download fires this too, and the page stays.
addEventListener("beforeunload", () => (leavingUntil = Date.now() + LEAVING_MS));
