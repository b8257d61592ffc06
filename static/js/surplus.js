// The annotator's own votes that don't count. They come from the server, so any browser shows them.

import { get } from "./api.js";
import { element } from "./screen.js";
import { text } from "./texts.js";

function row({ pair, label, note, why_surplus: why }) {
  const made = document.createElement("tr");
  for (const content of [pair.a.text, pair.b.text, [text(label), note].filter(Boolean).join(": "), why.message]) {
    const cell = made.insertCell();
    cell.dir = "auto";
    cell.textContent = content;
  }
  return made;
}

let latest = 0;

export async function showSurplus(user) {
  const mine = ++latest;
  const reply = await get("votes/surplus/", { user, limit: 200 }).catch(() => null);
  if (!reply || mine !== latest) return;
  element("surplus").hidden = !reply.count;
  element("surplus").querySelector("summary").textContent = text("surplus-count", reply);
  element("surplus").querySelector("tbody").replaceChildren(...reply.results.map(row));
}
