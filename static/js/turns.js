// Working through a batch. A key shows the next item at once; saving and fetching happen behind it.

import { excerptOf } from "./notes.js";
import { outboxOf } from "./outbox.js";
import { GLANCE_MS, MOMENT_MS, pause } from "./pause.js";
import { clearNote, describe, element, note, showLast, showProblem } from "./screen.js";
import * as stopwatch from "./stopwatch.js";
import { text } from "./texts.js";
import { newUuid } from "./uuid.js";

const POLL_MS = 3000;
const RENEW_MS = 60_000;
// After this long without a sign of life, the reservations are left to expire.
const IDLE_MS = 5 * 60_000;

export const user = Number(document.querySelector("main").dataset.user);
export const outbox = outboxOf(document.querySelector("[data-owner]"));

/**
 * `screen` has what is its own:
 *   path, undone    where an answer is sent, and the fields that take one back
 *   show(item)      draws an item, or the empty state
 *   earlier()       fetches the answers that can still be undone, newest first: each an `item` and its `wording`
 *   follow(item)    is called whenever anything may have changed
 *   remarkOn({item, reply})   what to say of the server's reply
 */
export function takeTurns(batch, screen) {
  let history = [];
  let shown = null;
  let remark = "";
  let lastOrder = Math.max(0, ...outbox.items.map((sent) => sent.order));
  let lastActive = Date.now();
  let lastRefill = 0;

  function send(deed, item, answer) {
    const order = (lastOrder = Math.max(Date.now(), lastOrder + 1, item.sequence + 1));
    const key = newUuid();
    const fields = answer ? { ...answer, uuid: key, sequence: order } : { undo: deed === "resume" };
    const path = answer ? screen.path : "queue/put-off/";
    outbox.add({ key, order, deed, passage: excerptOf(item), path, body: { [batch.subject]: item.id, user, ...fields } });
  }

  /** Without `answer`, which gives the item's fields, it is put off. */
  function play(wording, answer) {
    const [item, deed] = [batch.current, answer ? batch.answer : "later"];
    if (!item || item.id !== shown?.id) return;
    // The server takes neither a NUL nor half a character, and a note must not cost its answer.
    item.note = answer ? note.value.replace(/[\0\p{Surrogate}]/gu, "") : "";
    item.spent = (item.spent ?? 0) + stopwatch.milliseconds();
    send(deed, item, answer && { ...answer(item), note: item.note, duration_ms: Math.min(item.spent, 2 ** 31 - 1) });
    if (answer) clearNote();
    history.push({ item, deed, wording });
    batch.record(deed);
    remark = "";
    turn();
    render();
    showLast(text("last", { label: wording }), true);
    if (batch.isLow) refill();
  }

  function undo() {
    const { item, deed, wording } = history.pop();
    if (deed === batch.answer) send("undo", item, screen.undone);
    else send("resume", item);
    batch.takeBack(item, deed);
    turn();
    render();
    showLast(text("undone", { label: wording }), history.length);
  }

  function forget(id) {
    history = history.filter(({ item }) => item.id !== id);
  }

  function answered({ detail: { item: sent, reply, error } }) {
    const id = batch.idIn(sent);
    if (id) remark = screen.remarkOn?.({ item: sent, reply }) ?? remark;
    if (id && error) {
      // A refused answer has a notice of its own, which stays until it is dismissed.
      if (sent.deed === "undo") {
        remark = text("refused", { passage: sent.passage, reason: error.message });
        outbox.dismiss(sent);
        // The next key is likely to be the correction, which must not fall on another item.
        pause(GLANCE_MS);
        if (shown?.id === id && note.value === shown.note) clearNote();
      }
      forget(id);
      showLast("", history.length);
      batch.drop(id);
    }
    render();
    if (!outbox.items.length && (error || batch.obstacle || !batch.current)) refill();
  }

  function recordFromOtherTab({ detail: { item: sent } }) {
    lastOrder = Math.max(lastOrder, sent.order);
    forget(batch.idIn(sent));
    if (!history.length) showLast("", false);
    batch.recordFromOtherTab(batch.idIn(sent), sent.deed);
  }

  async function refill() {
    const hadUnsent = outbox.items.length > 0;
    if (!(await batch.refill())) return;
    lastRefill = Date.now();
    render();
    // The reply was made before the last answers arrived, so it can't say why nothing is left.
    const isStale = hadUnsent || !batch.whyEmpty;
    if (!batch.current && !batch.obstacle && !outbox.items.length && isStale) refill();
  }

  function turn() {
    shown = batch.current;
    screen.show(shown);
    stopwatch.restart();
  }

  /** A change of the item that the annotator didn't ask for. It waits while they write their note. */
  function moveOnUnasked() {
    if (document.activeElement === note) return;
    remark ||= text(note.value ? "moved-on-with-note" : "moved-on");
    pause(note.value ? GLANCE_MS : MOMENT_MS);
    turn();
  }

  function render() {
    if (!shown) turn();
    else if (batch.current?.id !== shown.id) moveOnUnasked();
    screen.follow?.(shown);
    const { judged, left } = batch.progress;
    element("count").textContent = text("count", { judged, left });
    element("progress").value = judged / (judged + left || 1);
    element("why").textContent = batch.whyEmpty?.message ?? text("fetching");
    showSaving(outbox.obstacle ?? batch.obstacle, remark);
  }

  function keepUp() {
    const isPresent = !document.hidden && Date.now() - lastActive < IDLE_MS;
    const wait = batch.current && !batch.obstacle ? RENEW_MS : POLL_MS;
    if ((isPresent || !batch.current) && !document.hidden && Date.now() - lastRefill >= wait) refill();
  }

  /** Earlier answers can be undone after a reload too, once the server has those that were waiting here. */
  async function recallAnswers() {
    while (outbox.items.length) await new Promise((resolve) => setTimeout(resolve, 200));
    const answers = await screen.earlier().catch(() => []);
    const known = new Set([...history.map(({ item }) => item), ...batch.items].map(({ id }) => id));
    const earlier = answers.filter(({ item }) => !known.has(item.id)).reverse();
    history.unshift(...earlier.map((each) => ({ ...each, deed: batch.answer })));
    if (history.length) showLast(text("last", { label: history.at(-1).wording }), true);
  }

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
  recallAnswers();
  refill();
  return { play, undo, refill };
}

function showSaving(obstacle, remark) {
  const { count } = outbox;
  const state = count ? (outbox.obstacle ? "waiting" : "saving") : "saved";
  element("saved").dataset.state = state;
  element("saved").textContent = text(state, { count });
  if (obstacle) showProblem(describe(obstacle), " ", text(outbox.isDurable ? "kept-here" : "kept-in-tab"));
  else showProblem(remark);
}
