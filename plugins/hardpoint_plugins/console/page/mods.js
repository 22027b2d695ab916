// Each mod's health, with the buttons that act on it.

import { act } from "./api.js";
import { on } from "./bus.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { count, dotted, size } from "./format.js";

/** @import {Mod, ModError} from "./types.js" */

export function startMods() {
  const show = keyedList(byId("mods"), (mod) => mod.id, modCard);
  on("status", ({ mods }) => {
    show(mods);
    setText(byId("mod-count"), `${mods.filter((mod) => mod.status === "running").length} of ${mods.length} running`);
  });
  byId("reload-all").onclick = () => act("reload", {}, "Took in the changes on disk.");
}

/** @param {Mod} first @returns {import("./dom.js").Row<Mod>} */
function modCard({ id }) {
  const [about, status, cost] = [make("span", "dim grow"), make("span", "status"), make("span", "dim grow")];
  const [reload, enable, disable] = ["Reload", "Enable", "Disable"].map((verb) => {
    const button = make("button", "", verb);
    button.ariaLabel = `${verb} ${id}`;
    const action = verb.toLowerCase();
    button.onclick = () => act(`mods/${encodeURIComponent(id)}/${action}`, {}, `${id}: ${action} done.`);
    return button;
  });
  const error = errorBox();
  const heading = make("div", "line", make("strong", "", id), about, status);
  const element = make("li", "", heading, make("div", "line", cost, reload, enable, disable), error.element);
  element.dataset.mod = id;
  return {
    element,
    update(mod) {
      const version = mod.version !== "0" && mod.version; // "0" stands for none.
      setText(about, dotted(mod.language, version, mod.errors && count(mod.errors, "error")));
      setText(status, (status.dataset.state = mod.status));
      setText(cost, dotted(`${mod.ms_per_frame.toFixed(3)} ms/frame`, mod.memory_bytes && size(mod.memory_bytes)));
      enable.hidden = mod.status !== "disabled";
      reload.hidden = disable.hidden = mod.status === "disabled";
      error.update(mod.error);
    },
  };
}

function errorBox() {
  const [where, message, traceback] = [make("p", "mono problem"), make("pre"), make("pre", "dim")];
  const more = make("details", "", make("summary", "dim", "Traceback"), traceback);
  const element = make("div", "mod-error", where, message, more);
  return {
    element,
    /** @param {ModError | null} error */
    update(error) {
      element.hidden = !error;
      more.hidden = !error?.traceback;
      const source = [error?.file, error?.line].filter(Boolean).join(":");
      const text = error?.message ?? "";
      setText(where, dotted(source, error?.phase));
      setText(message, text.startsWith(`${source}: `) ? text.slice(source.length + 2) : text);
      setText(traceback, error?.traceback ?? "");
    },
  };
}
