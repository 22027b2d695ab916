// What the picture costs, and who is looking at it.

import { on } from "./bus.js";
import { byId, textRows } from "./dom.js";
import { dotted, whole } from "./format.js";

export function startTimings() {
  const [showTimings, showViews, showWorker] = ["timings", "views", "worker"].map((id) => textRows(byId(id)));
  on("stats", (stats) => {
    showTimings(Object.entries(stats.timings).map(([name, { median_ms, p99_ms, max_ms }]) => [
      name.replaceAll("_", " "),
      ...[median_ms, p99_ms, max_ms].map((ms) => ms?.toFixed(3) ?? "–"),
    ]));
    showViews(stats.views.map(({ side, radar, clients, contacts, computed, skipped }) => [
      dotted(side, radar),
      ...[clients, contacts, computed, skipped].map(whole),
    ]));
    showWorker([
      ["Units", whole(stats.units)],
      ["Clients", whole(stats.clients)],
      ["Worker process", String(stats.worker_pid)],
      ["Worker restarts", whole(stats.worker_restarts)],
    ]);
  });
}
