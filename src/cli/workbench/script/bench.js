// The server's state, and the only way to change it. `state.rs` and `worker.rs` are the other half.

/** @import { Data, Point } from "../../../render/page/script/data.js" */
/** @import { Content, Edit, Entry } from "./edits.js" */

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {"scenario" | "rules" | "grid"} sort
 * @property {string} text
 * @property {Content | null} content
 * @property {string[]} knownFiles
 * @property {boolean} isNew
 * @property {boolean} isUnsaved
 * @property {boolean} hasChangedOnDisk
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 */

/**
 * @typedef {object} State
 * @property {number} version
 * @property {number} revision
 * @property {Draft | null} document
 * @property {{ title: string, verdict: { code: number, headline: string } | null }[]} maps
 * @property {string | null} chosen
 * @property {boolean} hasOwnEnds
 * @property {string} command
 * @property {string | null} progress
 * @property {string | null} problem
 * @property {string | null} reportProblem
 * @property {string[]} unusedRules
 * @property {number} view
 * @property {number} report
 * @property {boolean} isCurrent
 */

/**
 * An element of a model. Its point is in metres.
 * @typedef {object} Part
 * @property {"storey" | "room" | "door" | "exit" | "stairs" | "flight"} kind
 * @property {string} name
 * @property {string} global_id
 * @property {number} floor
 * @property {Point} point
 * @property {number} [width]
 * @property {number} [people]
 * @property {number} [square_metres]
 * @property {string | null} entry
 * @property {boolean} is_impassable
 * @property {[number, number, number][]} runs
 */

/**
 * Its other points are in cells from the top left of their floor.
 * @typedef {object} Outline
 * @property {Record<number, string>} storeys
 * @property {Record<string, number>} layers
 * @property {Part[]} parts
 * @property {{ name: string | null, floor: number, corners: [Point, Point], part: number | null }[]} places
 * @property {{ name: string, floor: number, width: number, ends: [Point, Point] }[]} openings
 */

/** @typedef {[number, number, number, number]} Rect */

/**
 * @typedef {object} Warning
 * @property {string} kind
 * @property {[number, number, number]} at
 * @property {Rect} [rect]
 * @property {Rect} [rect_in_metres]
 * @property {string} [issue]
 * @property {string} [name]
 * @property {string} [global_id]
 */

/** @typedef {{ cause: string, rule: Entry | null }} Mend Of a doubt. */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string} headline
 * @property {string} scene
 * @property {string} panel
 * @property {Data} data
 * @property {Outline} outline
 * @property {Warning[]} warnings
 * @property {(Mend | null)[]} mends
 * @property {string | null} question
 * @property {boolean} isPreview
 */

export const bench = {
  /** @type {State | null} */
  state: null,
  /** @type {View | null} */
  view: null,
  /** Why the last command was not carried out. */
  refusal: "",
  isConnected: true,
  /** Draws all that depends on the state, or on what the user has selected. */
  render: () => {},
  /** @type {(view: View, isOfAnotherMap: boolean) => void} */
  onView: () => {},
};

const RETRY_MILLISECONDS = 1000;
/** Commands go one at a time, so that each edit is made to the file as the last one has left it. */
let lastCommand = Promise.resolve(true);
let viewNumber = 0;

/** @returns {Content} */
export const content = () => bench.state?.document?.content ?? {};

/**
 * @param {string} path
 * @param {unknown} [body] With one, it is a POST.
 */
export async function request(path, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body === undefined ? {} : options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {State} state */
function takeIn(state) {
  if (state.version >= (bench.state?.version ?? 0)) bench.state = state;
  bench.render();
}

/**
 * @param {() => object} command It is asked for when its turn comes.
 * @returns {Promise<boolean>} Whether it was carried out.
 */
function enqueue(command) {
  lastCommand = lastCommand.then(async () => {
    try {
      const state = await (await request("command", command())).json();
      bench.refusal = "";
      takeIn(state);
    } catch (error) {
      bench.refusal = error instanceof Error ? error.message : String(error);
      bench.render();
    }
    return bench.refusal === "";
  });
  return lastCommand;
}

/** @param {{ do: string, title?: string, question?: string }} command */
export const send = (command) => enqueue(() => command);

/** @param {() => Edit[]} edits They are one step to undo. */
export const change = (edits) => enqueue(() => ({ do: "edit", revision: bench.state?.revision, edits: edits() }));

/** Each request is answered as soon as there is news. */
export async function follow() {
  for (let seen = 0; ; ) {
    /** @type {State} */
    let state;
    /** @type {View | null} */
    let view = null;
    try {
      state = await (await request(`state/${seen}`)).json();
      if (state.view !== viewNumber) view = await (await request("view")).json();
    } catch {
      bench.isConnected = false;
      bench.render();
      seen = 0;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      continue;
    }
    [seen, viewNumber, bench.isConnected] = [state.version, state.view, true];
    if (view) {
      const isOfAnotherMap = view.title !== bench.view?.title;
      bench.view = view;
      bench.onView(view, isOfAnotherMap);
    }
    takeIn(state);
  }
}

/** Whether the view that is shown is the answer for the files as they now are. */
export const isCurrent = () => bench.state?.isCurrent === true && bench.state.view === viewNumber;
