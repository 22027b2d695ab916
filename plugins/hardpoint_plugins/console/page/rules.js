// The rules in force, by mod and action, with whom they last refused.

import { emit, on } from "./bus.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { clock, whole } from "./format.js";

/** @import {Rules} from "./admin-types.js" */

/** @type {Record<string, string>} */
const DEEDS = { connect: "connecting", seat: "seats", chat: "chat", harm: "harm", dig: "digging", place: "building" };
/** @type {Rules[]} */
let withZones = [];

export function startRules() {
  const show = keyedList(byId("rules"), ({ mod, action }) => `${mod} ${action}`, rulesCard);
  on("status", ({ rules }) => {
    show(rules);
    const before = withZones.length;
    withZones = rules.filter(({ zones }) => zones.length);
    if (before || withZones.length) emit("overlays", null);
  });
}

/** For the map, such as "No digging, building". It is empty for a zone with no rule. @param {string} zone */
export function forbiddenIn(zone) {
  const deeds = new Set(withZones.filter(({ zones }) => zones.includes(zone)).map(({ action }) => DEEDS[action]));
  return deeds.size ? `No ${[...deeds].join(", ")}` : "";
}

/** @param {Rules} first @returns {import("./dom.js").Row<Rules>} */
function rulesCard({ mod, action }) {
  const [list, refusals] = [make("ul"), make("p", "warning")];
  /** @type {(lines: string[]) => void} */
  const showLines = keyedList(list, (line) => line, (line) => ({ element: make("li", "", line) }));
  const heading = make("div", "line", make("strong", "", `No ${DEEDS[action]}`), make("span", "dim name", mod));
  return {
    element: make("li", "", heading, list, refusals),
    update({ rules, count, refusals: refused }) {
      const lines = rules.map(({ text, message }) => (message ? `${text}: “${message}”` : text));
      showLines(count > rules.length ? [...lines, `and ${whole(count - rules.length)} more`] : lines);
      const whom = refused.map(({ player, mission_time }) => `${player} at ${clock(mission_time)}`).join(", ");
      refusals.hidden = !whom;
      setText(refusals, whom && `Refused ${whom}`);
    },
  };
}
