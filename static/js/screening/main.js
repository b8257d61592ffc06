// The screen of one passage against many, for screenings and for checks of recall.

import { get } from "../api.js";
import { isTooSoon, tell } from "../pause.js";
import { listen } from "../screen.js";
import { text } from "../texts.js";
import { outbox, takeTurns, user } from "../turns.js";
import * as list from "./list.js";
import { TaskBatch } from "./task-batch.js";
import { forgetTicks } from "./ticks.js";

const wordingOf = ({ kept, candidates }) => text("kept-of", { kept: kept.length, count: candidates.length });

async function earlier() {
  const { results } = await get("screen/answers/", { user, limit: 3 });
  return results.map(({ task, kept, note }) => {
    const item = { ...task, kept, note, seen: new Set(task.candidates.keys()) };
    return { item, wording: wordingOf(item) };
  });
}

/** A refused answer keeps its ticks, as its passage may come back. */
function remarkOn({ item, reply }) {
  if (reply && item.deed === "answer") forgetTicks(item.body.task);
}

const batch = new TaskBatch(user, outbox);
const { play, undo } = takeTurns(batch, { path: "screen/answers/", undone: { kept: null }, show: list.show, earlier, remarkOn });
let warned = "";

/** A dropped candidate is reported as read, so dropping one unseen takes a second key. */
function goOn() {
  const task = list.shownTask();
  const unseen = list.countUnseen();
  const state = `${task.id}:${unseen}`;
  if (unseen && warned !== state) {
    warned = state;
    return tell(text("unseen", { count: unseen }));
  }
  tell("");
  play(wordingOf(task), ({ kept }) => ({ kept }));
}

listen({
  goOn,
  undo,
  keep: () => isTooSoon() || list.keepCurrent(),
  keepNumber: ({ dataset }) => isTooSoon() || list.keepNumber(Number(dataset.keys)),
  move: ({ dataset }) => list.move(Number(dataset.by)),
  page: ({ dataset }) => list.page(Number(dataset.by)),
});
