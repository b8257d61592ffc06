// A group with its edits and questions, for the review, its disputes and the scheme's preview.
// One edit or question is current. A key answers it, and makes the next one current.

import { remember, remembered } from "../storage.js";
import { text } from "../texts.js";
import { ENDS, join, keptOf, label, lackedFor, opened } from "./edits.js";
import { Marking } from "./marking.js";
import { afterChoosing, choicesOf, fitting } from "./questions.js";
import { SheetView } from "./sheet-view.js";

const CONTEXT_OFF = "monalign:review-context-off";

/** A group's `work` holds its `edits`, and the `values` of the other questions. */
export class Sheet {
  #view;
  #onChange;
  #withShift = false;
  group = null;
  questions = [];
  editsQuestion = null;
  current = null;

  constructor(root, onChange = () => {}) {
    this.#view = new SheetView(root);
    this.#onChange = onChange;
    this.words = this.#view.words;
    this.marking = new Marking(this, root);
    this.#view.showContext(!remembered(CONTEXT_OFF));
    // A key reaches its button as a click, which does not tell of Shift.
    addEventListener("keydown", ({ shiftKey }) => (this.#withShift = shiftKey), { capture: true });
    root.addEventListener("click", (event) => this.#act(event));
  }

  get edits() {
    return this.asksForEdits ? this.group.work.edits : [];
  }

  get asksForEdits() {
    return Boolean(this.editsQuestion && this.group);
  }

  get stops() {
    return [...this.edits, ...this.questions];
  }

  get openEdits() {
    return this.edits.filter(({ state }) => state === "open");
  }

  get openQuestions() {
    const { values } = this.group.work;
    return this.questions.filter((each) => values[each.id] === null && !each.optional);
  }

  /** As the server takes them. */
  get values() {
    const values = Object.fromEntries(this.questions.map(({ id }) => [id, this.group.work.values[id]]));
    return this.asksForEdits ? { ...values, [this.editsQuestion.id]: keptOf(this.edits) } : values;
  }

  ask(questions) {
    this.editsQuestion = questions.find(({ kind }) => kind === "edits") ?? null;
    this.questions = questions.filter(({ kind }) => kind !== "edits");
    this.#view.showQuestions(this);
  }

  show(group) {
    this.group = group;
    group.work ??= { edits: group.proposals.map(opened), values: {} };
    this.#fitToQuestions(group.work);
    this.marking.forget();
    this.current = this.openEdits[0] ?? this.openQuestions[0] ?? this.stops[0] ?? null;
    if (!this.edits.length && !group.answers) this.current = this.stops[0] ?? null;
    this.#view.showGroup(group);
    this.#view.paint(this);
  }

  /** The work may have been begun under another version of the scheme. */
  #fitToQuestions(work) {
    work.edits = work.edits.filter(({ a, b }) => a || b);
    work.values = Object.fromEntries(this.questions.map((each) => [each.id, fitting(each, work.values[each.id])]));
    for (const edit of this.edits.filter(({ state }) => state === "kept")) {
      const option = this.editsQuestion.options.find(({ id }) => id === edit.label);
      const spare = { source: edit.b, target: edit.a }[option?.sides];
      if (!option || spare || lackedFor(option, edit)) Object.assign(edit, { label: null, state: "open" });
    }
  }

  changed(remark = "") {
    this.#view.paint(this, remark);
    this.#onChange(this.group);
  }

  goTo(stop, remark = "") {
    this.marking.finish();
    this.marking.caret = null;
    this.current = this.stops.includes(stop) ? stop : this.current;
    this.changed(remark);
  }

  #act(event) {
    const button = event.target.closest("[data-do]");
    if (!button || !this.group) return;
    // Enter and the space bar would belong to a button that keeps the focus.
    if (event.detail) button.blur();
    const { do: deed, ...given } = button.dataset;
    const remark = this.#deeds[deed](given);
    this.changed(typeof remark === "string" ? remark : "");
  }

  #onEdit(deed) {
    return () => (this.edits.includes(this.current) ? deed(this.current) : text("no-edit"));
  }

  #deeds = {
    key: ({ keys }) => {
      const question = this.edits.includes(this.current) ? this.editsQuestion : this.current;
      const choice = question && choicesOf(question).find(({ key }) => key === keys);
      if (!choice) return text(question ? "no-such-key" : "all-answered");
      return question === this.editsQuestion ? this.#label(choice) : this.#choose(question, choice);
    },
    choose: ({ question, choice }) => this.#choose(this.questions[question], choicesOf(this.questions[question])[choice]),
    label: ({ choice }) => this.#onEdit(() => this.#label(this.editsQuestion.options[choice]))(),
    visit: ({ edit }) => this.goTo(this.edits[edit]),
    step: ({ by }) => {
      const { stops, current } = this;
      const place = stops.includes(current) ? stops.indexOf(current) : stops.length;
      this.goTo(stops[place + Number(by)] ?? current);
    },
    drop: this.#onEdit((edit) => {
      this.marking.finish();
      edit.state = edit.state !== "dropped" ? "dropped" : edit.label ? "kept" : "open";
      if (edit.state === "dropped" && this.edits.includes(edit)) this.#goOnFrom(edit);
    }),
    keep: this.#onEdit((edit) => {
      const labels = new Set((edit.said ?? []).map((said) => said.label));
      const option = labels.size === 1 && this.editsQuestion.options.find(({ id }) => labels.has(id));
      return option ? this.#label(option) : text("choose-label");
    }),
    join: this.#onEdit((edit) => join(this.edits, edit) || text("nothing-to-join")),
    adjust: this.#onEdit((edit) => (this.marking.draft ? null : this.marking.adjust(edit))),
    begin: () => this.marking.begin(),
    cancel: () => this.marking.cancel(),
    move: ({ by }) => this.marking.move(Number(by), this.#withShift),
    changeText: () => this.marking.changeText(),
    mark: () => this.marking.mark(),
    context: () => {
      remember(CONTEXT_OFF, this.#view.hasContext ? "yes" : "");
      this.#view.showContext(!this.#view.hasContext);
    },
  };

  #label(option) {
    const edit = this.current;
    const lacked = lackedFor(option, edit);
    if (lacked) {
      if (!this.marking.draft) this.marking.adjust(edit);
      if (ENDS.includes(lacked) && this.marking.caret?.end !== lacked) this.marking.changeText();
      return text(`lacks-${lacked}`, { label: option.name });
    }
    this.marking.finish();
    label(this.edits, edit, option);
    this.#goOnFrom(edit);
  }

  #choose(question, choice) {
    const { values } = this.group.work;
    this.marking.finish();
    values[question.id] = afterChoosing(question, values[question.id], choice);
    this.current = question;
    if (question.kind !== "several") this.current = this.questions[this.questions.indexOf(question) + 1] ?? null;
  }

  #goOnFrom(edit) {
    const open = this.openEdits;
    const later = open.find((each) => this.edits.indexOf(each) > this.edits.indexOf(edit));
    const isBegun = this.questions.some(({ id }) => [this.group.work.values[id] ?? []].flat().length);
    this.current = later ?? open[0] ?? (isBegun ? this.openQuestions[0] : this.questions[0]) ?? null;
    this.marking.caret = null;
  }
}
