// What the judging screen has beside the label: tags, the guidelines' version, and a calibration round.

import { announce, versionRead } from "./guidelines-panel.js";
import { element } from "./screen.js";

const boxes = [...document.querySelectorAll("#tags input")];
let current = null;

/** What a vote on this pair carries beside its label and note. */
export function detailsOf(pair, label) {
  const isPositive = label === "similar" || label === "partial";
  return { tags: isPositive ? (pair.tags ?? []) : [], guidelines_version: versionRead() };
}

export function follow(shown, batch) {
  if (batch.news) announce(batch.news.guidelines);
  current = shown;
  element("round").hidden = !batch.round.has(current?.id);
  for (const box of boxes) box.checked = current?.tags?.includes(box.value) ?? false;
}

element("tags")?.addEventListener("change", () => {
  if (current) current.tags = boxes.filter((box) => box.checked).map((box) => box.value);
});
