// One text of a group, word by word. Offsets count code points, as the server's do.

import { made } from "./elements.js";

export class Words {
  #element;
  /** Words and the gaps between them, each with its `start`, `end` and `node`. */
  #pieces = [];
  #characters = [];
  spans = [];

  constructor(element) {
    this.#element = element;
  }

  get isRightToLeft() {
    return this.#element.matches(":dir(rtl)");
  }

  show({ text, words, starts }) {
    // A JavaScript string counts UTF-16 units, and so an emoji twice.
    this.#characters = Array.from(text);
    this.spans = words;
    this.#pieces = [];
    let reached = 0;
    words.forEach(([start, end], index) => {
      const [from, isNewSegment] = [reached, index > 0 && starts.some((each) => each > reached && each <= start)];
      if (start > from) this.#add(from, start).className = isNewSegment ? "joint" : "";
      this.#add(start, end).dataset.word = index;
      reached = end;
    });
    if (reached < this.#characters.length) this.#add(reached, this.#characters.length);
    this.#element.replaceChildren(...this.#pieces.map(({ node }) => node));
  }

  #add(start, end) {
    const node = made("span", "", this.cut([start, end]));
    this.#pieces.push({ start, end, node });
    return node;
  }

  cut([start, end]) {
    return this.#characters.slice(start, end).join("");
  }

  /** The place of the first word at or behind this offset. */
  wordFrom(offset) {
    const found = this.spans.findIndex(([start]) => start >= offset);
    return found < 0 ? this.spans.length - 1 : found;
  }

  /** `marks` are each a `span` and the `names` that its pieces get. `caret` is a word's place, or null. */
  paint(marks, caret) {
    for (const { start, end, node } of this.#pieces) {
      const here = marks.filter(({ span }) => span[0] <= start && end <= span[1]);
      const names = here.flatMap((mark) => mark.names);
      if (names.filter((name) => name === "kept").length > 1) names.push("shared");
      if (caret !== null && node.dataset.word === String(caret)) names.push("caret");
      const marked = [...new Set(names)].join(" ");
      if ((node.dataset.marks ?? "") !== marked) node.dataset.marks = marked;
    }
  }

  /** Brings a long text's word into view, within its own box. */
  reveal(index) {
    const box = this.#element.closest(".wording");
    if (box.scrollHeight <= box.clientHeight) return;
    const node = this.#element.querySelector(`[data-word="${index}"]`);
    if (node && (node.offsetTop < box.scrollTop || node.offsetTop + node.offsetHeight > box.scrollTop + box.clientHeight)) {
      box.scrollTop = node.offsetTop - box.clientHeight / 3;
    }
  }
}
