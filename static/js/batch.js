// The pairs reserved for this annotator, fetched ahead so that the next one is always there.

import { post } from "./api.js";

const SIZE = 20;
const LOW = 12;
const MOST = 200;
// The server takes a while to count a long queue, and what others take from it hardly shows.
const LONG_QUEUE = 5000;
const REFILLS_FOR_A_COUNT = 5;

export class Batch {
  #user;
  #outbox;
  /** By pair, what was done to it that the server may not have known when it made its reply. */
  #unconfirmed = null;
  #refillsUntilCount = 0;
  pairs = [];
  progress = { judged: 0, left: 0 };
  whyEmpty = null;
  news = null;
  /** The ids of a calibration round's pairs. */
  round = new Set();
  obstacle = null;

  constructor(user, outbox) {
    this.#user = user;
    this.#outbox = outbox;
  }

  get current() {
    return this.pairs[0];
  }

  get isLow() {
    // A round that filled the last reply has more pairs, and they go ahead of the others here.
    return this.pairs.length <= LOW || (this.round.size >= SIZE && !this.round.has(this.pairs[LOW].id));
  }

  /** `deed` is "vote" or "later". */
  record(deed) {
    const pair = this.pairs.shift();
    this.#unconfirmed?.set(pair.id, deed);
    if (deed === "vote") this.#count(1);
    // A round's pair that is put off goes behind the round's others only.
    else if (this.round.has(pair.id)) this.#arrange([...this.pairs, pair]);
  }

  takeBack(pair, deed) {
    this.drop(pair.id);
    this.pairs.unshift(pair);
    this.#unconfirmed?.set(pair.id, deed === "vote" ? "undo" : "resume");
    if (deed === "vote") this.#count(-1);
  }

  /** Another tab has the same pairs, and one judged there must not be asked here again. */
  recordFromOtherTab({ deed, body }) {
    if (deed !== "vote") return;
    if (this.pairs.some((pair) => pair.id === body.pair)) this.#count(1);
    this.drop(body.pair);
    this.#unconfirmed?.set(body.pair, deed);
  }

  drop(id) {
    this.pairs = this.pairs.filter((pair) => pair.id !== id);
    this.#refillsUntilCount = 0;
  }

  /** Also renews the reservations. False if a call is under way already. */
  async refill() {
    if (this.#unconfirmed) return false;
    const unconfirmed = new Map(this.#outbox.items.map((item) => [item.body.pair, item.deed]));
    const known = new Map(this.pairs.map((pair) => [pair.id, pair]));
    this.#unconfirmed = unconfirmed;
    try {
      const count = Math.min(SIZE + unconfirmed.size, MOST);
      const progress = --this.#refillsUntilCount <= 0 || this.progress.left < LONG_QUEUE || !this.current;
      this.#merge(await post("queue/", { count, have: [...known.keys()], progress, user: this.#user }), known, unconfirmed);
      this.obstacle = null;
    } catch (error) {
      this.obstacle = error;
    }
    this.#unconfirmed = null;
    return true;
  }

  #merge(reply, known, unconfirmed) {
    const held = new Set(reply.held);
    for (const pair of reply.pairs) known.set(pair.id, pair);
    const kept = this.pairs.filter(({ id }) => held.has(id) || ["undo", "resume"].includes(unconfirmed.get(id)));
    const keptIds = new Set(kept.map((pair) => pair.id));
    // A pair whose document was deleted as the reply was made comes without its text.
    const added = reply.held.filter((id) => known.has(id) && !keptIds.has(id) && !unconfirmed.has(id));
    this.round = new Set(reply.news.calibration);
    this.#arrange([...kept, ...added.map((id) => known.get(id))]);
    this.whyEmpty = reply.empty;
    this.news = reply.news;
    if (!reply.progress) return;
    this.progress = reply.progress;
    this.#refillsUntilCount = REFILLS_FOR_A_COUNT;
    for (const [id, deed] of unconfirmed) {
      if (deed === "vote" && held.has(id)) this.#count(1);
      if (deed === "undo" && !held.has(id)) this.#count(-1);
    }
  }

  /** A round's pairs go ahead of the others, but never push the one on the screen away. */
  #arrange([first, ...rest]) {
    this.pairs = first ? [first, ...rest.sort((one, other) => this.round.has(other.id) - this.round.has(one.id))] : [];
  }

  #count(votes) {
    this.progress = { judged: this.progress.judged + votes, left: this.progress.left - votes };
  }
}
