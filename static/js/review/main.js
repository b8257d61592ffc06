// The review screen.

import { get, post } from "../api.js";
import { Batch } from "../batch.js";
import { keepNote } from "../notes.js";
import { MOMENT_MS, pause, tell } from "../pause.js";
import { element, listen } from "../screen.js";
import { text } from "../texts.js";
import { outbox, takeTurns, user } from "../turns.js";
import { restored } from "./edits.js";
import { forgetWork, hasWork, lacksAnswer, sheet, showGroup } from "./group-screen.js";

const SIZE = 5;
const MOST = 50;

class GroupBatch extends Batch {
  isLow = true;
  /** The latest `scheme`, with its `questions`. */
  latest = null;
  isConfirmed = false;

  /** A late answer still counts, so work on a group is never taken off the screen. */
  outlasts(group) {
    return group === this.current && (group.work?.edits.some(({ state }) => state !== "open") || Object.values(group.work?.values ?? {}).flat().some((value) => value !== null));
  }

  async fetch(have, unconfirmed) {
    const confirm = this.isConfirmed;
    const reply = await post("review/queue/", { count: Math.min(SIZE + unconfirmed, MOST), have, confirm, user });
    if (confirm) this.isConfirmed = false;
    this.latest = reply;
    // After a reload, unfinished work comes first.
    reply.held.sort((one, other) => hasWork(other) - hasWork(one));
    return { ...reply, items: reply.groups, progress: { judged: reply.progress.done, left: reply.progress.left } };
  }
}

const batch = new GroupBatch(outbox, "task", "answer");
let scheme = 0;
let warned = "";

const hasNewScheme = () => batch.latest && batch.latest.scheme !== scheme;

function show(group) {
  if (group && hasNewScheme()) {
    if (scheme && tell(text("new-scheme"))) pause(MOMENT_MS);
    scheme = batch.latest.scheme;
    sheet.ask(batch.latest.questions);
  }
  if (group?.given && !group.work) group.work = { values: group.given, edits: restored(group.given[sheet.editsQuestion?.id] ?? [], group.proposals) };
  warned = "";
  showGroup(group);
}

async function earlier() {
  const { results } = await get("review/answers/", { user, limit: 3 });
  // Without the questions, a group that is taken back would lose its answers.
  while (!batch.latest) await new Promise((resolve) => setTimeout(resolve, 50));
  return results.map(({ group, values, wrong, note }) => ({ item: { ...group, given: values, note }, wording: text(wrong ? "wrong" : "answered") }));
}

/** A refused answer keeps its work, as its group may come back. So does one that was taken back meanwhile. */
function remarkOn({ item, reply }) {
  if (reply && item.deed === "answer" && item.body.task !== sheet.group?.id) forgetWork(item.body.task);
}

function follow(group) {
  if (group && hasNewScheme()) show(group);
  element("open-automatic").hidden = batch.whyEmpty?.code !== "predictions_unopened";
}

const { play, undo, refill } = takeTurns(batch, { path: "review/answers/", undone: { values: null }, show, earlier, remarkOn, follow });

/** An edit without a label is left out, which takes a second key. */
function goOn() {
  if (!sheet.group || lacksAnswer()) return;
  sheet.marking.finish();
  const open = sheet.openEdits;
  const state = JSON.stringify(open);
  if (open.length && warned !== state) {
    warned = state;
    return sheet.goTo(open[0], text("unlabelled", { count: open.length }));
  }
  play(text("answered"), () => ({ values: sheet.values, scheme }));
}

listen({
  goOn,
  undo: () => {
    undo();
    // The server no longer has these answers, so they are unfinished work again.
    sheet.changed();
    keepNote();
  },
  wrong: () => play(text("wrong"), () => ({ wrong: true })),
  openAutomatic: () => {
    batch.isConfirmed = true;
    refill();
  },
});
