// Starts the workbench, and gives each sort of file its tools and its panel.

import { byId, find } from "../../../render/page/script/common.js";
import { data } from "../../../render/page/script/data.js";
import { floorMenu, view } from "../../../render/page/script/view.js";
import { FIELDS, showData, startViewer } from "../../../render/page/script/viewer.js";
import { bench, follow, send } from "./bench.js";
import { checkbox, update } from "./dom.js";
import { drawFrame, source, startClock } from "./frame.js";
import { gridTools, letterMenu } from "./grid.js";
import { planInspector } from "./inspector.js";
import { forgetCell, INSPECT, levelInspector, levelSettings } from "./level.js";
import { drawMarks } from "./marks.js";
import { offerMends } from "./mends.js";
import { loadPixels, snapping } from "./pixels.js";
import { floorEntries, isDrawing, isPlan } from "./plan.js";
import { planSettings } from "./plan_settings.js";
import { planTools, scaleQuestion } from "./plan_tools.js";
import { select } from "./targets.js";
import { offerTools, onToolKey, startTools, takeUp } from "./tools.js";

/** @import { Draft, View } from "./bench.js" */
/** @import { Child } from "./dom.js" */
/** @import { Tool } from "./tools.js" */

/** @typedef {{ tools: Tool[], options: Child[], inspector: Child[], settings: Child[] }} Desk */

/** @type {Tool} */
const LOOK = { name: "Pan", hint: "Drag to pan, and scroll to zoom." };
/** @type {Record<string, string>} */
const COMMANDS = { s: "save", z: "undo", Z: "redo", y: "redo" };

/**
 * @param {Draft | null} draft
 * @returns {Desk}
 */
function deskFor(draft) {
  if (!draft) return { tools: [LOOK], options: [], inspector: [], settings: [] };
  if (draft.sort === "rules")
    return { tools: [INSPECT], options: [], inspector: levelInspector(), settings: levelSettings() };
  const grids = floorEntries().filter((entry) => entry.grid !== undefined).length;
  const hasPlans = isDrawing() || grids < floorEntries().length || data.floors.some((_, floor) => isPlan(floor));
  if (!hasPlans) return { tools: [LOOK, ...gridTools()], options: [letterMenu()], inspector: [], settings: [] };
  const snap = checkbox("Snap", snapping.isOn, (isOn) => Object.assign(snapping, { isOn }));
  const brushes = grids > 0 ? gridTools().map((tool) => ({ ...tool, name: `${tool.name} cell` })) : [];
  return {
    tools: [...planTools(), ...brushes],
    options: [snap],
    inspector: scaleQuestion() ?? planInspector(),
    settings: planSettings(),
  };
}

function render() {
  const { state } = bench;
  if (!state) return;
  drawFrame(state);
  const desk = deskFor(state.document);
  offerTools(desk.tools, !isPlan(0), desk.options);
  const inspector = byId("inspector");
  const subject = inspector.querySelector("h2")?.textContent;
  update(inspector, desk.inspector);
  const now = inspector.querySelector("h2")?.textContent;
  if (now && now !== subject) find("aside", HTMLElement).scrollTop = 0;
  update(byId("settings"), [...desk.settings, state.document && source(state.document)]);
  if (bench.view) offerMends(bench.view);
  drawMarks();
}

/** @type {(shown: View, isOfAnotherMap: boolean) => void} */
function showView(shown, isOfAnotherMap) {
  // The program has written this markup, and has escaped all that is the user's.
  find("#scene", SVGElement).innerHTML = shown.scene;
  byId("answer").innerHTML = shown.panel;
  if (isOfAnotherMap) floorMenu.value = "-1";
  // Another scale gives every point of the picture another place.
  if (isOfAnotherMap || String(shown.data.size) !== String(data.size)) view.isFitted = true;
  showData(shown.data);
  loadPixels();
  if (!isOfAnotherMap) return;
  forgetCell();
  select("");
  takeUp(shown.isPreview && !isDrawing() ? "Scale" : "");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  const isInField = target instanceof HTMLElement && target.matches(FIELDS) && !target.matches("[type=checkbox]");
  const command = event.ctrlKey || event.metaKey ? COMMANDS[key] : undefined;
  if (command === "save" || (command && !isInField)) {
    // What is typed in a field counts once that is left.
    if (isInField) target.blur();
    send({ do: command });
    event.preventDefault();
  } else if (isInField && key === "Escape") {
    byId("stage").focus();
  } else if (!isInField && !event.ctrlKey && !event.metaKey && !event.altKey && onToolKey(event)) {
    event.preventDefault();
  }
}

Object.assign(bench, { render, onView: showView });
startViewer();
startTools();
startClock();
view.listeners.push(drawMarks);
document.addEventListener("keydown", onKey);
follow();
