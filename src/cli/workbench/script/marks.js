// Draws the targets over the plan: marks, rooms, widths, and the handles of what is selected.

import { shape } from "../../../render/page/script/common.js";
import { data } from "../../../render/page/script/data.js";
import { isOnScreen, stage, toScreenX, toScreenY, view } from "../../../render/page/script/view.js";
import { middleOf } from "./plan.js";
import { isClosed, isInSight, selected, selection, targets } from "./targets.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Box } from "./plan.js" */
/** @import { Target } from "./targets.js" */

const HANDLE_PIXELS = 8;
/** About those of a letter, and of a line of text. */
const LETTER_PIXELS = 6;
const LINE_PIXELS = 13;

const layer = shape(stage, "svg", { id: "marks", "aria-hidden": "true" });
// The people and the names of places go over it.
stage.insertBefore(layer, document.getElementById("live"));

/** @param {Point[]} corners */
export const polygon = (corners) => `M${corners.map((corner) => corner.join(" ")).join("L")}z`;

/** @param {Target} target */
function pathOf({ part, floor, corners }) {
  if (!part?.runs.length) return polygon(corners);
  const [left, top] = data.floors[floor].origin;
  return part.runs.map(([row, first, length]) => `M${left + first} ${top + row}h${length}v1h${-length}z`).join("");
}

/**
 * @param {Target} target
 * @returns {string[]} The lines that are written on it.
 */
function captionOf({ kind, part, mark, width }) {
  if (kind === "room") return [part?.name ?? "", `${part?.people ?? 0} people`];
  if (kind === "person") return [mark?.area.label ?? "", mark?.area.count ? `${mark.area.count} people` : ""];
  const metres = width ?? mark?.area.width;
  return metres === undefined ? [] : [`${metres} m`];
}

/**
 * @param {Target} target
 * @param {Box[]} taken The captions that are there, on the screen. It covers none of them.
 */
function drawCaption(target, taken) {
  const [x, y] = middleOf(target.box);
  const [across, down] = [0, 1].map((axis) => (target.box[1][axis] - target.box[0][axis]) * view.scale);
  const lines = captionOf(target).filter(Boolean);
  const letters = Math.max(...lines.map((line) => line.length));
  // A width stands beside its door, and may be longer than that. A name must fit its room.
  const isRoom = target.kind === "room" || target.kind === "person";
  const fits = isRoom
    ? across > letters * LETTER_PIXELS && down > 2 * LINE_PIXELS
    : Math.max(across, down) > LINE_PIXELS;
  if (lines.length === 0 || !fits || !isOnScreen(toScreenX(x), toScreenY(y))) return;
  const [half, top] = [(letters * LETTER_PIXELS) / 2, toScreenY(y) - (isRoom ? 10 : 20)];
  const [left, right, bottom] = [toScreenX(x) - half, toScreenX(x) + half, top + lines.length * LINE_PIXELS];
  if (taken.some(([least, most]) => least[0] < right && left < most[0] && least[1] < bottom && top < most[1])) return;
  taken.push([
    [left, top],
    [right, bottom],
  ]);
  for (const [index, line] of lines.entries()) {
    const attributes = {
      transform: `translate(${x} ${y}) scale(${1 / view.scale})`,
      y: isRoom ? index * LINE_PIXELS : -10,
    };
    shape(layer, "text", attributes).textContent = line;
  }
}

export function drawMarks() {
  layer.replaceChildren();
  const chosen = selected();
  const all = targets().filter((target) => isInSight(target) || target === chosen);
  if (selection.space) all.push(selection.space);
  for (const target of all) {
    const isChosen = target.id === chosen?.id;
    const classes = [
      target.mark || target.kind === "opening" ? `area ${target.kind.replace(/\W/g, "")}` : "",
      target.part?.runs.length ? "runs" : "",
      isClosed(target) ? "closed" : "",
      isChosen ? "selected" : "",
    ];
    if (isChosen || target.kind !== "room") shape(layer, "path", { class: classes.join(" "), d: pathOf(target) });
  }
  /** @type {Box[]} */
  const taken = [];
  for (const target of all) drawCaption(target, taken);
  const size = HANDLE_PIXELS / view.scale;
  for (const [x, y] of chosen?.mark ? chosen.corners : []) {
    shape(layer, "rect", { class: "handle", x: x - size / 2, y: y - size / 2, width: size, height: size });
  }
}
