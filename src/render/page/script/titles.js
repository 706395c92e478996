// The names of the floors, at one size however far one zooms out.

import { find, shape } from "./common.js";
import { data } from "./data.js";
import { LABEL_FONT, pen } from "./overlay.js";
import { TITLE_PIXELS, toScreenX, toScreenY, view } from "./view.js";

/**
 * A text with its middle left out, since the names of floors often differ only at one end.
 * @param {string} text
 * @param {number} pixels
 */
function elided(text, pixels) {
  const letters = [...text].slice(-200);
  let shown = text;
  for (let kept = letters.length - 1; kept > 1 && pen.measureText(shown).width > pixels; kept--) {
    const head = Math.floor(kept / 2);
    shown = `${letters.slice(0, head).join("")}…${letters.slice(head - kept).join("")}`;
  }
  return shown;
}

export function drawTitles() {
  const layer = find("#titles", SVGElement);
  layer.replaceChildren();
  if (data.gap === 0) return;
  pen.font = LABEL_FONT;
  const [width, height] = data.floorSize.map((cells) => cells * view.scale);
  const room = width + data.gap * view.scale - 6;
  // Where rows of floors are lower than a line of text, only some rows get their names.
  let [lastRow, freeFrom] = [Number.NaN, Number.NEGATIVE_INFINITY];
  for (const { name, origin } of data.floors) {
    const [left, top] = [toScreenX(origin[0]), toScreenY(origin[1])];
    if (left > view.width || left + width < 0 || top > view.height || top + height < 0) continue;
    if (origin[1] !== lastRow && top < freeFrom) continue;
    [lastRow, freeFrom] = [origin[1], top + TITLE_PIXELS];
    const transform = `translate(${origin[0] + data.floorSize[0] / 2} ${origin[1]}) scale(${1 / view.scale})`;
    shape(layer, "text", { transform, y: -4 }).textContent = elided(name, room);
  }
}
