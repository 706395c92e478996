// What every part of the script uses. The files of this folder are joined in the order that `mod.rs` gives.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const formatter = new Intl.NumberFormat("en");
const number = (value) => formatter.format(value);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Writing the same text again would lay the page out again. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** How many of the first `count` items are at or before a time. `timeOf` gives their times, which are in order. */
function countUpTo(time, count, timeOf) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The value in force at a time, in a list of [time, value] in order. */
function valueAt(points, time) {
  const passed = countUpTo(time, points.length, (index) => points[index][0]);
  return passed ? points[passed - 1][1] : 0;
}
