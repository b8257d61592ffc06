// Small things that the parts of the review's sheet share.

export function made(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** An option's key by its place. The letters are those that no command of the screens has. */
export const OPTION_KEYS = [..."1234567890qeruiopfhbv"];

export const keyCap = (key) => (key ? made("kbd", "", key.toUpperCase()) : "");

/** A button within the sheet. It is no submit button, as the scheme's preview stands in a form's page. */
export function control(className, data, ...children) {
  const button = made("button", className, ...children);
  button.type = "button";
  Object.assign(button.dataset, data);
  return button;
}
