// What judging and settling disputes share: two passages, with their context, highlights and flags.

import { showContext, toggleContext } from "./context.js";
import { askWhichToFlag, flag } from "./flagging.js";
import { highlighted, switchHighlights } from "./highlights.js";
import { describe, element, showSource, showWork } from "./screen.js";
import { text } from "./texts.js";

let shown = null;

/** Where one passage stays from the pair before, it keeps still and the other is marked as new. */
function showWhichChanged(pair) {
  const stayed = ["a", "b"].filter((end) => shown?.[end].segment === pair[end].segment);
  for (const end of ["a", "b"]) {
    const article = element(`passage-${end}`);
    const change = stayed.length === 1 ? (stayed[0] === end ? "stayed" : "changed") : "";
    article.dataset.change = change;
    article.querySelector(".change").textContent = change && text(change);
  }
}

function showPassages() {
  for (const end of shown ? ["a", "b"] : []) {
    const article = element(`passage-${end}`);
    showSource(article, shown[end]);
    article.querySelector(".text").replaceChildren(highlighted(shown[end]));
  }
}

/** `coming` begins with this pair. Without a pair, shows the page's empty state. */
export function showPair(pair, coming) {
  // Asked before anything changes, so that the page is laid out only once.
  const isScrolledPast = element("pair").getBoundingClientRect().top < 0;
  showWork(pair);
  element("pair").dataset.id = pair?.id ?? "";
  if (pair) showWhichChanged(pair);
  shown = pair;
  showPassages();
  showContext([...coming]);
  if (isScrolledPast) scrollTo(0, 0);
}

export const pairActions = {
  context: toggleContext,
  highlights: () => {
    switchHighlights();
    showPassages();
  },
  flag: () => askWhichToFlag(shown),
  flagPassage: (button) => flag(button, describe),
};
