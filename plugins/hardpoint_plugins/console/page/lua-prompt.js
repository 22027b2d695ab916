// A Lua prompt inside a chosen mod's sandbox.

import { call } from "./api.js";
import { on } from "./bus.js";
import { appendLine, byId, make, onSubmit, selectById, targetList } from "./dom.js";
import { toast } from "./toasts.js";

const MOST_ROWS = 6;

export function startLuaPrompt() {
  const [chooser, output] = [selectById("lua-mod"), byId("lua-output")];
  const input = /** @type {HTMLTextAreaElement} */ (byId("lua-code"));
  const targets = targetList(chooser, "gone");
  /** The last is the code being written. */
  const history = [""];
  let place = 0;

  const fit = () => (input.rows = Math.min(input.value.split("\n").length, MOST_ROWS));
  /** @param {string} code */
  const write = (code) => {
    input.value = code;
    fit();
  };

  on("status", ({ mods }) => targets.show(mods.filter((mod) => mod.language !== "python").map(({ id }) => [id])));
  onSubmit("lua-form", async () => {
    const code = input.value.trim();
    if (!code) return;
    if (targets.hasGone()) return toast(`Nothing was run: there is no Lua mod ${chooser.value} any more. Choose another.`);
    if (history.at(-2) !== code) history.splice(-1, 0, code);
    place = history.length - 1;
    write((history[place] = ""));
    const [prefix, waiting] = [`${chooser.value}> `, make("pre", "", "…")];
    const echo = prefix + code.replaceAll("\n", `\n${" ".repeat(prefix.length)}`);
    appendLine(output, make("div", "", make("pre", "dim", echo), waiting));
    waiting.replaceWith(...(await answerTo(chooser.value, code)));
    output.scrollTop = output.scrollHeight;
  });
  input.oninput = fit;
  input.onkeydown = (event) => {
    if (event.shiftKey || event.isComposing) return;
    if (event.key === "Enter") {
      event.preventDefault();
      input.form?.requestSubmit();
    }
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || history[place + step] === undefined) return;
    // Within a snippet, the arrows move between its lines.
    const beyond = step < 0 ? input.value.slice(0, input.selectionStart) : input.value.slice(input.selectionEnd);
    if (beyond.includes("\n")) return;
    event.preventDefault();
    if (place === history.length - 1) history[place] = input.value;
    write(history[(place += step)]);
  };
}

/**
 * What the code printed, and then its result or its error.
 * @param {string} mod
 * @param {string} code
 */
async function answerTo(mod, code) {
  /** @type {{output?: string[], result?: string, error?: string}} */
  const { output = [], result, error } = await call(`mods/${encodeURIComponent(mod)}/eval`, { code })
    .catch((failure) => ({ ...failure.cause, error: failure.message }));
  const done = result || error || output.join("") ? "" : "done";
  return [["", output.join("\n")], ["", result], ["dim", done], ["problem", error]]
    .flatMap(([className, text]) => text ? [make("pre", className, text)] : []);
}
