// Sends each form once, and does what a page asks for by attribute: refreshing, confirming a form, copying a field.

import "./written-forms.js";

if (document.querySelector("main[data-refresh]")) import("./refresh.js");

// A form rests once it is sent. Not for ever, as the page stays after a download; the server knows a repeat anyway.
const REST_MS = 10_000;
const sentAt = new Map();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.elements.once) return;
  const question = form.dataset.confirm;
  if (Date.now() - sentAt.get(form) < REST_MS || (question && !confirm(question))) event.preventDefault();
  else sentAt.set(form, Date.now());
});
document.addEventListener("input", ({ target }) => sentAt.delete(target.form));

// The second half of a double click may land on the page that the first half led to.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button, [type=submit]");
  if (event.detail > 1 && button?.form?.elements.once) event.preventDefault();
});

// Whoever comes back to a page and sends its form again means it.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  sentAt.clear();
  for (const field of document.getElementsByName("once")) field.value += "+";
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.copy) return;
  document.getElementById(target.dataset.copy).select();
  // navigator.clipboard is missing over plain HTTP, which is how a team shares a laptop's server.
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
});

// On a phone the tabs scroll. scrollIntoView would also move the place where Tab starts, past the skip link.
for (const tab of document.querySelectorAll(":is(.tabs, .switch) [aria-current]")) {
  const { left, width } = tab.getBoundingClientRect();
  tab.parentElement.scrollBy(left + width / 2 - innerWidth / 2, 0);
}
