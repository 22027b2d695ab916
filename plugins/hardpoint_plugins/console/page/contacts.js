// The contact list: the map's contents, for searching, the keyboard and screen readers.

import { emit, on } from "./bus.js";
import { byId, inputById, keyedList, make, setText } from "./dom.js";
import { dotted, whole } from "./format.js";
import { scene, select } from "./scene.js";
import { spriteOf } from "./symbols.js";

/** @import {Contact} from "./types.js" */

const MOST_ROWS = 100;
const { compare } = new Intl.Collator("en", { numeric: true });

export function startContacts() {
  const search = inputById("contact-search");
  const show = keyedList(byId("contacts"), (contact) => contact.unit, contactRow);
  const refresh = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = [...scene.tracks.values()].filter((contact) => words.every((word) => mentions(contact, word)));
    const shown = found.sort((a, b) => compare(a.side, b.side) || compare(a.unit, b.unit)).slice(0, MOST_ROWS);
    show(shown);
    const total = scene.tracks.size;
    setText(byId("contact-count"), shown.length < total ? `${shown.length} of ${whole(total)}` : whole(total));
  };
  search.oninput = refresh;
  on("scene", refresh);
}

/** @param {Contact} contact @param {string} word */
function mentions({ unit, label, type, kind, side, symbol, player }, word) {
  return dotted(unit, label, type, kind, side, symbol, player).toLowerCase().includes(word);
}

/** @param {Contact} first @returns {import("./dom.js").Row<Contact>} */
function contactRow({ unit }) {
  const [icon, name, about] = [make("canvas"), make("span", "grow"), make("span", "grow dim")];
  const button = make("button", "", icon, name, about);
  button.onclick = () => {
    select(unit);
    emit("locate", unit);
  };
  /** @type {HTMLCanvasElement | null} */
  let drawn = null;
  return {
    element: make("li", "", button),
    update(contact) {
      setText(name, dotted(unit, contact.label !== unit && contact.label));
      setText(about, dotted(contact.symbol, contact.type, contact.player));
      button.ariaPressed = String(unit === scene.selected);
      if (drawn === spriteOf(contact)) return;
      drawn = spriteOf(contact);
      icon.width = icon.height = drawn.width;
      icon.getContext("2d")?.drawImage(drawn, 0, 0);
    },
  };
}
