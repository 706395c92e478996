// What can be selected on a plan: the scenario's own marks, the parts of a model, and measured openings.

import { data } from "../../../render/page/script/data.js";
import { floorAt, view } from "../../../render/page/script/view.js";
import { bench, change } from "./bench.js";
import { listed } from "./edits.js";
import { roomRound } from "./pixels.js";
import {
  adding,
  boxRound,
  cornersBetween,
  cornersOf,
  entryOf,
  floorEntries,
  fromOwn,
  holds,
  isPlan,
  middleOf,
  onFloor,
} from "./plan.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Part, Rect } from "./bench.js" */
/** @import { Area } from "./edits.js" */
/** @import { Box } from "./plan.js" */

/**
 * @typedef {object} Target
 * @property {string} id It stays the same from one answer to the next.
 * @property {string} kind That of an area or a part, or `erase`, `opening` or `space`.
 * @property {string} title
 * @property {number} floor
 * @property {Point[]} corners In the picture.
 * @property {Box} box
 * @property {{ entry: number, key: "areas" | "erase", index: number, area: Area }} [mark] Where the scenario has it.
 * @property {Part} [part]
 * @property {number} [width]
 * @property {string | null} [name] As `close` takes it. It is null for a place that is closed.
 */

/** What is thin is hit within so many pixels. */
export const SLACK = 5;

/** A wider opening, in metres, is only where a room is narrowest. It is listed, but not drawn or hit. */
const WIDEST_DOORWAY = 3.75;

/** @param {Target} target */
export const isInSight = ({ kind, width = 0 }) => kind !== "opening" || width <= WIDEST_DOORWAY;

/**
 * The scenario names what is closed, so a mark that is closed is not changed until it is open again.
 * @param {Target} target
 */
export const isClosed = ({ name }) => name === null;

export const selection = {
  id: "",
  /** @type {Target | null} Bare floor that was clicked, as far as its walls. */
  space: null,
};

/** @type {(value: unknown, length: number) => boolean} */
const isNumbers = (value, length) => Array.isArray(value) && value.length === length && value.every(Number.isFinite);

/**
 * @param {Area} area
 * @returns {Point[]} In the plan's own units. There are none if it is not written as it must be.
 */
function outlineOf({ rect, polygon }) {
  if (rect) return isNumbers(rect, 4) ? cornersOf(rect) : [];
  return listed(polygon).filter((corner) => isNumbers(corner, 2));
}

/** @param {number} floor */
function marksOf(floor) {
  const entry = entryOf(floor);
  const { areas, erase } = floorEntries()[entry] ?? {};
  const places = bench.view?.outline.places.filter((place) => place.floor === floor && place.part === null) ?? [];
  /** @type {(key: "areas" | "erase", area: Area, index: number) => Target[]} */
  function target(key, area, index) {
    const corners = outlineOf(area).map((corner) => fromOwn(floor, corner));
    if (corners.length === 0) return [];
    const [box, kind] = [boxRound(corners), String(area.kind)];
    const word = { person: "crowd", erase: "erasure" }[kind] ?? kind;
    const title = area.label ? `${word} “${area.label}”` : `${word} at ${outlineOf(area)[0].join(", ")}`;
    // A gate or exit spans its whole opening, so the place may be larger than the mark, or lie beside it.
    const distanceTo = (/** @type {Point[]} */ own) => {
      const [x, y] = middleOf(boxRound(own.map((corner) => onFloor(floor, corner))));
      return Math.hypot(x - middleOf(box)[0], y - middleOf(box)[1]);
    };
    const reach = Math.max(1, box[1][0] - box[0][0], box[1][1] - box[0][1]);
    const near = ["exit", "gate", "stairs"].includes(kind)
      ? places.filter((own) => distanceTo(own.corners) < reach)
      : [];
    const [place] = near.sort((one, other) => distanceTo(one.corners) - distanceTo(other.corners));
    const mark = { entry, key, index, area };
    return [{ id: `${key} ${entry} ${index}`, kind, title, floor, corners, box, mark, name: place?.name }];
  }
  return [
    ...listed(erase).flatMap((rect, index) => target("erase", { rect, kind: "erase" }, index)),
    ...listed(areas).flatMap((area, index) => target("areas", area, index)),
  ];
}

/**
 * @param {Part} part
 * @param {number} index
 * @returns {Target[]}
 */
function targetsOfPart(part, index) {
  const { kind, name, global_id, width, runs } = part;
  if (kind === "storey" || kind === "flight") return [];
  const word = kind === "exit" ? "door" : kind;
  const id = `${word} ${global_id || name} ${part.floor}`;
  /** @type {(floor: number, points: Point[], closesBy?: string | null) => Target} */
  const target = (floor, points, closesBy) => {
    const box = boxRound(points);
    const corners = cornersBetween(box);
    return { id, kind, title: `${kind} ${name}`, floor, corners, box, part, width, name: closesBy };
  };
  if (runs.length > 0) {
    const ends = runs.flatMap(([row, first, length]) => cornersOf([first, row, length, 1]));
    return [
      target(
        part.floor,
        boxRound(ends).map((end) => onFloor(part.floor, end)),
      ),
    ];
  }
  const places = bench.view?.outline.places.filter((place) => place.part === index) ?? [];
  if (places.length > 0) {
    return places.map((place) =>
      target(
        place.floor,
        place.corners.map((end) => onFloor(place.floor, end)),
        place.name,
      ),
    );
  }
  const [x, y] = part.point;
  return [
    target(
      part.floor,
      cornersOf([x - 0.3, y - 0.3, 0.6, 0.6]).map((end) => fromOwn(part.floor, end)),
    ),
  ];
}

/** @type {{ from: unknown[], targets: Target[] }} They are worked out again only for another view or another text. */
let known = { from: [], targets: [] };

export function targets() {
  const { view: shown, state } = bench;
  if (!shown) return [];
  if (known.from[0] !== shown || known.from[1] !== state?.document?.text) {
    const openings = shown.outline.openings.map(({ name, floor, width, ends }) => {
      const corners = ends.map((end) => onFloor(floor, end));
      return { id: name, kind: "opening", title: name, floor, corners, box: boxRound(corners), width, name };
    });
    const marks = data.floors.flatMap((_, floor) => (isPlan(floor) ? marksOf(floor) : []));
    known = {
      from: [shown, state?.document?.text],
      targets: [...shown.outline.parts.flatMap(targetsOfPart), ...openings, ...marks],
    };
  }
  return known.targets;
}

export const selected = () => selection.space ?? targets().find(({ id }) => id === selection.id);

/**
 * The smallest of those under a point.
 * @param {Point} point
 * @returns {Target | undefined}
 */
export function targetAt(point) {
  /** @param {Target} target */
  function isHit({ box, floor, part }) {
    if (!part?.runs.length) return holds(box, point, SLACK / view.scale);
    const [x, y] = point.map((value, axis) => Math.floor(value - data.floors[floor].origin[axis]));
    return part.runs.some(([row, first, length]) => row === y && x >= first && x < first + length);
  }
  // An opening may run along a whole room, and is no smaller for being thin.
  const size = (/** @type {Target} */ { box: [least, most] }) => Math.hypot(most[0] - least[0], most[1] - least[1]);
  const rank = (/** @type {Target} */ target) => size(target) * (target.kind === "erase" ? 2 : 1);
  return targets()
    .filter(isInSight)
    .filter(isHit)
    .sort((one, other) => rank(one) - rank(other))[0];
}

/** @param {string} id */
export function select(id) {
  Object.assign(selection, { id, space: null });
  bench.render();
}

/** @param {Point} point */
export function selectAt(point) {
  const [target, floor] = [targetAt(point), floorAt(point)];
  if (target || !isPlan(floor)) return select(target?.id ?? "");
  const erased = targets().filter((own) => own.kind === "erase" && own.floor === floor);
  const box = roomRound(
    floor,
    point,
    erased.map((own) => own.box),
  );
  const corners = box ? cornersBetween(box) : [];
  Object.assign(selection, {
    id: "",
    space: box && { id: "space", kind: "space", title: "this room", floor, corners, box },
  });
  bench.render();
}

/**
 * Adds an area or an erasure, and selects it.
 * @param {number} floor
 * @param {() => Area | Rect} mark
 */
export async function addMark(floor, mark) {
  let id = "";
  const isAdded = await change(() => {
    const added = adding(floor, mark());
    id = added.id;
    return added.edits;
  });
  if (isAdded) select(id);
}
