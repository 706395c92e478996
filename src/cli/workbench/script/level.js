// An editor's level: what its file says of a cell or a layer, which rule takes that, and the rules themselves.

import { cellAt } from "../../../render/page/script/view.js";
import { bench, change, content, request } from "./bench.js";
import { button, facts, focusOn, heading, make, note, row, section } from "./dom.js";
import { listed, raise, remove, set, written } from "./edits.js";
import { inWords, kindForm, parted } from "./kinds.js";
import { rectangle, trace } from "./tools.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Child } from "./dom.js" */
/** @import { Entry } from "./edits.js" */
/** @import { Choice } from "./kinds.js" */
/** @import { Tool } from "./tools.js" */

/**
 * As `inventory.rs` has it.
 * @typedef {{ title: string, facts: [string, string][], rules: number[], selectors: [string, Entry][] }} Thing
 */

/** @type {number[] | null} The cell that was clicked. */
let cell = null;
/** @type {Thing[]} */
let onCell = [];
/** @type {Thing[]} */
let ofLevel = [];
/** @type {{ thing: Thing | null, choice: Choice } | null} What is being given a kind. */
let giving = null;
/** The cell, the rules and the view that the things were asked for with. */
let askedFor = "";

/** Asks again after any change, since a rule may now take something else. */
async function refreshThings() {
  const asked = JSON.stringify([cell, bench.state?.revision, bench.state?.view]);
  if (asked === askedFor) return;
  askedFor = asked;
  /** @type {(at: number[] | null) => Promise<Thing[]>} The panel already says why rules cannot be read. */
  const things = (at) =>
    request("things", at).then(
      (response) => response.json(),
      () => [],
    );
  const found = await Promise.all([cell ? things(cell) : [], things(null)]);
  if (asked !== askedFor) return;
  [onCell, ofLevel] = found;
  if (onCell.length > 0 && !giving) offerKind(onCell[0]);
  bench.render();
}

/** @param {Thing} thing */
function offerKind(thing) {
  const rule = thing.rules.length === 1 ? listed(content().rules)[thing.rules[0]] : undefined;
  const [selector, fields] = rule ? parted(rule) : [{}, {}];
  // Its rule may select in a way of its own, and changing that rule is a choice too.
  const selectors = [...thing.selectors];
  let index = selectors.findIndex(([, own]) => written(parted(own)[0]) === written(selector));
  if (rule && index < 0) selectors.push([`all that rule ${thing.rules[0] + 1} takes`, selector]);
  index = Math.max(0, index);
  giving = { thing, choice: { selectors, selector: index, fields, takers: thing.rules } };
}

export function forgetCell() {
  [cell, onCell, giving] = [null, [], null];
  trace("");
  bench.render();
}

/**
 * Offers the rule that a doubt suggests. Its kind is only a guess, so the user chooses one.
 * @param {Entry} rule
 * @param {string} cause
 */
export function settle(rule, cause) {
  const [selector] = parted(rule);
  forgetCell();
  // Some rule may take what is doubted already, and the new one must then come before it.
  const firstFloor = listed(content().rules).findIndex((own) => own.kind === "floor");
  let takers = ["hidden-layer", "property", "collision-shape", "approximated"].includes(cause) ? [0] : [];
  if (cause === "terrain" && firstFloor >= 0) takers = [firstFloor];
  const fields = cause === "touching-doors" ? parted(rule)[1] : {};
  giving = { thing: null, choice: { selectors: [[written(selector), selector]], selector: 0, fields, takers } };
  bench.render();
  focusOn("inspector", "Kind");
}

/** @type {Tool} */
export const INSPECT = {
  name: "Select",
  hint: "Click a cell to see what the file says of it, and to give it a kind.",
  cancel: forgetCell,
  tap(point) {
    forgetCell();
    [cell, askedFor] = [cellAt(point), ""];
    const [x, y] = point.map(Math.floor);
    if (cell) trace(rectangle([x, y], [x + 1, y + 1]));
    bench.render();
  },
};

/** @param {Thing} thing */
function takers({ rules }) {
  const all = listed(content().rules);
  const lines = rules.filter((index) => index in all).map((index) => `Rule ${index + 1}: ${inWords(all[index])}`);
  return (lines.length ? lines : ["No rule takes it."]).map((line) => make("div", {}, make("code", {}, line)));
}

/** @param {Thing} thing */
function described(thing) {
  const isGiven = giving?.thing?.title === thing.title;
  const offer = () => {
    offerKind(thing);
    bench.render();
  };
  return make(
    "div",
    { class: "thing" },
    heading(thing.title),
    facts(thing.facts),
    ...takers(thing),
    ...(giving && isGiven ? kindForm(giving.choice, forgetCell) : [row(button("Give it a kind", offer))]),
  );
}

/** @returns {Child[]} */
export function levelInspector() {
  refreshThings();
  if (!cell) {
    if (giving?.thing) return [described(giving.thing)];
    return giving ? [heading("A new rule"), ...kindForm(giving.choice, forgetCell)] : [];
  }
  const at = cell[2] === 0 ? cell.slice(0, 2) : cell;
  /** @type {(key: string, text: string) => HTMLElement} */
  const putting = (key, text) => {
    const isHere = String(content()[key]) === String(at);
    return button(isHere ? `Not the ${key}` : text, () => change(() => [set([], key, isHere ? undefined : at)]));
  };
  return [
    note(`Cell ${at.join(",")}`),
    ...onCell.map(described),
    bench.state?.hasOwnEnds
      ? row(putting("start", "Start here"), putting("exit", "End here"))
      : note(
          "A start or an exit in these rules would not be this map's alone. Give them in exeunt.toml, or with --from and --to.",
        ),
  ];
}

/** @returns {Child[]} */
export function levelSettings() {
  const things = ofLevel.map((thing) => {
    const onclick = () => {
      forgetCell();
      offerKind(thing);
      bench.render();
      focusOn("inspector", "Kind");
    };
    const rules = thing.rules.length ? `rule ${thing.rules.map((index) => index + 1).join(", ")}` : "no rule";
    return make("li", {}, make("button", { class: "entry", onclick }, `${thing.title} (${rules})`));
  });
  const rules = listed(content().rules).map((rule, index) =>
    row(
      make("code", { class: "name" }, `${index + 1}. ${inWords(rule)}`),
      index > 0 &&
        button("↑", () => change(() => [raise(["rules"], index)]), { "aria-label": `Move rule ${index + 1} up` }),
      button("✕", () => change(() => [remove(["rules"], index)]), { "aria-label": `Delete rule ${index + 1}` }),
    ),
  );
  return [
    section("things", "Layers and entities", make("ul", {}, ...things)),
    section("rules", "Rules: the first that matches wins", ...rules),
  ];
}
