// A form with writing in it leaves the page only once the server is known to take it. Otherwise the text would go too.

import { call, csrfToken } from "./api.js";

const WRITING = "textarea, input[name=note], input[name=reason]";
// The page may stay, as when the reader stops it from loading.
const MOST_WAIT_MS = 10_000;
const notices = document.getElementById("unsent");
let isChecking = false;
let checked = null;
let resent = null;
let waitTimer;

/** A link followed now would lose the text, or be cancelled by the form that goes a moment later. */
function holdPage(isHeld) {
  document.documentElement.classList.toggle("sending", isHeld);
  clearTimeout(waitTimer);
  if (isHeld) waitTimer = setTimeout(holdPage, MOST_WAIT_MS, false);
}

async function findObstacle() {
  const { check, user, project } = notices.dataset;
  try {
    if ((await call(check)).id !== Number(user)) return "signed-out";
    return project && (await call(project)).archived_at ? "archived" : null;
  } catch (error) {
    return { 401: "signed-out", 404: "gone" }[error.status] ?? "unreachable";
  }
}

async function checkFirst(event) {
  const { target: form, submitter } = event;
  const hasWriting = [...form.querySelectorAll(WRITING)].some((field) => field.value);
  if (form === checked) resent = event;
  if (form === checked || !hasWriting || !form.elements.csrfmiddlewaretoken) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (isChecking) return;
  isChecking = true;
  holdPage(true);
  const obstacle = await findObstacle();
  isChecking = false;
  form.querySelector(".unsent")?.remove();
  if (obstacle) {
    form.appendChild(notices.content.querySelector(`[data-name="${obstacle}"]`).cloneNode(true)).scrollIntoView({ block: "nearest" });
    return holdPage(false);
  }
  form.elements.csrfmiddlewaretoken.value = csrfToken() || form.elements.csrfmiddlewaretoken.value;
  checked = form;
  form.requestSubmit(submitter);
  holdPage(Boolean(resent && !resent.defaultPrevented));
  checked = resent = null;
}

if (notices) addEventListener("submit", checkFirst, { capture: true });
addEventListener("pageshow", () => holdPage(false));
