// The tools for a plan: select and move, draw, set the scale, line floors up, and crop.

import { data } from "../../../render/page/script/data.js";
import { floorAt, view } from "../../../render/page/script/view.js";
import { bench, change, content } from "./bench.js";
import { focusOn, heading, note, numberField, row } from "./dom.js";
import { append, insert, remove, set } from "./edits.js";
import { polygon } from "./marks.js";
import { snapped } from "./pixels.js";
import {
  cornersBetween,
  entryOf,
  floorEntries,
  fromOwn,
  hasAnEntryEach,
  holds,
  isDrawing,
  isPlan,
  newArea,
  onFloor,
  pointBy,
  rectOf,
  rounded,
  toOwn,
} from "./plan.js";
import { addMark, isClosed, SLACK, select, selectAt, selected, targets } from "./targets.js";
import { rectangle, takeUp, trace } from "./tools.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Drag } from "../../../render/page/script/pointer.js" */
/** @import { Rect } from "./bench.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Target } from "./targets.js" */
/** @import { Tool } from "./tools.js" */

const LENGTH = "Its length in metres";
/** An arrow key moves a mark on a drawing by so many metres, and one on a picture by a pixel. */
const NUDGE_METRES = 0.05;

/** @type {{ floor: number, pixels: number } | null} The line whose length is asked for. */
let measured = null;

/**
 * The floor of a span, which may begin beside it.
 * @type {(from: Point, to: Point) => number}
 */
const floorOf = (from, to) => Math.max(floorAt(from), floorAt(from) < 0 ? floorAt(to) : -1);

/**
 * Two corners, snapped unless that would leave nothing between them.
 * @type {(floor: number, from: Point, to: Point) => [Point, Point]}
 */
function snappedPair(floor, from, to) {
  const [one, other] = [snapped(floor, from), snapped(floor, to)];
  const isFlat = (/** @type {0 | 1} */ axis) => Math.abs(one[axis] - other[axis]) * view.scale < 1;
  return [pointBy((axis) => (isFlat(axis) ? from : one)[axis]), pointBy((axis) => (isFlat(axis) ? to : other)[axis])];
}

/**
 * Gives a mark other corners, which are in the picture.
 * @param {Target} target
 * @param {Point[]} corners
 * @returns {Edit[]}
 */
export function reshaping({ floor, mark }, corners) {
  if (!mark) return [];
  const path = ["floors", mark.entry];
  if (mark.key === "erase") {
    return [remove([...path, "erase"], mark.index), insert(path, "erase", mark.index, rectOf(floor, corners))];
  }
  const area = [...path, "areas", mark.index];
  if (mark.area.rect) return [set(area, "rect", rectOf(floor, corners))];
  return [
    set(
      area,
      "polygon",
      corners.map((corner) => toOwn(floor, corner).map(rounded)),
    ),
  ];
}

/** @type {(corners: Point[], by: Point) => Point[]} */
const moved = (corners, by) => corners.map((corner) => pointBy((axis) => corner[axis] + by[axis]));

/**
 * A selected mark is dragged by a corner or as a whole. Elsewhere a drag pans.
 * @param {Point} from
 * @returns {Drag | null}
 */
function grabMark(from) {
  const target = selected();
  if (!target?.mark || isClosed(target) || !holds(target.box, from, SLACK / view.scale)) return null;
  const { floor, corners, mark } = target;
  const handle = corners.findIndex(([x, y]) => Math.hypot(x - from[0], y - from[1]) * view.scale < SLACK + 1);
  /** @param {Point} to */
  function cornersFor(to) {
    if (handle >= 0 && !mark.area.rect) return corners.with(handle, snapped(floor, to));
    if (handle >= 0) return cornersBetween([corners[(handle + 2) % 4], snapped(floor, to)]);
    const [first] = moved([corners[0]], [to[0] - from[0], to[1] - from[1]]);
    const landing = snapped(floor, first);
    return moved(corners, [landing[0] - corners[0][0], landing[1] - corners[0][1]]);
  }
  return {
    move: (to) => trace(polygon(cornersFor(to))),
    drop: (to) => change(() => reshaping(target, cornersFor(to))).then(() => trace("")),
    cancel: () => trace(""),
  };
}

export function deleteSelected() {
  const target = selected();
  const mark = target?.mark;
  if (!mark || isClosed(target)) return;
  select("");
  change(() => [remove(["floors", mark.entry, mark.key], mark.index)]);
}

/** @type {Tool} */
const SELECT = {
  name: "Select",
  hint: "Click a door, a stair, a room or a mark. Drag a selected mark, or one of its corners.",
  tap: selectAt,
  grab: grabMark,
  erase: deleteSelected,
  cancel() {
    measured = null;
    select("");
  },
  nudge(step) {
    const chosen = selected();
    if (!chosen?.mark || isClosed(chosen)) return false;
    change(() => {
      const target = selected();
      const cells = (isDrawing() ? NUDGE_METRES : 1) / (data.floors[target?.floor ?? 0].ruler?.aCell[0] ?? 1);
      return target ? reshaping(target, moved(target.corners, [step[0] * cells, step[1] * cells])) : [];
    });
    return true;
  },
};

/**
 * A tool that spans a rectangle on one plan.
 * @type {(name: string, hint: string, act: (floor: number, corners: [Point, Point]) => unknown) => Tool}
 */
const spanning = (name, hint, act) => ({
  name,
  hint,
  trace: (from, to) => rectangle(...snappedPair(floorOf(from, to), from, to)),
  span(from, to) {
    const floor = floorOf(from, to);
    if (isPlan(floor)) act(floor, snappedPair(floor, from, to));
  },
});

/** @type {(name: string, kind: string, hint: string) => Tool} */
const drawing = (name, kind, hint) =>
  spanning(name, hint, async (floor, corners) => {
    const rect = rectOf(floor, corners);
    await addMark(floor, () => (kind === "erase" ? rect : newArea(kind, rect)));
    if (kind === "person" && content().density === undefined) focusOn("inspector", "People");
  });

/** @type {(from: Point, to: Point) => string} */
const line = (from, to) => `M${snapped(floorAt(from), from).join(" ")}L${snapped(floorAt(to), to).join(" ")}`;

/** @type {Tool} */
const SCALE = {
  name: "Scale",
  hint: "Click both ends of something whose length you know.",
  trace: line,
  span(from, to) {
    const floor = floorOf(from, to);
    const [one, other] = [from, to].map((point) => toOwn(floor, snapped(floor, point)));
    const pixels = Math.hypot(one[0] - other[0], one[1] - other[1]);
    if (!isPlan(floor) || pixels < 1) return;
    measured = { floor, pixels };
    select("");
    focusOn("inspector", LENGTH);
  },
};

/** The question that the scale tool has left open, if it has. */
export function scaleQuestion() {
  if (!measured) return null;
  const { floor, pixels } = measured;
  /** @param {number | undefined} metres */
  function setScale(metres) {
    if (metres === undefined) return;
    const scale = Number((metres / pixels).toPrecision(5));
    measured = null;
    takeUp("");
    const takesIt = (/** @type {number} */ own) =>
      own === floor || (isPlan(own) && floorEntries()[own].scale === undefined);
    change(() => floorEntries().flatMap((_, own) => (takesIt(own) ? [set(["floors", own], "scale", scale)] : [])));
  }
  return [
    heading(`A line of ${pixels.toFixed(1)} pixels`),
    row(numberField(LENGTH, undefined, setScale)),
    note("Enter sets the scale of this floor, and of all that have none."),
  ];
}

/**
 * Moves one floor by so many cells against the others. Floors only move away from their corner, so that none is cut.
 * @type {(floor: number, by: Point) => Edit[]}
 */
function shifting(floor, by) {
  const entries = floorEntries();
  const perCell = (/** @type {number} */ own) => data.floors[own].ruler?.aCell ?? [1, 1];
  if (isDrawing()) {
    const metres = pointBy((axis) => by[axis] * perCell(floor)[axis]);
    return entries.map((entry, own) => {
      const whole = rectOf(own, [onFloor(own, [0, 0]), onFloor(own, data.floorSize)]);
      const [x, y, width, height] = entry.crop ?? whole;
      const [left, below] = pointBy((axis) => Math.max(0, own === floor ? metres[axis] : -metres[axis]));
      return set(["floors", own], "crop", [x - left, y - below, width + left, height + below].map(rounded));
    });
  }
  const cells = entries.map(({ offset = [0, 0] }, own) =>
    pointBy((axis) => offset[axis] / perCell(own)[axis] + (own === floor ? by[axis] : 0)),
  );
  const least = pointBy((axis) => Math.min(...cells.map((own) => own[axis])));
  return cells.flatMap((offset, own) => {
    const pixels = pointBy((axis) => rounded((offset[axis] - least[axis]) * perCell(own)[axis]));
    return isPlan(own) ? [set(["floors", own], "offset", pixels.some(Boolean) ? pixels : undefined)] : [];
  });
}

/** @type {Tool} */
const LINE_UP = {
  name: "Line up",
  hint: "Click a corner on one floor, and then the corner of another floor that lies over or under it.",
  trace: line,
  span(from, to) {
    const floors = [floorAt(from), floorAt(to)];
    if (floors[0] === floors[1] || !floors.every(isPlan)) return;
    const [stays, moves] = [from, to].map((point, index) => {
      const own = snapped(floors[index], point);
      return pointBy((axis) => own[axis] - data.floors[floors[index]].origin[axis]);
    });
    takeUp("");
    change(() => shifting(floors[1], [stays[0] - moves[0], stays[1] - moves[1]]));
  },
};

/**
 * On a picture, marks count from the corner of the crop. The floor stays where it is over the others, unless it shares
 * its sheet with one: then the corners of the crops lie over each other.
 * @type {(floor: number, rect: Rect) => Edit[]}
 */
function croppingPicture(floor, [x, y, width, height]) {
  const own = floorEntries()[floor];
  const [zero, corner, far] = [fromOwn(floor, [0, 0]), fromOwn(floor, [x, y]), fromOwn(floor, [x + width, y + height])];
  const marks = targets().filter((target) => target.mark && target.floor === floor);
  const cut = marks.find((target) => !target.corners.every((point) => holds([corner, far], point, 1e-6)));
  if (cut) throw new Error(`The ${cut.title} would be cut off. Move or delete it first.`);
  const by = pointBy((axis) => corner[axis] - zero[axis]);
  const sharesSheet = floorEntries().some(
    (other) => other !== own && other.image === own.image && other.page === own.page,
  );
  const [left, top] = own.crop ?? [0, 0];
  return [
    set(["floors", floor], "crop", [left + x, top + y, width, height]),
    ...marks.flatMap((target) => reshaping(target, moved(target.corners, [-by[0], -by[1]]))),
    ...(sharesSheet ? [] : shifting(floor, by)),
  ];
}

const CROP = spanning("Crop", "Drag round the part of the sheet that is this floor.", (floor, corners) => {
  takeUp("");
  change(() => {
    const [crop, entry] = [rectOf(floor, corners), entryOf(floor)];
    if (!isDrawing()) return croppingPicture(floor, crop);
    return [entry < 0 ? append([], "floors", floorEntries(), { crop }) : set(["floors", entry], "crop", crop)];
  });
});

const DRAWING = [
  drawing("Exit", "exit", "Drag across a doorway, or on a wall. It takes the width of its opening."),
  drawing("Stairs", "stairs", "Drag over a landing. Landings on two floors are joined where they lie over each other."),
  drawing("Crowd", "person", "Drag round the floor that the people stand on."),
  drawing("Wall", "wall", "Drag over what nobody can pass."),
  drawing("Erase", "erase", "Drag over a label, a door's arc or anything else that is no wall."),
];

export function planTools() {
  // A model has its own storeys, and to crop one of several drawings would move it against the others.
  const canCrop = !bench.view?.outline.parts.length && !floorEntries().some((entry) => entry.drawing);
  const canLineUp = data.floors.length > 1 && hasAnEntryEach();
  return [
    SELECT,
    ...DRAWING,
    ...(isDrawing() ? [] : [SCALE]),
    ...(canLineUp ? [LINE_UP] : []),
    ...(canCrop ? [CROP] : []),
  ];
}
