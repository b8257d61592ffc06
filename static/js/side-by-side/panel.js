// The current passage's partners: those suggested, each with its digit, and any others that are linked.

import { markedAs, withMarks } from "../marks.js";
import { text } from "../texts.js";
import { passages } from "./columns.js";

const list = document.getElementById("partners");
const template = document.getElementById("partner-template").content.firstElementChild;
const asShared = markedAs("mark", "shared");
let shown;

function row({ partner, digit, shared = [], label, suggested, vote }, isOpen) {
  const item = template.cloneNode(true);
  const [pick, partial] = item.querySelectorAll("button");
  const { number, text: passage } = passages.get(partner);
  const notes = [
    text("number", { number }),
    label ? text(label) : suggested && text("suggested"),
    vote && text(vote.final ? "final-vote" : "queue-vote", { label: text(vote.label) }),
  ];
  item.dataset.state = label ?? (suggested ? "suggested" : "");
  item.dataset.partner = partner;
  if (isOpen) pick.ariaPressed = Boolean(label);
  pick.querySelector("kbd").textContent = digit ?? "";
  pick.querySelector(".note").textContent = notes.filter(Boolean).join(" · ");
  pick.querySelector(".text").append(withMarks(passage, [[shared, asShared]]));
  if (digit) Object.assign(pick.dataset, { keys: digit, keyHelp: text("pick", { digit }) });
  if (partial) Object.assign(partial, { hidden: !(isOpen && label), ariaPressed: label === "partial" });
  return item;
}

export function showPartners(segment, rows, isOpen) {
  const content = JSON.stringify([rows, isOpen]);
  if (list.dataset.segment !== String(segment)) list.scrollTop = 0;
  list.dataset.segment = segment;
  // Drawing it again for nothing would take the focus away.
  if (content === shown) return;
  shown = content;
  const focused = list.contains(document.activeElement) && document.activeElement;
  list.replaceChildren(...rows.map((each) => row(each, isOpen)));
  if (!focused) return;
  const { partner } = focused.closest("li").dataset;
  list.querySelector(`[data-partner="${partner}"] [data-action="${focused.dataset.action}"]`)?.focus();
}
