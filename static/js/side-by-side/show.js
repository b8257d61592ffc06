// Draws the screen from the state of the work.

import { markup, text } from "../texts.js";
import { drawLines, markPassages, passages, point } from "./columns.js";
import { showPartners } from "./panel.js";

export const element = (id) => document.getElementById(id);
const numberOf = (id) => passages.get(id).number;

function noteOn(partners, isDecided) {
  if (!partners.size) return isDecided ? text("no-partner") : "";
  const named = [...partners].sort(([a], [b]) => numberOf(a) - numberOf(b));
  const parts = named.map(([id, label]) => (label === "similar" ? numberOf(id) : `${numberOf(id)} (${text(label)})`));
  return text("linked", { numbers: parts.join(", ") });
}

function showColumns(work) {
  const { draft, current, cursor, picked, suggested } = work;
  markPassages((id) => {
    const partners = id === current ? picked : draft.partnersOf(id);
    const states = { current: id === current, cursor: id === cursor, picked: picked.has(id), suggested: suggested.includes(id) };
    const state = Object.keys(states).filter((name) => states[name]).join(" ");
    return { note: noteOn(partners, draft.decided.has(id)), state, selected: id === current || picked.has(id) };
  });
  point(work.side, current);
  point(1 - work.side, cursor);
  drawLines([
    ...draft.links.filter((ends) => !ends.includes(current)).map(([a, b]) => ({ a, b, kind: draft.partnersOf(a).get(b) })),
    ...[...picked].map(([b, label]) => ({ a: current, b, kind: `${label} current` })),
    ...suggested.map((b) => ({ a: current, b, kind: "suggested current" })),
  ]);
}

function showPanel(work) {
  const { draft, current, picked, suggested } = work;
  const found = (draft.isOpen && work.suggestions.of(current)) || [];
  const votes = draft.votesOn(current);
  const listed = new Map(found.map(({ partner, shared }, place) => [partner, { digit: place + 1, shared }]));
  for (const partner of [...picked.keys(), ...votes.keys()]) if (!listed.has(partner)) listed.set(partner, {});
  const rows = [...listed].map(([partner, known]) => (
    { partner, ...known, label: picked.get(partner), suggested: suggested.includes(partner), vote: votes.get(partner) }
  ));
  showPartners(current, rows, draft.isOpen);
  const isWaiting = draft.isOpen && !work.suggestions.of(current);
  element("panel").ariaBusy = isWaiting;
  element("panel-title").textContent = text("partners-of", { number: numberOf(current) });
  element("current-text").textContent = passages.get(current).text;
  element("no-partners").textContent = isWaiting ? text("looking") : rows.length ? "" : text("no-links");
  element("nearest").href = element("nearest").dataset.pattern.replace(/0\/$/, `${current}/`);
  const meaning = suggested.length ? "accept" : picked.size || !work.isPending || isWaiting ? "next" : "no-partner";
  element("accept").dataset.means = meaning;
  element("accept").querySelector("span").textContent = text(meaning);
}

function showStatus(work) {
  const { draft } = work;
  const all = work.ids[work.side].length;
  const done = all - work.undecided.length;
  for (const part of document.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(draft.work.state);
  element("surplus").hidden = !draft.work.surplus;
  if (draft.work.state === "final") listDifferences("too-late", element("too-late"), draft.work.unsubmitted, draft);
  element("count").textContent = text("count", { done, all });
  Object.assign(element("progress"), { max: all, value: done });
  element("submit-links").classList.toggle("primary", done === all);
  const state = !draft.unsaved ? "saved" : work.isStuck ? "waiting" : "saving";
  element("saved").dataset.state = state;
  element("saved").textContent = text(state, { count: draft.unsaved });
}

export function show(work) {
  showColumns(work);
  showPanel(work);
  showStatus(work);
}

export function showProblem(problem) {
  const content = problem?.status === 401 ? markup("signed-out") : (problem?.message ?? problem ?? "") || (problem ? text("unreachable") : "");
  if ((content.textContent ?? content) !== element("problem").textContent) element("problem").replaceChildren(content);
  element("problem").hidden = !problem;
}

export function say(wording) {
  element("said").textContent = wording;
}

/** For a screen reader, which has just read the passage itself. */
export function sayPartners(work) {
  const { accepted, suggested } = work;
  const named = [...accepted].map(([id, label]) => `${text(suggested.length ? "suggested" : label)}, ${numberOf(id)}: ${passages.get(id).text}`);
  say(named.join(" ") || text(work.isPending ? "nothing-suggested" : "no-links"));
}

/** Each of `votes` beside the link that is on the screen. */
function listDifferences(name, part, votes, draft) {
  const items = votes.map(({ a, b, label }) => {
    const [first, second] = [a, b].map((id) => passages.get(id)).sort((one, other) => one.side - other.side);
    const values = { first: first.number, second: second.number, vote: text(label), link: text(draft.partnersOf(a).get(b) ?? "not") };
    return Object.assign(document.createElement("li"), { textContent: text(name, values) });
  });
  part.querySelector("ul").replaceChildren(...items);
  part.hidden = !votes.length;
}

export function showContradictions(votes, draft) {
  listDifferences("contradiction", element("contradictions"), votes, draft);
  element("agreeing").hidden = Boolean(votes.length);
}
