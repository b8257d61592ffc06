// What judging and settling disputes share: the two passages, the buttons, the note and the guidelines.

import { showContext, toggleContext } from "./context.js";
import { askWhichToFlag, flag } from "./flagging.js";
import { toggleGuidelines } from "./guidelines-panel.js";
import { highlighted, switchHighlights } from "./highlights.js";
import { clearNote, note, showNote } from "./notes.js";
import { isTooSoon } from "./pause.js";
import { markup, text } from "./texts.js";

export const element = (id) => document.getElementById(id);
export { clearNote, note };
const documentsUrl = document.querySelector("main").dataset.documents;
let shown = null;

function showPassage(article, passage) {
  const { id, name, title, side, source, date } = passage.document;
  const link = article.querySelector(".source");
  // A file's folder, and the date that is shown beside it anyway, would crowd out the rest of its name.
  link.textContent = title || name.split("/").at(-1).replace(new RegExp(`^${date}[ _-]+(?=.)`), "");
  link.title = passage.name;
  link.href = `${documentsUrl}${id}/?segment=${passage.segment}#segment-${passage.segment}`;
  article.querySelector(".about").textContent = [side, source, date].filter(Boolean).join(" · ");
  article.querySelector(".text").replaceChildren(highlighted(passage));
}

/** Where one passage stays from the pair before, it keeps still and the other is marked as new. */
function showWhichChanged(pair) {
  const stayed = ["a", "b"].filter((end) => shown?.[end].segment === pair[end].segment);
  for (const end of ["a", "b"]) {
    const article = element(`passage-${end}`);
    const change = stayed.length === 1 ? (stayed[0] === end ? "stayed" : "changed") : "";
    article.dataset.change = change;
    article.querySelector(".change").textContent = change && text(change);
  }
}

function showPassages() {
  if (shown) for (const end of ["a", "b"]) showPassage(element(`passage-${end}`), shown[end]);
}

/** `coming` begins with this pair. Without a pair, shows the page's empty state. */
export function showPair(pair, coming) {
  // Asked before anything changes, so that the page is laid out only once.
  const isScrolledPast = element("pair").getBoundingClientRect().top < 0;
  element("work").hidden = !pair;
  element("empty").hidden = Boolean(pair);
  element("pair").dataset.id = pair?.id ?? "";
  if (pair) showWhichChanged(pair);
  // The buttons have gone, and the focus with them; this also has a screen reader say so.
  else if (shown) element("empty").focus();
  shown = pair;
  showPassages();
  showNote(pair);
  showContext([...coming]);
  if (isScrolledPast) scrollTo(0, 0);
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
  const actions = {
    note: () => note.focus(),
    guidelines: toggleGuidelines,
    context: toggleContext,
    highlights: () => {
      switchHighlights();
      showPassages();
    },
    flag: () => askWhichToFlag(shown),
    flagPassage: (button) => flag(button, describe),
    ...own,
  };
  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-action]");
    const action = control?.dataset.action;
    if (action === "label" || action === "later") {
      // A tap leaves the focus in the field, where it would hold the pair on the screen.
      note.blur();
      // A double click is one judgment too.
      if (event.detail > 1 || isTooSoon()) return;
    }
    if (control) actions[action](control);
  });
}
