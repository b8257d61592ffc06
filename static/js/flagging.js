// Telling the leads that one of the two passages is badly cut.

import { post } from "./api.js";
import { holdDigitsAfter } from "./pause.js";
import { text } from "./texts.js";

const dialog = document.getElementById("flagging");
const remark = document.getElementById("flag-note");
const problem = document.getElementById("flag-problem");
let pair = null;

export function askWhichToFlag(shown) {
  if (!shown) return;
  pair = shown;
  remark.value = "";
  problem.hidden = true;
  for (const end of ["a", "b"]) dialog.querySelector(`[data-end="${end}"] bdi`).textContent = pair[end].text;
  dialog.showModal();
}

export async function flag(button, describe) {
  try {
    await post(`segments/${pair[button.dataset.end].segment}/flag/`, { note: remark.value });
    dialog.close();
    document.getElementById("last").textContent = text("flagged");
  } catch (error) {
    problem.replaceChildren(describe(error));
    problem.hidden = false;
  }
}

holdDigitsAfter(dialog);
remark.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  dialog.querySelector("[data-end]").focus();
});
