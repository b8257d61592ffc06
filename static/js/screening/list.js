// A passage and its candidates: which are kept, which is the current one, and which have been in view.

import { markedAs, withMarks } from "../marks.js";
import { element, showSource, showWork, titleOf } from "../screen.js";
import { text } from "../texts.js";
import { storedTicks, storeTicks } from "./ticks.js";

const DIGITS = 9;
// These are painted first, and the rest of a long list a moment later.
const FIRST_ROWS = 12;
const list = element("candidates");
const blankRow = element("candidate").content.firstElementChild;
const shared = markedAs("mark", "shared");
let task = null;
let rows = [];
let current = 0;
/** The rows in view that have a digit. */
let numbered = [];

export const shownTask = () => task;

export const countUnseen = () => task.candidates.length - task.seen.size;

function rowOf(candidate, place) {
  const row = blankRow.cloneNode(true);
  const isOtherDocument = candidate.document.id !== task.candidates[place - 1]?.document.id;
  if (isOtherDocument) row.querySelector(".from").textContent = [titleOf(candidate.document), candidate.document.date].filter(Boolean).join(" · ");
  row.querySelector("input").checked = task.kept.includes(candidate.segment);
  row.querySelector(".text").append(withMarks(candidate.text, [[candidate.shared, shared]]));
  return row;
}

/** Without a task, shows the page's empty state. */
export function show(next) {
  showWork(next);
  task = next;
  element("task").dataset.id = task?.id ?? "";
  if (!task) return;
  task.kept ??= storedTicks(task);
  task.seen ??= new Set();
  element("question").textContent = task.question;
  element("checking").hidden = !task.is_check;
  showSource(element("passage"), task.passage);
  rows = task.candidates.slice(0, FIRST_ROWS).map(rowOf);
  list.replaceChildren(...rows);
  setCurrent(0);
  list.scrollTop = element("passage").scrollTop = 0;
  look();
  requestAnimationFrame(() => setTimeout(() => task === next && addOtherRows()));
}

function addOtherRows() {
  const others = task.candidates.slice(rows.length).map((candidate, at) => rowOf(candidate, rows.length + at));
  rows.push(...others);
  list.append(...others);
  look();
}

/** The passage's marks are the words that it shares with the current candidate. */
function setCurrent(place) {
  rows[current]?.classList.remove("current");
  current = Math.max(Math.min(place, rows.length - 1), 0);
  rows[current]?.classList.add("current");
  const spans = task.candidates[current]?.shared_in_passage ?? [];
  element("passage").querySelector(".text").replaceChildren(withMarks(task.passage.text, [[spans, shared]]));
}

const endOf = (row) => row.offsetTop + row.offsetHeight;

/** The places of the rows that are in view, if only in part. */
function inView() {
  const [top, bottom] = [list.scrollTop + 1, list.scrollTop + list.clientHeight];
  const places = [];
  for (let place = rows.findIndex((row) => endOf(row) > top); rows[place]?.offsetTop < bottom; place += 1) places.push(place);
  return places;
}

const endsInView = (place) => endOf(rows[place]) <= list.scrollTop + list.clientHeight + 1;

function look() {
  if (!task) return;
  const places = inView();
  for (const place of places.filter(endsInView)) task.seen.add(place);
  if (places.length && !places.includes(current)) setCurrent(places[0]);
  for (const row of numbered) row.querySelector("kbd").textContent = "";
  numbered = places.slice(0, DIGITS).map((place) => rows[place]);
  numbered.forEach((row, at) => (row.querySelector("kbd").textContent = at + 1));
  showTally();
}

function showTally() {
  element("tally").textContent = text("tally", { kept: task.kept.length, seen: task.seen.size, count: task.candidates.length });
  element("task").classList.toggle("all-seen", !countUnseen());
}

function noteKept() {
  addOtherRows();
  task.kept = task.candidates.filter((_, place) => rows[place].querySelector("input").checked).map(({ segment }) => segment);
  storeTicks(task);
  showTally();
}

function toggle(row) {
  if (!row) return;
  row.querySelector("input").checked ^= true;
  setCurrent(rows.indexOf(row));
  noteKept();
}

export const keepNumber = (number) => toggle(numbered[number - 1]);

export const keepCurrent = () => toggle(rows[current]);

export function move(by) {
  setCurrent(current + by);
  rows[current]?.scrollIntoView({ block: "nearest" });
  look();
}

/** Onward, the first row that was cut off or had no digit comes to the top, unless it is there already. After the end, one that was skipped. */
export function page(by) {
  addOtherRows();
  if (!rows.length) return;
  const next = by > 0 ? inView().find((place, at) => at >= DIGITS || !endsInView(place)) : undefined;
  const skipped = by > 0 && endsInView(rows.length - 1) ? rows.find((_, place) => !task.seen.has(place)) : undefined;
  if (skipped) list.scrollTop = skipped.offsetTop;
  else if (rows[next]?.offsetTop > list.scrollTop + 1) list.scrollTop = rows[next].offsetTop;
  else if (by < 0 || !endsInView(rows.length - 1)) list.scrollTop += by * 0.85 * list.clientHeight;
  look();
}

list.addEventListener("change", ({ target }) => {
  setCurrent(rows.indexOf(target.closest("li")));
  noteKept();
  // After a click, Enter and the space bar are the screen's again.
  if (!target.matches(":focus-visible")) target.blur();
});
list.addEventListener("scroll", look, { passive: true });
new ResizeObserver(look).observe(list);
