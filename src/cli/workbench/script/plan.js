// How the floors of a plan lie in the picture, and which entry of the scenario is each one's.

import { data } from "../../../render/page/script/data.js";
import { bench, content } from "./bench.js";
import { append, listed } from "./edits.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Rect } from "./bench.js" */
/** @import { Area, Edit, FloorEntry } from "./edits.js" */

/** @typedef {[Point, Point]} Box Its top left and bottom right, in the picture. */

/** What a floor that is a grid stands in with. */
const NO_RULER = { atZero: [0, 0], aCell: [1, 1], isInMetres: false };

export const floorEntries = () => listed(content().floors);

/** @param {number} floor */
const rulerOf = (floor) => data.floors[floor]?.ruler ?? NO_RULER;

/** @param {number} floor */
export const isPlan = (floor) => Boolean(data.floors[floor]?.ruler);

export const isDrawing = () => content().drawing !== undefined || rulerOf(0).isInMetres;

/** Whether each floor has a part of a drawing or a file of its own, and so may be moved against the others. */
export const hasAnEntryEach = () => !isDrawing() || floorEntries().some((entry) => entry.crop || entry.drawing);

/** @type {(make: (axis: 0 | 1) => number) => Point} */
export const pointBy = (make) => [make(0), make(1)];

/**
 * To whole pixels, or to the millimetre.
 * @param {number} length
 */
export const rounded = (length) => (isDrawing() ? Math.round(1000 * length) / 1000 : Math.round(length));

/**
 * A point of the picture, in a plan's own pixels or metres.
 * @type {(floor: number, point: Point) => Point}
 */
export const toOwn = (floor, point) =>
  pointBy((axis) => rulerOf(floor).atZero[axis] + point[axis] * rulerOf(floor).aCell[axis]);

/** @type {(floor: number, own: Point) => Point} */
export const fromOwn = (floor, own) =>
  pointBy((axis) => (own[axis] - rulerOf(floor).atZero[axis]) / rulerOf(floor).aCell[axis]);

/** @type {(floor: number, cells: Point) => Point} */
export const onFloor = (floor, cells) => pointBy((axis) => data.floors[floor].origin[axis] + cells[axis]);

/** @type {(points: Point[]) => Box} */
export const boxRound = (points) => [
  pointBy((axis) => Math.min(...points.map((point) => point[axis]))),
  pointBy((axis) => Math.max(...points.map((point) => point[axis]))),
];

/** @type {(box: Box) => Point} */
export const middleOf = ([least, most]) => pointBy((axis) => (least[axis] + most[axis]) / 2);

/** @type {(box: Box, point: Point, margin?: number) => boolean} */
export const holds = ([least, most], point, margin = 0) =>
  point.every((value, axis) => value >= least[axis] - margin && value <= most[axis] + margin);

/**
 * The rectangle between two points of the picture, as a scenario takes it. It is never empty.
 * @type {(floor: number, corners: Point[]) => Rect}
 */
export function rectOf(floor, corners) {
  const [least, most] = boxRound(corners.map((corner) => toOwn(floor, corner)));
  const [lowest, smallest] = isDrawing() ? [Number.NEGATIVE_INFINITY, 0.05] : [0, 1];
  const corner = pointBy((axis) => Math.max(lowest, rounded(least[axis])));
  return [...corner, ...pointBy((axis) => Math.max(smallest, rounded(rounded(most[axis]) - corner[axis])))];
}

/** @type {(rect: Rect) => Point[]} */
export const cornersOf = ([x, y, width, height]) => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

/** @type {(opposite: Point[]) => Point[]} */
export const cornersBetween = ([[x, y], [toX, toY]]) => cornersOf([x, y, toX - x, toY - y]);

/**
 * The index of a floor's entry, or -1 if it has none. A model's storeys go by their names.
 * @param {number} floor
 */
export function entryOf(floor) {
  const entries = floorEntries();
  if (hasAnEntryEach()) return floor < entries.length ? floor : -1;
  const name = bench.view?.outline.storeys[floor];
  return entries.findIndex((entry) => entry.name === name || (data.floors.length === 1 && entry.name === undefined));
}

/**
 * Adds an area or an erasure to a floor, which gets an entry if it has none.
 * @param {number} floor
 * @param {Area | Rect} mark
 * @returns {{ edits: Edit[], id: string }}
 */
export function adding(floor, mark) {
  const key = Array.isArray(mark) ? "erase" : "areas";
  const known = entryOf(floor);
  const index = known < 0 ? floorEntries().length : known;
  const list = floorEntries()[index]?.[key];
  const edits = known < 0 ? [append([], "floors", floorEntries(), { name: bench.view?.outline.storeys[floor] })] : [];
  edits.push(append(["floors", index], key, list, mark));
  return { edits, id: `${key} ${index} ${list?.length ?? 0}` };
}

/**
 * A label that no area has yet. A place that is closed goes by it.
 * @param {string} kind
 */
export function freeLabel(kind) {
  const taken = new Set(floorEntries().flatMap((entry) => listed(entry.areas).map((area) => area.label)));
  const word = { person: "room", gate: "door" }[kind] ?? kind;
  let number = 1;
  while (taken.has(`${word} ${number}`)) number++;
  return `${word} ${number}`;
}

/**
 * A new area. All but a wall get a label.
 * @type {(kind: string, rect: Rect | undefined) => Area}
 */
export const newArea = (kind, rect) => ({ rect, kind, label: kind === "wall" ? undefined : freeLabel(kind) });
