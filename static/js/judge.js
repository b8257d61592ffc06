// The judging screen.

import { get } from "./api.js";
import { detailsOf, follow } from "./judge-aids.js";
import { PairBatch } from "./pair-batch.js";
import { pairActions, showPair } from "./pair-screen.js";
import { listen } from "./screen.js";
import { showSurplus } from "./surplus.js";
import { text } from "./texts.js";
import { outbox, takeTurns, user } from "./turns.js";

const batch = new PairBatch(user, outbox);

function remarkOn({ item, reply }) {
  if (reply?.surplus || item.deed === "undo") showSurplus(user);
  return reply?.surplus ? text("surplus", { passage: item.passage, reason: reply.why_surplus.message }) : null;
}

async function earlier() {
  showSurplus(user);
  const { results } = await get("votes/", { user, limit: 20 });
  return results.map(({ pair, note, tags, label }) => ({ item: { ...pair, note, tags }, wording: text(label) }));
}

const { play, undo } = takeTurns(batch, {
  path: "votes/",
  undone: { label: null },
  show: (pair) => showPair(pair, batch.items),
  follow: (pair) => follow(pair, batch),
  remarkOn,
  earlier,
});

listen({
  ...pairActions,
  label: ({ dataset: { label } }) => play(text(label), (pair) => ({ label, ...detailsOf(pair, label) })),
  later: () => play(text("later")),
  undo,
});
