// A player's menu, to click as they would.

import { act, call } from "./api.js";
import { on } from "./bus.js";
import { byId, keyedList, make, onPress, optionList, selectById } from "./dom.js";

/** @import {MenuItem} from "./admin-types.js" */

const POLL_MS = 1500;

export function startMenus() {
  const chooser = selectById("menu-player");
  const showPlayers = optionList(chooser);
  let askedAt = -Infinity;

  const refresh = async () => {
    const player = chooser.value;
    askedAt = performance.now();
    // A failure here is a player who left or a broken connection, and the next status shows either.
    const reply = player ? await call(`menu?${new URLSearchParams({ player })}`).catch(() => null) : { items: [] };
    if (reply && player === chooser.value) show(reply.items);
  };
  const show = menuLevel(byId("menu"), async ({ path }) => {
    await act("click", { player: chooser.value, path }, `Pressed ${path.join(" / ")}.`);
    await refresh();
  });

  // The server does not announce a changed menu, so it is asked while the menu is in sight.
  on("status", ({ players }) => {
    showPlayers(players.map(({ player }) => [player]));
    if (!byId("menu-tab").hidden && performance.now() - askedAt > POLL_MS) refresh();
  });
  chooser.onchange = refresh;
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
