// The viewer that the replay page and the workbench share: its buttons and keys, and how it is given an answer.

import { byId, find } from "./common.js";
import { data } from "./data.js";
import { discardOverlay, forgetPick, pick } from "./overlay.js";
import {
  changeSpeed,
  focusOfReplay,
  jump,
  loadReplay,
  playOrPause,
  redraw,
  scrub,
  stepBack,
  stepForward,
} from "./player.js";
import { listenToPointer } from "./pointer.js";
import { drawTitles } from "./titles.js";
import { chosenFloor, fit, floorMenu, measureStage, offerFloors, pan, showFloor, stage, view, zoom } from "./view.js";

/** @import { Data } from "./data.js" */

/** These take the keys for themselves. */
export const FIELDS = "input:not([type=range]), textarea, select:not(nav *), dialog, dialog *";

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

const buttons = {
  play: playOrPause,
  back: stepBack,
  forward: stepForward,
  in: () => zoom(1.4, focusOfReplay()),
  out: () => zoom(1 / 1.4, focusOfReplay()),
  fit,
  theme: switchTheme,
};

/** @type {Record<string, () => void>} */
const shortcuts = {
  " ": buttons.play,
  ArrowLeft: buttons.back,
  ArrowRight: buttons.forward,
  Home: () => jump(0),
  End: () => jump(data.lastMoment),
  "[": () => changeSpeed(-1),
  "]": () => changeSpeed(1),
  PageUp: () => showFloor(chosenFloor() + 1),
  PageDown: () => showFloor(chosenFloor() - 1),
  "+": buttons.in,
  "=": buttons.in,
  "-": buttons.out,
  0: fit,
  w: () => pan(0, -view.height / 8),
  a: () => pan(-view.width / 8, 0),
  s: () => pan(0, view.height / 8),
  d: () => pan(view.width / 8, 0),
};

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  if (!(event.target instanceof Element) || event.defaultPrevented || event.target.matches(FIELDS)) return;
  const pressesButton = event.key === " " && event.target.matches("button, summary");
  const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
  if (pressesButton || isBrowsers || !Object.hasOwn(shortcuts, event.key)) return;
  event.preventDefault();
  shortcuts[event.key]();
}

/** @param {MouseEvent} event */
function onClick({ target, detail }) {
  if (!(target instanceof Element)) return;
  const button = target.closest("button");
  // A button that was clicked gives up the focus, so that space plays. One that was reached by Tab keeps it.
  if (detail > 0) button?.blur();
  const row = target.closest("aside tr, aside li");
  const spot = button ?? row?.querySelector("[data-spot]");
  if (row && spot instanceof HTMLElement && spot.dataset.spot) pick(row, spot);
  if (button?.dataset.frame) {
    jump(Number(button.dataset.frame));
    stage.scrollIntoView({ block: "nearest" });
  }
}

export function startViewer() {
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
  scrub.oninput = () => jump(Number(scrub.value));
  floorMenu.onchange = fit;
  document.addEventListener("click", onClick);
  window.addEventListener("keydown", onShortcut);
  listenToPointer();
  view.listeners.push(redraw, drawTitles);
  // On paper the map keeps the view that it has on the screen.
  new ResizeObserver(() => matchMedia("print").matches || measureStage()).observe(stage);
  window.addEventListener("beforeprint", () => {
    find("main", HTMLElement).style.setProperty("--shape", `${view.width} / ${view.height}`);
    discardOverlay();
    redraw();
  });
}

/**
 * The scene and the panel that go with the data must be in the page.
 * @param {Data} given
 */
export function showData(given) {
  Object.assign(data, given);
  forgetPick();
  offerFloors();
  loadReplay();
  measureStage();
}
