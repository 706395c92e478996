// Dragging, pinching and the wheel, and the position under the pointer.

/** The wheel zooms by a factor of 2 for so many pixels. A trackpad's pinch comes as a finer wheel with Ctrl down. */
const WHEEL_PIXELS = 380;
const PINCH_PIXELS = 70;
const PIXELS_A_LINE = 33;

/** The last event of each finger or button that is down. */
const grips = new Map();

/** The middle of the first two of them, and how far apart they are. */
function grip() {
  const [first, second = first] = grips.values();
  return {
    clientX: (first.clientX + second.clientX) / 2,
    clientY: (first.clientY + second.clientY) / 2,
    spread: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
  };
}

/** As the command line and a scenario take it: the cell and, on a plan, its own pixels or metres. */
function positionOf([x, y]) {
  for (const [floor, { origin, ruler }] of data.floors.entries()) {
    const column = Math.floor(x - origin[0]);
    const row = Math.floor(y - origin[1]);
    if (column < 0 || row < 0 || column >= data.floorSize[0] || row >= data.floorSize[1]) continue;
    const cell = data.floors.length > 1 ? `cell ${column},${row},${floor}` : `cell ${column},${row}`;
    if (!ruler) return cell;
    const own = [x, y].map((value, axis) => ruler.atZero[axis] + value * ruler.aCell[axis]);
    if (ruler.isInMetres) return `${cell} · (${own[0].toFixed(2)}, ${own[1].toFixed(2)}) m`;
    return `${cell} · pixel ${Math.floor(own[0])},${Math.floor(own[1])}`;
  }
  return "";
}

stage.onpointerdown = (event) => {
  grips.set(event.pointerId, event);
  stage.setPointerCapture(event.pointerId);
  setText(byId("position"), positionOf(pointOf(event)));
};

stage.onpointermove = (event) => {
  if (grips.has(event.pointerId)) {
    const before = grip();
    grips.set(event.pointerId, event);
    const after = grip();
    pan(before.clientX - after.clientX, before.clientY - after.clientY);
    if (before.spread > 0 && after.spread > 0) zoom(after.spread / before.spread, pointOf(after));
  }
  setText(byId("position"), positionOf(pointOf(event)));
};

stage.onpointerup = (event) => grips.delete(event.pointerId);
stage.onpointercancel = stage.onpointerup;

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
stage.addEventListener("wheel", onWheel, { passive: false });
