// Dropped and chosen folders: a plain form would send their files without the folders' names.

import { text } from "./texts.js";

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const reader = entry.createReader();
  const entries = [];
  // A folder is listed a hundred entries at a time.
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    entries.push(...some);
  }
  return (await Promise.all(entries.map(filesIn))).flat();
}

function filesDropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.length) return [...files].map((file) => [file.name, file]);
  return Promise.all(entries.map(filesIn)).then((lists) => lists.flat());
}

function setUp(form) {
  const zone = form.querySelector(".dropzone");
  const status = document.getElementById("chosen");
  const clear = document.getElementById("clear");
  const hint = status.textContent;
  const chosen = new Map();
  const inOrder = () => [...chosen.values()].sort(([one], [other]) => (one < other ? -1 : 1));

  function show() {
    const files = inOrder();
    const bytes = files.reduce((sum, [, file]) => sum + file.size, 0);
    const tooLarge = bytes > form.dataset.maxBytes;
    const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
    const tops = [...new Set(files.map(([path]) => path.split("/")[0]))];
    const names = tops.slice(0, 4).join(", ") + (tops.length > 4 ? ", …" : "");
    const summary = files.length ? text("chosen", { count: files.length, size, names }) : hint;
    status.textContent = tooLarge ? text("too-large") : summary;
    form.querySelector("button").disabled = tooLarge;
    clear.hidden = !files.length;
    form.toggleAttribute("data-begun", files.length > 0);
  }

  function choose(files) {
    // Two folders of one name may hold different files under one path.
    for (const [path, file] of files) chosen.set([path, file.size, file.lastModified].join("\n"), [path, file]);
    show();
  }

  function takeFrom(input) {
    choose([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
    // Otherwise choosing the same again would be no change.
    input.value = "";
  }

  clear.addEventListener("click", () => {
    chosen.clear();
    show();
    form.querySelector("[type=file]").focus();
  });
  for (const input of form.querySelectorAll("[type=file]")) {
    input.addEventListener("change", () => takeFrom(input));
    // On a slow connection the lead may have chosen before this script came.
    if (input.files.length) takeFrom(input);
  }
  // Text that is dragged into the box for pasting is the browser's business.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
    form.closest("details").open = true;
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    choose(await filesDropped(event.dataTransfer));
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.delete("files");
    for (const [path, file] of inOrder()) {
      formData.append("files", file);
      formData.append("paths", path);
    }
  });
  form.addEventListener("submit", () => (status.textContent = text("sending")));
}

const form = document.getElementById("upload");
if (form) setUp(form);

// As a file, a pasted text has the uploads' limit, and not the far lower one of a form's fields.
document.getElementById("paste")?.addEventListener("formdata", ({ formData }) => {
  formData.set("text", new Blob([formData.get("text")]), "text");
});
