// The bar that goes from one section to another. A wide screen shows all at once, but for the map or the story.

import { emit, on } from "./bus.js";
import { byId } from "./dom.js";

export function startSections() {
  for (const button of byId("sections").querySelectorAll("button")) button.onclick = () => showSection(button.value);
  // A contact's details are on the map.
  on("locate", () => showSection("map"));
  byId("sign-out").addEventListener("click", () => showSection("map"));
  showSection("map");
}

/** @param {string} section */
export function showSection(section) {
  byId("app").dataset.section = section;
  for (const button of byId("sections").querySelectorAll("button")) button.ariaPressed = String(button.value === section);
  emit("section", section);
}

/** @param {HTMLElement} element */
export const isInSight = (element) => !document.hidden && element.offsetParent !== null && getComputedStyle(element).visibility === "visible";
