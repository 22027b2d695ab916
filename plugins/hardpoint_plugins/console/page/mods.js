// Each mod's health, with the buttons that act on it.

import { act, call } from "./api.js";
import { on } from "./bus.js";
import { byId, keyedList, make, onPress, setText } from "./dom.js";
import { count, dotted, size } from "./format.js";
import { aboutMod } from "./mod-about.js";
import { settingsButton } from "./mod-settings.js";
import { ask } from "./question.js";

/** @import {Mod, ModError} from "./admin-types.js" */

export function startMods() {
  const show = keyedList(byId("mods"), (mod) => mod.id, modCard);
  /** @type {Mod[]} */
  let latest = [];
  on("connection", (state) => {
    if (state !== "silent") return;
    show(latest.map((mod) => (mod.status === "disabled" ? mod : { ...mod, status: "unknown" })));
    setText(byId("mod-count"), count(latest.length, "mod"));
  });
  on("status", ({ mods, refused_settings }) => {
    show((latest = mods));
    byId("refused-settings").hidden = !refused_settings.length;
    setText(byId("refused-settings"), refused_settings.map(({ message }) => message).join("\n"));
    const [running, troubled] = [mods.filter((mod) => mod.status === "running").length, mods.filter(hasProblem).length];
    setText(byId("mod-count"), dotted(`${running} of ${mods.length} running`, troubled && count(troubled, "problem")));
  });
  onPress(byId("reload-all"), () => act("reload", {}, "The host is up to date with the files on disk."));
}

/** @param {Mod} mod */
export const hasProblem = ({ status, error }) => status !== "disabled" && (status !== "running" || Boolean(error));

/** @param {Mod} first @returns {import("./dom.js").Row<Mod>} */
function modCard({ id }) {
  const [about, status, cost] = [make("span", "dim facts"), make("span", "status"), make("p", "dim")];
  const [reload, toggle] = [make("button", "live-only", "Reload"), make("button", "live-only")];
  const [retry, more] = [make("button", "live-only", "Try again"), aboutMod(id, cost)];
  const route = `mods/${encodeURIComponent(id)}`;
  let disabled = false;
  reload.ariaLabel = `Reload ${id}`;
  onPress(reload, () => act(`${route}/reload`, {}, `Reloaded ${id}.`));
  onPress(toggle, () => act(`${route}/${disabled ? "enable" : "disable"}`, {}, `${disabled ? "Enabled" : "Disabled"} ${id}.`));
  retry.ariaLabel = `Try ${id} again`;
  retry.onclick = () => ask({
    title: `Start ${id} again?`,
    lines: ["It ended or froze the host. If it does so again, everything stops until the host has restarted."],
    verb: "Start it",
    act: () => call(`${route}/enable`, {}).then(({ mod }) => `${id} is ${mod.status}.`),
  });
  const [refusal, error, waits] = [errorBox(), errorBox(), make("p", "mod-waits")];
  const problems = make("div", "mod-error", refusal.element, error.element);
  const heading = make("div", "line", make("strong", "", id), about, status);
  const buttons = make("div", "mod-buttons", more.element, settingsButton(id), retry, reload, toggle);
  const element = make("li", "", heading, waits, problems, buttons);
  element.dataset.mod = id;
  return {
    element,
    update(mod) {
      const version = mod.version !== "0" && mod.version; // "0" stands for none.
      setText(about, dotted(mod.language, version, mod.errors && count(mod.errors, "error")));
      const hasCrashed = mod.error?.phase === "crash" && !["disabled", "unknown"].includes(mod.status);
      element.dataset.problem = String(hasProblem(mod));
      setText(status, hasCrashed ? "crashed" : mod.status);
      status.dataset.state = mod.status === "running" && mod.error ? "troubled" : status.textContent ?? "";
      more.refresh();
      setText(cost, dotted(`${mod.ms_per_frame.toFixed(3)} ms/frame`, mod.memory_bytes && size(mod.memory_bytes)));
      disabled = mod.status === "disabled";
      [reload.hidden, retry.hidden] = [disabled || hasCrashed, !hasCrashed];
      setText(toggle, disabled ? "Enable" : "Disable");
      toggle.ariaLabel = `${toggle.textContent} ${id}`;
      waits.hidden = !mod.waits_for || Boolean(mod.error?.message.includes(mod.waits_for));
      setText(waits, mod.waits_for ? `Waiting: ${mod.waits_for}` : "");
      problems.hidden = !mod.error;
      refusal.update(mod.refused, `The last save was refused${mod.status === "running" ? ", so the old version runs" : ""}.`);
      error.update(mod.refused && mod.error?.message.startsWith(mod.refused.message) ? null : mod.error);
    },
  };
}

function errorBox() {
  const [where, message, traceback] = [make("p", "mono problem"), make("pre"), make("pre", "dim")];
  const more = make("details", "", make("summary", "dim", "Traceback"), traceback);
  const heading = make("strong");
  const element = make("div", "", heading, where, message, more);
  return {
    element,
    /** @param {ModError | null} error */
    update(error, title = "") {
      setText(heading, error ? title : "");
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
