// The tool in hand, and the cursor that takes the pointer's place for the keyboard.

import { byId, setText, shape } from "../../../render/page/script/common.js";
import { pointerTool, showPosition } from "../../../render/page/script/pointer.js";
import { keepInView, stage, view } from "../../../render/page/script/view.js";
import { bench } from "./bench.js";
import { make, update } from "./dom.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Drag } from "../../../render/page/script/pointer.js" */
/** @import { Child } from "./dom.js" */

/**
 * A tool acts on one point or on two. Two are given by a drag, or by two taps.
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} hint
 * @property {(point: Point) => void} [tap]
 * @property {(point: Point) => Drag | null} [grab]
 * @property {(from: Point, to: Point) => void} [span]
 * @property {(from: Point, to: Point) => string} [trace] Path data for what it would span.
 * @property {(step: Point) => boolean} [nudge] Returns whether it has taken an arrow key.
 * @property {() => void} [erase]
 * @property {() => void} [cancel]
 */

/** The cursor moves by so many pixels, or by ten times as many with Shift. */
const CURSOR_STEP = 4;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const sketch = shape(stage, "svg", { id: "sketch", "aria-hidden": "true" });
const traced = shape(sketch, "path", {});
const crosshair = shape(sketch, "path", { id: "crosshair" });

/** @type {Tool[]} The first selects. */
let tools = [];
let nameInHand = "";
/** @type {Point | null} The first of two taps. */
let first = null;
/** @type {Point | null} */
let cursor = null;
/** Whether the cursor goes from cell to cell, and not by pixels. */
let stepsByCells = false;

/** @returns {Tool | undefined} */
const inHand = () => tools.find(({ name }) => name === nameInHand) ?? tools[0];

/** @param {string} data */
export const trace = (data) => traced.setAttribute("d", data);

/** @type {(from: Point, to: Point) => string} */
export const rectangle = ([x, y], [toX, toY]) => `M${x} ${y}H${toX}V${toY}H${x}z`;

/** @param {string} name */
export function takeUp(name) {
  [nameInHand, first] = [name, null];
  trace("");
  bench.render();
}

/**
 * @param {Tool[]} offered
 * @param {boolean} byCells
 * @param {Child[]} options What stands beside them.
 */
export function offerTools(offered, byCells, options) {
  [tools, stepsByCells] = [offered, byCells];
  const buttons = tools.map(({ name }, index) => {
    const attributes = {
      class: "control",
      name,
      "aria-pressed": String(name === inHand()?.name),
      onclick: () => takeUp(name),
    };
    return make("button", attributes, index < 9 && make("kbd", {}, String(index + 1)), name);
  });
  update(byId("tools"), [...buttons, ...options]);
  const hint = first ? "Now give the second point. Escape gives up." : (inHand()?.hint ?? "");
  setText(byId("hint"), cursor ? `${hint} The arrows move the cursor, and Enter clicks.` : hint);
  stage.classList.toggle("drawing", inHand() !== tools[0]);
}

/** @param {Point} point */
function hover(point) {
  const tool = inHand();
  if (first && tool?.trace) trace(tool.trace(first, point));
}

/** @param {Point} point */
function tap(point) {
  const tool = inHand();
  if (!tool?.span) return tool?.tap?.(point);
  const from = first;
  first = from ? null : point;
  trace("");
  if (from) tool.span(from, point);
  bench.render();
}

/**
 * @param {Point} from
 * @returns {Drag | null}
 */
function grab(from) {
  const { span, trace: path, grab: own } = inHand() ?? {};
  if (!span) return own?.(from) ?? null;
  // Between two taps a drag pans, so that they can be far apart.
  if (first) return null;
  return {
    move: (to) => trace(path?.(from, to) ?? ""),
    drop(to) {
      trace("");
      span(from, to);
    },
    cancel: () => trace(""),
  };
}

function drawCursor() {
  const arm = 12 / view.scale;
  crosshair.setAttribute("d", cursor ? `M${cursor[0] - arm} ${cursor[1]}h${2 * arm}m${-arm} ${-arm}v${2 * arm}` : "");
}

/** @param {Point | null} point */
function putCursor(point) {
  const hadCursor = cursor !== null;
  cursor = point && stepsByCells ? [Math.floor(point[0]) + 0.5, Math.floor(point[1]) + 0.5] : point;
  if (cursor) {
    keepInView(cursor);
    showPosition(cursor);
    hover(cursor);
  }
  drawCursor();
  if (hadCursor !== (cursor !== null)) bench.render();
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether it was for a tool.
 */
export function onToolKey({ key, shiftKey, target }) {
  const arrow = ARROWS[key]?.map((step) => step * (shiftKey ? 10 : 1));
  if (/^[1-9]$/.test(key) && tools[Number(key) - 1]) {
    takeUp(tools[Number(key) - 1].name);
    stage.focus();
    putCursor(cursor ?? [view.x, view.y]);
  } else if (key === "Escape") {
    if (!first) tools[0]?.cancel?.();
    takeUp(first ? nameInHand : "");
  } else if (key === "Delete" || key === "Backspace") {
    tools[0]?.erase?.();
  } else if (target !== stage) {
    return false;
  } else if (key === "Enter" && cursor) {
    tap(cursor);
  } else if (arrow && inHand()?.nudge?.([arrow[0], arrow[1]])) {
    return true;
  } else if (arrow && cursor) {
    const step = stepsByCells ? 1 : CURSOR_STEP / view.scale;
    putCursor([cursor[0] + step * arrow[0], cursor[1] + step * arrow[1]]);
  } else {
    return false;
  }
  return true;
}

export function startTools() {
  Object.assign(pointerTool, { tap, grab, hover });
  stage.tabIndex = 0;
  stage.setAttribute("role", "application");
  stage.setAttribute("aria-label", "The map. The arrows move a cursor, and Enter clicks.");
  stage.addEventListener("keyup", ({ key }) => key === "Tab" && putCursor(cursor ?? [view.x, view.y]));
  stage.addEventListener("pointerdown", () => putCursor(null));
  view.listeners.push(drawCursor);
}
