// Settling disputes. Unlike a vote, a verdict is saved before the next pair is shown.

import { get, post } from "./api.js";
import { deciders, showDiscussion, update } from "./discussion.js";
import { pairActions, showPair } from "./pair-screen.js";
import { GLANCE_MS, pause } from "./pause.js";
import { clearNote, describe, element, listen, note, showLast, showProblem } from "./screen.js";
import { remember, remembered } from "./storage.js";
import { text } from "./texts.js";
import { newUuid } from "./uuid.js";

const APART = "monalign:apart";
const AFTER_REFUSAL_MS = 1000;
const { query, me } = element("show").dataset;
const isLead = "lead" in element("show").dataset;
const filters = Object.fromEntries(new URLSearchParams(query));
const [together, apart] = [element("together"), element("apart")];
/** What Z takes back, the latest last: each a pair's `id` and a `label`, with a `verdict` id unless it was a proposal. */
let history = [];
let pairs = [];
let after = 0;
let left = 0;
let isBusy = false;

/** What is being typed is finished on its own pair. */
async function typingEnded() {
  while (document.activeElement.matches("#note, #comment") && document.activeElement.value) {
    await new Promise((resolve) => document.activeElement.addEventListener("blur", resolve, { once: true }));
  }
}

async function render() {
  await typingEnded();
  showPair(pairs[0], pairs);
  showDiscussion(pairs[0]);
  element("count").textContent = text("count", { left });
}

async function countToConfirm() {
  const { count } = await get("results/", { show: "proposed", limit: 1 });
  element("to-confirm").textContent = count || "";
}

async function fetchMore() {
  const { count, results } = await get("results/", { ...filters, order: "queue", after, limit: 50 });
  // The count is of those after the last one seen.
  left = after ? Math.max(left, count) : count;
  after = results.at(-1)?.id ?? after;
  pairs = results;
}

async function advance() {
  const hadNone = !pairs.length;
  if (hadNone) await fetchMore();
  // Disputes that were skipped, or that wait for the other's proposal, come round again.
  if (!pairs.length && after && filters.show === "disputed") {
    after = 0;
    await fetchMore();
  }
  await render();
  // No key waits for this.
  if (hadNone || element("to-confirm").textContent) countToConfirm().catch(() => {});
}

function moveOn(isSettled) {
  if (pairs.shift() && (isSettled || filters.show !== "disputed")) left -= 1;
  return advance();
}

const sendProposal = (pair, label, words = "") =>
  update(pair, post(`pairs/${pair.id}/proposal/`, { uuid: newUuid(), label, text: words }));

async function propose(pair, label, reason) {
  const { proposals, verdicts } = await sendProposal(pair, label, reason);
  clearNote(reason);
  // Proposals lapse when they become the verdict.
  const isAgreed = !Object.hasOwn(proposals, me);
  history.push({ id: pair.id, label, verdict: isAgreed && verdicts.at(-1).id });
  showLast(`✓ ${text(isAgreed ? "agreed" : "last-proposed", { label: text(label) })}`, true);
  await moveOn(isAgreed);
}

/** One's own verdict is replaced without a question. */
function mayReplace(pair, verdict, label) {
  if (!verdict?.label || (verdict.author === me && verdict.entered_by_one !== false)) return true;
  const dialog = element("replacing");
  element("replaced").textContent = text("replaced", { who: deciders(pair, verdict), old: text(verdict.label), label: text(label) });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(Boolean(dialog.returnValue)), { once: true }));
}

async function decide(label) {
  const [pair, reason] = [pairs[0], note.value];
  const { verdicts, proposals } = await update(pair, get(`pairs/${pair.id}/discussion/`));
  const standing = verdicts.at(-1);
  const others = pair.votes.filter((vote) => vote.annotator !== me);
  const isAgreed = others.every((vote) => proposals[vote.annotator] === label);
  // A lead who voted decides alone, unless they only propose, or agree with what the others propose.
  const asVoter = others.length < pair.votes.length && (!isLead || apart?.checked || (others.length && isAgreed));
  const isProposal = asVoter && !together.checked;
  // The others may have confirmed it while it waited here.
  if (isProposal && pair.outcome !== "disputed" && standing?.entered_by_one === false && standing.label === label && !Object.keys(proposals).length) return moveOn(true);
  if ((!isProposal || isAgreed) && !(await mayReplace(pair, standing, label))) return;
  if (isProposal) return propose(pair, label, reason);
  const kind = together.checked ? "joint" : "adjudicated";
  const verdict = await post("verdicts/", { pair: pair.id, label, kind, reason, seen: standing?.id ?? 0 });
  clearNote(reason);
  history.push({ id: pair.id, label, verdict: verdict.id });
  showLast(`✓ ${text("last", { label: text(label) })}`, true);
  await moveOn(true);
}

const fetchPair = async (id) => (await get("results/", { show: "all", pair: id })).results[0];

async function takeBack({ id, verdict }) {
  if (verdict) return post(`verdicts/${verdict}/undo/`, {});
  const { proposals } = await get(`pairs/${id}/discussion/`);
  if (!Object.hasOwn(proposals, me)) throw Object.assign(new Error(text("lapsed")), { isFinal: true });
  return sendProposal({ id }, null);
}

async function undo() {
  const deed = history.pop();
  if (!deed) return;
  try {
    await takeBack(deed);
  } catch (error) {
    pause(GLANCE_MS);
    if (error.isFinal) showLast("", history.length);
    else history.push(deed);
    throw error;
  }
  const label = text(deed.label);
  showLast(text("undone", { label }), history.length);
  const pair = await fetchPair(deed.id);
  if (!pair) showLast(text("asked-again", { label }), history.length);
  else if (deed.verdict || filters.show !== "disputed") left += 1;
  pairs = [pair, ...pairs.filter(({ id }) => id !== deed.id)].filter(Boolean);
  await render();
}

async function pin() {
  const explanation = note.value;
  await post("guidelines/examples/", { pair: pairs[0].id, explanation });
  clearNote(explanation);
  showLast(`✓ ${text("pinned")}`, history.length);
}

async function begin() {
  const { results } = await get("verdicts/");
  history = results.filter(({ label }) => label).map(({ id, pair, label }) => ({ id: pair, label, verdict: id })).reverse();
  if (history.length) showLast(text("last", { label: text(history.at(-1).label) }), true);
  await advance();
}

/** A key pressed while a save is under way is dropped: it would fall on a pair that was not yet shown. */
async function alone(task) {
  if (isBusy) return;
  element("work").ariaBusy = isBusy = true;
  try {
    await task();
    showProblem();
  } catch (error) {
    showProblem(describe(error), " ", text("not-saved"));
    // The next key may have been meant for the pair that a refused undo did not bring back.
    if (error.isFinal) await new Promise((resolve) => setTimeout(resolve, AFTER_REFUSAL_MS));
  }
  element("work").ariaBusy = isBusy = false;
}

function toggleFilters(button) {
  const form = element("filters");
  form.hidden = !form.hidden;
  button.ariaExpanded = !form.hidden;
  if (!form.hidden) form.elements.q.focus();
}

/** After a failed fetch there is no pair, and any key tries again. */
const onPair = (task) => alone(pairs.length ? task : advance);

if (apart) {
  apart.checked = Boolean(remembered(APART));
  apart.addEventListener("change", () => remember(APART, apart.checked ? "yes" : ""));
  apart.addEventListener("change", () => apart.checked && (together.checked = false));
  together.addEventListener("change", () => together.checked && apart.checked && apart.click());
}
listen({
  ...pairActions,
  label: (button) => onPair(() => decide(button.dataset.label)),
  later: () => onPair(() => moveOn(pairs[0].outcome !== "disputed")),
  filters: toggleFilters,
  pin: () => onPair(pin),
  undo: () => alone(undo),
});
alone(begin);
