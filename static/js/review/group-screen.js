// What the review and its disputes share: the sheet in a keyboard screen, and work that outlasts a reload.

import { Shelf } from "../outbox.js";
import { element, showSource, showWork } from "../screen.js";
import { text } from "../texts.js";
import { ENDS } from "./edits.js";
import { Sheet } from "./sheet.js";

const shelf = new Shelf(`monalign:review:${document.querySelector("[data-owner]").dataset.owner}:${location.pathname}:`);

export const sheet = new Sheet(element("sheet"), (group) => shelf.put({ key: group.id, order: 0, body: group.work, basis: group.basis }));

export const hasWork = (id) => Boolean(shelf.get(id));
export const forgetWork = (id) => shelf.remove({ key: id });

/** Without a group, shows the page's empty state. Stored work counts only on the same `basis`. */
export function showGroup(group) {
  showWork(group);
  element("sheet").dataset.id = group?.id ?? "";
  if (!group) return (sheet.group = null);
  const stored = shelf.get(group.id);
  if (stored && stored.basis === group.basis) group.work = stored.body;
  for (const end of ENDS) showSource(element("sheet").querySelector(`[data-end="${end}"]`), group[end]);
  element("kind").textContent = text(group.made_by, { type: group.type });
  element("kind").classList.toggle("disputed", group.made_by === "automatic");
  sheet.show(group);
  if (scrollY) scrollTo(0, 0);
}

/** If a question has no answer, it becomes the current one. */
export function lacksAnswer() {
  const [open] = sheet.openQuestions;
  if (open) sheet.goTo(open, text("unanswered", { question: open.name }));
  return Boolean(open);
}
