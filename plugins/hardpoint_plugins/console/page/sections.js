// The bar with which a small screen goes from one section to another.

import { byId } from "./dom.js";

export function startSections() {
  const buttons = [...byId("sections").querySelectorAll("button")];
  /** @param {string} section */
  const show = (section) => {
    byId("app").dataset.section = section;
    for (const button of buttons) button.ariaPressed = String(button.value === section);
  };
  for (const button of buttons) button.onclick = () => show(button.value);
  // A contact's details are on the map.
  byId("contacts").addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("button")) show("map");
  });
  byId("sign-out").addEventListener("click", () => show("map"));
  show("map");
}
