// Two documents side by side: loading them, and what each control does.

import { get } from "../api.js";
import { text } from "../texts.js";
import { bringIntoView, lists, passages, showDocuments } from "./columns.js";
import { Draft } from "./draft.js";
import { element, say, sayPartners, show, showContradictions, showProblem } from "./show.js";
import { Suggestions } from "./suggestions.js";
import { Work } from "./work.js";

const { path, user, projectKey, results } = document.querySelector("main").dataset;
const RETRY_MS = 3000;
const PAGE = 10;
let work, draft;

async function suggest() {
  const { current, suggestions } = work;
  if (draft.isOpen && !suggestions.of(current)) {
    try {
      await suggestions.load(current, draft.links, [...draft.decided]);
    } catch (error) {
      showProblem(error);
      return setTimeout(() => work.current === current && suggest(), RETRY_MS);
    }
    if (work.current !== current) return;
    if (!work.isStuck) showProblem();
    show(work);
  }
  if (!work.cursor && work.likeliest) bringIntoView(work.likeliest);
  sayPartners(work);
  lookAhead();
}

/** Asks for the next passage's suggestions as they would be if this one were accepted as it stands. */
function lookAhead() {
  const { current, following, suggestions } = work;
  if (!draft.isOpen || !following || suggestions.of(following)) return;
  const own = [...work.accepted.keys()].map((partner) => [Math.min(current, partner), Math.max(current, partner)]);
  const links = [...draft.links.filter((ends) => !ends.includes(current)), ...own];
  suggestions.prepare(following, links, [...draft.decided, current]);
}

function arrive() {
  show(work);
  bringIntoView(work.cursor ?? work.current);
  lists[work.cursor ? 1 - work.side : work.side].focus({ preventScroll: true });
  if (!work.cursor) suggest();
}

function goTo(id) {
  work.goTo(id);
  arrive();
}

function move(step) {
  work.move(step);
  arrive();
}

function changed(isDone) {
  if (!work.isStuck) showProblem(isDone ? null : text("vote-is-final"));
  show(work);
  sayPartners(work);
  lookAhead();
}

function decide(partners) {
  const isDone = work.choose(partners);
  if (!isDone) return changed(false);
  if (!work.isStuck) showProblem();
  const isLast = !work.undecided.length && work.ids[work.side].at(-1) === work.current;
  if (!isLast && work.following) return goTo(work.following);
  work.cursor = null;
  show(work);
  say(text("all-decided"));
  element("submit-links").focus();
}

function pick(partner) {
  if (!draft.isOpen) return goTo(partner);
  changed(work.toggle(partner));
}

function askToSubmit() {
  const { undecided } = work;
  if (undecided.length) {
    goTo(undecided[0]);
    return showProblem(text("undecided", { count: undecided.length }));
  }
  work.keepVotes(draft.contradictions.filter((vote) => vote.final));
  show(work);
  showContradictions(draft.contradictions, draft);
  element("submitting").showModal();
  element("submitting").querySelector("div:not([hidden]) .primary").focus();
}

async function act(action, body) {
  element("submitting").close();
  try {
    await draft.save();
    // What is submitted must be what is on the screen.
    if (draft.unsaved) return;
    await draft.act(action, action === "finish" ? { revision: draft.work.revision, ...body } : {});
    showProblem();
  } catch (error) {
    showProblem(error);
    if (error.isFinal) await get(path).then((reply) => draft.adopt(reply.work), showProblem);
  }
  if (draft.isOpen) return arrive();
  show(work);
  say(element("done").innerText);
  element("onward").focus();
}

const partnerOf = (control) => Number(control.closest("[data-partner]")?.dataset.partner) || undefined;

const actions = {
  down: () => move(1),
  up: () => move(-1),
  "page-down": () => move(PAGE),
  "page-up": () => move(-PAGE),
  start: () => move(-Infinity),
  end: () => move(Infinity),
  across() {
    work.cursor = work.cursor ? null : (work.likeliest ?? work.ids[1 - work.side][0]);
    arrive();
  },
  swap: () => goTo(work.cursor ?? [...work.accepted.keys()][0] ?? work.ids[1 - work.side][0]),
  accept() {
    // Nobody accepts what they have not seen.
    if (work.isPending && !work.picked.size && !work.suggestions.of(work.current)) return say(text("looking"));
    decide(work.accepted);
  },
  none: () => decide(new Map()),
  pick(control) {
    const partner = partnerOf(control);
    bringIntoView(partner);
    pick(partner);
  },
  link: () => (work.cursor ?? work.likeliest) && pick(work.cursor ?? work.likeliest),
  partial: (control) => changed(work.togglePartial(partnerOf(control))),
  "ask-to-submit": askToSubmit,
  submit: () => act("finish"),
  "change-votes": () => act("finish", { change_votes: true }),
  "keep-votes"() {
    work.keepVotes(draft.contradictions);
    act("finish");
  },
  reopen: () => act("reopen"),
};

function onClick(event) {
  const control = event.target.closest("[data-action]");
  const passage = passages.get(Number(event.target.closest("[role=option]")?.dataset.segment));
  // A double click is one choice, and selecting words is none.
  if (control && !(event.detail > 1 && !("keyRepeats" in control.dataset))) actions[control.dataset.action](control);
  else if (!passage || event.detail > 1 || !getSelection().isCollapsed) return;
  else if (passage.side === work.side) goTo(passage.id);
  else {
    work.cursor = null;
    pick(passage.id);
  }
  // After the mouse, Enter is still to accept, and not to press that button again.
  if (event.detail && !event.target.closest("dialog") && !document.querySelector("dialog:modal") && document.activeElement !== element("submit-links")) {
    lists[work.cursor ? 1 - work.side : work.side].focus({ preventScroll: true });
  }
}

/** Tab reaches both lists, and the arrows then move in the one that has the focus. */
function onFocus({ target }) {
  const isAcross = target === lists[1 - work.side];
  if (!lists.includes(target) || isAcross === Boolean(work.cursor)) return;
  actions.across();
}

function askBeforeLeaving(event) {
  const isChanged = draft.work.state === "reopened" && (draft.unsaved || draft.work.unsubmitted.length);
  if (isChanged && event.target.closest("a") && !confirm(text("leave"))) event.preventDefault();
}

function onSaved(error) {
  if (error || work.isStuck) showProblem(error);
  work.isStuck = Boolean(error) && !error.isFinal;
  show(work);
}

async function start() {
  const { documents, work: own } = await get(path);
  if (documents.some(({ segments }) => !segments.length)) return showProblem(text("no-passages"));
  const shown = results ? { state: "results", decided: [], votes: [], ...(await get(`${path}links/`)) } : own;
  if (!results && document.querySelector("#archived, #given-away")) shown.state = "closed";
  const storageKey = `monalign:${results ? "results" : "draft"}:${projectKey}:${user}:${path}`;
  showDocuments(documents);
  draft = new Draft({ path, user: Number(user), storageKey, work: shown, onChange: onSaved });
  work = new Work(documents, draft, new Suggestions(path));
  element("work").hidden = false;
  document.addEventListener("click", onClick);
  document.querySelector("header.top").addEventListener("click", askBeforeLeaving);
  document.addEventListener("keyup", (event) => event.key === "Tab" && onFocus(event));
  addEventListener("beforeunload", (event) => draft.unsaved && event.preventDefault());
  const asked = Number(new URLSearchParams(location.search).get("segment"));
  goTo(passages.has(asked) ? asked : work.current);
  draft.save();
}

start().catch(showProblem);
