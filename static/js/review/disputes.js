// Settling the groups on which reviewers differ. A verdict is saved before the next group is shown.

import { get, post } from "../api.js";
import { GLANCE_MS, pause } from "../pause.js";
import { clearNote, describe, element, listen, note, showLast, showProblem } from "../screen.js";
import { text } from "../texts.js";
import { compared, restored, sameSpans } from "./edits.js";
import { made } from "./elements.js";
import { forgetWork, lacksAnswer, sheet, showGroup } from "./group-screen.js";

const questions = JSON.parse(element("questions").textContent);
const { show } = element("show").dataset;
const isLead = "lead" in element("show").dataset;
/** What Z takes back, the latest last. */
const history = [];
let groups = [];
let after = 0;
let left = 0;
let isBusy = false;

/** Those that the group's reviewers answered. Ratings are averaged, and shown apart. */
const askedOf = ({ answers }) => questions.filter(({ id, current }) => current && answers.some(({ values }) => id in values));

function startingWork(group, asked) {
  const id = asked.find(({ kind }) => kind === "edits")?.id;
  const all = compared(group.answers.map(({ values }) => ({ edits: values[id] ?? [] })));
  const decided = group.verdict?.values[id];
  const withWho = (edit) => ({ ...edit, said: all.find((each) => sameSpans(each, edit))?.said });
  const places = all.filter((edit, place) => all.findIndex((each) => sameSpans(each, edit)) === place);
  const values = { ...group.settled };
  // Of several choices, those that all made are a start.
  for (const { id: each } of asked.filter(({ kind, id: key }) => kind === "several" && !(key in values))) {
    const given = group.answers.filter((answer) => each in answer.values).map((answer) => answer.values[each]);
    values[each] = given[0].filter((option) => given.every((chosen) => chosen.includes(option)));
  }
  return { values, edits: decided ? restored(decided, places).map(withWho) : all };
}

function opinionsOn(group, asked) {
  const line = (who, ...parts) => made("li", "", made("span", "muted", made("bdi", "", who)), ...parts);
  const quoted = (words) => Object.assign(made("q", "", words), { dir: "auto" });
  const ratings = asked.filter(({ kind }) => kind === "rating");
  const lines = group.answers.map(({ reviewer, values, note: words }) => {
    const rated = ratings.filter(({ id }) => (values[id] ?? null) !== null).map(({ id, name }) => `${name} ${values[id]}`);
    return (rated.length || words) && line(reviewer, made("span", "", rated.join(" · ")), quoted(words));
  });
  const { verdict } = group;
  return [...lines, verdict && line(text(verdict.kind, verdict), quoted(verdict.reason))].filter(Boolean);
}

function render() {
  const [group] = groups;
  element("count").textContent = text("count", { left });
  if (!group) return showGroup(null);
  const asked = askedOf(group);
  sheet.ask(asked.filter(({ kind }) => kind !== "rating"));
  group.basis = JSON.stringify([group.answers, group.verdict?.id]);
  group.work ??= startingWork(group, asked);
  element("votes").replaceChildren(...opinionsOn(group, asked));
  showGroup(group);
  const differing = sheet.questions.find(({ id }) => group.differing.includes(id));
  if (!sheet.openEdits.length && differing) sheet.goTo(differing);
}

async function fetchMore() {
  const { count, results } = await get("review/results/", { show, limit: 10, ...(after && { after }) });
  left = after ? Math.max(left, count) : count;
  after = results.at(-1)?.id ?? after;
  groups = results;
}

async function advance() {
  if (!groups.length) await fetchMore();
  // Disputes that were skipped come round again.
  if (!groups.length && after && show === "disputed") {
    after = 0;
    await fetchMore();
  }
  render();
}

async function fetchAgain(task, work) {
  const { results } = await get("review/results/", { task });
  for (const group of results) group.work = work;
  groups = [...results, ...groups.filter(({ id }) => id !== task)];
  await advance();
}

/** No tick is an answer too, so ticks that nobody has touched take a second key. */
function asksAboutTicks(group) {
  const usual = startingWork(group, askedOf(group)).values;
  const isUntouched = ({ id }) => !(id in group.settled) && !group.work.asked?.includes(id) && String(usual[id]) === String(group.work.values[id]);
  const question = sheet.questions.find((each) => each.kind === "several" && isUntouched(each));
  if (!question) return false;
  group.work.asked = [...(group.work.asked ?? []), question.id];
  sheet.goTo(question, text("ticks-differ", { question: question.name }));
  return true;
}

async function decide() {
  const [group, reason, isJoint] = [groups[0], note.value, element("together").checked];
  sheet.marking.finish();
  const [open] = sheet.openEdits;
  if (open) return sheet.goTo(open, text("undecided"));
  if (lacksAnswer() || asksAboutTicks(group)) return;
  if (!isLead && !isJoint) return sheet.changed(text("only-together"));
  const body = { task: group.id, values: sheet.values, kind: isJoint ? "joint" : "adjudicated", reason, seen: group.verdict?.id ?? 0 };
  const verdict = await post("review/verdicts/", body).catch(async (error) => {
    if (error.status === 409) await fetchAgain(group.id);
    throw error;
  });
  clearNote(reason);
  forgetWork(group.id);
  history.push({ ...verdict, work: group.work });
  showLast(`✓ ${text("decided")}`, true);
  groups.shift();
  left -= 1;
  await advance();
}

async function undo() {
  const verdict = history.pop();
  try {
    await post(`review/verdicts/${verdict.id}/undo/`, {});
  } catch (error) {
    pause(GLANCE_MS);
    if (!error.isFinal) history.push(verdict);
    showLast("", history.length);
    throw error;
  }
  showLast(text("undone", { label: text("verdict") }), history.length);
  left += 1;
  await fetchAgain(verdict.task, verdict.work);
}

function skip() {
  if (groups.shift() && show !== "disputed") left -= 1;
  return advance();
}

/** A key pressed while a save is under way is dropped: it would fall on a group that was not yet shown. */
async function alone(task) {
  if (isBusy) return;
  element("work").ariaBusy = isBusy = true;
  try {
    await task();
    showProblem();
  } catch (error) {
    showProblem(describe(error), " ", text("not-saved"));
  }
  element("work").ariaBusy = isBusy = false;
}

listen({
  goOn: () => alone(groups.length ? decide : advance),
  later: () => alone(skip),
  undo: () => alone(undo),
});
alone(advance);
