"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const scrub = byId("scrub");
const last = Number(scrub.max);
const number = (value) => value.toLocaleString("en");

function shape(tag, attributes) {
  const element = document.createElementNS(byId("live").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return byId("live").appendChild(element);
}

/** The value in force at a tick, in a list of [tick, value] in order. */
function valueAt(points, tick) {
  let [low, high] = [0, points.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (points[middle][0] <= tick) low = middle + 1;
    else high = middle;
  }
  return low ? points[low - 1][1] : 0;
}

// The view: which floor, and zoom and pan.

let box;
function look(next) {
  box = next;
  for (const id of ["scene", "live"]) byId(id).setAttribute("viewBox", box.join(" "));
}

function fit() {
  const floor = Number(byId("floor").value);
  const [corner, size] = floor < 0 ? [[0, 0], data.size] : [data.floors[floor], data.floorSize];
  const margin = Math.max(1.5, Math.max(...size) / 30);
  look([corner[0] - margin, corner[1] - margin, size[0] + 2 * margin, size[1] + 2 * margin]);
}

function showFloor(floor) {
  byId("floor").value = Math.max(-1, Math.min(data.floors.length - 1, floor));
  fit();
}

function zoom(factor, { x, y } = { x: box[0] + box[2] / 2, y: box[1] + box[3] / 2 }) {
  const width = box[2] * factor;
  if (width < 2 || width > 4 * Math.max(...data.size) + 20) return;
  look([x + (box[0] - x) * factor, y + (box[1] - y) * factor, width, box[3] * factor]);
}

const pan = (right, down) => look([box[0] + right, box[1] + down, box[2], box[3]]);
const pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("scene").getScreenCTM().inverse());

let grip = null;
byId("stage").onpointerdown = (event) => {
  grip = pointOf(event);
  byId("stage").setPointerCapture(event.pointerId);
};
byId("stage").onpointermove = (event) => grip && pan(grip.x - pointOf(event).x, grip.y - pointOf(event).y);
byId("stage").onlostpointercapture = () => (grip = null);
byId("stage").addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(event.deltaY > 0 ? 1.2 : 1 / 1.2, pointOf(event));
}, { passive: false });

// What moves. Each painter returns a function that draws one moment.

function sceneryPainter({ blocks, covers }) {
  const squares = covers.map(({ centre: [x, y], fill }) => shape("rect", { class: "cover", x: x - 0.5, y: y - 0.5, width: 1, height: 1, fill }));
  // The picture's own blocks come to the live layer, over the covers.
  const boxes = [...byId("scene").querySelectorAll(".block")].map((block) => byId("live").appendChild(block));
  return (index) => {
    covers.forEach(({ opacity }, at) => squares[at].setAttribute("opacity", valueAt(opacity, index)));
    blocks.forEach((places, at) => {
      const start = places[0][1];
      const place = valueAt(places, index);
      boxes[at].setAttribute("visibility", place ? "visible" : "hidden");
      if (place) boxes[at].setAttribute("transform", `translate(${place[0] - start[0]} ${place[1] - start[1]})`);
    });
  };
}

function walkPainter({ frames, starts, keys, changes, endsBadly, scenery }) {
  const paintScenery = sceneryPainter(scenery);
  const size = data.mark * (data.mark > 1 ? 1.5 : 1);
  const tail = shape("path", { fill: "none", stroke: "#1f2933", "stroke-width": 0.2 * size, "stroke-linejoin": "round", "stroke-linecap": "round" });
  const walkers = starts.map(() => shape("circle", { r: 0.36 * size, stroke: "#fff", "stroke-width": 0.09 * size }));
  const events = [...byId("events").querySelectorAll("button")];
  for (const button of events) button.onclick = () => jump(Number(button.dataset.frame));
  return (time) => {
    const index = Math.floor(time);
    const [, , floor, , seconds] = frames[index];
    paintScenery(index);
    const places = starts.slice();
    for (let past = 0; past <= index; past++) places[frames[past][3]] = frames[past];
    const isLost = endsBadly && index === last;
    walkers.forEach((walker, person) => {
      walker.setAttribute("cx", places[person][0]);
      walker.setAttribute("cy", places[person][1]);
      walker.setAttribute("fill", isLost ? "#c92a2a" : "#1f2933");
    });
    const recent = frames.slice(Math.max(0, index - Math.ceil(8 * size)), index + 1);
    const joins = (a, b) => a && a[2] === b[2] && a[3] === b[3] && a[4] < b[4];
    tail.setAttribute("d", recent.map((frame, at) => `${joins(recent[at - 1], frame) ? "L" : "M"}${frame[0]} ${frame[1]}`).join(""));

    const held = new Map();
    for (const [frame, key, change] of changes) if (frame <= index) held.set(key, (held.get(key) ?? 0) + change);
    const chips = [...held].filter(([, count]) => count > 0).map(([key, count]) => {
      const [name, letter, background, color] = keys[key];
      const chip = Object.assign(document.createElement("span"), { className: "chip" });
      chip.textContent = (name === letter ? name : `${letter}: ${name}`) + (count > 1 ? ` × ${count}` : "");
      Object.assign(chip.style, { background, color });
      return chip;
    });
    byId("keys").replaceChildren(...(chips.length ? chips : ["none"]));
    for (const button of events) button.classList.toggle("done", Number(button.dataset.frame) <= index);
    byId("mistake").hidden = !isLost;
    byId("clock").textContent = `time ${number(seconds)} of ${number(frames[last][4])}`;
    if (![-1, floor].includes(Number(byId("floor").value)) && time !== paintedAt) showFloor(floor);
  };
}

/** The point that lies a share of the way along a line of x, y pairs. */
function along(line, share) {
  const lengthAt = (at) => Math.hypot(line[at + 2] - line[at], line[at + 3] - line[at + 1]);
  let left = 0;
  for (let at = 0; at + 2 < line.length; at += 2) left += share * lengthAt(at);
  for (let at = 0; at + 2 < line.length; at += 2) {
    const part = left / lengthAt(at);
    if (part <= 1) return [0, 1].map((axis) => line[at + axis] + part * (line[at + 2 + axis] - line[at + axis]));
    left -= lengthAt(at);
  }
  return line.slice(-2);
}

function crowdPainter({ people, colours, ways, parties, queues, out, nearest }) {
  const longest = queues.reduce((most, [, points]) => points.reduce((most, point) => Math.max(most, point[1]), most), 1);
  const largest = Math.max(1.2, Math.min(...data.floorSize) / 12, 2 * data.mark);
  const discs = queues.map(([[cx, cy]]) => shape("circle", { cx, cy, r: 0, fill: "#1f2933", "fill-opacity": 0.22, stroke: "#1f2933", "stroke-width": 0.04 * data.mark }));
  const width = Math.max(0.6, data.mark / 3);
  const dots = colours.map((stroke) => shape("path", { stroke, "stroke-width": width, "stroke-linecap": "round" }));
  const cells = document.querySelectorAll("td.queue");
  return (time) => {
    const paths = colours.map(() => []);
    for (const party of parties) {
      let [stop, left] = [4, party[3]];
      while (stop < party.length && party[stop + 2] <= time) [left, stop] = [party[stop + 2], stop + 3];
      if (time >= party[2]) continue;
      const share = stop < party.length && time < party[stop + 1] ? Math.max(0, time - left) / Math.max(1, party[stop + 1] - left) : 1;
      const [x, y] = along(ways[party[Math.min(stop, party.length - 3)]], share);
      paths[party[0]].push(`M${x.toFixed(2)} ${y.toFixed(2)}h0`);
    }
    dots.forEach((path, exit) => path.setAttribute("d", paths[exit].join("")));
    queues.forEach(([, points], row) => {
      const queue = valueAt(points, time);
      discs[row].setAttribute("r", largest * Math.sqrt(queue / longest));
      if (cells[row].textContent !== number(queue)) cells[row].textContent = number(queue);
    });
    const other = nearest.length ? ` (nearest exits: ${number(valueAt(nearest, time))})` : "";
    byId("count").textContent = `${number(valueAt(out, time))} of ${number(people)}${other}`;
    byId("cursor").setAttribute("transform", `translate(${(300 * time) / byId("chart").dataset.ticks})`);
    byId("clock").textContent = `${number(Math.floor(time))} s of ${number(last)} s`;
  };
}

// Time.

let [now, paintedAt, playedAt] = [0, 0, null];
const paint = data.crowd ? crowdPainter(data.crowd) : data.walk ? walkPainter(data.walk) : () => {};

function seek(time) {
  now = Math.max(0, Math.min(last, time));
  scrub.value = Math.floor(now);
  paint(now);
  paintedAt = now;
}

function setPlaying(plays) {
  playedAt = plays ? performance.now() : null;
  byId("play").textContent = plays ? "Pause" : "Play";
  if (plays && now >= last) seek(0);
  if (plays) requestAnimationFrame(advance);
}

function advance() {
  if (playedAt === null) return;
  const elapsed = (performance.now() - playedAt) / 1000;
  playedAt += 1000 * elapsed;
  seek(now + elapsed * Math.max(4, last / 30));
  if (now < last) requestAnimationFrame(advance);
  else setPlaying(false);
}

function jump(time) {
  setPlaying(false);
  seek(time);
}

const actions = {
  play: () => setPlaying(playedAt === null),
  back: () => jump(Math.ceil(now) - 1),
  forward: () => jump(Math.floor(now) + 1),
  in: () => zoom(1 / 1.4),
  out: () => zoom(1.4),
  fit,
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
scrub.oninput = () => jump(Number(scrub.value));
byId("floor").onchange = fit;

const shortcuts = {
  " ": actions.play,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  Home: () => jump(0),
  End: () => jump(last),
  PageUp: () => showFloor(Number(byId("floor").value) + 1),
  PageDown: () => showFloor(Number(byId("floor").value) - 1),
  "+": actions.in,
  "=": actions.in,
  "-": actions.out,
  0: fit,
  w: () => pan(0, -box[3] / 8),
  a: () => pan(-box[2] / 8, 0),
  s: () => pan(0, box[3] / 8),
  d: () => pan(box[2] / 8, 0),
};
document.onkeydown = (event) => {
  const pressesButton = event.key === " " && event.target.matches("button, select");
  if (pressesButton || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key]();
};

fit();
seek(0);
