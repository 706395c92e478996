// Which part of the map is shown. Points are in cells, and `scale` is pixels a cell.

import { byId, clamp, find, findAll } from "./common.js";
import { data } from "./data.js";

/** @import { Point } from "./data.js" */

export const stage = byId("stage");
export const floorMenu = find("#floor", HTMLSelectElement);
/** However far one zooms in, a marker stays this many pixels wide until its cell is wider. */
const MARKER_PIXELS = 12;
const LARGEST_CELL = 200;
/** Under so many pixels a cell, sharp edges would drop whole walls. */
const SHARP_FROM = 3;
/** What is followed is brought back to the middle when it comes within this share of an edge. */
const EDGE = 0.12;
/** The pixels over the floors that their titles take. */
export const TITLE_PIXELS = 18;

export const view = {
  x: 0,
  y: 0,
  scale: 1,
  width: 1,
  height: 1,
  /** Whether the chosen floor, or all of them, is shown whole. */
  isFitted: true,
  /** What markers are scaled by. */
  shrink: 1,
  /** @type {(() => void)[]} */
  listeners: [],
};

export const chosenFloor = () => Number(floorMenu.value);
/** @param {number} x */
export const toScreenX = (x) => view.width / 2 + (x - view.x) * view.scale;
/** @param {number} y */
export const toScreenY = (y) => view.height / 2 + (y - view.y) * view.scale;
/** @type {(x: number, y: number) => boolean} */
export const isOnScreen = (x, y) => x >= 0 && y >= 0 && x <= view.width && y <= view.height;

/**
 * The point of the map under a pointer.
 * @param {{ clientX: number, clientY: number }} pointer
 * @returns {Point}
 */
export function pointOf({ clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  const x = view.x + (clientX - left - view.width / 2) / view.scale;
  const y = view.y + (clientY - top - view.height / 2) / view.scale;
  return [x, y];
}

/**
 * The floor that a point lies on, or -1.
 * @param {Point} point
 */
export function floorAt([x, y]) {
  const [width, height] = data.floorSize;
  return data.floors.findIndex(
    ({ origin: [left, top] }) => x >= left && x < left + width && y >= top && y < top + height,
  );
}

/**
 * The column, the row and the floor of a point.
 * @param {Point} point
 */
export function cellAt(point) {
  const floor = floorAt(point);
  return floor < 0 ? null : [...point.map((value, axis) => Math.floor(value - data.floors[floor].origin[axis])), floor];
}

function showView() {
  const width = view.width / view.scale;
  const height = view.height / view.scale;
  const box = [view.x - width / 2, view.y - height / 2, width, height].join(" ");
  for (const layer of findAll("#stage > svg", SVGElement)) layer.setAttribute("viewBox", box);
  view.shrink = clamp(MARKER_PIXELS / (data.mark * view.scale), data.leastShrink, 1);
  stage.style.setProperty("--shrink", String(view.shrink));
  stage.classList.toggle("far", view.scale < SHARP_FROM);
  for (const listener of view.listeners) listener();
}

/** @param {Point} size */
function scaleToFit([width, height]) {
  const margin = Math.max(1.5, Math.max(width, height) / 30);
  const room = Math.max(1, view.height - (data.gap > 0 ? TITLE_PIXELS : 0));
  return Math.min(view.width / (width + 2 * margin), room / (height + 2 * margin));
}

export function fit() {
  const floor = data.floors[chosenFloor()];
  const [left, top] = floor ? floor.origin : [0, 0];
  const size = floor ? data.floorSize : data.size;
  view.x = left + size[0] / 2;
  view.y = top + size[1] / 2;
  view.scale = scaleToFit(size);
  view.isFitted = true;
  showView();
}

/** @param {number} floor */
export function showFloor(floor) {
  floorMenu.value = String(clamp(floor, -1, data.floors.length - 1));
  fit();
}

/** @param {Point} point */
export function lookAt([x, y], scale = view.scale) {
  Object.assign(view, { x, y, scale, isFitted: false });
  const floor = floorAt([x, y]);
  if (chosenFloor() >= 0 && floor >= 0) floorMenu.value = String(floor);
  showView();
}

/**
 * Zooms in by a factor, and keeps one point where it is on the screen.
 * @param {number} factor
 * @param {Point} point
 */
export function zoom(factor, [x, y] = [view.x, view.y]) {
  const whole = scaleToFit(data.size);
  const scale = clamp(view.scale * factor, whole / 4, Math.max(whole, LARGEST_CELL));
  const ratio = view.scale / scale;
  lookAt([x + (view.x - x) * ratio, y + (view.y - y) * ratio], scale);
}

/**
 * By so many pixels.
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  lookAt([view.x + right / view.scale, view.y + down / view.scale]);
}

/** @param {Point} point */
export function keepInView(point) {
  const floor = floorAt(point);
  if (chosenFloor() >= 0 && floor >= 0 && chosenFloor() !== floor) {
    floorMenu.value = String(floor);
    if (view.isFitted) fit();
  }
  const across = Math.abs(toScreenX(point[0]) / view.width - 0.5);
  const down = Math.abs(toScreenY(point[1]) / view.height - 0.5);
  if (!view.isFitted && Math.max(across, down) > 0.5 - EDGE) lookAt(point);
}

export function measureStage() {
  view.width = Math.max(1, stage.clientWidth);
  view.height = Math.max(1, stage.clientHeight);
  if (view.isFitted) fit();
  else showView();
}

/** The floor that was chosen stays so, if the map still has it. */
export function offerFloors() {
  const chosen = chosenFloor();
  const options = data.floors.map(({ name }, floor) => new Option(name, String(floor), false, floor === chosen));
  floorMenu.replaceChildren(new Option("All floors", "-1"), ...options);
  floorMenu.hidden = data.floors.length < 2;
}
