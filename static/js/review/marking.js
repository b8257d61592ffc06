// Drawing an edit's spans with the caret, the mouse or a finger.

import { ENDS, hull, opened, toggled } from "./edits.js";

/** `sheet` holds the edits and the current one; this holds the caret, and the edit that is being drawn. */
export class Marking {
  #sheet;
  #before = null;
  #pressed = null;
  #isDrag = false;
  /** A text's `end` and a `word`'s place in it. It shows once a key has moved it. */
  caret = null;
  draft = null;

  constructor(sheet, root) {
    this.#sheet = sheet;
    root.addEventListener("pointerdown", (event) => {
      this.#pressed = event.pointerType === "touch" || event.button ? null : wordAt(event);
      this.#isDrag = false;
    });
    root.addEventListener("pointerover", (event) => this.#dragTo(event));
    root.addEventListener("click", (event) => this.#isDrag || this.#tap(wordAt(event)));
  }

  #dragTo(event) {
    const [from, to] = [this.#pressed, wordAt(event)];
    if (!from || to?.end !== from.end || event.buttons !== 1 || !this.#sheet.asksForEdits) return;
    if (to.word === from.word && !this.#isDrag) return;
    const { spans } = this.#sheet.words[to.end];
    this.#isDrag = true;
    (this.draft ?? this.begin())[to.end] = hull(spans[from.word], spans[to.word]);
    this.caret = null;
    this.#sheet.changed();
  }

  /** A marked word leads to its edit, and to the next that holds it at each further tap. */
  #tap(at) {
    const sheet = this.#sheet;
    if (!at || !sheet.asksForEdits) return;
    const [start, end] = sheet.words[at.end].spans[at.word];
    const holding = sheet.edits.filter((edit) => edit.state !== "dropped" && edit[at.end]?.[0] <= start && end <= edit[at.end][1]);
    if (this.draft || !holding.length) this.#toggle(at);
    else sheet.current = holding[(holding.indexOf(sheet.current) + 1) % holding.length];
    this.caret = null;
    sheet.changed();
  }

  #toggle({ end, word }) {
    const edit = this.draft ?? this.begin();
    edit[end] = toggled(edit[end], this.#sheet.words[end].spans, word);
  }

  begin() {
    this.finish();
    this.#placeCaret();
    const { edits, current } = this.#sheet;
    [this.draft, this.#before] = [opened({ a: null, b: null }), null];
    edits.splice(edits.includes(current) ? edits.indexOf(current) : edits.length, 0, this.draft);
    return (this.#sheet.current = this.draft);
  }

  adjust(edit) {
    [this.draft, this.#before] = [edit, { ...edit }];
    Object.assign(edit, { state: "open", label: null });
    this.#placeCaret();
  }

  /** Puts the edit back as it was. */
  cancel() {
    if (this.#before) Object.assign(this.draft ?? {}, this.#before);
    else if (this.draft) Object.assign(this.draft, { a: null, b: null });
    this.finish();
  }

  /** An edit without words goes. */
  finish() {
    const [sheet, edit] = [this.#sheet, this.draft];
    [this.draft, this.#before] = [null, null];
    if (!edit) return;
    this.caret = null;
    if (edit.a || edit.b) return;
    const place = sheet.edits.indexOf(edit);
    sheet.edits.splice(place, 1);
    if (sheet.current === edit) sheet.current = sheet.stops[place];
  }

  forget() {
    this.caret = this.draft = this.#before = null;
  }

  /** At the current edit, or else at the beginning. False if it was there already. */
  #placeCaret() {
    if (this.caret) return false;
    const { current, edits, words } = this.#sheet;
    const edit = edits.includes(current) ? current : {};
    const end = ENDS.find((each) => edit[each]) ?? "a";
    this.caret = { end, word: words[end].wordFrom(edit[end]?.[0] ?? 0) };
    return true;
  }

  /** `by` is 1 to the right. With `isMarking`, the words that it passes join the edit. */
  move(by, isMarking) {
    if (this.#placeCaret() && !isMarking) return;
    const { end, word } = this.caret;
    const words = this.#sheet.words[end];
    const next = Math.max(Math.min(word + (words.isRightToLeft ? -by : by), words.spans.length - 1), 0);
    this.caret = { end, word: next };
    if (!isMarking || !words.spans.length) return;
    const edit = this.draft ?? this.begin();
    const [from, to] = [words.spans[word], words.spans[next]];
    const isBack = edit[end] && next !== word && edit[end][0] <= to[0] && to[1] <= edit[end][1] && (from[0] === edit[end][0] || from[1] === edit[end][1]);
    edit[end] = isBack ? toggled(edit[end], words.spans, word) : hull(edit[end], hull(from, to));
  }

  /** To the current edit's words in the other text, or else to about the same place. */
  changeText() {
    this.#placeCaret();
    const { current, words } = this.#sheet;
    const end = this.caret.end === "a" ? "b" : "a";
    const share = this.caret.word / Math.max(words[this.caret.end].spans.length - 1, 1);
    this.caret = { end, word: current?.[end] ? words[end].wordFrom(current[end][0]) : Math.round(share * (words[end].spans.length - 1)) };
  }

  mark() {
    this.#placeCaret();
    if (this.#sheet.words[this.caret.end].spans.length) this.#toggle(this.caret);
  }
}

function wordAt({ target }) {
  return target.dataset?.word ? { end: target.closest("[data-end]").dataset.end, word: Number(target.dataset.word) } : null;
}
