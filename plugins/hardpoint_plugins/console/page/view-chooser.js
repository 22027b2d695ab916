// Whose picture is shown: the admin chooses a side, and in mono_radar mode anyone chooses a radar.

import { on } from "./bus.js";
import { byId, make, optionList, selectById, setText } from "./dom.js";
import { send } from "./socket.js";
import { usualSymbol } from "./symbols.js";

/** @typedef {{side: string, radar: string | null}} Choice */

// Made at once, since the map looks for its panels as it starts.
const showLabelsNotice = labelsNotice();

export function startViewChooser() {
  const [sideBox, radarBox] = [selectById("view-side"), selectById("view-radar")];
  const showRadars = optionList(radarBox);
  let isAdmin = false;
  let storageKey = "";
  /** @type {Choice} */
  let chosen = { side: "all", radar: null };
  /** @type {string | null} */
  let inView = null;
  let isLabelled = false;
  /** The radar that was last given the chosen one's labels, as its stand-in. @type {string | null} */
  let heir = null;

  /** The server brings labels along only from a radar that is lost or off. @param {Choice} choice */
  const ask = ({ side, radar }) => send({
    type: "view",
    side: isAdmin ? side : undefined,
    radar: radar || undefined,
    labels_from: (radar && radar !== chosen.radar && chosen.radar) || undefined,
  });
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
    const own = contacts.filter((each) => each.side === side && each.detection_range);
    const radars = own.map(({ unit }) => unit).sort();
    const off = new Set(own.filter(({ emitting }) => !emitting).map(({ unit }) => unit));
    if (radar && !chosen.radar) keep({ side, radar });
    if (radar !== null && chosen.radar && chosen.radar !== radar && radars.includes(chosen.radar)) return void ask(chosen);
    const standIn = radar && radar !== chosen.radar && radars.includes(radar) ? radar : null;
    if (standIn && standIn !== heir) ask({ side, radar });
    heir = standIn;

    sideBox.value = side;
    // The picture tells the mode, which can change after the welcome.
    byId("view-radar-field").hidden = radar === null;
    const missing = radar === null || radars.includes(radar) ? [] : [[radar, radar ? `${radar} (lost)` : "none"]];
    showRadars(radar === null ? [] : [...missing, ...radars.map((unit) => [unit, off.has(unit) ? `${unit} (off)` : unit])]);
    if (radarBox.value !== radar) radarBox.value = radar ?? "";
    const notice = side === "all" ? "" : radarNotice(side, radar, chosen.radar, radars, off);
    setText(byId("radar-text"), notice);
    byId("radar-notice").hidden = !notice;
    byId("radar-keep").hidden = radar === chosen.radar || !radars.includes(radar ?? "");

    if (radar !== inView) {
      const staysBehind = radar && isLabelled && own.some(({ unit, emitting }) => unit === inView && emitting);
      showLabelsNotice(staysBehind ? `This is the view from ${radar}. Symbols and labels set for ${inView} stay there.` : "");
    }
    inView = radar;
    isLabelled = Boolean(radar) && contacts.some((each) => each.label || each.symbol !== usualSymbol(each.side, side));
  });
  sideBox.onchange = () => choose({ side: sideBox.value, radar: null });
  radarBox.onchange = byId("radar-keep").onclick = () => choose({ side: sideBox.value, radar: radarBox.value });
}

/** Gives a function that shows a text until the user dismisses it. */
function labelsNotice() {
  const [text, dismiss] = [make("span"), make("button", "", "OK")];
  const notice = Object.assign(make("p", "", text, dismiss), { id: "labels-notice", hidden: true });
  const show = (/** @type {string} */ words) => {
    setText(text, words);
    notice.hidden = !words;
  };
  dismiss.onclick = () => show("");
  byId("radar-notice").after(notice);
  return show;
}

/**
 * @param {string} side @param {string | null} shown @param {string | null} chosen
 * @param {string[]} radars @param {Set<string>} off
 */
function radarNotice(side, shown, chosen, radars, off) {
  const lost = shown !== null && chosen && !radars.includes(chosen) ? `Radar ${chosen} is lost. ` : "";
  if (!radars.length) return `${lost}The ${side} side has no radar, so only its own units are shown.`;
  if (shown && off.has(shown)) return `${lost}Radar ${shown} is switched off, so only the ${side} side's units are shown.`;
  if (off.size === radars.length) return `${lost}The ${side} side's radars are switched off, so only its own units are shown.`;
  if (!lost) return "";
  return lost + (shown && radars.includes(shown) ? `Showing ${shown} instead.` : "Choose another to see the other sides.");
}
