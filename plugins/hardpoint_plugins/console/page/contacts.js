// The contact list: the map's contents, for searching, the keyboard and screen readers.

import { emit, on } from "./bus.js";
import { byId, inputById, keyedList, make, setText } from "./dom.js";
import { dotted, whole } from "./format.js";
import { spendPress } from "./presses.js";
import { scene, select } from "./scene.js";
import { searchFor } from "./search.js";
import { isInSight } from "./sections.js";
import { spriteOf } from "./symbols.js";

/** @import {Contact} from "./types.js" */

// Only the rows around those in sight exist. Blank space stands in for the rest, so the list scrolls through them all.
const MOST_ROWS = 100;
const ROWS_ABOVE = 20;
const { compare } = new Intl.Collator("en", { numeric: true });

export function startContacts() {
  const search = inputById("contact-search");
  const list = byId("contacts");
  const show = keyedList(list, (contact) => contact.unit, contactRow);
  /** @type {Contact[]} */
  let sorted = [];
  /** @type {Contact[]} */
  let found = [];
  let rowHeight = 0;

  const showRows = () => {
    const inSight = rowHeight ? Math.floor(list.scrollTop / rowHeight) : 0;
    const first = Math.max(0, Math.min(inSight - ROWS_ABOVE, found.length - MOST_ROWS));
    const shown = found.slice(first, first + MOST_ROWS);
    show(shown);
    [...list.children].forEach((row, index) => {
      [row.ariaPosInSet, row.ariaSetSize] = [String(first + index + 1), String(found.length)];
    });
    list.style.setProperty("--above", String(first));
    list.style.setProperty("--below", String(found.length - first - shown.length));
    rowHeight = list.firstElementChild?.getBoundingClientRect().height || rowHeight;
    list.style.setProperty("--row", `${rowHeight}px`);
  };
  const refresh = () => {
    sorted = inOrder(sorted);
    const [isSearching, matches] = [search.value.trim() !== "", searchFor(search.value)];
    const all = isSearching ? [...sorted, ...scene.lost.values()] : sorted;
    found = isSearching ? all.filter((contact) => matches(wordsOf(contact))) : all;
    setText(byId("contact-count"), isSearching ? `${whole(found.length)} of ${whole(all.length)} match` : whole(all.length));
    list.dataset.empty = all.length ? "No contact matches." : "No contacts.";
    showRows();
  };
  search.oninput = () => {
    list.scrollTop = 0;
    refresh();
  };
  list.onscroll = showRows;
  new ResizeObserver(() => requestAnimationFrame(showRows)).observe(list);
  on("scene", refresh);
}

/** Starts from the last order, because sorting what is nearly sorted is quick. @param {Contact[]} before */
function inOrder(before) {
  const units = new Set([...before.map(({ unit }) => unit), ...scene.tracks.keys()]);
  const contacts = [...units].flatMap((unit) => scene.tracks.get(unit) ?? []);
  return contacts.sort((a, b) => (a.side === b.side ? compare(a.unit, b.unit) : compare(a.side, b.side)));
}

/** @param {Contact} contact */
function wordsOf({ unit, label, group, type, kind, side, symbol, player }) {
  return dotted(unit, label, group, type, kind, side, symbol, player, scene.lost.has(unit) && "lost");
}

/** @param {Contact} first @returns {import("./dom.js").Row<Contact>} */
function contactRow({ unit }) {
  const [icon, name, about] = [make("canvas"), make("span", "grow"), make("span", "grow dim")];
  const button = make("button", "", icon, name, about);
  button.onclick = () => {
    select(unit);
    emit("locate", unit);
    if (!isInSight(button)) spendPress(); // On a phone, the map has taken the list's place.
  };
  /** @type {ImageBitmap | null} */
  let drawn = null;
  return {
    element: make("li", "", button),
    update(contact) {
      setText(name, dotted(unit, contact.label !== unit && contact.label));
      setText(about, dotted(scene.lost.has(unit) && "Lost", contact.symbol, contact.type, contact.player));
      button.title = `${name.textContent}\n${about.textContent}`;
      button.ariaPressed = String(unit === scene.selected);
      if (drawn === spriteOf(contact)) return;
      drawn = spriteOf(contact);
      icon.width = icon.height = drawn.width;
      icon.getContext("2d")?.drawImage(drawn, 0, 0);
    },
  };
}
