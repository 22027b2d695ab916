// The event log and its filters.

import { on } from "./bus.js";
import { byId, followEnd, inputById, keyedList, make, optionList, selectById } from "./dom.js";
import { clock, dotted } from "./format.js";
import { searchFor } from "./search.js";

/** @import {LogEntry} from "./admin-types.js" */
/** @typedef {{seq: number, level: string, note: string}} Gap */

// Of each kind, so that a flood of one pushes out none of another.
const MOST_KEPT = 1000;
const MOST_SHOWN = 300;
const LEVELS = ["info", "warning", "error"];
/** @type {Record<string, string>} */
const NOUNS = { routine: "routine event", info: "info line", warning: "warning", error: "error" };

export function startLog() {
  const [filter, routine] = [inputById("log-filter"), inputById("log-routine")];
  const [level, mod] = [selectById("log-level"), selectById("log-mod")];
  const showMods = optionList(mod);
  /** @type {(rows: (LogEntry | Gap)[]) => void} */
  const show = keyedList(byId("log"), (row) => "note" in row ? `${row.seq} ${row.note}` : row, makeRow);
  /** @type {Map<string, LogEntry[]>} */
  const kept = new Map();

  const refresh = () => {
    const hasWords = searchFor(filter.value);
    /** @param {LogEntry} entry */
    const matches = (entry) => (!mod.value || entry.about === mod.value) && hasWords(dotted(entry.source, entry.event, entry.text));
    const rows = [...kept]
      .filter(([, [first]]) => (routine.checked || !first.routine) &&
        LEVELS.indexOf(first.level) >= LEVELS.indexOf(level.value))
      .flatMap(([kind, entries]) => withGaps(kind, entries, matches));
    followEnd(byId("log"), () => show(rows.sort((a, b) => a.seq - b.seq)));
  };
  on("welcome", () => {
    kept.clear();
    refresh();
  });
  on("events", ({ events }) => {
    for (const entry of events) {
      const kind = entry.routine ? "routine" : entry.level;
      const entries = kept.get(kind) ?? [];
      kept.set(kind, entries);
      if (entries.push(entry) > MOST_KEPT) entries.shift();
    }
    refresh();
  });
  on("status", ({ mods }) => {
    // The chosen mod stays listed after it is deleted, so that the box names what the log shows.
    const ids = new Set([...mods.map(({ id }) => id), mod.value].filter(Boolean).sort());
    showMods([["", "All mods"], ...[...ids].map((id) => [id])]);
  });
  filter.oninput = level.onchange = mod.onchange = routine.onchange = refresh;
}

/**
 * The latest entries of one kind that match, with a note wherever some are missing.
 * @param {string} kind
 * @param {LogEntry[]} entries
 * @param {(entry: LogEntry) => boolean} matches
 */
function withGaps(kind, entries, matches) {
  const found = entries.filter(matches);
  const shown = new Set(found.slice(-MOST_SHOWN));
  /** @type {(LogEntry | Gap)[]} */
  const rows = [];
  /** @param {LogEntry} place @param {number} count @param {string} fate */
  const note = ({ seq, level }, count, fate) => count > 0 &&
    rows.push({ seq, level, note: `${count.toLocaleString("en")} ${NOUNS[kind]}${count > 1 ? "s" : ""} ${fate}` });
  let [dropped, hidden, previous, lastGap] = [0, found.length - shown.size, 0, entries[0]];
  for (const entry of entries) {
    if (entry.nth > previous + 1) [dropped, lastGap] = [dropped + entry.nth - previous - 1, entry];
    previous = entry.nth;
    if (!shown.has(entry)) continue;
    note(lastGap, dropped, "dropped");
    note(entry, hidden, "hidden; use the filters to find them");
    rows.push(entry);
    dropped = hidden = 0;
  }
  note(lastGap, dropped, "dropped");
  return rows;
}

/** @param {LogEntry | Gap} row */
function makeRow(row) {
  const element = "note" in row ? make("li", "gap", row.note) : make("li", "",
    make("span", "dim", clock(row.mission_time)), make("span", "grow source", row.source ?? ""),
    make("span", "grow dim", row.event), make("pre", "", row.text));
  Object.assign(element.dataset, { level: row.level, routine: "routine" in row && row.routine });
  return { element };
}
