// Finds documents to choose among more than a page can list. Those already ticked stay.

const find = document.getElementById("find");
let timer;

async function offer() {
  const wanted = find.value;
  const response = await fetch(`?${new URLSearchParams({ find: wanted })}`).catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  const fresh = page.getElementById("offered");
  if (!fresh || wanted !== find.value) return;
  const ticked = [...document.querySelectorAll(".choices :checked")];
  document.getElementById("ticked").replaceChildren(...ticked.map((box) => box.parentElement));
  for (const box of ticked) fresh.querySelector(`[value="${box.value}"]`)?.parentElement.remove();
  document.getElementById("offered").replaceWith(fresh);
}

find.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(offer, 200);
});
find.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
// On a slow connection the lead may have typed before this script came.
if (find.value) offer();
