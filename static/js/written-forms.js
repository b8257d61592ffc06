// A form with writing in it leaves the page only once the server is known to take it. Otherwise the text would go too.

import { call, csrfToken } from "./api.js";

const WRITING = "textarea, input[name=note], input[name=reason]";
const notices = document.getElementById("unsent");
let isChecking = false;
let checked = null;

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
  if (form === checked || !hasWriting || !form.elements.csrfmiddlewaretoken) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (isChecking) return;
  isChecking = true;
  const obstacle = await findObstacle();
  isChecking = false;
  form.querySelector(".unsent")?.remove();
  if (obstacle) {
    form.appendChild(notices.content.querySelector(`[data-name="${obstacle}"]`).cloneNode(true)).scrollIntoView({ block: "nearest" });
    return;
  }
  form.elements.csrfmiddlewaretoken.value = csrfToken() || form.elements.csrfmiddlewaretoken.value;
  checked = form;
  form.requestSubmit(submitter);
  checked = null;
}

if (notices) addEventListener("submit", checkFirst, { capture: true });
