// The dialog in which the admin sees and changes a mod's settings.

import { call } from "./api.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { dotted } from "./format.js";
import { toast } from "./toasts.js";

/**
 * @typedef {object} Setting
 * @property {string[]} key
 * @property {"text" | "switch" | "toml"} kind
 * @property {string | null} value
 * @property {string | null} default
 * @property {boolean} secret
 * @property {boolean} empty
 * @property {boolean} custom
 * @property {boolean} overridden
 * @property {boolean} in_force
 * @typedef {{file: string | null, settings: Setting[]}} Settings
 * @typedef {(key: string[], value: string | null) => Promise<{outcome: string, message: string, put_back: boolean}>} Save
 */

/** @param {string} mod */
export function settingsButton(mod) {
  const button = make("button", "", "Settings");
  button.ariaLabel = `Settings of ${mod}`;
  button.onclick = () => open(mod).catch((error) => toast(error.message));
  return button;
}

/** @param {string} mod */
async function open(mod) {
  const route = `mods/${encodeURIComponent(mod)}/settings`;
  /** @type {Settings} */
  const { file, settings } = await call(route);
  const list = make("ul", "scroll cards");
  list.dataset.empty = "This mod has no settings.";
  /** @type {Save} */
  const save = async (key, value) => {
    const reply = await call(route, { key, value });
    show(reply.settings);
    return reply;
  };
  /** @type {(settings: Setting[]) => void} */
  const show = keyedList(list, (each) => JSON.stringify(each.key), (each) => settingRow(each, file ? save : null));
  show(settings);
  setText(byId("settings-title"), `Settings of ${mod}`);
  setText(byId("settings-file"), file ? `Changes are saved to ${file}.` : "This run has no mission.toml to save beside.");
  const dialog = /** @type {HTMLDialogElement} */ (byId("settings"));
  dialog.querySelector("ul")?.remove();
  dialog.append(list);
  dialog.showModal();
}

/** @param {Setting} setting */
function fieldFor({ kind, secret, value }) {
  if (kind === "switch") return make("select", "", new Option("true"), new Option("false"));
  const field = value?.includes("\n") ? make("textarea", "mono") : make("input", "mono");
  field.spellcheck = false;
  field.autocapitalize = "off";
  field.autocomplete = secret ? "new-password" : "off";
  return field;
}

/** @param {Setting} first @param {Save | null} save @returns {import("./dom.js").Row<Setting>} */
function settingRow(first, save) {
  const name = first.key.join(".");
  const [field, about, result] = [fieldFor(first), make("p", "dim"), make("p", "result")];
  const [submit, reset] = [make("button", "", "Save"), make("button", "", "Use default")];
  field.ariaLabel = name;
  submit.ariaLabel = `Save ${name}`;
  reset.ariaLabel = `Use default for ${name}`;
  reset.type = "button";
  result.role = "status";
  field.disabled = submit.hidden = !save;
  const form = make("form", "line", field, submit, reset);
  let [edited, busy, latest] = [false, false, first];
  field.oninput = () => (edited = true);

  /** @param {string} outcome @param {string} message @param {boolean} isWrong */
  function tell(outcome, message, isWrong = outcome === "unsaved") {
    result.dataset.outcome = outcome;
    field.ariaInvalid = String(isWrong);
    setText(result, message);
  }

  /** @param {string | null} value */
  async function send(value) {
    if (busy || !save) return;
    busy = true;
    tell("saving", "Saving…");
    try {
      const typed = field.value;
      const { outcome, message, put_back } = await save(first.key, value);
      if (!put_back && field.value === typed) edited = false;
      update(latest);
      tell(outcome, message, put_back && value !== null);
    } catch (error) {
      tell("unsaved", /** @type {Error} */ (error).message);
    }
    busy = false;
  }

  /** @param {Setting} setting */
  function update(setting) {
    const { secret, empty, custom, overridden } = (latest = setting);
    if (!edited) field.value = setting.value ?? "";
    if (field instanceof HTMLInputElement) {
      field.type = secret ? "password" : "text";
      field.placeholder = secret ? (empty ? "Not set" : "Hidden. Type to replace it") : "";
    }
    if (!custom && document.activeElement === reset) field.focus();
    reset.hidden = !custom;
    setText(about, dotted(
      secret && "Secret",
      custom && setting.default !== null && `Default: ${setting.default || "empty"}`,
      overridden && "Given by --set",
      !setting.in_force && "Not in force",
    ));
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    // A secret's box starts empty, so a stray Enter would erase it.
    if (latest.secret && !edited) tell("waiting", "Nothing was saved. Type the new value first.");
    else send(field.value);
  };
  reset.onclick = () => send(null);
  return { element: make("li", "", make("strong", "", name), form, about, result), update };
}
