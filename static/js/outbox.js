// What has been judged and not yet acknowledged. It is stored in the browser first, then sent in order.
// All of an account's tabs share it. Two may send the same item; the server keeps one.

import { ApiError, postTo } from "./api.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
// A tab sends what another has left for this long: that one may have been closed.
const TAKE_OVER_MS = 2000;

/** Items in localStorage, one key each so that tabs never overwrite each other, or else in memory. */
export class Shelf {
  #unstored = new Map();

  constructor(prefix) {
    this.prefix = prefix;
  }

  get isDurable() {
    return !this.#unstored.size;
  }

  all() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const stored = keys.filter((key) => key.startsWith(this.prefix)).map((key) => parsed(localStorage.getItem(key)));
    return [...stored.filter(Boolean), ...this.#unstored.values()].sort((one, other) => one.order - other.order);
  }

  get(key) {
    return this.#unstored.get(key) ?? parsed(attempt(() => localStorage.getItem(this.prefix + key)));
  }

  put(item) {
    try {
      localStorage.setItem(this.prefix + item.key, JSON.stringify(item));
    } catch {
      this.#unstored.set(item.key, item);
    }
  }

  remove(item) {
    this.#unstored.delete(item.key);
    attempt(() => localStorage.removeItem(this.prefix + item.key));
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function parsed(json) {
  const item = attempt(() => JSON.parse(json));
  return item?.key && item.body ? item : null;
}

/** Putting a pair off, and taking that back, is no work that could be lost. */
const isWork = ({ deed }) => ["vote", "answer", "undo"].includes(deed);
const subjectOf = ({ body }) => body.pair ?? `task ${body.task}`;

/** Events: "changed"; "answered" with {item, reply, error}; "elsewhere" with {item}, added by another tab. */
class Outbox extends EventTarget {
  #api;
  #waiting;
  #refused;
  #sending = false;
  #obstacle = null;
  #wake = () => {};

  /** `owner` names the account and the project, so that nobody else's page picks these up. */
  constructor({ owner, api }) {
    super();
    this.#api = api;
    this.#waiting = new Shelf(`monalign:outbox:${owner}:`);
    this.#refused = new Shelf(`monalign:refused:${owner}:`);
    addEventListener("storage", (event) => this.#noticeOtherTab(event));
    for (const name of ["online", "focus"]) addEventListener(name, () => this.#wake());
    addEventListener("pageshow", () => this.send());
  }

  get items() {
    return this.#waiting.all();
  }

  /** How many votes, answers and undos wait. */
  get count() {
    return this.items.filter(isWork).length;
  }

  /** Why sending has stalled, if it has. */
  get obstacle() {
    return this.items.length ? this.#obstacle : null;
  }

  get isDurable() {
    return this.#waiting.isDurable;
  }

  /** What the server will never take. Each stays, with its reason, until its author dismisses it. */
  get refusals() {
    return this.#refused.all();
  }

  dismiss(item) {
    this.#refused.remove(item);
    this.#tell("changed");
  }

  add(item) {
    this.#waiting.put(item);
    this.send();
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    for (let pause = FIRST_PAUSE_MS; this.items.length; ) {
      this.#obstacle = await this.#deliverAll();
      this.#tell("changed");
      if (!this.#obstacle) continue;
      await new Promise((resolve) => setTimeout((this.#wake = resolve), pause));
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
    this.#obstacle = null;
    this.#sending = false;
  }

  /** Returns what stopped it, if anything did. An item that makes the server fail holds up only its own pair or task. */
  async #deliverAll() {
    const stuck = new Map();
    for (const item of this.items) {
      const error = stuck.has(subjectOf(item)) ? null : await this.#deliver(item);
      if (error && error.status !== 500) return error;
      if (error) stuck.set(subjectOf(item), error);
    }
    return stuck.values().next().value ?? null;
  }

  async #deliver(item) {
    let reply, error;
    try {
      reply = await postTo(this.#api + item.path, item.body);
      // A proxy or a hotel's portal can answer in the server's place.
      if (reply?.uuid !== item.body.uuid) return new ApiError(0);
    } catch (failure) {
      if (!failure.isFinal) return failure;
      error = failure;
      if (isWork(item)) this.#refused.put({ ...item, reason: error.message });
    }
    this.#waiting.remove(item);
    this.#tell("answered", { item, reply, error });
    return null;
  }

  #noticeOtherTab({ key, newValue }) {
    const isWaiting = key?.startsWith(this.#waiting.prefix);
    if (!isWaiting && !key?.startsWith(this.#refused.prefix)) return;
    const item = isWaiting && parsed(newValue);
    if (item) {
      this.#tell("elsewhere", { item });
      setTimeout(() => this.send(), TAKE_OVER_MS);
    }
    this.#tell("changed");
  }

  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

const outboxes = new Map();

/** The one outbox of a project, given the element that templates/parts/outbox.html makes for it. */
export function outboxOf(element) {
  if (!outboxes.has(element)) outboxes.set(element, new Outbox(element.dataset));
  return outboxes.get(element);
}
