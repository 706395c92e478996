// A scenario or rules file as data, and the changes to it that `edit.rs` makes.

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Rect } from "./bench.js" */

/** @typedef {Record<string, unknown>} Entry A table whose keys are the user's to choose. */
/** @typedef {Entry & { kind?: string, label?: string, rect?: Rect, polygon?: Point[] }} Area */

/**
 * @typedef {Entry & { name?: string, image?: string, drawing?: string, grid?: string, page?: number,
 *   threshold?: number, crop?: Rect, offset?: Point, areas?: Area[], erase?: Rect[] }} FloorEntry
 */

/**
 * @typedef {Entry & { drawing?: string, floors?: FloorEntry[], layers?: Entry[], rooms?: Entry[], doors?: Entry[],
 *   stairs?: Entry[], rules?: Entry[], close?: string[], legend?: Record<string, Entry> }} Content
 */

/** @typedef {(string | number)[]} Path */
/** @typedef {{ do: string, [field: string]: unknown }} Edit */

/**
 * The items of what should be a list. A file that is being typed may hold anything there.
 * @template T
 * @param {T[] | undefined} list
 */
export const listed = (list) => (Array.isArray(list) ? list : []);

/**
 * A value as TOML, whose strings take the same escapes as those of JSON.
 * @param {unknown} value
 * @returns {string}
 */
export function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const given = Object.entries(value).filter(([, own]) => own !== undefined);
  const pairs = given.map(([key, own]) => `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${written(own)}`);
  return pairs.length ? `{ ${pairs.join(", ")} }` : "{}";
}

/**
 * With no value, the key is taken out.
 * @type {(path: Path, key: string, value: unknown) => Edit}
 */
export const set = (path, key, value) =>
  value === undefined ? { do: "unset", path, key } : { do: "set", path, key, value: written(value) };

/** @type {(path: Path, fields: Entry) => Edit[]} */
export const setAll = (path, fields) => Object.entries(fields).map(([key, value]) => set(path, key, value));

/** @type {(path: Path, key: string, index: number, value: unknown) => Edit} */
export const insert = (path, key, index, value) => ({ do: "insert", path, key, index, value: written(value) });

/** @type {(path: Path, index: number) => Edit} */
export const remove = (path, index) => ({ do: "remove", path, index });

/** @type {(path: Path, index: number) => Edit} */
export const raise = (path, index) => ({ do: "raise", path, index });

/**
 * Adds to the end of a list, which may be missing.
 * @type {(path: Path, key: string, list: unknown[] | undefined, value: unknown) => Edit}
 */
export const append = (path, key, list, value) => insert(path, key, listed(list).length, value);
