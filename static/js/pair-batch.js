// The queue's pairs that this annotator holds. Those of a calibration round come first.

import { post } from "./api.js";
import { Batch } from "./batch.js";

const SIZE = 20;
const LOW = 12;
const MOST = 200;
// The server takes a while to count a long queue, and what others take from it hardly shows.
const LONG_QUEUE = 5000;
const REFILLS_FOR_A_COUNT = 5;

export class PairBatch extends Batch {
  #user;
  #refillsUntilCount = 0;
  news = null;
  /** The ids of a calibration round's pairs. */
  round = new Set();

  constructor(user, outbox) {
    super(outbox, "pair", "vote");
    this.#user = user;
  }

  get isLow() {
    // A round that filled the last reply has more pairs, and they go ahead of the others here.
    return this.items.length <= LOW || (this.round.size >= SIZE && !this.round.has(this.items[LOW].id));
  }

  record(deed) {
    const pair = this.current;
    super.record(deed);
    // A round's pair that is put off goes behind the round's others only.
    if (deed === "later" && this.round.has(pair.id)) this.#arrange([...this.items, pair]);
  }

  drop(id) {
    super.drop(id);
    this.#refillsUntilCount = 0;
  }

  async fetch(have, unconfirmed) {
    const progress = --this.#refillsUntilCount <= 0 || this.progress.left < LONG_QUEUE || !this.current;
    const reply = await post("queue/", { count: Math.min(SIZE + unconfirmed, MOST), have, progress, user: this.#user });
    return { ...reply, items: reply.pairs };
  }

  merge(reply, ...rest) {
    super.merge(reply, ...rest);
    this.news = reply.news;
    this.round = new Set(reply.news.calibration);
    this.#arrange(this.items);
    if (reply.progress) this.#refillsUntilCount = REFILLS_FOR_A_COUNT;
  }

  /** A round's pairs go ahead of the others, but never push the one on the screen away. */
  #arrange([first, ...rest]) {
    this.items = first ? [first, ...rest.sort((one, other) => this.round.has(other.id) - this.round.has(one.id))] : [];
  }
}
