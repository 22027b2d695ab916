// The header's word on a live game.

import { on } from "./bus.js";
import { byId, setText } from "./dom.js";
import { dotted } from "./format.js";

export function startGameState() {
  const label = byId("game");
  on("heartbeat", ({ game, silent_seconds }) => {
    // A game says nothing while it loads, so that silence alone may be no fault.
    const state = silent_seconds && game !== "loading" ? "down" : game;
    label.hidden = !game;
    // A screen reader should say it once, and not count along.
    label.ariaLive = silent_seconds && label.textContent?.includes("silent") ? "off" : "polite";
    byId("app").dataset.game = label.dataset.state = state ?? "";
    if (silent_seconds) setText(label, `Game ${game === "loading" ? "loading, " : ""}silent for ${roughly(silent_seconds)}`);
    else setText(label, `Game ${game === "down" ? "does not answer" : game}`);
  });
  on("status", ({ source }) => (label.title = dotted(source?.address, source?.problem)));
}

/** @param {number} seconds */
function roughly(seconds) {
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}
