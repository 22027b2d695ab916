// What the server has said of the earth under the map. It does all projecting, so the page asks as the map moves.

import { emit, on } from "./bus.js";
import { scene } from "./scene.js";
import { send } from "./socket.js";

/** @import {Bullseye, Chart, Ground, Place} from "./types.js" */

const LEAST_REACH = 2 ** 8;
const MOST_REACH = 2 ** 21;
const FARTHEST = 1e8;
const CHART_EVERY_MS = 200;
const PLACES_EVERY_MS = 80;

export const geography = {
  projected: false,
  /** @type {Bullseye[]} */
  bullseyes: [],
  /** @type {Chart | null} */
  chart: null,
};

let live = false;
let wantedChart = { x: 0, z: 0, reach: 0 };
/** @type {Map<string, {x: number, z: number, subject: string, place: Place | null}>} */
const questions = new Map();

export function startGeography() {
  on("connection", (state) => (live = state === "live"));
  on("welcome", () => change({ projected: false, bullseyes: [], chart: null }));
  on("geography", ({ projected, bullseyes }) => change({ projected, bullseyes, chart: projected ? geography.chart : null }));
  on("chart", (chart) => {
    geography.chart = chart;
    emit("charted", null);
  });
  on("where", ({ places }) => {
    for (const [key, question] of questions) question.place = places[`${key} ${question.subject}`] ?? null;
    emit("placed", null);
  });
}

/** @param {typeof geography} fields */
function change(fields) {
  Object.assign(geography, fields);
  wantedChart = { x: 0, z: 0, reach: 0 };
  questions.clear();
  emit("charted", null);
  emit("placed", null);
}

/** Those of the side in view, blue's first. */
export const bullseyesInView = () =>
  ["blue", "red", "neutral"]
    .filter((side) => scene.side === "all" || scene.side === side)
    .flatMap((side) => geography.bullseyes.filter((each) => each.side === side));

/** Charts come in fixed squares, so that the server can keep them. @param {import("./camera.js").Camera} camera */
export function keepCharted(camera) {
  const across = Math.max(camera.width, camera.height) / camera.scale;
  const reach = Math.min(MOST_REACH, Math.max(LEAST_REACH, 2 ** Math.ceil(Math.log2(across))));
  const [x, z] = [camera.x, camera.z].map((metres) => (Math.round((2 * within(metres)) / reach) * reach) / 2);
  if (x === wantedChart.x && z === wantedChart.z && reach === wantedChart.reach) return;
  wantedChart = { x, z, reach };
  askForChart();
}

/**
 * The latest answer for a point. The topic `placed` says when there is a newer one.
 * @param {string} key Who asks.
 * @param {Ground} point
 * @param {string} subject What is there. An answer for another subject is not given.
 */
export function placeOf(key, { x, z }, subject = "") {
  const last = questions.get(key);
  const place = last?.subject === subject ? last.place : null;
  if (last?.x !== x || last.z !== z || last.subject !== subject) {
    questions.set(key, { x, z, subject, place });
    askForPlaces();
  }
  return place;
}

const askForChart = paced(CHART_EVERY_MS, () => wantedChart.reach && send({ type: "chart", ...wantedChart }));
const askForPlaces = paced(PLACES_EVERY_MS, () => {
  const points = [...questions].map(([key, { x, z, subject }]) => [`${key} ${subject}`, [within(x), within(z)]]);
  send({ type: "where", points: Object.fromEntries(points) });
});

/** @param {number} metres */
const within = (metres) => Math.max(-FARTHEST, Math.min(FARTHEST, metres));

/** @param {number} gap The least milliseconds between questions. @param {() => void} ask */
function paced(gap, ask) {
  let [waiting, askedAt] = [false, -Infinity];
  return () => {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      [waiting, askedAt] = [false, performance.now()];
      if (live && geography.projected) ask();
    }, Math.max(0, askedAt + gap - performance.now()));
  };
}
