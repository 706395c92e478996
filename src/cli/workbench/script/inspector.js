// What can be done to the selected target of a plan.

import { data } from "../../../render/page/script/data.js";
import { bench, change, content } from "./bench.js";
import { button, checkbox, heading, note, numberField, row, textField } from "./dom.js";
import { append, insert, listed, remove, setAll } from "./edits.js";
import { cornersOf, freeLabel, fromOwn, isPlan, pointBy, rectOf } from "./plan.js";
import { deleteSelected, reshaping } from "./plan_tools.js";
import { addMark, isClosed, selected } from "./targets.js";

/** @import { Part } from "./bench.js" */
/** @import { Child } from "./dom.js" */
/** @import { Edit, Entry } from "./edits.js" */
/** @import { Target } from "./targets.js" */
/** @typedef {(fields: Entry) => unknown} Amend */

/** A mark over an opening reaches so many cells to each side of its line. */
const HALF_A_MARK = 0.2;
const NO_FIGURE = { count: undefined, density: undefined, area_per_person: undefined };

/** @type {Map<string, string>} By target, the names that have closed them. A closed place has no name of its own. */
const closedBy = new Map();

/** @param {string} name */
export function reopen(name) {
  change(() => {
    const names = listed(content().close);
    if (names.length === 1 && names[0] === name) return setAll([], { close: undefined });
    return [remove(["close"], names.indexOf(name))];
  });
}

/** @param {Target} target */
function closing(target) {
  const { name, floor, title, mark } = target;
  // The id of a mark is only its place in a list.
  const id = mark ? `${floor} ${title} ${mark.area.rect ?? mark.area.polygon}` : target.id;
  const own = closedBy.get(id) ?? name;
  if (own && listed(content().close).includes(own)) return button("Open it again", () => reopen(own));
  if (isClosed(target)) return note("It is closed, and can be opened again under “Closed”.");
  if (!name) return null;
  return button("Close it", () => {
    closedBy.set(id, name);
    change(() => [append([], "close", content().close, name)]);
  });
}

/** @type {(entry: Entry, amend: Amend, people?: number) => Child[]} */
const crowdFields = (entry, amend, people) => [
  row(
    numberField("People", entry.count, (count) => amend({ ...NO_FIGURE, count }), people),
    numberField("or a m²", entry.density, (density) => amend({ ...NO_FIGURE, density }), content().density),
  ),
  row(numberField("Delay (s)", entry.delay, (delay) => amend({ delay }), 0)),
];

/** @type {(entry: Entry, amend: Amend, width?: number) => Child[]} */
const passageFields = (entry, amend, width) => [
  row(
    numberField(
      "Width (m)",
      entry.width,
      (own) => amend({ width: own, rate: undefined, capacity: undefined }),
      width ?? "drawn",
    ),
  ),
  row(
    numberField("Opens (s)", entry.opens, (opens) => amend({ opens }), 0),
    numberField("Closes (s)", entry.closes, (closes) => amend({ closes }), "never"),
  ),
];

/**
 * The same landing on another floor.
 * @type {(target: Target, floor: number, text: string) => Child}
 */
function landingOn({ floor: own, corners, mark }, floor, text) {
  if (!isPlan(floor)) return null;
  const there = corners.map((corner) =>
    pointBy((axis) => corner[axis] - data.floors[own].origin[axis] + data.floors[floor].origin[axis]),
  );
  const { label, width } = mark?.area ?? {};
  return button(text, () => addMark(floor, () => ({ rect: rectOf(floor, there), kind: "stairs", label, width })));
}

/** @param {Target} target */
function rectFields(target) {
  const rect = target.mark?.area.rect;
  const fields = ["x", "y", "w", "h"].map((label, index) =>
    numberField(label, rect?.[index], (value) => {
      if (!rect || value === undefined) return;
      const [x, y, width, height] = rect.with(index, value);
      change(() =>
        reshaping(
          target,
          cornersOf([x, y, width, height]).map((corner) => fromOwn(target.floor, corner)),
        ),
      );
    }),
  );
  return rect && row(...fields);
}

/** @type {(target: Target, mark: NonNullable<Target["mark"]>) => Child[]} */
function ofMark(target, { entry, key, index, area }) {
  /** @type {Amend} */
  const amend = (fields) => change(() => setAll(["floors", entry, key, index], fields));
  const { kind, floor } = target;
  const isDoor = kind === "exit" || kind === "gate";
  const ofExitsAlone = {
    wait: undefined,
    transit: undefined,
    capacity: undefined,
    crossable: undefined,
    steps: undefined,
  };
  return [
    key === "areas" && kind !== "wall" && row(textField("Label", area.label, (label) => amend({ label }))),
    ...(kind === "person" ? crowdFields(area, amend, content().density === undefined ? 1 : undefined) : []),
    ...(isDoor || kind === "stairs" ? passageFields(area, amend) : []),
    kind === "stairs" &&
      floor > 0 &&
      row(numberField("Seconds down", area.transit, (transit) => amend({ transit }), "usual")),
    isDoor &&
      row(
        checkbox("It is an exit", kind === "exit", (is) =>
          amend(is ? { kind: "exit" } : { ...ofExitsAlone, kind: "gate" }),
        ),
      ),
    rectFields(target),
    row(
      closing(target),
      kind === "stairs" && landingOn(target, floor + 1, "Copy to the floor above"),
      kind === "stairs" && landingOn(target, floor - 1, "Copy to the floor below"),
      button("Delete", deleteSelected),
    ),
  ];
}

/** @type {(part: Part) => "rooms" | "stairs" | "doors"} */
const listOf = ({ kind }) => (kind === "room" ? "rooms" : kind === "stairs" ? "stairs" : "doors");

/** @param {Part} part */
const ownName = (part) => part.global_id || part.name;

/**
 * The index of the entry that takes a part, or -1.
 * @param {Part} part
 */
function entryFor(part) {
  const names = listed(content()[listOf(part)]).map((entry) => entry.name);
  return names.findIndex((name) => name === ownName(part) || name === part.entry);
}

/**
 * An entry that takes other parts too stays as it is, and this one gets a copy of its own before it.
 * @type {(part: Part, fields: Entry) => Edit[]}
 */
export function amending(part, fields) {
  const [list, index] = [listOf(part), entryFor(part)];
  const entry = listed(content()[list])[index];
  /** @param {Part} other */
  const sharesIt = (other) => listOf(other) === list && other.entry === entry.name && ownName(other) !== ownName(part);
  if (entry && !bench.view?.outline.parts.some(sharesIt)) return setAll([list, index], fields);
  const { name: _, ...inherited } = entry ?? {};
  const place = entry ? index : listed(content()[list]).length;
  return [insert([], list, place, { name: ownName(part), ...inherited, ...fields })];
}

/** @type {(target: Target, part: Part) => Child[]} */
function ofPart(target, part) {
  /** @type {Amend} */
  const amend = (fields) => change(() => amending(part, fields));
  const entry = listed(content()[listOf(part)])[entryFor(part)] ?? {};
  const about = [
    part.square_metres && `${part.square_metres} m²`,
    part.global_id,
    entry.name && `taken by the entry “${entry.name}”`,
  ];
  if (part.kind === "room") {
    const closed = checkbox("It is closed", entry.closed === true, (is) => amend({ closed: is || undefined }));
    return [note(about.filter(Boolean).join(" · ")), ...crowdFields(entry, amend, part.people), row(closed)];
  }
  const isExit = typeof entry.exit === "boolean" ? entry.exit : part.kind === "exit";
  return [
    note(about.filter(Boolean).join(" · ")),
    ...passageFields(entry, amend, part.width),
    row(
      part.kind !== "stairs" && !part.is_impassable && checkbox("It is an exit", isExit, (exit) => amend({ exit })),
      closing(target),
    ),
  ];
}

/** @param {Target} target */
function ofOpening(target) {
  const { floor, box, width } = target;
  const isThin = (/** @type {0 | 1} */ axis) => box[1][axis] - box[0][axis] < 2 * HALF_A_MARK;
  const corners = box.map((corner, end) =>
    pointBy((axis) => corner[axis] + (isThin(axis) ? (2 * end - 1) * HALF_A_MARK : 0)),
  );
  /** @type {(kind: string, own?: number) => unknown} */
  const mark = (kind, own) =>
    addMark(floor, () => ({ rect: rectOf(floor, corners), kind, width: own, label: freeLabel(kind) }));
  return [
    row(numberField("Width (m)", undefined, (own) => own !== undefined && mark("gate", own), width)),
    row(
      button("Make it an exit", () => mark("exit")),
      closing(target),
    ),
  ];
}

/** @param {Target} target */
function ofSpace({ floor, corners }) {
  const rect = rectOf(floor, corners);
  /** @type {Amend} */
  const amend = (fields) => addMark(floor, () => ({ rect, kind: "person", label: freeLabel("person"), ...fields }));
  return [...crowdFields({}, amend, 0), row(button("Close it", () => addMark(floor, () => ({ rect, kind: "wall" }))))];
}

/** @returns {Child[]} */
export function planInspector() {
  const target = selected();
  if (!target) return [];
  const title = heading(target.title[0].toUpperCase() + target.title.slice(1));
  if (target.mark && isClosed(target)) return [title, row(closing(target))];
  if (target.mark) return [title, ...ofMark(target, target.mark)];
  if (target.part) return [title, ...ofPart(target, target.part)];
  return [title, ...(target.kind === "opening" ? ofOpening(target) : ofSpace(target))];
}
