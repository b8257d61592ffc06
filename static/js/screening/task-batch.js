// The passages that this screener holds. They are few, as each takes minutes and others may want them.

import { post } from "../api.js";
import { Batch } from "../batch.js";

const SIZE = 4;
const MOST = 50;

export class TaskBatch extends Batch {
  #user;
  isLow = true;

  constructor(user, outbox) {
    super(outbox, "task", "answer");
    this.#user = user;
  }

  /** A late answer still counts, so work on a list is never taken off the screen. */
  outlasts(task) {
    return task === this.current && task.kept?.length > 0;
  }

  async fetch(have, unconfirmed) {
    const reply = await post("screen/", { count: Math.min(SIZE + unconfirmed, MOST), have, user: this.#user });
    const { done, left } = reply.progress;
    return { ...reply, items: reply.tasks, progress: { judged: done.passages, left: left.passages } };
  }
}
