// Plays an evacuation. Its time is in seconds. `replay.rs` says how the lists of numbers are laid out.

import { byId, countUpTo, find, findAll, INK, number, setText } from "./common.js";
import { data } from "./data.js";
import { pen } from "./overlay.js";
import { isOnScreen, toScreenX, toScreenY, view } from "./view.js";

/** @import { Crowd, Point, Replay } from "./data.js" */

const FIRST_STOP = 3;
/** The radius of the longest queue, in pixels. */
const LARGEST_DISC = 60;

/**
 * Turns a list of changes into a function of time.
 * @param {number[]} changes
 * @returns {(time: number) => number}
 */
function curveOf(changes) {
  const count = changes.length / 2;
  const ticks = new Float64Array(count);
  const values = new Float64Array(count);
  let [tick, value] = [0, 0];
  for (let index = 0; index < count; index++) {
    tick += changes[2 * index];
    value += changes[2 * index + 1];
    ticks[index] = tick;
    values[index] = value;
  }
  return (time) => values[countUpTo(time, count, (index) => ticks[index]) - 1] ?? 0;
}

/**
 * The point that lies a share of the way along a way. A jump adds no length, so nobody is ever seen in one.
 * @param {number[]} way
 * @param {number} share
 * @returns {Point}
 */
function along(way, share) {
  const corners = way.length / 3;
  const walked = share * way[way.length - 1];
  const from = 3 * (countUpTo(walked, corners, (corner) => way[3 * corner + 2]) - 1);
  const to = from + 3;
  if (to === way.length) return [way[from], way[from + 1]];
  const part = (walked - way[from + 2]) / (way[to + 2] - way[from + 2]);
  return [way[from] + part * (way[to] - way[from]), way[from + 1] + part * (way[to + 1] - way[from + 1])];
}

/**
 * Where a party is, if it is not yet out.
 * @param {Crowd} crowd
 * @param {number[]} party
 * @param {number} time
 */
function placeOf({ ways }, party, time) {
  const [, out, delay] = party;
  if (time >= out) return null;
  const stops = (party.length - FIRST_STOP) / 3;
  const passed = countUpTo(time, stops - 1, (stop) => party[FIRST_STOP + 3 * stop + 2]);
  const next = FIRST_STOP + 3 * passed;
  const setOff = passed ? party[next - 1] : delay;
  const arrives = party[next + 1];
  const share = time >= arrives ? 1 : Math.max(0, time - setOff) / Math.max(1, arrives - setOff);
  return along(ways[party[next]], share);
}

/**
 * @param {Crowd} crowd
 * @param {number} time
 */
function drawPeople(crowd, time) {
  const radius = Math.max(1.2, 0.3 * view.scale);
  /** @type {Set<number>[]} A queue is many parties on one pixel, of which one is drawn. */
  const pixels = crowd.colours.map(() => new Set());
  const stride = Math.ceil(view.width) + 1;
  for (const party of crowd.parties) {
    const point = placeOf(crowd, party, time);
    if (!point) continue;
    const x = Math.round(toScreenX(point[0]));
    const y = Math.round(toScreenY(point[1]));
    if (isOnScreen(x, y)) pixels[party[0]].add(y * stride + x);
  }
  for (const [exit, colour] of crowd.colours.entries()) {
    pen.fillStyle = colour;
    for (const pixel of pixels[exit]) drawDot(pixel % stride, Math.floor(pixel / stride), radius);
  }
}

/** @type {(x: number, y: number, radius: number) => void} */
function drawDot(x, y, radius) {
  // So small a square looks the same as a disc, and is far quicker.
  if (radius < 2) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * @param {Crowd} crowd
 * @returns {Replay}
 */
export function crowdReplay(crowd) {
  const out = curveOf(crowd.out);
  const nearest = curveOf(crowd.nearest);
  const cursor = find("#cursor", SVGElement);
  const cells = findAll("td.queue", HTMLElement);
  const queues = crowd.queues.map(([point, changes], row) => ({ point, at: curveOf(changes), cell: cells[row] }));

  /** @type {Set<Element>} While it plays, only the rows in sight are kept up to date. */
  const inSight = new Set();
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) inSight.add(target);
      else inSight.delete(target);
    }
  });
  for (const cell of cells) watcher.observe(cell);

  /** @type {Replay["paint"]} */
  function paintQueues(time, isPlaying) {
    const cellsAcross = Math.max(1.2, Math.min(...data.floorSize) / 12, 2 * data.mark);
    const largest = Math.min(LARGEST_DISC, cellsAcross * view.scale);
    pen.fillStyle = `${INK}40`;
    for (const { point, at, cell } of queues) {
      const queue = at(time);
      if (!isPlaying || inSight.has(cell)) setText(cell, number(queue));
      if (queue > 0) drawDot(toScreenX(point[0]), toScreenY(point[1]), largest * Math.sqrt(queue / crowd.longestQueue));
    }
  }

  return {
    speedName: (rate) => `${number(rate)}×`,
    close: () => watcher.disconnect(),
    paint(time, isPlaying) {
      paintQueues(time, isPlaying);
      drawPeople(crowd, time);
      const other = crowd.nearest.length ? ` (nearest exits: ${number(nearest(time))})` : "";
      setText(byId("count"), `${number(out(time))} of ${number(crowd.people)}${other}`);
      cursor.setAttribute("transform", `translate(${time * Number(cursor.dataset.unitsATick)})`);
      setText(byId("clock"), `${number(Math.floor(time))} s of ${number(crowd.end)} s`);
    },
  };
}
