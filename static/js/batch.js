// What is reserved for this annotator, fetched ahead so that the next item is always there.

/** A subclass says what its items are, and how to `fetch` them. */
export class Batch {
  #outbox;
  /** By id, what was done to an item that the server may not have known when it made its reply. */
  #unconfirmed = null;
  items = [];
  progress = { judged: 0, left: 0 };
  whyEmpty = null;
  obstacle = null;

  /** `subject` names an item's id in a request, and `answer` is the deed that does an item. */
  constructor(outbox, subject, answer) {
    this.#outbox = outbox;
    Object.assign(this, { subject, answer });
  }

  get current() {
    return this.items[0];
  }

  /** Undefined for what another kind of screen has left in the outbox. */
  idIn({ body }) {
    return body[this.subject];
  }

  /** `deed` is the answer, or "later". */
  record(deed) {
    const item = this.items.shift();
    this.#unconfirmed?.set(item.id, deed);
    if (deed === this.answer) this.#count(1);
  }

  takeBack(item, deed) {
    this.drop(item.id);
    this.items.unshift(item);
    this.#unconfirmed?.set(item.id, deed === this.answer ? "undo" : "resume");
    if (deed === this.answer) this.#count(-1);
  }

  /** Another tab has the same items, and one done there must not be asked here again. */
  recordFromOtherTab(id, deed) {
    if (deed !== this.answer) return;
    if (this.items.some((item) => item.id === id)) this.#count(1);
    this.drop(id);
    this.#unconfirmed?.set(id, deed);
  }

  drop(id) {
    this.items = this.items.filter((item) => item.id !== id);
  }

  /** Whether an item stays though its reservation has gone. */
  outlasts() {
    return false;
  }

  /** Also renews the reservations. False if a call is under way already. */
  async refill() {
    if (this.#unconfirmed) return false;
    const own = this.#outbox.items.filter((sent) => this.idIn(sent));
    const unconfirmed = new Map(own.map((sent) => [this.idIn(sent), sent.deed]));
    const known = new Map(this.items.map((item) => [item.id, item]));
    this.#unconfirmed = unconfirmed;
    try {
      this.merge(await this.fetch([...known.keys()], unconfirmed.size), known, unconfirmed);
      this.obstacle = null;
    } catch (error) {
      this.obstacle = error;
    }
    this.#unconfirmed = null;
    return true;
  }

  merge(reply, known, unconfirmed) {
    const held = new Set(reply.held);
    for (const item of reply.items) known.set(item.id, item);
    const kept = this.items.filter((item) => held.has(item.id) || ["undo", "resume"].includes(unconfirmed.get(item.id)) || this.outlasts(item));
    const keptIds = new Set(kept.map((item) => item.id));
    // An item whose document was deleted as the reply was made comes without its text.
    const added = reply.held.filter((id) => known.has(id) && !keptIds.has(id) && !unconfirmed.has(id));
    this.items = [...kept, ...added.map((id) => known.get(id))];
    this.whyEmpty = reply.empty;
    if (!reply.progress) return;
    this.progress = reply.progress;
    for (const [id, deed] of unconfirmed) {
      if (deed === this.answer && held.has(id)) this.#count(1);
      if (deed === "undo" && !held.has(id)) this.#count(-1);
    }
  }

  #count(done) {
    this.progress = { judged: this.progress.judged + done, left: this.progress.left - done };
  }
}
