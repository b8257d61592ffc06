// A text with some of its words marked.

/** `layers` are each a list of spans and what makes their node, or null to clear them. A later one wins. */
export function withMarks(text, layers) {
  // The server counts code points, and a JavaScript string counts UTF-16 units.
  const characters = Array.from(text);
  const makers = new Array(characters.length).fill(null);
  for (const [spans, make] of layers) for (const [start, end] of spans) makers.fill(make, start, end);
  const nodes = document.createDocumentFragment();
  for (let start = 0, end = 1; start < characters.length; end += 1) {
    if (makers[end] === makers[start]) continue;
    const words = characters.slice(start, end).join("");
    nodes.append(makers[start]?.(words) ?? words);
    start = end;
  }
  return nodes;
}

export const markedAs = (tag, className) => (textContent) => Object.assign(document.createElement(tag), { className, textContent });
