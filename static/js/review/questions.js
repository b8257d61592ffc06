// The questions that are no edits: one choice, several, and ratings.

import { OPTION_KEYS, control, keyCap, made } from "./elements.js";

/** Each with its `value`, `name`, `help` and `key`. A rating's key is its number, where all have one. */
export function choicesOf(question) {
  if (question.kind !== "rating") return question.options.map((option, place) => ({ ...option, value: option.id, key: OPTION_KEYS[place] }));
  const { low, high } = question;
  const areDigits = low >= 0 && high <= 9;
  return Array.from({ length: Math.max(high - low + 1, 0) }, (_, place) => {
    const value = low + place;
    return { value, name: String(value), key: areDigits ? String(value) : OPTION_KEYS[place] };
  });
}

const isChosen = (value, choice) => [value].flat().includes(choice.value);

/** The value after this choice. A second press takes it back, where a question may stay open. */
export function afterChoosing(question, value, choice) {
  if (question.kind === "several") return isChosen(value, choice) ? value.filter((each) => each !== choice.value) : [...(value ?? []), choice.value];
  return question.optional && value === choice.value ? null : choice.value;
}

/** Less what the question does not offer, as after a change of the scheme. */
export function fitting(question, value) {
  const offered = choicesOf(question).filter((choice) => isChosen(value, choice)).map((choice) => choice.value);
  return question.kind === "several" ? offered : (offered[0] ?? null);
}

export function questionElement(question, place, prefix) {
  const title = made("p", "asked", made("strong", "", made("bdi", "", question.name)), " ", made("bdi", "muted", question.help));
  title.id = `${prefix}-question-${place}`;
  const buttons = choicesOf(question).map((choice, index) => {
    const button = control("", { do: "choose", question: place, choice: index }, choice.key === choice.name ? "" : keyCap(choice.key), made("bdi", "", choice.name), made("small", "who"));
    if (choice.help) button.title = choice.help;
    return button;
  });
  const box = made("div", `question ${question.kind}`, title, made("div", "choices", ...buttons));
  if (question.low_name || question.high_name) box.append(made("p", "ends muted", made("bdi", "", question.low_name), made("bdi", "", question.high_name)));
  box.role = "group";
  box.setAttribute("aria-labelledby", title.id);
  return box;
}

/** `others` are the reviewers' own answers, each a `name` and a `value`, where a dispute is shown. */
export function paintQuestion(box, question, value, others) {
  const choices = choicesOf(question);
  box.querySelectorAll("button").forEach((button, index) => {
    button.ariaPressed = isChosen(value, choices[index]);
    const who = others.filter((each) => isChosen(each.value, choices[index])).map(({ name }) => name).join(", ");
    if (button.lastChild.textContent !== who) button.lastChild.textContent = who;
  });
}
