// A player's menu, to click as they would.

import { act, call } from "./api.js";
import { on } from "./bus.js";
import { byId, keyedList, make, onPress, selectById, targetList } from "./dom.js";

/** @import {MenuItem} from "./admin-types.js" */

const POLL_MS = 1500;

export function startMenus() {
  const chooser = selectById("menu-player");
  const targets = targetList(chooser, "left");
  let askedAt = -Infinity;
  const chosen = () => (targets.hasGone() ? "" : chooser.value);

  const refresh = async () => {
    const player = chosen();
    askedAt = performance.now();
    // A failure here is a player who left or a broken connection, and the next status shows either.
    const reply = player ? await call(`menu?${new URLSearchParams({ player })}`).catch(() => null) : { items: [] };
    if (reply && player === chosen()) show(reply.items);
  };
  const show = menuLevel(byId("menu"), async ({ path }) => {
    await act("click", { player: chooser.value, path }, `Pressed ${path.join(" / ")}.`);
    await refresh();
  });

  // The server does not announce a changed menu, so it is asked while the menu is in sight.
  on("status", ({ players }) => {
    targets.show(players.map(({ player }) => [player]));
    if (!chosen()) show([]);
    if (!byId("menu-tab").hidden && performance.now() - askedAt > POLL_MS) refresh();
  });
  chooser.onchange = () => {
    show([]); // Or a press on the last player's menu would be made for this one.
    refresh();
  };
}

/**
 * @param {HTMLElement} list
 * @param {(item: MenuItem) => Promise<void>} press
 * @returns {(items: MenuItem[]) => void}
 */
function menuLevel(list, press) {
  return keyedList(list, (item) => `${Boolean(item.items?.length)} ${item.label}`, (item) => {
    if (!item.items?.length) {
      const button = make("button", "", item.label);
      onPress(button, () => press(item));
      return { element: make("li", "", button) };
    }
    const inner = make("ul");
    const showInner = menuLevel(inner, press);
    return {
      element: make("li", "", make("details", "", make("summary", "", item.label), inner)),
      update: ({ items = [] }) => showInner(items),
    };
  });
}
