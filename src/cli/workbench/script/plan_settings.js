// The sections of the panel for a whole building: its figures, floors, layers, marks and what is closed.

import { data } from "../../../render/page/script/data.js";
import { keepInView } from "../../../render/page/script/view.js";
import { bench, change, content } from "./bench.js";
import { button, checkbox, make, menu, numberField, row, section, textField } from "./dom.js";
import { append, insert, listed, remove, set, setAll } from "./edits.js";
import { reopen } from "./inspector.js";
import { floorEntries, hasAnEntryEach, isDrawing, middleOf } from "./plan.js";
import { select, selection, targets } from "./targets.js";

/** @import { Child } from "./dom.js" */
/** @import { FloorEntry } from "./edits.js" */

const LAYER_KINDS = ["ignore", "wall", "floor", "exit", "gate", "stairs", "person"];
const UNITS = ["mm", "cm", "m", "in", "ft"];
export const DENSITY = "People a m²";

/** @type {(label: string, key: string, placeholder: unknown) => HTMLElement} */
const figure = (label, key, placeholder) =>
  numberField(label, content()[key], (value) => change(() => [set([], key, value)]), placeholder);

function figures() {
  const setUnits = (/** @type {string} */ units) =>
    change(() => setAll([], { units: units || undefined, scale: undefined }));
  return [
    row(figure(DENSITY, "density", "none"), figure("Deadline (s)", "before", "none")),
    row(
      figure("Speed (m/s)", "speed", isDrawing() ? 1.19 : 1),
      isDrawing() && menu("Units", [["", "as the file says"], ...UNITS], String(content().units ?? ""), setUnits),
    ),
  ];
}

/** @type {(entry: FloorEntry, index: number) => Child[]} */
function floorRows(entry, index) {
  /** @type {(key: string) => (value: unknown) => unknown} */
  const setter = (key) => (value) => change(() => [set(["floors", index], key, value)]);
  const file = entry.image ?? entry.drawing ?? "";
  const isPicture = !isDrawing() && entry.grid === undefined;
  const { crop } = entry;
  const cropFields = ["x", "y", "w", "h"].map((label, at) =>
    numberField(`${at ? "" : "Crop "}${label}`, crop?.[at], (value) =>
      setter("crop")(value === undefined ? value : crop?.with(at, value)),
    ),
  );
  return [
    row(
      make("b", { class: "name" }, `Floor ${index} ${file}`),
      floorEntries().length > 1 && button("Remove", () => change(() => [remove(["floors"], index)])),
    ),
    row(
      textField("Name", entry.name, setter("name")),
      isPicture && numberField("Metres a pixel", entry.scale, setter("scale")),
    ),
    isPicture &&
      row(
        numberField("Wall if darker than", entry.threshold, setter("threshold"), 0.75),
        /\.pdf$/i.test(file) && numberField("Page", entry.page, setter("page")),
      ),
    crop && row(...cropFields),
  ];
}

/**
 * A floor from one of the opened files. If the top floor is from the same, it is the next page, or the same sheet to crop.
 * @param {string} file
 * @returns {FloorEntry}
 */
function floorFrom(file) {
  const { image, scale, dpi, page, crop } = floorEntries().at(-1) ?? {};
  if (!isDrawing()) return image === file ? { image, scale, dpi, page: page && page + 1 } : { image: file };
  const drawing = content().drawing === undefined ? file : undefined;
  return { drawing, crop: crop && (drawing ? crop : [crop[0] + crop[2], crop[1], crop[2], crop[3]]) };
}

/** Whether a file can be one more floor. A model has its own. */
const takesFloors = () => !bench.view?.outline.parts.length;

/**
 * A second drawing makes the scenario's own that of the floors so far.
 * @param {string} file
 */
const addingFloor = (file) =>
  button(`Add a floor from ${file}`, () =>
    change(() => {
      const [{ drawing }, entries] = [content(), floorEntries()];
      if (drawing === undefined || drawing === file) return [append([], "floors", entries, floorFrom(file))];
      const old = entries.length
        ? entries.map((_, index) => set(["floors", index], "drawing", drawing))
        : [insert([], "floors", 0, { drawing })];
      return [set([], "drawing", undefined), ...old, insert([], "floors", old.length, { drawing: file })];
    }),
  );

/** Files that were opened, and that the scenario does not name. */
function unusedFiles() {
  const used = [content().drawing, ...floorEntries().flatMap((entry) => [entry.image, entry.drawing])];
  const files = bench.state?.document?.content ? bench.state.document.knownFiles : [];
  return files
    .filter((file) => !used.includes(file))
    .map((file) =>
      make("div", { class: "alert" }, `${file} is not part of this building.`, takesFloors() && row(addingFloor(file))),
    );
}

function floors() {
  if (!hasAnEntryEach()) return null;
  const files = bench.state?.document?.knownFiles ?? [];
  return section(
    "floors",
    "Floors",
    ...floorEntries().map((entry, index) => make("div", {}, ...floorRows(entry, index))),
    row(...files.map(addingFloor)),
  );
}

/** @type {(pattern: unknown, name: string) => boolean} */
function fits(pattern, name) {
  const source = String(pattern)
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${source}$`, "isu").test(name);
}

/**
 * An entry that takes other layers too stays as it is, and this one gets its own before it.
 * @type {(name: string, others: string[], fields: { kind: string, filled?: true }) => unknown}
 */
const giveLayer = (name, others, fields) =>
  change(() => {
    const entries = listed(content().layers);
    const taker = (/** @type {string} */ layer) => entries.findIndex((entry) => fits(entry.name, layer));
    const index = taker(name);
    if (index < 0 || others.some((other) => other !== name && taker(other) === index)) {
      return [insert([], "layers", index < 0 ? entries.length : index, { name, ...fields })];
    }
    // The fields of one kind mean nothing to another.
    const old = Object.keys(entries[index]).filter((key) => key !== "name" && entries[index].kind !== fields.kind);
    return setAll(["layers", index], {
      ...Object.fromEntries(old.map((key) => [key, undefined])),
      filled: undefined,
      ...fields,
    });
  });

function layers() {
  const counts = bench.view?.outline.layers ?? {};
  const entries = listed(content().layers);
  // While the drawing cannot be read, only the scenario knows its layers.
  const names = Object.keys(counts).length ? Object.keys(counts) : entries.map((entry) => String(entry.name));
  const rows = names.map((name) => {
    const entry = entries.find((own) => fits(own.name, name));
    const kind = menu(name, LAYER_KINDS, String(entry?.kind ?? ""), (own) => giveLayer(name, names, { kind: own }));
    const fill = (/** @type {boolean} */ is) => giveLayer(name, names, { kind: "wall", filled: is || undefined });
    return row(
      kind,
      entry?.kind === "wall" && checkbox("solid", entry.filled === true, fill),
      name in counts && make("span", { class: "small" }, `${counts[name]} on it`),
    );
  });
  return rows.length > 0 && section("layers", "Layers", ...rows);
}

/** All that a click can select, for the keyboard. */
function everything() {
  const unique = new Map(targets().map((target) => [target.id, target]));
  const items = [...unique.values()].map(({ id, title, floor, box }) => {
    const onclick = () => {
      select(id);
      keepInView(middleOf(box));
    };
    const text = data.floors.length > 1 ? `${data.floors[floor].name}: ${title}` : title;
    return make(
      "li",
      {},
      make("button", { class: "entry", "aria-current": String(id === selection.id), onclick }, text),
    );
  });
  return section("targets", "Marks, rooms, doors and stairs", make("ul", {}, ...items));
}

function closed() {
  const rows = listed(content().close).map((name) =>
    row(
      make("span", { class: "name" }, String(name)),
      button("Open it again", () => reopen(name)),
    ),
  );
  return rows.length > 0 && make("details", { id: "closed", open: true }, make("summary", {}, "Closed"), ...rows);
}

/** @returns {Child[]} */
export const planSettings = () => [
  make("div", {}, ...unusedFiles()),
  ...figures(),
  floors(),
  layers(),
  everything(),
  closed(),
];
