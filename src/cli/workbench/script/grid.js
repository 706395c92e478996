// Draws on a plain grid, or on the grids of a scenario.

import { data } from "../../../render/page/script/data.js";
import { cellAt } from "../../../render/page/script/view.js";
import { bench, change, content } from "./bench.js";
import { menu } from "./dom.js";
import { rectangle, trace } from "./tools.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Tool } from "./tools.js" */

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
/** That of the key and the door that are drawn. */
let letter = "a";

/** @type {(floor: number, cells: number[][], glyph: string) => Promise<boolean>} */
const paint = (floor, cells, glyph) =>
  change(() => [{ do: "paint", floor, cells: cells.map(([x, y]) => [x, y]), glyph }]);

/** @type {(name: string, glyph: string) => Tool} */
const brush = (name, glyph) => ({
  name,
  hint: `Click or drag to draw ${glyph} on the grid.`,
  tap(point) {
    const cell = cellAt(point);
    if (cell) paint(cell[2], [cell], glyph);
  },
  grab(from) {
    const floor = cellAt(from)?.[2];
    if (floor === undefined) return null;
    /** @type {Map<string, number[]>} */
    const cells = new Map();
    let last = from;
    /** @param {Point} to A quick hand passes cells between two events. */
    function move(to) {
      const strides = Math.ceil(4 * Math.hypot(to[0] - last[0], to[1] - last[1])) + 1;
      for (let stride = 0; stride <= strides; stride++) {
        const [x, y] = last.map((value, axis) => value + ((to[axis] - value) * stride) / strides);
        const cell = cellAt([x, y]);
        if (cell && cell[2] === floor) cells.set(String(cell), cell);
      }
      last = to;
      const [left, top] = data.floors[floor ?? 0].origin;
      trace([...cells.values()].map(([x, y]) => rectangle([left + x, top + y], [left + x + 1, top + y + 1])).join(""));
    }
    return {
      move,
      drop(to) {
        move(to);
        paint(floor, [...cells.values()], glyph).then(() => trace(""));
      },
      cancel: () => trace(""),
    };
  },
});

/** @returns {Tool[]} */
export function gridTools() {
  const legend = content().legend ?? {};
  const plain = {
    "#": "Wall",
    ".": "Floor",
    "@": "Person",
    "^": "Exit",
    [letter]: "Key",
    [letter.toUpperCase()]: "Door",
  };
  const own = Object.entries(legend).map(([glyph, entry]) => brush(`${glyph} ${entry.label ?? entry.kind}`, glyph));
  const usual = Object.entries(plain).filter(([glyph]) => !(glyph in legend));
  return [...usual.map(([glyph, name]) => brush(name, glyph)), ...own.filter((tool) => !tool.name.startsWith(" "))];
}

export const letterMenu = () =>
  menu("Letter", LETTERS, letter, (own) => {
    letter = own;
    bench.render();
  });
