// The guidelines beside the work, word of a change in them, and the version that the annotator has had.

import { text } from "./texts.js";

const panel = document.getElementById("guidelines");
const button = document.querySelector('[aria-controls="guidelines"]');
const notice = document.getElementById("guidelines-changed");
let read = Number(notice?.dataset.read ?? 0);
let latest = read;

export const versionRead = () => read;

/** `news` comes with each refill of the batch. */
export function announce(news) {
  read = Math.max(read, news.read);
  latest = Math.max(latest, news.version);
  const wording = latest > read ? `${text("guidelines-changed", { version: latest })} ${news.summaries.join(" · ")}` : "";
  const words = notice.querySelector("span");
  // Rewriting it would make a screen reader say it again.
  if (words.textContent !== wording) words.textContent = wording;
  notice.hidden = !wording;
}

async function refresh() {
  // Fetched only now, as seeing a pinned example makes one's own vote on it final.
  const url = `${panel.dataset.url}?since=${read || ""}`;
  const response = await fetch(url, { redirect: "error" }).catch(() => null);
  if (response?.ok) panel.innerHTML = await response.text();
  read = Math.max(read, Number(panel.querySelector("[data-version]")?.dataset.version ?? 0));
  if (notice && read >= latest) notice.hidden = true;
}

export async function toggleGuidelines() {
  panel.hidden = !panel.hidden && (notice?.hidden ?? true);
  button.setAttribute("aria-expanded", !panel.hidden);
  if (panel.hidden) return scrollTo(0, 0);
  panel.scrollIntoView({ block: "nearest" });
  await refresh();
  if (!panel.hidden) panel.scrollIntoView({ block: "nearest" });
}
