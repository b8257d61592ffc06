// Drawing the sheet. It changes no state.

import { text } from "../texts.js";
import { ENDS } from "./edits.js";
import { control, keyCap, made } from "./elements.js";
import { choicesOf, paintQuestion, questionElement } from "./questions.js";
import { Words } from "./words.js";

const MOST_QUOTED = 28;
const graphemes = new Intl.Segmenter();
// Further reviewers share the last one's line.
const LINES = 3;

export class SheetView {
  #root;
  #boxes = [];

  constructor(root) {
    this.#root = root;
    this.words = Object.fromEntries(ENDS.map((end) => [end, new Words(this.#part(`[data-end="${end}"] .text`))]));
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }

  get hasContext() {
    return this.#root.classList.contains("with-context");
  }

  showContext(isOn) {
    this.#root.classList.toggle("with-context", isOn);
    this.#part('[data-do="context"]').ariaPressed = isOn;
  }

  showQuestions({ editsQuestion, questions }) {
    this.#part(".edits").hidden = !editsQuestion;
    if (editsQuestion) {
      this.#part(".edits .asked strong").textContent = editsQuestion.name;
      this.#part(".edits .asked .muted").textContent = editsQuestion.help;
      const buttons = choicesOf(editsQuestion).map(({ key, name, help }, choice) => Object.assign(control("", { do: "label", choice }, keyCap(key), made("bdi", "", name)), help && { title: help }));
      this.#part(".palette").replaceChildren(...buttons);
    }
    this.#boxes = questions.map((question, place) => questionElement(question, place, this.#root.id));
    this.#part(".questions").replaceChildren(...this.#boxes);
    const explained = [editsQuestion ?? [], questions].flat().flatMap(({ options }) => options.filter(({ help }) => help));
    this.#part(".meanings").hidden = !explained.length;
    this.#part(".meanings dl").replaceChildren(...explained.flatMap(({ name, help }) => [made("dt", "", made("bdi", "", name)), made("dd", "", made("bdi", "", help))]));
  }

  showGroup(group) {
    for (const end of ENDS) {
      this.words[end].show(group[end]);
      this.#part(`[data-end="${end}"] .before`).textContent = group[end].before.at(-1) ?? "";
      this.#part(`[data-end="${end}"] .after`).textContent = group[end].after[0] ?? "";
    }
    this.#part(".lines").replaceChildren(
      ...(group.answers ?? []).map(({ reviewer }, place) => {
        const name = made("bdi", "", reviewer);
        name.dataset.marks = lineOf(place);
        return name;
      }),
    );
  }

  paint(sheet, remark = "") {
    const { edits, current, marking, group } = sheet;
    for (const end of ENDS) {
      const marks = edits.filter((edit) => edit[end]).map((edit) => ({ span: edit[end], names: marksOf(edit, current) }));
      this.words[end].paint(marks, marking.caret?.end === end ? marking.caret.word : null);
    }
    this.#paintEdits(sheet);
    sheet.questions.forEach((question, place) => {
      const others = (group.answers ?? []).map(({ reviewer, values }) => ({ name: reviewer, value: values[question.id] }));
      paintQuestion(this.#boxes[place], question, group.work.values[question.id], others);
      this.#boxes[place].classList.toggle("current", question === current);
    });
    this.#part(".edits").classList.toggle("current", edits.includes(current));
    this.#part(".edits").classList.toggle("drawing", Boolean(marking.draft));
    const said = this.#part(".remark");
    const wording = remark || (marking.draft ? text("drawing") : "");
    said.classList.toggle("urgent", Boolean(remark));
    if (said.textContent !== wording) said.textContent = wording;
    this.#part(".spoken").textContent = this.#spoken(sheet);
    // Measuring makes the browser lay the page out, so it waits until it does that anyway.
    requestAnimationFrame(() => this.#reveal(sheet));
  }

  #paintEdits(sheet) {
    const list = this.#part(".edit-list");
    const focused = list.contains(document.activeElement) && document.activeElement.dataset.edit;
    list.replaceChildren(
      ...sheet.edits.map((edit, place) => {
        const chip = control(edit.state, { do: "visit", edit: place }, ...this.#wordingOf(edit), made("b", "", this.#labelsOf(edit, sheet)));
        if (edit === sheet.current) chip.ariaCurrent = "true";
        return chip;
      }),
    );
    if (!sheet.edits.length) list.append(made("span", "muted", text("no-edits")));
    if (focused) list.children[focused]?.focus();
  }

  #wordingOf(edit) {
    const [a, b] = ENDS.map((end) => edit[end] && made("bdi", "", shortened(this.words[end].cut(edit[end]))));
    return a && b ? [a, " → ", b] : a ? ["− ", a] : b ? ["+ ", b] : ["…"];
  }

  #labelsOf(edit, { editsQuestion, group }) {
    const nameOf = (id) => editsQuestion.options.find((option) => option.id === id)?.name ?? id;
    if (edit.state === "dropped") return text("dropped");
    if (edit.state === "kept") return nameOf(edit.label);
    return edit.said?.map(({ reviewer, label }) => `${group.answers[reviewer].reviewer}: ${nameOf(label)}`).join(" · ") ?? "?";
  }

  /** For a screen reader: where the caret is, or else what is asked. */
  #spoken(sheet) {
    const { current, marking, edits } = sheet;
    const { end, word } = marking.caret ?? {};
    const atCaret = this.words[end]?.spans[word] ? `${text(`text-${end}`)}: ${this.words[end].cut(this.words[end].spans[word])}. ` : "";
    if (!edits.includes(current)) return atCaret || (current?.name ?? text("all-answered"));
    const spans = ENDS.filter((each) => current[each]).map((each) => `${text(`text-${each}`)}: ${this.words[each].cut(current[each])}.`);
    return `${atCaret}${text("edit-of", { number: edits.indexOf(current) + 1, count: edits.length })} ${spans.join(" ")} ${this.#labelsOf(current, sheet)}`;
  }

  #reveal({ current, marking, edits }) {
    for (const end of ENDS) {
      if (marking.caret?.end === end) this.words[end].reveal(marking.caret.word);
      else if (edits.includes(current) && current[end]) this.words[end].reveal(this.words[end].wordFrom(current[end][0]));
    }
    const [list, chip] = [this.#part(".edit-list"), this.#part(".edit-list [aria-current]")];
    if (chip) list.scrollTop = chip.offsetTop - list.clientHeight / 3;
    if (this.#root.dataset.follows) this.#part(".questions .current")?.scrollIntoView({ block: "nearest" });
  }
}

const lineOf = (reviewer) => `by-${Math.min(reviewer, LINES - 1)}`;

function marksOf(edit, current) {
  const lines = edit.said?.map(({ reviewer }) => lineOf(reviewer)) ?? [];
  return [edit.state, ...(edit.state === "dropped" ? [] : lines), ...(edit === current ? ["current"] : [])];
}

function shortened(words) {
  const characters = Array.from(graphemes.segment(words.slice(0, 400)), ({ segment }) => segment);
  return characters.length > MOST_QUOTED ? `${characters.slice(0, MOST_QUOTED - 1).join("")}…` : words;
}
