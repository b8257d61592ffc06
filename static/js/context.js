// Each passage among its neighbours. They are fetched for several pairs at once, before they are asked for.

import { get } from "./api.js";
import { remember, remembered } from "./storage.js";
import { text } from "./texts.js";

const STORED_AS = "monalign:context";
const FETCHED_AHEAD = 10;
const WANTED_AHEAD = 3;
const MOST_KEPT = 400;
const RETRY_MS = 3000;

const button = document.querySelector('[data-action="context"]');
const neighbours = new Map();
let isOn = Boolean(remembered(STORED_AS));
let coming = [];
let isFetching = false;

const missingIn = (pairs) => pairs.flatMap(({ a, b }) => [a.segment, b.segment]).filter((id) => !neighbours.has(id));

async function fetchAhead() {
  if (isFetching || !missingIn(coming.slice(0, WANTED_AHEAD)).length) return;
  isFetching = true;
  const ids = [...new Set(missingIn(coming.slice(0, FETCHED_AHEAD)))];
  const found = await get("neighbours/", { segments: ids }).catch(() => null);
  if (found) {
    for (const id of [...neighbours.keys()].slice(0, -MOST_KEPT)) neighbours.delete(id);
    for (const id of ids) neighbours.set(id, found[id] ?? { before: [], after: [] });
    render();
  } else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  isFetching = false;
  if (found || isOn) fetchAhead();
}

function paragraph(words, className = "") {
  return Object.assign(document.createElement("p"), { textContent: words, className });
}

function render() {
  button.setAttribute("aria-pressed", isOn);
  document.getElementById("pair").classList.toggle("in-context", isOn);
  for (const end of ["a", "b"]) {
    const around = neighbours.get(coming[0]?.[end].segment);
    for (const side of ["before", "after"]) {
      const part = document.querySelector(`#passage-${end} .${side}`);
      part.hidden = !isOn;
      // Scrolling makes the browser lay the page out there and then.
      if (!isOn) continue;
      const lines = around?.[side].map((words) => paragraph(words)) ?? [];
      if (!lines.length) lines.push(paragraph(text(around ? `nothing-${side}` : "fetching-context"), "edge"));
      part.firstElementChild.replaceChildren(...lines);
      part.scrollTop = 0;
    }
  }
}

/** The pair on the screen, then those that follow it. */
export function showContext(pairs) {
  coming = pairs;
  render();
  fetchAhead();
}

export function toggleContext() {
  isOn = !isOn;
  remember(STORED_AS, isOn ? "yes" : "");
  showContext(coming);
}
