// Keeps threshold, pairs and hours in step. The server acts on the one that the lead set last.

import { drawCurve } from "./curve-plot.js";

// A first batch: enough to see the agreement, and soon judged.
const FIRST_HOURS = 2;

function setUp(form, curve) {
  const { by, threshold, count, hours } = form.elements;
  const pairsPerHour = 3600 / form.dataset.secondsPerPair;
  const unqueued = curve.above.map((above, index) => above - curve.queued[index]);
  const moveCursor = drawCurve(form.querySelector("svg"), curve, (index) => {
    if (!threshold) return;
    threshold.value = index / curve.per_unit;
    follow(threshold);
  });

  function follow(source) {
    const value = Math.max(source.valueAsNumber || 0, 0);
    let index = Math.min(Math.floor(value * curve.per_unit + 1e-9), unqueued.length - 1);
    let pairs = unqueued[index];
    if (source !== threshold) {
      pairs = Math.min(Math.floor(source === hours ? value * pairsPerHour : value), unqueued[0]);
      index = Math.max(unqueued.findLastIndex((left) => left >= Math.max(pairs, 1)), 0);
      threshold.value = index / curve.per_unit;
    }
    if (source !== count) count.value = pairs;
    if (source !== hours) hours.value = Number((pairs / pairsPerHour).toFixed(2));
    // A refit may change which pairs are queued after this page was made, so it asks for the number shown.
    by.value = source === threshold && "learns" in form.dataset ? count.name : source.name;
    moveCursor(index);
  }

  if (!threshold) return;
  form.addEventListener("input", ({ target }) => follow(target));
  // On a slow connection the lead may have typed before this script came.
  const typed = [count, hours, threshold].find((field) => field.value);
  if (!typed) count.value = Math.min(Math.round((FIRST_HOURS * pairsPerHour) / 50) * 50 || 50, unqueued[0]);
  follow(typed ?? count);
}

const form = document.getElementById("choose");
if (form) setUp(form, JSON.parse(document.getElementById("curve").textContent));
