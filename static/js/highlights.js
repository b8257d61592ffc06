// A passage's words, marked as shared with the other passage, as differing from it, or not at all.

import { markedAs, withMarks } from "./marks.js";
import { remember, remembered } from "./storage.js";
import { text } from "./texts.js";

const MODES = ["shared", "own", "none"];
const STORED_AS = "monalign:highlights";
let mode = MODES.includes(remembered(STORED_AS)) ? remembered(STORED_AS) : MODES[0];

export function highlighted(passage) {
  if (mode === "none") return passage.text;
  return withMarks(passage.text, [
    [passage[mode], markedAs("mark", mode)],
    // In scripts without spaces, a character can be in a shared pair of characters and in a differing one.
    [mode === "own" ? passage.shared : [], null],
    [passage.telling, markedAs("b", `telling ${mode}`)],
  ]);
}

const showMode = () => (document.getElementById("highlights").textContent = text(`highlights-${mode}`));

export function switchHighlights() {
  mode = MODES[(MODES.indexOf(mode) + 1) % MODES.length];
  remember(STORED_AS, mode);
  showMode();
}

showMode();
