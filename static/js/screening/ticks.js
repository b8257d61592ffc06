// What has been kept of a list that has no saved answer yet. It stays in this browser, so that a reload loses nothing.

import { Shelf } from "../outbox.js";

const shelf = new Shelf(`monalign:ticks:${document.querySelector("[data-owner]").dataset.owner}:`);

export function storedTicks(task) {
  const listed = new Set(task.candidates.map(({ segment }) => segment));
  return (shelf.get(task.id)?.body ?? []).filter((segment) => listed.has(segment));
}

export const storeTicks = (task) => shelf.put({ key: task.id, order: 0, body: task.kept });

export const forgetTicks = (id) => shelf.remove({ key: id });
