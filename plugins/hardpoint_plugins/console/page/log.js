// The event log and its filters.

import { on } from "./bus.js";
import { byId, followEnd, inputById, keyedList, make, selectById } from "./dom.js";
import { clock, dotted } from "./format.js";

/** @import {LogEntry} from "./types.js" */

const MOST_KEPT = 1000;
const MOST_SHOWN = 300;
const LEVELS = ["info", "warning", "error"];

export function startLog() {
  const [filter, level, routine] = [inputById("log-filter"), selectById("log-level"), inputById("log-routine")];
  const show = keyedList(byId("log"), (entry) => entry, entryRow);
  // Kept apart, so that a flood of routine events pushes out nothing that matters.
  let [notable, ordinary] = /** @type {LogEntry[][]} */ ([[], []]);

  const refresh = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = [...notable, ...(routine.checked ? ordinary : [])].filter((entry) =>
      LEVELS.indexOf(entry.level) >= LEVELS.indexOf(level.value) &&
      words.every((word) => dotted(entry.source, entry.event, entry.text).toLowerCase().includes(word)));
    followEnd(byId("log"), () => show(found.sort((a, b) => a.seq - b.seq).slice(-MOST_SHOWN)));
  };
  on("welcome", () => ([notable, ordinary] = [[], []]));
  on("events", ({ events }) => {
    notable = [...notable, ...events.filter((entry) => !entry.routine)].slice(-MOST_KEPT);
    ordinary = [...ordinary, ...events.filter((entry) => entry.routine)].slice(-MOST_KEPT);
    refresh();
  });
  filter.oninput = level.onchange = routine.onchange = refresh;
}

/** @param {LogEntry} entry */
function entryRow({ t, source, event, text, level, routine }) {
  const element = make("li", "",
    make("span", "dim", clock(t)), make("span", "grow source", source ?? ""),
    make("span", "grow dim", event), make("pre", "", text));
  Object.assign(element.dataset, { level, routine });
  return { element };
}
