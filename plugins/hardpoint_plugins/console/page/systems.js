// The systems, in running order.

import { on } from "./bus.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { count, dotted } from "./format.js";

/** @import {System} from "./admin-types.js" */

export function startSystems() {
  const show = keyedList(byId("systems"), (system) => system.name, systemCard);
  on("status", ({ systems }) => show(systems));
}

/** @param {System} first @returns {import("./dom.js").Row<System>} */
function systemCard({ name }) {
  const [point, about, diagnostics] = [make("span", "chip"), make("p", "dim"), make("pre")];
  return {
    element: make("li", "", make("div", "line", make("strong", "grow", name), point), about, diagnostics),
    update(system) {
      setText(point, system.point);
      setText(about, dotted(
        system.every ? `every ${system.every} s` : "every frame",
        system.components && count(system.components, "component"),
        system.after.length && `after ${system.after.join(", ")}`,
        system.before.length && `before ${system.before.join(", ")}`,
      ));
      setText(diagnostics, describe(system.diagnostics));
    },
  };
}

/** @param {unknown} value */
function describe(value) {
  if (value === null || typeof value !== "object") return String(value ?? "");
  if (Array.isArray(value)) return JSON.stringify(value);
  return Object.entries(value).map(([key, each]) => `${key}: ${JSON.stringify(each)}`).join("\n");
}
