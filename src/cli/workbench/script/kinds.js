// Gives a kind to what a selector picks in a level: the form, and the rule that comes of it.

import { bench, change, content } from "./bench.js";
import { button, checkbox, menu, row, textField } from "./dom.js";
import { insert, listed, setAll, written } from "./edits.js";

/** @import { Child } from "./dom.js" */
/** @import { Edit, Entry } from "./edits.js" */

/**
 * What is being chosen.
 * @typedef {object} Choice
 * @property {[string, Entry][]} selectors With words for each.
 * @property {number} selector The index of one of them.
 * @property {Entry} fields The kind, and its own.
 * @property {number[]} takers The rules that take any of it now.
 */

const SELECTOR_KEYS = [
  "level",
  "layer",
  "group",
  "entity",
  "tileset",
  "tile",
  "value",
  "tag",
  "shape",
  "visible",
  "empty",
  "fields",
];
const DIRECTIONS = ["north", "east", "south", "west"];

/** @type {Record<string, Entry>} Each kind, with the fields that it starts with. */
const KINDS = {
  wall: {},
  floor: {},
  ignore: {},
  person: {},
  exit: {},
  key: { name: "key" },
  door: { needs: "key", spends: false },
  button: { name: "button" },
  switch: { name: "switch" },
  plate: { name: "plate" },
  portal: { to: "" },
  oneway: { dir: "north" },
  conveyor: { dir: "north" },
  ice: {},
  block: {},
  pit: {},
  hazard: {},
  crumble: {},
  stairs: {},
};

/**
 * A rule as its selector and the rest.
 * @param {Entry} rule
 * @returns {[Entry, Entry]}
 */
export function parted(rule) {
  const selector = SELECTOR_KEYS.filter((key) => key in rule).map((key) => [key, rule[key]]);
  const rest = Object.entries(rule).filter(([key]) => !SELECTOR_KEYS.includes(key));
  return [Object.fromEntries(selector), { kind: rule.kind, ...Object.fromEntries(rest) }];
}

/** @param {Entry} rule */
export const inWords = (rule) => written(Object.assign({}, ...parted(rule)));

/**
 * The first rule that matches wins, so a new one goes before those that it must overrule. Of two tiles on one cell the
 * earlier rule wins too, so all but floor goes before any floor.
 * @param {Choice} choice
 * @returns {Edit[]}
 */
function ruling({ selectors, selector, fields, takers }) {
  const rules = listed(content().rules);
  const [own] = parted(selectors[selector][1]);
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
  const same = rules.findIndex((rule) => written(parted(rule)[0]) === written(own));
  if (same >= 0 && takers.every((taker) => taker >= same)) {
    const old = Object.keys(parted(rules[same])[1]).filter((key) => key !== "optional");
    return setAll(["rules", same], { ...Object.fromEntries(old.map((key) => [key, undefined])), ...given });
  }
  const firstFloor = rules.findIndex((rule) => rule.kind === "floor");
  const yields = firstFloor < 0 || fields.kind === "floor" || fields.kind === "ignore";
  const index = Math.min(rules.length, ...takers, yields ? rules.length : firstFloor);
  return [insert([], "rules", index, { ...own, ...given })];
}

/**
 * @param {Choice} choice It is changed as the user chooses.
 * @param {() => void} done
 * @returns {Child[]}
 */
export function kindForm(choice, done) {
  /** @param {Partial<Choice>} chosen */
  function choose(chosen) {
    Object.assign(choice, chosen);
    bench.render();
  }
  const kind = String(choice.fields.kind ?? "");
  const asked = "separate" in choice.fields ? { ...KINDS[kind], separate: false } : KINDS[kind];
  const fields = Object.entries(asked ?? {}).map(([key, usual]) => {
    const value = choice.fields[key] ?? usual;
    const onChange = (/** @type {unknown} */ own) => choose({ fields: { ...choice.fields, [key]: own ?? "" } });
    if (typeof usual === "boolean") return checkbox(key, value === true, onChange);
    if (key === "dir") return menu(key, DIRECTIONS, String(value), onChange);
    return textField(key, typeof value === "string" ? value : written(value), onChange);
  });
  /** @type {[string, string][]} */
  const scopes = choice.selectors.map(([words], index) => [String(index), words]);
  const give = async () => (await change(() => ruling(choice))) && done();
  return [
    row(menu("For", scopes, String(choice.selector), (index) => choose({ selector: Number(index) }))),
    row(
      menu("Kind", Object.keys(KINDS), kind, (own) => choose({ fields: { kind: own, ...KINDS[own] } })),
      ...fields,
    ),
    row(button("Give it this kind", give, { disabled: kind === "" })),
  ];
}
