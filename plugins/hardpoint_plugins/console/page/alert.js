// The header's count of what is wrong, which leads to the first of it.

import { on } from "./bus.js";
import { byId, setText } from "./dom.js";
import { count, dotted } from "./format.js";
import { hasProblem } from "./mods.js";
import { showSection } from "./sections.js";

export function startAlert() {
  const button = byId("alert");
  on("status", ({ mods, refused_settings }) => {
    const troubled = mods.filter(hasProblem).length;
    const text = dotted(
      troubled && `${count(troubled, "mod")} ${troubled > 1 ? "have problems" : "has a problem"}`,
      refused_settings.length && "Settings refused",
    );
    button.hidden = !text;
    setText(button, text);
  });
  button.onclick = () => {
    if (getComputedStyle(byId("host-panel")).visibility === "hidden") showSection("host");
    byId("mods-button").click();
    const all = /** @type {HTMLElement[]} */ ([...byId("mods-tab").querySelectorAll("#refused-settings:not([hidden]), [data-problem=true]")]);
    const next = all[(all.findIndex((each) => each.ariaCurrent) + 1) % all.length];
    for (const each of byId("mods-tab").querySelectorAll("[aria-current]")) each.ariaCurrent = null;
    if (!next) return;
    Object.assign(next, { tabIndex: -1, ariaCurrent: "true" }).focus();
    next.scrollIntoView({ block: "nearest" });
  };
}
