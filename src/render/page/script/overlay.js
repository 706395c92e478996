// The canvas over the map, with the names of places, and the spot that a click in the panel has picked.

import { clamp, find, INK } from "./common.js";
import { data } from "./data.js";
import { isOnScreen, lookAt, stage, toScreenX, toScreenY, view } from "./view.js";

/** @import { Point } from "./data.js" */
/** @typedef {{ left: number, top: number, width: number }} Tag */

const canvas = find("#overlay", HTMLCanvasElement);
export const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
export const LABEL_FONT = "12px system-ui, sans-serif";
/** Names are shown once a marker's cells are so many pixels wide, or a cell is. */
const NAMES_FROM_MARK = 16;
const NAMES_FROM_CELL = 6;
const MOST_NAMES = 40;
const TAG_HEIGHT = 17;
/** A picked spot is shown with at least so many pixels a cell. */
const CLOSE_UP = 14;

/** @type {{ point: Point, name: string } | null} */
let picked = null;

export function clearOverlay() {
  const width = Math.round(view.width * devicePixelRatio);
  const height = Math.round(view.height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  else pen.clearRect(0, 0, view.width, view.height);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
}

/** Chromium prints what was cleared as white, over the map. A canvas that is sized anew has nothing to clear. */
export function discardOverlay() {
  canvas.width = 0;
}

/**
 * Writes a name under a point, unless it would cover one of the tags that are there.
 * @param {Point} point
 * @param {string} text
 * @param {number} below
 * @param {Tag[]} taken
 */
function drawTag([x, y], text, below, taken) {
  const screenX = toScreenX(x);
  const screenY = toScreenY(y);
  if (!isOnScreen(screenX, screenY)) return;
  const width = pen.measureText(text).width + 8;
  const left = clamp(screenX - width / 2, 0, Math.max(0, view.width - width));
  const top = screenY + below;
  /** @param {Tag} tag */
  const covers = (tag) =>
    Math.abs(tag.top - top) < TAG_HEIGHT && tag.left < left + width && left < tag.left + tag.width;
  if (taken.some(covers)) return;
  taken.push({ left, top, width });
  pen.fillStyle = "#ffffffe0";
  pen.fillRect(left, top, width, TAG_HEIGHT);
  pen.fillStyle = INK;
  pen.fillText(text, left + 4, top + 13);
}

export function drawNames() {
  pen.font = LABEL_FONT;
  /** @type {Tag[]} */
  const taken = [];
  const radius = Math.max(18, view.scale);
  if (picked) {
    pen.beginPath();
    pen.arc(toScreenX(picked.point[0]), toScreenY(picked.point[1]), radius, 0, 2 * Math.PI);
    pen.strokeStyle = "#5f3dc4";
    pen.lineWidth = 3;
    pen.stroke();
    drawTag(picked.point, picked.name, radius + 4, taken);
  }
  if (view.scale < NAMES_FROM_CELL && data.mark * view.scale < NAMES_FROM_MARK) return;
  for (const [point, name] of data.names) {
    if (taken.length < MOST_NAMES && String(point) !== String(picked?.point)) drawTag(point, name, radius, taken);
  }
}

export function forgetPick() {
  document.querySelector(".picked")?.classList.remove("picked");
  picked = null;
}

/**
 * @param {Element} row
 * @param {HTMLElement} button It says where the row's thing is.
 */
export function pick(row, { dataset: { spot = "", name = "" } }) {
  const [x, y] = spot.split(" ").map(Number);
  forgetPick();
  row.classList.add("picked");
  picked = { point: [x, y], name };
  lookAt(picked.point, Math.max(view.scale, CLOSE_UP));
  stage.scrollIntoView({ block: "nearest" });
}
