// What the workbench shows whatever is opened: the headline, the commands, messages, a project's maps and the text.

import { byId, setText } from "../../../render/page/script/common.js";
import { bench, change, isCurrent, request, send } from "./bench.js";
import { button, heading, make, menu, row, section, typing, update } from "./dom.js";

/** @import { Draft, State } from "./bench.js" */
/** @import { Child } from "./dom.js" */

/** By the exit code of `check`. */
const VERDICTS = ["passes", "fails", "not read", "undecided"];
/** A shorter run shows no progress, which would only flicker. */
const QUIET_MILLISECONDS = 400;

/** @type {number | null} */
let busySince = null;
/** @type {number | null} The number of the last report, while this page waits for the next. */
let lastReport = null;

/** @type {(name: string, content: Blob) => void} */
function download(name, content) {
  const url = URL.createObjectURL(content);
  make("a", { href: url, download: name.split(/[\\/]/).at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {State} state */
async function collectReport({ report, chosen }) {
  if (lastReport === null || report === lastReport) return;
  lastReport = null;
  download(`${chosen?.replace(/\.\w+$/, "")}-study.html`, await (await request("report")).blob());
}

/** @param {State} state */
function bar({ document: draft, progress, report }) {
  const waited = busySince === null ? 0 : performance.now() - busySince;
  const question = bench.view?.question ?? "";
  const askForReport = () => {
    lastReport = report;
    send({ do: "report" });
  };
  const urgency = draft?.isUnsaved ? "control urgent" : "control";
  return [
    make(
      "span",
      { id: "progress", role: "status" },
      waited > QUIET_MILLISECONDS && `${progress}… ${Math.floor(waited / 1000)} s`,
    ),
    button("Stop", () => send({ do: "stop" }), { id: "stop", hidden: waited <= QUIET_MILLISECONDS }),
    menu("Ask", ["route", "check", "evacuate", "study"], question, (own) => send({ do: "ask", question: own })),
    button("Again", () => send({ do: "again" }), { id: "again", title: "Read and answer it again" }),
    button("Study report", askForReport, {
      id: "report",
      hidden: question !== "evacuate" && question !== "study",
      title: "Save the report of `exeunt study`",
    }),
    draft && button("Undo", () => send({ do: "undo" }), { id: "undo", disabled: !draft.canUndo, title: "Ctrl+Z" }),
    draft && button("Redo", () => send({ do: "redo" }), { id: "redo", disabled: !draft.canRedo, title: "Ctrl+Y" }),
    draft &&
      button(draft.isUnsaved ? "Save" : "Saved", () => send({ do: "save" }), {
        id: "save",
        class: urgency,
        title: `Ctrl+S writes ${draft.name}`,
      }),
  ];
}

/** @type {(id: string, isGrave: boolean, ...children: Child[]) => HTMLElement} */
const alertBox = (id, isGrave, ...children) =>
  make("div", { id, class: isGrave ? "alert grave" : "alert" }, ...children);

/** @param {Draft} draft */
const conflict = ({ name, text }) =>
  alertBox(
    "conflict",
    true,
    make("p", {}, `${name} has changed on disk, and there are unsaved changes here. It is not written over.`),
    row(
      button("Load the file", () => send({ do: "reload" }), { title: "Undo brings this version back" }),
      button("Download this version", () => download(name, new Blob([text]))),
    ),
  );

/** @param {State} state */
function alerts({ document: draft, problem, reportProblem, unusedRules }) {
  const newFile = {
    rules: "Its rules are guesses from the level's names, so look at the map before you trust the verdict.",
    scenario: "",
    grid: "",
  };
  const needsScale = bench.view?.isPreview && problem?.includes("needs a scale");
  return [
    !bench.isConnected &&
      alertBox("gone", true, "exeunt does not answer. If it has ended, run it again and use its new address."),
    draft?.hasChangedOnDisk && conflict(draft),
    bench.refusal && alertBox("refusal", true, make("pre", {}, bench.refusal)),
    problem &&
      alertBox(
        "problem",
        !bench.view?.isPreview,
        make("pre", {}, problem),
        needsScale && make("p", {}, "The tool Scale sets it with two clicks."),
      ),
    reportProblem && alertBox("no-report", true, make("pre", {}, reportProblem)),
    ...unusedRules.map((message, index) => alertBox(`unused-${index}`, true, `In all the project, ${message}.`)),
    draft?.isNew && alertBox("new", false, `Save makes ${draft.name}. ${newFile[draft.sort]}`),
  ];
}

/** @param {State} state */
function maps({ maps: all, chosen }) {
  if (all.length < 2) return [];
  const items = all.map(({ title, verdict }) => {
    const chip = make("span", { class: `chip verdict-${verdict?.code}` }, verdict ? VERDICTS[verdict.code] : "…");
    const onclick = () => send({ do: "choose", title });
    const attributes = { class: "entry", "aria-current": String(title === chosen), title: verdict?.headline, onclick };
    return make("li", {}, make("button", attributes, chip, " ", title));
  });
  const passing = all.filter(({ verdict }) => verdict?.code === 0).length;
  return [heading(`${passing} of ${all.length} maps pass`), make("ul", {}, ...items)];
}

/**
 * The file itself, for all that no control sets.
 * @param {Draft} draft
 */
export function source({ name, text }) {
  /** @param {Event} event */
  async function oninput({ currentTarget }) {
    const typed = /** @type {HTMLTextAreaElement} */ (currentTarget).value;
    typing.keys++;
    await change(() => [{ do: "retype", text: typed }]);
    typing.keys--;
  }
  const field = make(
    "textarea",
    { name: "Text", "aria-label": `The text of ${name}`, spellcheck: "false", oninput },
    text,
  );
  return section("source", `The text of ${name}`, field);
}

/** @param {State} state */
function headline({ problem, chosen }) {
  const { view } = bench;
  if (view?.title !== chosen) return problem ? "There is no answer." : "Reading";
  if (view.isPreview) return "There is no answer yet.";
  if (problem) return isCurrent() ? "There is no answer yet." : `Before the last change: ${view.headline}`;
  return view.headline;
}

/** @param {State} state */
export function drawFrame(state) {
  busySince = state.progress === null ? null : (busySince ?? performance.now());
  document.title = `${state.document?.isUnsaved ? "• " : ""}${state.chosen ?? "exeunt"}`;
  document.body.classList.toggle("stale", !isCurrent());
  document.body.classList.toggle("preview", bench.view?.isPreview === true);
  document.body.setAttribute("aria-busy", String(state.progress !== null));
  setText(byId("command"), state.command || (state.chosen ?? ""));
  setText(byId("headline"), headline(state));
  update(byId("bar"), bar(state));
  update(byId("alerts"), alerts(state));
  update(byId("maps"), maps(state));
  collectReport(state);
}

/** Counts the seconds of a long run. */
export function startClock() {
  setInterval(() => bench.state?.progress && update(byId("bar"), bar(bench.state)), QUIET_MILLISECONDS / 2);
}
