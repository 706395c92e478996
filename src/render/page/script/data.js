// What the program gives the viewer. `Data` in `mod.rs` is its other half.

/** @typedef {[number, number]} Point In cells of the picture, on which the floors lie side by side. */

/**
 * Along each axis, a point at `x` lies at `atZero + x * aCell` in a plan's own pixels or metres.
 * @typedef {{ atZero: Point, aCell: Point, isInMetres: boolean }} Ruler
 */

/** @typedef {{ name: string, origin: Point, ruler: Ruler | null }} Floor */

/**
 * @typedef {object} Scenery
 * @property {[number, Point | null][][]} blocks
 * @property {{ centre: Point, fill: string, opacity: [number, number][] }[]} covers
 * @property {[number, Point][]} taken
 */

/**
 * @typedef {object} Walk
 * @property {{ start: Point, fill: string, ink: string }[]} walkers
 * @property {string | null} unit
 * @property {[number, number, number, number, number][]} frames
 * @property {[string, string, string, string][]} keys
 * @property {[number, number, number][]} changes
 * @property {boolean} endsBadly
 * @property {Scenery} scenery
 */

/**
 * @typedef {object} Crowd
 * @property {number} end
 * @property {number} people
 * @property {string[]} colours
 * @property {number[][]} ways
 * @property {number[][]} parties
 * @property {[Point, number[]][]} queues
 * @property {number} longestQueue
 * @property {number[]} out
 * @property {number[]} nearest
 */

/**
 * @typedef {object} Data
 * @property {Point} size
 * @property {number} mark
 * @property {number} leastShrink
 * @property {Point} floorSize
 * @property {Floor[]} floors
 * @property {number} gap The cells between two floors, which is 0 if they have no titles.
 * @property {[Point, string][]} names
 * @property {number} lastMoment
 * @property {Walk | null} walk
 * @property {Crowd | null} crowd
 */

/**
 * What is played. Its time runs from 0 to the last moment.
 * @typedef {object} Replay
 * @property {(rate: number) => string} speedName
 * @property {(time: number) => Point} [focus] What a zoom keeps in its place.
 * @property {(time: number) => void} [follow] Moves the view, if what moves would leave it.
 * @property {(time: number, isPlaying: boolean) => void} paint
 * @property {() => void} [close]
 */

/** @type {Data} */
export const data = {
  size: [1, 1],
  mark: 1,
  leastShrink: 1,
  floorSize: [1, 1],
  floors: [],
  gap: 0,
  names: [],
  lastMoment: 0,
  walk: null,
  crowd: null,
};
