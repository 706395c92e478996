// Plays a route or a witness. Its time is the index of a frame.

import { byId, find, findAll, INK, number, setText, shape, valueAt } from "./common.js";
import { data } from "./data.js";
import { keepInView, view } from "./view.js";

/** @import { Point, Replay, Scenery, Walk } from "./data.js" */
/** @typedef {{ point: Point, floor: number, person: number, seconds: number }} Frame */

const LOST = "#c92a2a";
/** The frames that the line behind the walker spans, for each cell of a marker. */
const TAIL_FRAMES = 8;
export const live = find("#live", SVGElement);

/**
 * @param {Scenery} scenery
 * @returns {(frame: number) => void}
 */
function sceneryPainter({ blocks, covers, taken }) {
  const squares = covers.map(({ centre: [x, y], fill }) =>
    shape(live, "rect", { class: "cover", x: x - 0.5, y: y - 0.5, width: 1, height: 1, fill }),
  );
  // The picture's own blocks come to the live layer, over the covers.
  const boxes = findAll("#scene .block", SVGElement);
  live.append(...boxes);
  const keys = new Map(findAll("#scene [data-key]", SVGElement).map((key) => [key.dataset.key, key]));
  return (frame) => {
    for (const [from, point] of taken) keys.get(point.join(" "))?.classList.toggle("taken", frame >= from);
    for (const [at, { opacity }] of covers.entries())
      squares[at].setAttribute("opacity", `${valueAt(opacity, frame) ?? 0}`);
    for (const [at, places] of blocks.entries()) {
      const start = places[0][1];
      const place = valueAt(places, frame);
      boxes[at].setAttribute("visibility", place ? "visible" : "hidden");
      if (place && start)
        boxes[at].setAttribute("transform", `translate(${place[0] - start[0]} ${place[1] - start[1]})`);
    }
  };
}

/**
 * In a team each has a colour and a number, and the one who moves has a ring.
 * @param {{ fill: string, ink: string }} colours
 * @param {number} person
 * @param {boolean} isTeam
 */
function walkerShape({ fill, ink }, person, isTeam) {
  const walker = shape(live, "g", { class: "walker" });
  if (isTeam) shape(walker, "circle", { class: "ring", r: 10.5, fill: "none", stroke: INK, "stroke-width": 2 });
  shape(walker, "circle", { class: "body", r: 7.5, fill, stroke: "#fff", "stroke-width": 1.6 });
  if (isTeam) {
    const text = shape(walker, "text", {
      y: 3.5,
      fill: ink,
      "font-size": 10,
      "font-weight": 700,
      "text-anchor": "middle",
    });
    text.textContent = String(person);
  }
  return walker;
}

/**
 * @param {Walk} walk
 * @param {number} index
 */
function showKeys({ keys, changes }, index) {
  /** @type {Map<number, number>} */
  const held = new Map();
  for (const [frame, key, change] of changes) {
    if (frame <= index) held.set(key, (held.get(key) ?? 0) + change);
  }
  const chips = [];
  for (const [key, count] of held) {
    if (count <= 0) continue;
    const [name, letter, background, color] = keys[key];
    const chip = document.createElement("span");
    chip.className = "chip";
    chip.textContent = (name === letter ? name : `${letter}: ${name}`) + (count > 1 ? ` × ${count}` : "");
    Object.assign(chip.style, { background, color });
    chips.push(chip);
  }
  byId("keys").replaceChildren(...(chips.length ? chips : ["none"]));
}

/**
 * Scrolls the panel to an item. On a phone the panel has no scroll bar of its own, and the map stays in sight.
 * @param {HTMLElement} item
 */
function keepInSight(item) {
  const panel = find("aside", HTMLElement);
  const [own, frame] = [item, panel].map((element) => element.getBoundingClientRect());
  if (own.top < frame.top || own.bottom > frame.bottom) panel.scrollTop += own.top - frame.top - frame.height / 2;
}

/** @type {(from: Frame, to: Frame | undefined) => boolean} */
const isStep = (from, to) => from.floor === to?.floor && from.person === to.person && from.seconds < to.seconds;

/**
 * @param {Walk} walk
 * @returns {Replay}
 */
export function walkReplay(walk) {
  /** @type {Frame[]} */
  const frames = walk.frames.map(([x, y, floor, person, seconds]) => ({ point: [x, y], floor, person, seconds }));
  const lastFrame = frames.length - 1;
  const isTeam = walk.walkers.length > 1;
  /** @type {[number, Point][][]} For each person, where they are from each frame on. */
  const tracks = walk.walkers.map(({ start }) => [[0, start]]);
  for (const [index, { person, point }] of frames.entries()) tracks[person].push([index, point]);

  const paintScenery = sceneryPainter(walk.scenery);
  const tail = shape(live, "path", { fill: "none", "stroke-linejoin": "round", "stroke-linecap": "round" });
  const walkers = walk.walkers.map((walker, person) => walkerShape(walker, person, isTeam));
  const events = findAll("#events button", HTMLElement);

  /**
   * Where the one who moves is, also between two frames.
   * @param {number} time
   * @returns {Point}
   */
  function pointAt(time) {
    const from = frames[Math.floor(time)];
    const to = frames[Math.floor(time) + 1];
    if (!isStep(from, to)) return from.point;
    const [x, y] = from.point.map((value, axis) => value + (time % 1) * (to.point[axis] - value));
    return [x, y];
  }

  /** @param {number} time */
  function paintWalkers(time) {
    const index = Math.floor(time);
    const mover = frames[index].person;
    const size = Math.max(1, data.mark * view.shrink * (data.mark > 1 ? 1.5 : 1));
    for (const [person, walker] of walkers.entries()) {
      const point = person === mover ? pointAt(time) : valueAt(tracks[person], index);
      walker.setAttribute("transform", `translate(${point?.join(" ")}) scale(${size / 20})`);
      walker.classList.toggle("moves", person === mover);
    }
    let line = `M${pointAt(time).join(" ")}L${frames[index].point.join(" ")}`;
    for (let past = index; past > index - TAIL_FRAMES * size && frames[past - 1]?.person === mover; past--) {
      line += (isStep(frames[past - 1], frames[past]) ? "L" : "M") + frames[past - 1].point.join(" ");
    }
    tail.setAttribute("d", line);
    tail.setAttribute("stroke", walk.walkers[mover].fill);
    tail.setAttribute("stroke-width", String(0.2 * size));
  }

  /** @param {number} index */
  function paintPanel(index) {
    const { person, seconds } = frames[index];
    const isLost = walk.endsBadly && index === lastFrame;
    walkers[person].querySelector(".body")?.setAttribute("fill", isLost ? LOST : walk.walkers[person].fill);
    byId("mistake").hidden = !isLost;
    showKeys(walk, index);
    for (const button of events) button.classList.toggle("done", Number(button.dataset.frame) <= index);
    const latest = events.findLast((button) => button.classList.contains("done"));
    if (latest && index > 0) keepInSight(latest);
    const [now, end] = [seconds, frames[lastFrame].seconds].map(number);
    setText(byId("clock"), walk.unit ? `${walk.unit} ${now} of ${end}` : `${now} s of ${end} s`);
  }

  let paintedFrame = -1;
  return {
    speedName: (rate) => `${number(rate)} ${rate === 1 ? "step" : "steps"}/s`,
    focus: pointAt,
    follow: (time) => keepInView(pointAt(time)),
    paint(time) {
      paintWalkers(time);
      if (Math.floor(time) === paintedFrame) return;
      paintedFrame = Math.floor(time);
      paintScenery(paintedFrame);
      paintPanel(paintedFrame);
    },
  };
}
