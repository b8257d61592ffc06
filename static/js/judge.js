// The judging screen. A key shows the next pair at once; saving and fetching happen behind it.

import { get } from "./api.js";
import { Batch } from "./batch.js";
import { detailsOf, follow } from "./judge-aids.js";
import { excerptOf } from "./notes.js";
import { outboxOf } from "./outbox.js";
import { GLANCE_MS, MOMENT_MS, pause } from "./pause.js";
import { clearNote, describe, element, listen, note, showLast, showPair, showProblem } from "./screen.js";
import * as stopwatch from "./stopwatch.js";
import { showSurplus } from "./surplus.js";
import { text } from "./texts.js";
import { newUuid } from "./uuid.js";

const POLL_MS = 3000;
const RENEW_MS = 60_000;
// After this long without a sign of life, the reservations are left to expire.
const IDLE_MS = 5 * 60_000;

const user = Number(document.querySelector("main").dataset.user);
const outbox = outboxOf(document.querySelector("[data-owner]"));
const batch = new Batch(user, outbox);
let history = [];
let shown = null;
let remark = "";
let lastOrder = Math.max(0, ...outbox.items.map((item) => item.order));
let lastActive = Date.now();
let lastRefill = 0;

function send(deed, pair, vote) {
  const order = (lastOrder = Math.max(Date.now(), lastOrder + 1, pair.sequence + 1));
  const key = newUuid();
  const body = { pair: pair.id, user, ...(vote ? { ...vote, uuid: key, sequence: order } : { undo: deed === "resume" }) };
  outbox.add({ key, order, deed, passage: excerptOf(pair), path: vote ? "votes/" : "queue/put-off/", body });
}

function play(deed, label) {
  const pair = batch.current;
  if (!pair || pair.id !== shown?.id) return;
  // The server takes neither a NUL nor half a character, and a note must not cost its vote.
  pair.note = deed === "vote" ? note.value.replace(/[\0\p{Surrogate}]/gu, "") : "";
  pair.spent = (pair.spent ?? 0) + stopwatch.milliseconds();
  send(deed, pair, deed === "vote" && { label, note: pair.note, duration_ms: Math.min(pair.spent, 2 ** 31 - 1), ...detailsOf(pair, label) });
  if (deed === "vote") clearNote();
  history.push({ pair, deed, label });
  batch.record(deed);
  remark = "";
  turn();
  render();
  showLast(text("last", { label: text(label) }), true);
  if (batch.isLow) refill();
}

function undo() {
  const { pair, deed, label } = history.pop();
  if (deed === "vote") send("undo", pair, { label: null });
  else send("resume", pair);
  batch.takeBack(pair, deed);
  turn();
  render();
  showLast(text("undone", { label: text(label) }), history.length);
}

function answered({ detail: { item, reply, error } }) {
  if (reply?.surplus) remark = text("surplus", { passage: item.passage, reason: reply.why_surplus.message });
  if (reply?.surplus || item.deed === "undo") showSurplus(user);
  if (error) {
    // A refused vote has a notice of its own, which stays until it is dismissed.
    if (item.deed === "undo") {
      remark = text("refused", { passage: item.passage, reason: error.message });
      outbox.dismiss(item);
      // The next key is likely to be the correction, which must not fall on another pair.
      pause(GLANCE_MS);
      if (shown?.id === item.body.pair && note.value === shown.note) clearNote();
    }
    history = history.filter(({ pair }) => pair.id !== item.body.pair);
    showLast("", history.length);
    batch.drop(item.body.pair);
  }
  render();
  if (!outbox.items.length && (error || batch.obstacle || !batch.current)) refill();
}

function recordFromOtherTab({ detail: { item } }) {
  lastOrder = Math.max(lastOrder, item.order);
  history = history.filter(({ pair }) => pair.id !== item.body.pair);
  if (!history.length) showLast("", false);
  batch.recordFromOtherTab(item);
}

async function refill() {
  const hadUnsent = outbox.items.length > 0;
  if (!(await batch.refill())) return;
  lastRefill = Date.now();
  render();
  // The reply was made before the last votes arrived, so it can't say why nothing is left.
  const isStale = hadUnsent || !batch.whyEmpty;
  if (!batch.current && !batch.obstacle && !outbox.items.length && isStale) refill();
}

function turn() {
  shown = batch.current;
  showPair(shown, batch.pairs);
  stopwatch.restart();
}

/** A change of the pair that the annotator didn't ask for. It waits while they write their note. */
function moveOnUnasked() {
  if (document.activeElement === note) return;
  remark ||= text(note.value ? "moved-on-with-note" : "moved-on");
  pause(note.value ? GLANCE_MS : MOMENT_MS);
  turn();
}

function render() {
  if (!shown) turn();
  else if (batch.current?.id !== shown.id) moveOnUnasked();
  follow(shown, batch);
  const { judged, left } = batch.progress;
  element("count").textContent = text("count", { judged, left });
  element("progress").value = judged / (judged + left || 1);
  element("why").textContent = batch.whyEmpty?.message ?? text("fetching");
  renderSaving();
}

function renderSaving() {
  const { count } = outbox;
  const state = count ? (outbox.obstacle ? "waiting" : "saving") : "saved";
  element("saved").dataset.state = state;
  element("saved").textContent = text(state, { count });
  const obstacle = outbox.obstacle ?? batch.obstacle;
  if (obstacle) showProblem(describe(obstacle), " ", text(outbox.isDurable ? "kept-here" : "kept-in-tab"));
  else showProblem(remark);
}

function keepUp() {
  const isPresent = !document.hidden && Date.now() - lastActive < IDLE_MS;
  const wait = batch.current && !batch.obstacle ? RENEW_MS : POLL_MS;
  if ((isPresent || !batch.current) && !document.hidden && Date.now() - lastRefill >= wait) refill();
}

/** Earlier votes can be undone after a reload too, once the server has those that were waiting here. */
async function recallVotes() {
  while (outbox.items.length) await new Promise((resolve) => setTimeout(resolve, 200));
  showSurplus(user);
  const { results } = await get("votes/", { user, limit: 20 }).catch(() => ({ results: [] }));
  const known = new Set([...history.map(({ pair }) => pair.id), ...batch.pairs.map((pair) => pair.id)]);
  const earlier = results.filter((vote) => !known.has(vote.pair.id)).reverse();
  history.unshift(...earlier.map((vote) => ({ pair: { ...vote.pair, note: vote.note, tags: vote.tags }, deed: "vote", label: vote.label })));
  if (history.length) showLast(text("last", { label: text(history.at(-1).label) }), true);
}

listen({ label: (button) => play("vote", button.dataset.label), later: () => play("later", "later"), undo });
for (const name of ["keydown", "pointermove", "visibilitychange"]) {
  document.addEventListener(name, () => {
    lastActive = Date.now();
    keepUp();
  });
}
addEventListener("beforeunload", (event) => {
  if (outbox.items.length && !outbox.isDurable) event.preventDefault();
});
note.addEventListener("blur", render);
setInterval(keepUp, 1000);
outbox.addEventListener("answered", answered);
outbox.addEventListener("elsewhere", recordFromOtherTab);
outbox.addEventListener("changed", render);
recallVotes();
refill();
