// What the keyboard screens share: their states, buttons, note and guidelines.

import { toggleGuidelines } from "./guidelines-panel.js";
import { clearNote, note, showNote } from "./notes.js";
import { isTooSoon } from "./pause.js";
import { markup, text } from "./texts.js";

export const element = (id) => document.getElementById(id);
export { clearNote, note };
const documentsUrl = document.querySelector("main").dataset.documents;

/** A file's folder, and the date that is shown beside it anyway, would crowd out the rest of its name. */
export function titleOf({ name, title, date }) {
  const file = name.split("/").at(-1);
  return title || (date ? file.replace(new RegExp(`^${date}[ _-]+(?=.)`), "") : file);
}

export function showSource(article, passage) {
  const { id, side, source, date } = passage.document;
  const link = article.querySelector(".source");
  link.textContent = titleOf(passage.document);
  link.title = passage.name;
  link.href = `${documentsUrl}${id}/?segment=${passage.segment}#segment-${passage.segment}`;
  article.querySelector(".about").textContent = [side, source, date].filter(Boolean).join(" · ");
}

/** The place of work with this item's note, or else the page's empty state. */
export function showWork(item) {
  const wasWorking = !element("work").hidden;
  element("work").hidden = !item;
  element("empty").hidden = Boolean(item);
  // The buttons have gone, and the focus with them; this also has a screen reader say so.
  if (wasWorking && !item) element("empty").focus();
  showNote(item);
}

export function showProblem(...content) {
  const problem = element("problem");
  const wording = content.map((part) => part.textContent ?? part).join("");
  // Rewriting it would make a screen reader say it again.
  if (wording !== problem.textContent) problem.replaceChildren(...content);
  problem.hidden = !wording;
}

export function describe(error) {
  if (error.status === 401) return markup("signed-out");
  if (error.code === "other_user" || error.code === "not_found") return markup("not-yours");
  return error.message || text("unreachable");
}

export function showLast(wording, canUndo) {
  element("last").textContent = wording;
  document.querySelector('[data-action="undo"]').disabled = !canUndo;
}

export function listen(own) {
  const actions = { note: () => note.focus(), guidelines: toggleGuidelines, ...own };
  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-action]");
    const action = control?.dataset.action;
    if (["label", "later", "goOn", "wrong"].includes(action)) {
      // A tap leaves the focus in the field, where it would hold the item on the screen.
      note.blur();
      // A double click is one judgment too.
      if (event.detail > 1 || isTooSoon()) return;
    }
    if (control) actions[action](control);
  });
}
