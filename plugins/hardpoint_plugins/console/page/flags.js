// The flags, and the form that sets one. A row shows only what the host reports.

import { call } from "./api.js";
import { byId, inputById, keyedList, make, onSubmit, setText } from "./dom.js";

const { compare } = new Intl.Collator("en", { numeric: true });
const [nameBox, valueBox] = [inputById("flag-name"), inputById("flag-value")];
const show = keyedList(byId("flags"), ([name]) => name, flagRow);

/** @param {() => void} changed */
export function startFlags(changed) {
  /** @param {string} className @param {string} text */
  const tell = (className, text) => setText(Object.assign(byId("flag-result"), { className }), text);
  onSubmit("flag-form", async () => {
    const [name, typed] = [nameBox.value.trim(), valueBox.value.trim()];
    if (!name) return tell("problem", "Give the flag's name.");
    if (!typed || !Number.isFinite(Number(typed))) return tell("problem", "A flag holds a number, such as 1 or 2.5.");
    tell("dim", "Setting…");
    try {
      const { value, note } = await call("flag", { name, value: Number(typed) });
      tell(note ? "warning" : "dim", `Set ${name} to ${value}. ${note ?? ""}`);
      changed();
    } catch (error) {
      tell("problem", /** @type {Error} */ (error).message);
    }
  });
}

/** @param {Record<string, number>} values @param {string[]} named Those that are 0 until something sets them. */
export function showFlags(values, named) {
  const all = new Map([...named.map((name) => /** @type {const} */ ([name, 0])), ...Object.entries(values)]);
  show([...all].sort(([a], [b]) => compare(a, b)));
}

/** @param {[string, number]} first @returns {import("./dom.js").Row<[string, number]>} */
function flagRow([name]) {
  const value = make("span", "mono");
  const button = make("button", "line", make("span", "grow", name), value);
  button.title = name;
  button.onclick = () => {
    [nameBox.value, valueBox.value] = [name, value.textContent ?? ""];
    valueBox.focus();
    valueBox.select();
  };
  return { element: make("li", "", button), update: ([, number]) => setText(value, String(+number.toFixed(9))) };
}
