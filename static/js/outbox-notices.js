// On any page of a project, and on the list of projects: send the votes that wait here, and say what became of them.

import { outboxOf } from "./outbox.js";

function notice(element, name, values = {}) {
  const made = element.querySelector(`template[data-name="${name}"]`).content.firstElementChild.cloneNode(true);
  for (const slot of made.querySelectorAll("[data-slot]")) slot.textContent = values[slot.dataset.slot];
  return made;
}

const isOfReview = ({ path }) => path.startsWith("review/");

function refusal(element, outbox, item) {
  const name = `${isOfReview(item) ? "review-" : item.body.task ? "screening-" : ""}${item.deed === "undo" ? "not-undone" : "refused"}`;
  const made = notice(element, name, { ...item, ...item.body });
  made.querySelector("button").addEventListener("click", () => outbox.dismiss(item));
  return made;
}

function watch(element) {
  const outbox = outboxOf(element);
  const shown = element.querySelector("[role=status]");
  const sent = { saved: 0, surplus: 0, screened: 0, reviewed: 0 };
  // The keyboard screens have their own words for all but refusals.
  const isJudging = Boolean(document.getElementById("saved"));

  function progress() {
    if (outbox.count) return outbox.obstacle ? [notice(element, "waiting", { count: outbox.count })] : [];
    return Object.entries(sent).flatMap(([name, count]) => (count ? [notice(element, name, { count })] : []));
  }

  function render() {
    const notices = [...outbox.refusals.map((item) => refusal(element, outbox, item)), ...(isJudging ? [] : progress())];
    // Rewriting it would make a screen reader say it again.
    if (notices.map((each) => each.textContent).join("") !== shown.textContent) shown.replaceChildren(...notices);
  }

  outbox.addEventListener("answered", ({ detail: { item, reply } }) => {
    if (reply && item.deed === "vote") sent[reply.surplus ? "surplus" : "saved"] += 1;
    if (reply && item.deed === "answer") sent[isOfReview(item) ? "reviewed" : "screened"] += 1;
  });
  outbox.addEventListener("changed", render);
  render();
  outbox.send();
}

document.querySelectorAll("[data-owner]").forEach(watch);
