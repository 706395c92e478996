// The canvas over the map, with the names of places, and the spot that a click in the panel has picked.

const INK = "#1f2933";
const canvas = byId("overlay");
const pen = canvas.getContext("2d");
/** Names are shown once a marker's cells are so many pixels wide, or a cell is. */
const NAMES_FROM_MARK = 16;
const NAMES_FROM_CELL = 6;
const MOST_NAMES = 40;
const TAG_HEIGHT = 17;
/** A picked spot is shown with at least so many pixels a cell. */
const CLOSE_UP = 14;

let picked = null;

function clearOverlay() {
  const width = Math.round(view.width * devicePixelRatio);
  const height = Math.round(view.height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, view.width, view.height);
}

const isOnScreen = (x, y) => x >= 0 && y >= 0 && x <= view.width && y <= view.height;

/** Writes a name under a point, unless it would cover one of the boxes that are taken. */
function drawTag([x, y], text, below, taken) {
  const screenX = toScreenX(x);
  const screenY = toScreenY(y);
  if (!isOnScreen(screenX, screenY)) return;
  const width = pen.measureText(text).width + 8;
  const left = clamp(screenX - width / 2, 0, Math.max(0, view.width - width));
  const top = screenY + below;
  const covers = (box) => Math.abs(box.top - top) < TAG_HEIGHT && box.left < left + width && left < box.left + box.width;
  if (taken.some(covers)) return;
  taken.push({ left, top, width });
  pen.fillStyle = "#ffffffe0";
  pen.fillRect(left, top, width, TAG_HEIGHT);
  pen.fillStyle = INK;
  pen.fillText(text, left + 4, top + 13);
}

function drawNames() {
  pen.font = "12px system-ui, sans-serif";
  const taken = [];
  const radius = Math.max(18, view.scale);
  if (picked) {
    pen.beginPath();
    pen.arc(toScreenX(picked.point[0]), toScreenY(picked.point[1]), radius, 0, 2 * Math.PI);
    pen.strokeStyle = "#5f3dc4";
    pen.lineWidth = 3;
    pen.stroke();
    drawTag(picked.point, picked.name, radius + 4, taken);
  }
  if (view.scale < NAMES_FROM_CELL && data.mark * view.scale < NAMES_FROM_MARK) return;
  for (const [point, name] of data.names) {
    if (taken.length < MOST_NAMES && String(point) !== String(picked?.point)) drawTag(point, name, radius, taken);
  }
}

/** `row` has a button that says where its thing is. */
function pick(row) {
  const button = row.querySelector("[data-spot]");
  const [x, y, floor] = button.dataset.spot.split(" ").map(Number);
  document.querySelector(".picked")?.classList.remove("picked");
  row.classList.add("picked");
  picked = { point: [x, y], name: button.dataset.name };
  if (chosenFloor() >= 0) byId("floor").value = floor;
  lookAt(picked.point, Math.max(view.scale, CLOSE_UP));
  stage.scrollIntoView({ block: "nearest" });
}

for (const button of document.querySelectorAll("[data-spot]")) {
  const row = button.closest("tr, li");
  row.onclick = () => pick(row);
}
