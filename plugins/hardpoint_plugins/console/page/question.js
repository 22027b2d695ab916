// Asks before an action. It stays open until the action is done, so a failure is told there and nothing typed is lost.

import { byId, inputById, make, setText } from "./dom.js";
import { toast } from "./toasts.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string[]} lines
 * @property {string} verb The button that agrees.
 * @property {{label: string, required: boolean}} [field]
 * @property {(typed: string) => Promise<string>} act Gives what to tell once it is done.
 */

// The second half of a double tap may land on the button that agrees.
const SECOND_TAP_MS = 500;

/** @param {Question} question */
export function ask({ title, lines, verb, field, act }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  const [form, input, problem] = [byId("question-form"), inputById("question-text"), byId("question-problem")];
  const [yes, no] = [make("button", "primary", verb), make("button", "", "Cancel")];
  const isStillAsked = () => dialog.open && yes.isConnected;
  no.type = "button";
  no.onclick = () => dialog.close();
  yes.disabled = true;
  setTimeout(() => (yes.disabled = false), SECOND_TAP_MS);
  setText(byId("question-title"), title);
  setText(problem, "");
  byId("question-lines").replaceChildren(...lines.map((line) => make("p", "", line)));
  byId("question-buttons").replaceChildren(no, yes);
  byId("question-field").hidden = !field;
  setText(byId("question-label"), field?.label ?? "");
  Object.assign(input, { value: "", required: Boolean(field?.required) });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (yes.ariaBusy) return;
    yes.ariaBusy = "true";
    setText(problem, "");
    setText(no, "Close"); // It is too late to cancel.
    try {
      toast(await act(input.value.trim()), "dim");
      if (isStillAsked()) dialog.close();
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (isStillAsked()) setText(problem, message);
      else toast(message);
    }
    yes.ariaBusy = null;
  };
  dialog.showModal();
  (field?.required ? input : no).focus();
}
