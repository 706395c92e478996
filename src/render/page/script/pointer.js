// Dragging, pinching and the wheel, and the position under the pointer.

import { byId, clamp, setText } from "./common.js";
import { data } from "./data.js";
import { cellAt, pan, pointOf, stage, zoom } from "./view.js";

/** @import { Point } from "./data.js" */
/** @typedef {{ move(point: Point): void, drop(point: Point): void, cancel(): void }} Drag */

/** The wheel zooms by a factor of 2 for so many pixels. A trackpad's pinch comes as a finer wheel with Ctrl down. */
const WHEEL_PIXELS = 380;
const PINCH_PIXELS = 70;
const PIXELS_A_LINE = 33;
/** A press that moves fewer pixels than this is a tap. */
const TAP_PIXELS = 4;

/** What else the pointer does, for a page on which one can change the map. */
export const pointerTool = {
  /** @type {(point: Point) => Drag | null} With none, a drag pans. */
  grab: () => null,
  /** @type {(point: Point) => void} */
  tap: () => {},
  /** @type {(point: Point) => void} */
  hover: () => {},
};

/** @type {Map<number, PointerEvent>} The last event of each finger or button that is down. */
const grips = new Map();
/** @type {PointerEvent | null} The press, for as long as it may be a tap. */
let press = null;
/** @type {Drag | null} */
let drag = null;

/** The middle of the first two of them, and how far apart they are. */
function grip() {
  const [first, second = first] = grips.values();
  return {
    clientX: (first.clientX + second.clientX) / 2,
    clientY: (first.clientY + second.clientY) / 2,
    spread: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
  };
}

/**
 * As the command line and a scenario take it: the cell and, on a plan, its own pixels or metres.
 * @param {Point} point
 */
function positionOf(point) {
  const at = cellAt(point);
  if (!at) return "";
  const [column, row, floor] = at;
  const { ruler } = data.floors[floor];
  const cell = data.floors.length > 1 ? `cell ${column},${row},${floor}` : `cell ${column},${row}`;
  if (!ruler) return cell;
  const own = point.map((value, axis) => ruler.atZero[axis] + value * ruler.aCell[axis]);
  if (ruler.isInMetres) return `${cell} · (${own[0].toFixed(2)}, ${own[1].toFixed(2)}) m`;
  return `${cell} · pixel ${Math.floor(own[0])},${Math.floor(own[1])}`;
}

/** @param {Point} point */
export function showPosition(point) {
  setText(byId("position"), positionOf(point));
}

/** @param {PointerEvent} event */
function onPress(event) {
  press = grips.size === 0 && event.button === 0 ? event : null;
  drag?.cancel();
  drag = null;
  grips.set(event.pointerId, event);
  stage.setPointerCapture(event.pointerId);
  showPosition(pointOf(event));
}

/** @param {PointerEvent} event */
function onMove(event) {
  showPosition(pointOf(event));
  if (!grips.has(event.pointerId)) return pointerTool.hover(pointOf(event));
  if (press) {
    if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < TAP_PIXELS) return;
    drag = pointerTool.grab(pointOf(press));
    press = null;
  }
  const before = grip();
  grips.set(event.pointerId, event);
  if (drag) return drag.move(pointOf(event));
  const after = grip();
  pan(before.clientX - after.clientX, before.clientY - after.clientY);
  if (before.spread > 0 && after.spread > 0) zoom(after.spread / before.spread, pointOf(after));
}

/** @param {PointerEvent} event */
function onRelease(event) {
  grips.delete(event.pointerId);
  if (event.type === "pointercancel") drag?.cancel();
  else if (drag) drag.drop(pointOf(event));
  else if (press) pointerTool.tap(pointOf(event));
  [press, drag] = [null, null];
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE;
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    pan(unit * event.deltaX, 0);
  } else {
    const doublings = (-unit * event.deltaY) / (event.ctrlKey ? PINCH_PIXELS : WHEEL_PIXELS);
    zoom(2 ** clamp(doublings, -0.5, 0.5), pointOf(event));
  }
}

export function listenToPointer() {
  stage.onpointerdown = onPress;
  stage.onpointermove = onMove;
  stage.onpointerup = onRelease;
  stage.onpointercancel = onRelease;
  stage.addEventListener("wheel", onWheel, { passive: false });
}
