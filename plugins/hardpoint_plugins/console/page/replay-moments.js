// The failures, reloads and milestones on a replay's time bar. Those too close to press apart share a mark.

import { call } from "./api.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { clock, count } from "./format.js";
import { visitFailure } from "./replay-failure.js";
import { toast } from "./toasts.js";

/**
 * @import {Moment, Replay} from "./admin-types.js"
 * @typedef {(order: {action: string, to?: number}) => Promise<boolean>} Steer
 * @typedef {{left: number, moments: Moment[]}} Mark
 */

/** The gravest first. */
const KINDS = ["crash", "failure", "reload", "milestone"];
const show = keyedList(byId("replay-marks"), ({ left, moments }) => JSON.stringify([left, moments]), markButton);
/** @type {Map<string, Moment>} */
const known = new Map();
let [start, end, failures] = [0, 0, 0];
let isOutlined = false;
/** @type {Steer} */
let steer;
/** @type {(end: number) => void} */
let tellEnd;

/** @param {Steer} steering @param {(end: number) => void} hearEnd */
export function startMoments(steering, hearEnd) {
  [steer, tellEnd] = [steering, hearEnd];
  new ResizeObserver(draw).observe(byId("replay-marks"));
}

/** @param {Replay} replay */
export async function followMoments(replay) {
  if (!isOutlined) {
    [isOutlined, start] = [true, replay.start];
    const outline = await call("replay/marks").catch((error) => {
      if (error.cause) toast(`The time bar has no marks: ${error.message}`);
      else isOutlined = false; // The host is away, so it is asked again.
    });
    if (!outline) return;
    tellEnd((end = start + outline.seconds));
    add([...outline.marks, ...(outline.crash ? [{ t: end, kind: "crash", text: outline.crash }] : [])]);
  }
  // With a changed mod, a replay can fail where its run did not.
  if (failures !== (failures = replay.failures) && failures) {
    const seen = await call("replay/failures").catch(() => ({ failures: [] }));
    add(seen.failures.map((/** @type {{t: number, message: string}} */ { t, message }) => ({ t, kind: "failure", text: message })));
  }
}

/** @param {Moment[]} moments */
function add(moments) {
  for (const moment of moments) known.set(`${moment.t.toFixed(4)} ${moment.kind} ${moment.text}`, moment);
  draw();
}

function draw() {
  // The row is as high as a mark is wide.
  const { clientWidth: width, clientHeight: size } = byId("replay-marks");
  /** @type {Mark[]} */
  const marks = [];
  // The gravest are placed first, so that they keep their own places.
  for (const moment of end ? [...known.values()].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.t - b.t) : []) {
    const left = Math.round(Math.min(1, Math.max(0, (moment.t - start) / (end - start))) * width);
    const near = marks.find((mark) => Math.abs(left - mark.left) < size);
    if (near) near.moments.push(moment);
    else marks.push({ left, moments: [moment] });
  }
  show(marks.sort((a, b) => a.left - b.left));
}

/** @param {Moment} moment */
const inWords = ({ t, kind, text }) => `${clock(t)} ${kind === "reload" ? "reload of" : `${kind}:`} ${text}`;

/** @param {Mark} mark */
function markButton({ left, moments }) {
  const [first] = moments;
  const kinds = KINDS.map((kind) => ({ kind, number: moments.filter((each) => each.kind === kind).length })).filter(({ number }) => number);
  const button = make("button", "", moments.length > 1 ? `${kinds[0].number}${kinds.length > 1 ? "+" : ""}` : "");
  const several = `${kinds.map(({ kind, number }) => count(number, kind)).join(", ")} near ${clock(first.t)}`;
  button.ariaLabel = button.title = moments.length > 1 ? several : inWords(first);
  button.dataset.kind = kinds[0].kind;
  button.style.left = `${left}px`;
  button.onclick = () => (moments.length > 1 ? list(several, moments) : visit(first));
  return { element: button };
}

/** @param {string} title @param {Moment[]} moments */
function list(title, moments) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("moments"));
  setText(byId("moments-title"), title);
  byId("moments-list").replaceChildren(...moments.map((moment) => {
    const button = make("button", "", inWords(moment));
    button.dataset.kind = moment.kind;
    button.onclick = ({ detail: clicks }) => {
      if (clicks > 1) return;
      dialog.close();
      visit(moment);
    };
    return make("li", "", button);
  }));
  dialog.showModal();
}

/** @param {Moment} moment */
function visit(moment) {
  // A journal rounds its times, perhaps upwards.
  const go = () => steer({ action: "goto", to: Math.max(0, moment.t - 1e-6) });
  if (moment.kind === "failure" || moment.kind === "crash") visitFailure(moment, go, () => steer({ action: "step" }));
  else go();
}
