// Building a scheme. The page's fields are its state, and the form sends them as JSON.

import { text } from "../texts.js";
import { Sheet } from "./sheet.js";

const form = document.getElementById("scheme");
const list = document.getElementById("question-list");
const example = JSON.parse(document.getElementById("example").textContent);
const sheet = new Sheet(document.getElementById("sheet"));
const MOST_POINTS = 11;
let isChanged = "unsaved" in form.dataset;

const fresh = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const fieldsOf = (row) => [...row.querySelectorAll("[data-field]")].filter((field) => field.closest("[data-row]") === row);
const optionsIn = (row) => row.querySelector(".option-list");

function filled(row, values) {
  for (const field of fieldsOf(row)) {
    const value = values[field.dataset.field];
    if (value !== undefined) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
  return row;
}

function read(row) {
  const valueOf = ({ type, checked, value }) => (type === "checkbox" ? checked : type === "number" && value ? Number(value) : value);
  return Object.fromEntries(fieldsOf(row).map((field) => [field.dataset.field, valueOf(field)]));
}

function questionRow(question) {
  const row = filled(fresh("question"), question);
  optionsIn(row).append(...(question.options ?? [{}, {}]).map((option) => filled(fresh("option"), option)));
  return row;
}

/** An option with nothing typed in it is no option. */
const questions = () => [...list.children].map((row) => ({ ...read(row), options: [...optionsIn(row).children].map(read).filter(({ name, help }) => name || help) }));

function update() {
  const written = questions();
  form.elements.questions.value = JSON.stringify(written);
  written.forEach(({ kind, name }, place) => {
    const row = list.children[place];
    row.querySelector("summary bdi").textContent = name || text("unnamed");
    row.querySelector("summary .muted").textContent = row.querySelector('[data-field="kind"]').selectedOptions[0]?.text ?? "";
    for (const part of row.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(kind);
  });
  document.getElementById("no-questions").hidden = written.length > 0;
  sheet.ask(written.map(previewed));
  sheet.show(example);
}

/** The server gives the ids and checks the rest, so this only keeps the preview drawable. */
function previewed(question, place) {
  const low = Math.round(question.low) || 0;
  const high = Math.min(Math.round(question.high) || 0, low + MOST_POINTS - 1);
  const isRating = question.kind === "rating";
  const options = isRating ? [] : question.options.map((option, index) => ({ ...option, id: String(index) }));
  return { ...question, id: String(place), name: question.name || text("unnamed"), low, high, options, ...(!isRating && { low_name: "", high_name: "" }) };
}

function add(parent, row) {
  parent.append(row);
  row.querySelector("details")?.toggleAttribute("open", true);
  row.querySelector('[data-field="name"]').focus();
}

const deeds = {
  addQuestion: () => add(list, questionRow({})),
  addOption: (row) => add(optionsIn(row), fresh("option")),
  up: (row) => row.previousElementSibling?.before(row),
  down: (row) => row.nextElementSibling?.after(row),
  remove: (row) => {
    row.parentElement.nextElementSibling.querySelector("button").focus();
    row.remove();
  },
};

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-deed]");
  if (!button) return;
  deeds[button.dataset.deed](button.closest("[data-row]"));
  // Moving a row takes the focus from it.
  if (["up", "down"].includes(button.dataset.deed)) button.focus();
  isChanged = true;
  update();
});
form.addEventListener("input", () => {
  isChanged = true;
  update();
});
// Enter in an option's name begins the next, and elsewhere must not save a scheme that is half written.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-field]:not(select)")) return;
  event.preventDefault();
  const option = event.target.closest(".option-list > *");
  if (option?.nextElementSibling) option.nextElementSibling.querySelector('[data-field="name"]').focus();
  else if (option) option.closest("fieldset").querySelector('[data-deed="addOption"]').click();
});
form.addEventListener("submit", () => (isChanged = false));
addEventListener("beforeunload", (event) => isChanged && event.preventDefault());

function begun() {
  try {
    return JSON.parse(form.elements.questions.value).map(questionRow);
  } catch {
    return [];
  }
}

list.append(...begun());
list.querySelector("details")?.toggleAttribute("open", list.children.length === 1);
update();
