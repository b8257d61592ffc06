// A note is its pair's. It stays in this browser from its first letter until it is sent or discarded.

import { Shelf } from "./outbox.js";

export const note = document.getElementById("note");
const list = document.getElementById("unsent-notes");
const shelf = new Shelf(`monalign:note:${document.querySelector("[data-owner]").dataset.owner}:${location.pathname}:`);
let pair = null;

/** Enough of a pair, of a group, or of a screening's passage, to know it again. */
export const excerptOf = ({ a, passage = a }) => `${Array.from(passage.text.slice(0, 100)).slice(0, 50).join("")}…`;

export function keepNote() {
  if (!pair) return;
  if (note.value) shelf.put({ key: pair.id, order: Date.now(), passage: excerptOf(pair), body: note.value });
  else shelf.remove({ key: pair.id });
}

function row(item) {
  const made = list.querySelector("template").content.firstElementChild.cloneNode(true);
  made.querySelector("bdi").textContent = item.passage;
  made.querySelector("q").textContent = item.body;
  made.querySelector("button").addEventListener("click", () => {
    shelf.remove(item);
    listOthers();
  });
  return made;
}

function listOthers() {
  const others = shelf.all().filter(({ key }) => key !== pair?.id);
  list.hidden = !others.length;
  list.querySelector("ul").replaceChildren(...others.map(row));
}

/** The note of the pair that goes is kept, and the field takes that of the one that comes. */
export function showNote(next) {
  const [left, waiting] = [note.value, next && shelf.get(next.id)];
  if (left) keepNote();
  pair = next;
  note.value = waiting?.body ?? next?.note ?? "";
  if (left || waiting) listOthers();
}

/** This text has gone with a vote, a verdict or an example. If more was typed meanwhile, the note stays. */
export function clearNote(sent = note.value) {
  if (!sent || note.value !== sent) return;
  note.value = "";
  keepNote();
}

note.addEventListener("input", keepNote);
note.addEventListener("keydown", ({ key }) => (key === "Enter" || key === "Escape") && note.blur());
listOthers();
