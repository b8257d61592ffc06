// The votes, proposals and comments on the complete pair that is shown. They follow what others do.

import { get, post } from "./api.js";
import { describe, element, showProblem } from "./screen.js";
import { text } from "./texts.js";
import { newUuid } from "./uuid.js";

const POLL_MS = 2000;
const field = element("comment");
const drafts = new Map();
let pair = null;
let asked = 0;
let uuid = newUuid();

function filled(template, contents) {
  const item = element(template).content.firstElementChild.cloneNode(true);
  contents.forEach((content, place) => (item.children[place].textContent = content));
  return item;
}

function opinion(kind, who, label, remark = "", tags = []) {
  const item = filled("vote", [who, [text(label), ...tags.map((code) => text(`tag-${code}`))].join(" · "), remark]);
  Object.assign(item.dataset, { kind, label });
  return item;
}

function line({ author, is_proposal: isProposal, label, text: words, time }) {
  const deed = isProposal ? text(label ? "proposed" : "withdrew", { label: label && text(label) }) : "";
  const when = new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  return filled("post", [author, deed, when, words]);
}

/** Who decided. A joint verdict on a pair with no other voter is its author's alone. */
export function deciders({ votes }, verdict) {
  if (verdict.entered_by_one === false) return text("confirmed");
  const isAlone = verdict.entered_by_one && votes.every((vote) => vote.annotator === verdict.author);
  return text(isAlone ? "adjudicated" : verdict.kind, verdict);
}

function showOpinions() {
  const verdict = pair.verdicts.at(-1);
  const opinions = [
    ...[...pair.votes, ...pair.imported].map((vote) => opinion("vote", vote.annotator, vote.label, vote.note, vote.tags)),
    ...Object.entries(pair.proposals ?? {}).map(([author, label]) => opinion("proposal", text("proposes", { author }), label)),
    ...pair.objections.map(({ annotator, note }) => opinion("vote", annotator, "wrong-group", note)),
    ...(verdict?.label ? [opinion("verdict", deciders(pair, verdict), verdict.label, verdict.reason)] : []),
  ];
  const list = element("votes");
  // Rewriting them would make a screen reader say them again.
  if (list.innerHTML !== opinions.map((item) => item.outerHTML).join("")) list.replaceChildren(...opinions);
}

function render() {
  showOpinions();
  const list = element("posts");
  const fresh = (pair.posts ?? []).slice(list.children.length);
  list.append(...fresh.map(line));
  if (fresh.length) list.scrollTop = list.scrollHeight;
}

/** Gives `subject` the discussion that this call answers with, unless a later call has been made. */
export async function update(subject, call) {
  const mine = (asked += 1);
  const discussion = await call;
  if (mine === asked || subject !== pair) {
    const { outcome, verdicts, proposals, posts } = discussion;
    Object.assign(subject, { outcome, verdicts, proposals, posts });
    if (subject === pair) render();
  }
  return discussion;
}

async function poll() {
  // A hidden tab fetches nothing: results that nobody is looking at must not make votes final.
  if (pair && !document.hidden) await update(pair, get(`pairs/${pair.id}/discussion/`)).catch(() => {});
}

export function showDiscussion(shown) {
  if (pair) drafts.set(pair.id, field.value);
  pair = shown;
  field.value = drafts.get(pair?.id) ?? "";
  uuid = newUuid();
  element("posts").replaceChildren();
  if (pair) render();
  poll();
}

async function send(event) {
  event.preventDefault();
  const [subject, words] = [pair, field.value];
  if (!words.trim()) return field.blur();
  try {
    await update(subject, post(`pairs/${subject.id}/discussion/`, { uuid, text: words }));
    drafts.delete(subject.id);
    if (subject === pair && field.value === words) {
      field.value = "";
      field.blur();
    }
    showProblem();
  } catch (error) {
    showProblem(describe(error), " ", text("not-saved"));
  }
}

async function keepUp() {
  await poll();
  setTimeout(keepUp, POLL_MS);
}

element("discussion").addEventListener("submit", send);
// The same words sent twice, as after a lost reply, are one comment.
field.addEventListener("input", () => (uuid = newUuid()));
field.addEventListener("keydown", (event) => event.key === "Escape" && field.blur());
keepUp();
