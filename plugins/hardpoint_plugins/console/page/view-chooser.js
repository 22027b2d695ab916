// Whose picture is shown: the admin chooses a side, and in mono_radar mode anyone chooses a radar.

import { on } from "./bus.js";
import { byId, keyedList, selectById, setText } from "./dom.js";
import { send } from "./socket.js";

/** @typedef {{side: string, radar: string | null}} Choice */

export function startViewChooser() {
  const [sideBox, radarBox] = [selectById("view-side"), selectById("view-radar")];
  const showRadars = keyedList(radarBox, ([value]) => value, radarOption);
  let isAdmin = false;
  let storageKey = "";
  /** @type {Choice} */
  let chosen = { side: "all", radar: null };

  /** @param {Choice} choice */
  const ask = ({ side, radar }) => send({ type: "view", side: isAdmin ? side : undefined, radar: radar || undefined });
  /** @param {Choice} choice */
  const keep = (choice) => sessionStorage.setItem(storageKey, JSON.stringify((chosen = choice)));
  /** @param {Choice} choice */
  const choose = (choice) => {
    if (ask(choice)) keep(choice);
    else [sideBox.value, radarBox.value] = [chosen.side, chosen.radar ?? ""];
  };

  on("welcome", ({ role, side }) => {
    isAdmin = role === "admin";
    storageKey = `hardpoint.view.${side}`;
    chosen = JSON.parse(sessionStorage.getItem(storageKey) ?? "null") ?? { side, radar: null };
  });
  on("picture", ({ side, radar, contacts }) => {
    // After a reload or a break the server starts afresh, so the choice is asked for again.
    if (side !== chosen.side) return void ask({ side: chosen.side, radar: null });
    const radars = contacts.filter((each) => each.side === side && each.detection_range).map(({ unit }) => unit).sort();
    if (radar && !chosen.radar) keep({ side, radar });
    if (radar !== null && chosen.radar && chosen.radar !== radar && radars.includes(chosen.radar)) return void ask(chosen);

    sideBox.value = side;
    // The picture tells the mode, which can change after the welcome.
    byId("view-radar-field").hidden = radar === null;
    const missing = radar === null || radars.includes(radar) ? [] : [[radar, radar ? `${radar} (lost)` : "none"]];
    showRadars(radar === null ? [] : [...missing, ...radars.map((unit) => [unit, unit])]);
    if (radarBox.value !== radar) radarBox.value = radar ?? "";
    const notice = side === "all" ? "" : radarNotice(side, radar, chosen.radar, radars);
    setText(byId("radar-text"), notice);
    byId("radar-notice").hidden = !notice;
    byId("radar-keep").hidden = radar === chosen.radar || !radars.includes(radar ?? "");
  });
  sideBox.onchange = () => choose({ side: sideBox.value, radar: null });
  radarBox.onchange = byId("radar-keep").onclick = () => choose({ side: sideBox.value, radar: radarBox.value });
}

/** @param {string[]} first A value and its text. @returns {import("./dom.js").Row<string[]>} */
function radarOption([value]) {
  const element = new Option("", value);
  return { element, update: ([, text]) => setText(element, text) };
}

/** @param {string} side @param {string | null} shown @param {string | null} chosen @param {string[]} radars */
function radarNotice(side, shown, chosen, radars) {
  const lost = shown !== null && chosen && !radars.includes(chosen) ? `Radar ${chosen} is lost. ` : "";
  if (!radars.length) return `${lost}The ${side} side has no radar, so only its own units are shown.`;
  if (!lost) return "";
  return lost + (shown && radars.includes(shown) ? `Showing ${shown} instead.` : "Choose another to see the other sides.");
}
