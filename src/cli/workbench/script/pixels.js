// Looks at the pixels of the plans, to snap a point to their walls and to find the room round it.

import { findAll } from "../../../render/page/script/common.js";
import { view } from "../../../render/page/script/view.js";
import { entryOf, floorEntries, isDrawing, pointBy } from "./plan.js";

/** @import { Point } from "../../../render/page/script/data.js" */
/** @import { Box } from "./plan.js" */
/** @typedef {{ url: string, size: Point, light: Uint8Array }} Bitmap */
/** @typedef {{ corner: Point, pixel: Point, size: Point, isDark(x: number, y: number): boolean }} Sheet */

/** A point snaps to an edge within so many pixels of the screen. */
const REACH = 8;
/** As the reader has it. In the picture of a drawing, all but white is in the way. */
const THRESHOLD = 0.75;
const THRESHOLD_OF_DRAWINGS = 0.95;

export const snapping = { isOn: true };
/** @type {Map<number, Bitmap>} */
const bitmaps = new Map();

const images = () => findAll("#scene image", SVGImageElement);

/** Decodes the plans of the scene, but for those that have not changed. */
export async function loadPixels() {
  for (const element of images()) {
    const [floor, url] = [Number(element.dataset.floor), element.href.baseVal];
    if (bitmaps.get(floor)?.url === url) continue;
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const [width, height] = [image.naturalWidth, image.naturalHeight];
    const context = new OffscreenCanvas(width, height).getContext("2d");
    if (!context) continue;
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
    context.drawImage(image, 0, 0);
    const colours = context.getImageData(0, 0, width, height).data;
    const light = new Uint8Array(width * height);
    for (let at = 0; at < light.length; at++) {
      light[at] = 0.299 * colours[4 * at] + 0.587 * colours[4 * at + 1] + 0.114 * colours[4 * at + 2];
    }
    bitmaps.set(floor, { url, size: [width, height], light });
  }
}

/**
 * @param {number} floor
 * @returns {Sheet | null}
 */
function sheetOf(floor) {
  const element = images().find((image) => Number(image.dataset.floor) === floor);
  const bitmap = bitmaps.get(floor);
  if (!element || bitmap?.url !== element.href.baseVal) return null;
  const { size, light } = bitmap;
  const threshold = isDrawing() ? THRESHOLD_OF_DRAWINGS : (floorEntries()[entryOf(floor)]?.threshold ?? THRESHOLD);
  return {
    corner: [element.x.baseVal.value, element.y.baseVal.value],
    pixel: [element.width.baseVal.value / size[0], element.height.baseVal.value / size[1]],
    size,
    isDark: (x, y) => x < 0 || y < 0 || x >= size[0] || y >= size[1] || light[y * size[0] + x] < 255 * threshold,
  };
}

/** @type {(sheet: Sheet, point: Point) => Point} */
const toPixels = ({ corner, pixel }, point) => pointBy((axis) => (point[axis] - corner[axis]) / pixel[axis]);

/** @type {(sheet: Sheet, pixels: Point) => Point} */
const fromPixels = ({ corner, pixel }, pixels) => pointBy((axis) => corner[axis] + pixels[axis] * pixel[axis]);

/**
 * Along each axis, the point moves to the nearest face of a wall.
 * @param {number} floor
 * @param {Point} point
 * @returns {Point}
 */
export function snapped(floor, point) {
  const sheet = snapping.isOn ? sheetOf(floor) : null;
  if (!sheet) return point;
  const at = toPixels(sheet, point);
  const reach = Math.ceil(REACH / view.scale / sheet.pixel[0]);
  /** @param {0 | 1} axis */
  const nearestFace = (axis) => {
    /** @type {(along: number, across: number) => boolean} */
    const isDark = (along, across) => (axis === 0 ? sheet.isDark(along, across) : sheet.isDark(across, along));
    const [middle, beside] = [Math.round(at[axis]), Math.floor(at[1 - axis])];
    let [best, bestWeight] = [at[axis], 0];
    for (let along = middle - reach; along <= middle + reach; along++) {
      let length = 0;
      for (let across = beside - reach; across <= beside + reach; across++) {
        if (isDark(along - 1, across) !== isDark(along, across)) length++;
      }
      // A speck or the step of a slanted line is no face.
      const weight = length < 2 ? 0 : Math.sqrt(length) / (1 + Math.abs(along - at[axis]));
      if (weight > bestWeight) [best, bestWeight] = [along, weight];
    }
    return best;
  };
  return fromPixels(sheet, pointBy(nearestFace));
}

/**
 * A rectangle that grows from a point until each side meets a wall.
 * @param {number} floor
 * @param {Point} point
 * @param {Box[]} erased
 * @returns {Box | null}
 */
export function roomRound(floor, point, erased) {
  const sheet = sheetOf(floor);
  if (!sheet) return null;
  const wiped = erased.map((box) => box.map((corner) => toPixels(sheet, corner).map(Math.round)));
  /** @type {(x: number, y: number) => boolean} */
  const isWall = (x, y) =>
    sheet.isDark(x, y) && !wiped.some(([least, most]) => x >= least[0] && x < most[0] && y >= least[1] && y < most[1]);
  /** @type {(left: number, top: number, right: number, bottom: number) => boolean} */
  function isClear(left, top, right, bottom) {
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) if (isWall(x, y)) return false;
    return true;
  }
  let [left, top] = toPixels(sheet, point).map(Math.floor);
  let [right, bottom] = [left + 1, top + 1];
  if (isWall(left, top)) return null;
  for (let size = 0; size < right - left + bottom - top; ) {
    size = right - left + bottom - top;
    if (isClear(left - 1, top, left, bottom)) left--;
    if (isClear(right, top, right + 1, bottom)) right++;
    if (isClear(left, top - 1, right, top)) top--;
    if (isClear(left, bottom, right, bottom + 1)) bottom++;
  }
  return [fromPixels(sheet, [left, top]), fromPixels(sheet, [right, bottom])];
}
