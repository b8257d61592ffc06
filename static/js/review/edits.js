// What can be done to a group's edits. An edit has a span in `a`, in `b` or in both, a `label`, and a `state`:
// "open" waits for a label, "kept" has one, and "dropped" is no edit after all.

export const ENDS = ["a", "b"];

export const opened = ({ a, b }) => ({ a, b, label: null, state: "open" });

export const sameSpans = (one, other) => ENDS.every((end) => String(one[end]) === String(other[end]));

/** As an answer holds them. */
export const keptOf = (edits) => edits.filter(({ state }) => state === "kept").map(({ label, a, b }) => ({ label, a, b }));

/** Those of an earlier answer, among the proposals that it left out. */
export function restored(given, proposals) {
  const kept = given.map((edit) => ({ ...edit, state: "kept" }));
  const asProposed = proposals.flatMap((place) => {
    const same = kept.filter((edit) => sameSpans(edit, place));
    return same.length ? same : [{ ...opened(place), state: "dropped" }];
  });
  return [...asProposed, ...kept.filter((edit) => !asProposed.includes(edit))];
}

/** Which text an edit lacks words in, to take this label. */
export function lackedFor({ sides }, edit) {
  if (!edit.a && !edit.b) return "any";
  const needed = { both: ENDS, source: ["a"], target: ["b"] }[sides] ?? [];
  return needed.find((end) => !edit[end]) ?? null;
}

/** A label for one text takes that half of a replacement, and the other half waits for its own. */
export function label(edits, edit, option) {
  const spare = { source: "b", target: "a" }[option.sides];
  if (spare && edit[spare]) {
    edits.splice(edits.indexOf(edit) + 1, 0, opened({ a: null, b: null, [spare]: edit[spare] }));
    edit[spare] = null;
  }
  Object.assign(edit, { label: option.id, state: "kept" });
}

export const hull = (one, other) => (one && other ? [Math.min(one[0], other[0]), Math.max(one[1], other[1])] : (one ?? other));

/** With the next one that is not dropped. False if there is none. */
export function join(edits, edit) {
  const next = edits.slice(edits.indexOf(edit) + 1).find(({ state }) => state !== "dropped");
  if (!next) return false;
  for (const end of ENDS) edit[end] = hull(edit[end], next[end]);
  Object.assign(edit, { label: null, state: "open" });
  edits.splice(edits.indexOf(next), 1);
  return true;
}

/** A word outside the span stretches it. Its first word leaves it, and any other does with those behind. */
export function toggled(span, words, index) {
  const [start, end] = words[index];
  if (!span || end <= span[0] || start >= span[1]) return hull(span, [start, end]);
  if (start === span[0]) return end === span[1] ? null : [words[index + 1][0], span[1]];
  return [span[0], words[index - 1][1]];
}

/** The edits of all reviewers. One that all gave alike is kept, and the others are open and say who gave what. */
export function compared(answers) {
  const edits = [];
  for (const [reviewer, { edits: given }] of answers.entries()) {
    for (const edit of given) {
      const isShared = answers.every((each) => each.edits.some((other) => sameSpans(edit, other) && edit.label === other.label));
      const fits = (each) => sameSpans(each, edit) && (isShared ? each.label === edit.label : !each.label && each.said.every((said) => said.reviewer !== reviewer));
      const entry = edits.find(fits) ?? edits[edits.push({ ...opened(edit), ...(isShared && { label: edit.label, state: "kept" }), said: [] }) - 1];
      entry.said.push({ reviewer, label: edit.label });
    }
  }
  // An insertion has no place in the source, and then goes by its place in the target.
  const place = ({ a, b }) => (a ?? b)[0];
  return edits.sort((one, other) => place(one) - place(other));
}
