// Whose picture is shown: the admin chooses a side, and in mono_radar mode anyone chooses a radar.

import { on } from "./bus.js";
import { byId, optionList, selectById } from "./dom.js";
import { send } from "./socket.js";

export function startViewChooser() {
  const [sides, radars] = [selectById("view-side"), selectById("view-radar")];
  const showRadars = optionList(radars);
  let isAdmin = false;
  /** @type {{side: string, radar: string | null} | null} */
  let current = null;

  /** @param {string} side @param {string | null} radar */
  const look = (side, radar) => send({ type: "view", side: isAdmin ? side : undefined, radar: radar || undefined });
  const showCurrent = () => {
    sides.value = current?.side ?? "all";
    radars.value = current?.radar ?? "";
  };

  on("welcome", ({ role, side }) => {
    isAdmin = role === "admin";
    // After a break the server starts afresh, so the view is asked for again.
    if (current && (isAdmin ? current.side !== side : current.side === side && current.radar)) {
      look(current.side, current.radar);
    }
  });
  on("picture", ({ side, radar, contacts }) => {
    // The picture tells the mode, which can change after the welcome.
    const hasOneRadar = typeof radar === "string";
    byId("view-radar-field").hidden = !hasOneRadar;
    const choices = hasOneRadar ? contacts.filter((each) => each.side === side && each.detection_range) : [];
    showRadars(choices.map(({ unit }) => unit).sort().map((unit) => [unit]));
    if (current?.side === side && current.radar === radar) return;
    current = { side, radar };
    showCurrent();
  });
  on("error", showCurrent);
  sides.onchange = () => look(sides.value, null) || showCurrent();
  radars.onchange = () => look(sides.value, radars.value) || showCurrent();
}
