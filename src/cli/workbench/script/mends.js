// Puts beside each warning and each doubt the way to its mend.

import { findAll } from "../../../render/page/script/common.js";
import { data } from "../../../render/page/script/data.js";
import { bench, change } from "./bench.js";
import { button, focusOn, make } from "./dom.js";
import { set } from "./edits.js";
import { amending } from "./inspector.js";
import { INSPECT, settle } from "./level.js";
import { boxRound, cornersOf, fromOwn, isPlan, middleOf, newArea, onFloor } from "./plan.js";
import { DENSITY } from "./plan_settings.js";
import { addMark, select, targetAt, targets } from "./targets.js";
import { takeUp } from "./tools.js";

/** @import { View, Warning } from "./bench.js" */

const ABOUT_EXITS = ["door-is-indoors", "door-leads-outside", "door-off-the-ground", "door-is-no-exit"];
const ABOUT_LAYERS = ["layer-not-used", "layer-hidden", "entities-not-read", "open-outline"];

/** @type {(showSpot: () => void, text: string, act: () => unknown) => HTMLElement} */
const mendAt = (showSpot, text, act) =>
  button(text, () => {
    showSpot();
    act();
  });

/**
 * @param {Warning} warning
 * @param {() => void} showSpot
 * @returns {HTMLElement[]}
 */
function mendsOf({ kind, issue = "", name = "", global_id, at, rect, rect_in_metres }, showSpot) {
  const [floor, own] = [at[2], rect_in_metres ?? rect];
  /** @type {(text: string, act: () => unknown) => HTMLElement} */
  const mend = (text, act) => mendAt(showSpot, text, act);
  /** @type {(text: string, area: string) => HTMLElement} */
  const marking = (text, area) => mend(text, () => addMark(floor, () => newArea(area, own)));

  if (issue === "units-assumed") return [mend(`It is in ${name}`, () => change(() => [set([], "units", name)]))];
  if (ABOUT_LAYERS.includes(issue)) return [mend("Give the layer its kind", () => focusOn("layers", name))];
  if (issue === "room-without-figure") return [mend("Give a density", () => focusOn("settings", DENSITY))];
  if (!isPlan(floor)) return [];
  if (kind === "way-outdoors") return [marking("Make it an exit", "exit"), marking("Wall it up", "wall")];
  if (issue === "exit-in-no-opening") return [marking("Make it an exit", "exit")];
  if (issue === "open-to-the-air") return [mend("Draw the missing wall", () => takeUp("Wall"))];
  if (issue === "stair-joins-nothing" || issue === "floors-not-joined")
    return [mend("Draw its landings", () => takeUp("Stairs"))];
  if (issue === "room-without-door") return [mend("Erase a doorway", () => takeUp("Erase"))];
  if (issue === "no-geometry") return [mend("Draw it as wall", () => takeUp("Wall"))];

  const spot = own
    ? middleOf(boxRound(cornersOf(own).map((corner) => fromOwn(floor, corner))))
    : onFloor(floor, [at[0], at[1]]);
  const find = () =>
    targets().find(({ part }) => global_id && part?.global_id === global_id) ?? (own && targetAt(spot));
  const part = find()?.part;
  if (part && ABOUT_EXITS.includes(issue)) {
    const saying = (/** @type {boolean} */ exit) => () => change(() => amending(part, { exit }));
    const none = mend("It is no exit", saying(false));
    return part.is_impassable ? [none] : [mend("It is an exit", saying(true)), none];
  }
  return find() ? [mend("Change it", () => select(find()?.id ?? ""))] : [];
}

/**
 * The panel of the view must be in the page.
 * @param {View} view
 */
export function offerMends({ warnings, mends }) {
  if (!bench.state?.document || data.floors.length === 0) return;
  for (const item of findAll("[data-warning], [data-finding]", HTMLElement)) {
    if (item.querySelector(".mend")) continue;
    const spot = /** @type {HTMLElement | null} */ (item.querySelector("[data-spot]"));
    const showSpot = () => spot?.click();
    const [warning, doubt] = [warnings[Number(item.dataset.warning)], mends[Number(item.dataset.finding)]];
    const buttons = warning ? mendsOf(warning, showSpot) : [];
    const rule = doubt?.rule;
    if (rule) {
      buttons.push(mendAt(showSpot, "Settle it", () => settle(rule, doubt.cause)));
    } else if (doubt && spot) {
      const [x, y] = String(spot.dataset.spot).split(" ").map(Number);
      buttons.push(mendAt(showSpot, "Show what is there", () => INSPECT.tap?.([x, y])));
    }
    if (buttons.length) item.append(make("div", { class: "row mend" }, ...buttons));
  }
}
