// The clock of a replay.

import { byId, clamp, find } from "./common.js";
import { crowdReplay } from "./crowd.js";
import { data } from "./data.js";
import { clearOverlay, drawNames } from "./overlay.js";
import { live, walkReplay } from "./walk.js";

/** @import { Replay } from "./data.js" */

export const scrub = find("#scrub", HTMLInputElement);
const speedMenu = find("#speed", HTMLSelectElement);
/** At the speed that it starts with, a replay takes about so many seconds, unless it is short. */
const PLAYING_TIME = 30;

/** @type {Replay} */
const STILL = { speedName: String, paint() {} };
let replay = STILL;
let now = 0;
/** @type {{ at: number, request: number } | null} When the last frame was played, and the request for the next. */
let playing = null;

export function redraw() {
  clearOverlay();
  replay.paint(now, playing !== null);
  drawNames();
}

/** @param {number} time */
function seek(time) {
  now = clamp(time, 0, data.lastMoment);
  scrub.value = String(Math.floor(now));
  replay.follow?.(now);
  redraw();
}

function pause() {
  if (playing) cancelAnimationFrame(playing.request);
  playing = null;
  byId("play").textContent = "Play";
}

function advance() {
  const seconds = (performance.now() - (playing?.at ?? 0)) / 1000;
  playing = { at: performance.now(), request: requestAnimationFrame(advance) };
  const time = now + seconds * Number(speedMenu.value);
  if (time >= data.lastMoment) pause();
  seek(time);
}

/** @param {number} time */
export function jump(time) {
  pause();
  seek(time);
}

export const stepBack = () => jump(Math.ceil(now) - 1);
export const stepForward = () => jump(Math.floor(now) + 1);
export const focusOfReplay = () => replay.focus?.(now);

export function playOrPause() {
  if (playing || data.lastMoment === 0) return jump(now);
  if (now >= data.lastMoment) seek(0);
  playing = { at: performance.now(), request: requestAnimationFrame(advance) };
  byId("play").textContent = "Pause";
}

/** 1, 2, 5, 10, 20 and so on. */
function offerSpeeds() {
  const usual = Math.max(5, data.lastMoment / PLAYING_TIME);
  speedMenu.replaceChildren();
  for (let power = 1; power <= 5 * usual; power *= 10) {
    for (const rate of [power, 2 * power, 5 * power]) {
      speedMenu.add(new Option(replay.speedName(rate), String(rate), false, rate <= usual));
    }
  }
}

/** @param {number} by */
export function changeSpeed(by) {
  speedMenu.selectedIndex = clamp(speedMenu.selectedIndex + by, 0, speedMenu.length - 1);
}

/** Puts the replay of the data in place of any other, at its first moment. */
export function loadReplay() {
  pause();
  replay.close?.();
  live.replaceChildren();
  if (data.crowd) replay = crowdReplay(data.crowd);
  else replay = data.walk ? walkReplay(data.walk) : STILL;
  now = 0;
  Object.assign(scrub, { max: data.lastMoment, value: 0 });
  find("nav .time", HTMLElement).hidden = data.lastMoment === 0;
  offerSpeeds();
}
