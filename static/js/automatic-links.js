// Draws the automatic alignment of two documents, and sends links to people.

import { post } from "./api.js";
import { bringIntoView, drawLines, lists, markPassages, passages, point, showDocuments } from "./side-by-side/columns.js";
import { text } from "./texts.js";

const MOST_SENT = 5000;
const POSSIBLE_SHOWN = 3;
const element = (id) => document.getElementById(id);
const { documents, links } = JSON.parse(element("drawing").textContent);
const ids = documents.map(({ segments }) => segments.map(({ id }) => id));
const linksOf = new Map(ids.flat().map((id) => [id, []]));
for (const link of links) for (const end of [link.a, link.b]) linksOf.get(end).push(link);
let current = ids.flat()[0];

const isAligned = ({ source }) => source !== "possible" && source !== "disputed";
const partnerIn = (link, id = current) => (link.a === id ? link.b : link.a);
const numberOf = (id) => passages.get(id).number;
const partnersOf = (id) => linksOf.get(id).filter(isAligned).map((link) => partnerIn(link, id));
const unsent = () => links.filter(({ source, queued }) => source === "automatic" && !queued);
const percent = (share) => share?.toLocaleString(document.documentElement.lang, { style: "percent" });

function rowFor(link) {
  const row = element("partner-template").content.firstElementChild.cloneNode(true);
  const { number, text: passage } = passages.get(partnerIn(link));
  const button = row.querySelector("button");
  row.dataset.state = isAligned(link) ? "similar" : "";
  row.querySelector(".note").textContent = text(link.source, { number, probability: percent(link.probability) });
  row.querySelector(".text").textContent = passage;
  button.addEventListener("click", () => send([link]));
  if (link.queued) Object.assign(button, { disabled: true, textContent: text("queued") });
  if (link.probability === null) button.remove();
  return row;
}

function show() {
  const surestFirst = linksOf.get(current).toSorted((a, b) => (b.probability ?? 2) - (a.probability ?? 2));
  const own = surestFirst.slice(0, surestFirst.filter(({ source }) => source !== "possible").length + POSSIBLE_SHOWN);
  const partners = partnersOf(current);
  markPassages((id) => {
    const numbers = partnersOf(id).map(numberOf).join(", ");
    const state = id === current ? "current" : partners.includes(id) ? "picked" : "";
    return { note: numbers && text("linked", { numbers }), state, selected: Boolean(state) };
  });
  lists.forEach((_, side) => point(side, passages.get(current).side === side && current));
  const drawn = links.filter((link) => link.source !== "possible" || own.includes(link));
  drawLines(drawn.map((link) => ({ ...link, kind: link.source + (own.includes(link) ? " current" : "") })));
  element("panel-title").textContent = text("partners-of", { number: numberOf(current) });
  element("current-text").textContent = passages.get(current).text;
  element("no-partners").textContent = partners.length ? "" : text("no-links");
  element("partners").replaceChildren(...own.map(rowFor));
  Object.assign(element("send-all"), { hidden: !unsent().length, textContent: text("send-all", { count: unsent().length }) });
}

async function send(chosen) {
  try {
    await post("automatic/send/", { pairs: chosen.map(({ a, b }) => ({ a, b })) });
  } catch (error) {
    Object.assign(element("problem"), { hidden: false, textContent: error.message || text("unreachable") });
    return;
  }
  for (const link of chosen) link.queued = true;
  element("problem").hidden = true;
  element("said").textContent = text("sent", { count: chosen.length });
  show();
  lists[passages.get(current).side].focus();
}

function goTo(id) {
  if (!id) return;
  current = id;
  const [partner] = partnersOf(id);
  if (partner) bringIntoView(partner);
  lists[passages.get(id).side].focus();
  show();
}

function onKey(event) {
  const { side, number } = passages.get(current);
  const across = partnersOf(current)[0] ?? ids[1 - side][Math.min(number, ids[1 - side].length) - 1];
  const targets = { ArrowUp: ids[side][number - 2], ArrowDown: ids[side][number], Home: ids[side][0], End: ids[side].at(-1), ArrowLeft: across, ArrowRight: across };
  if (!(event.key in targets) || event.altKey || event.metaKey) return;
  event.preventDefault();
  goTo(targets[event.key]);
  bringIntoView(current);
}

showDocuments(documents);
element("send-all").hidden = true;
if (current) {
  for (const list of lists) {
    list.addEventListener("click", ({ target }) => goTo(Number(target.closest("[data-segment]")?.dataset.segment)));
    list.addEventListener("keydown", onKey);
  }
  element("send-all").addEventListener("click", () => send(unsent().slice(0, MOST_SENT)));
  show();
}
