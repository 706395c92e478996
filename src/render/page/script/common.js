// What every part of the viewer uses.

export const INK = "#1f2933";
const formatter = new Intl.NumberFormat("en");

/** @param {number} value */
export const number = (value) => formatter.format(value);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * An element that the page must have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
export function findAll(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * Adds an SVG element to a parent.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(parent, tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return parent.appendChild(element);
}

/**
 * Writing the same text again would lay the page out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * How many of the first `count` items are at or before a time.
 * @param {number} time
 * @param {number} count
 * @param {(index: number) => number} timeOf Their times, which are in order.
 */
export function countUpTo(time, count, timeOf) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The value in force at a time.
 * @template T
 * @param {[number, T][]} points Times and values, in order.
 * @param {number} time
 * @returns {T | undefined}
 */
export function valueAt(points, time) {
  return points[countUpTo(time, points.length, (index) => points[index][0]) - 1]?.[1];
}
