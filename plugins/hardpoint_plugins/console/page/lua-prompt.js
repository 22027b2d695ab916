// A Lua prompt inside a chosen mod's sandbox.

import { call } from "./api.js";
import { on } from "./bus.js";
import { appendLine, byId, inputById, make, onSubmit, optionList, selectById } from "./dom.js";

export function startLuaPrompt() {
  const [chooser, input, output] = [selectById("lua-mod"), inputById("lua-code"), byId("lua-output")];
  const showMods = optionList(chooser);
  /** The last is the line being written. */
  const history = [""];
  let place = 0;

  // Mods that are not running stay listed, or a broken save would send the next line to another mod.
  on("status", ({ mods }) => showMods(mods.filter((mod) => mod.language !== "python").map(({ id }) => [id])));
  onSubmit("lua-form", async () => {
    const code = input.value.trim();
    if (!code) return;
    if (history.at(-2) !== code) history.splice(-1, 0, code);
    place = history.length - 1;
    input.value = "";
    const answer = make("pre", "", "…");
    appendLine(output, make("div", "", make("pre", "dim", `${chooser.value}> ${code}`), answer));
    try {
      answer.textContent = (await call(`mods/${encodeURIComponent(chooser.value)}/eval`, { code })).result;
    } catch (error) {
      answer.className = "problem";
      answer.textContent = /** @type {Error} */ (error).message;
    }
    output.scrollTop = output.scrollHeight;
  });
  input.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || history[place + step] === undefined) return;
    event.preventDefault();
    if (place === history.length - 1) history[place] = input.value;
    input.value = history[(place += step)];
  };
}
