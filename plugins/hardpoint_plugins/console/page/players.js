// Who is connected, with the buttons that message or kick them.

import { call } from "./api.js";
import { on } from "./bus.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { dotted } from "./format.js";
import { ask } from "./question.js";

/** @import {Player} from "./admin-types.js" */

export function startPlayers() {
  const show = keyedList(byId("players"), ({ player }) => player, playerCard);
  on("status", ({ connected }) => {
    show(connected);
    setText(byId("player-count"), connected.length ? String(connected.length) : "");
  });
}

/** @param {Player} first @returns {import("./dom.js").Row<Player>} */
function playerCard({ player }) {
  const [message, kick] = [make("button", "live-only", "Message"), make("button", "live-only", "Kick")];
  const [name, about] = [make("strong", "name", player), make("p", "dim")];
  message.ariaLabel = `Write to ${player}`;
  kick.ariaLabel = `Kick ${player}`;
  message.onclick = () => ask({
    title: `Write to ${player}`,
    lines: ["Other players and controllers do not see it."],
    field: { label: "Text", required: true },
    verb: "Send",
    async act(text) {
      if (!text) throw new Error("Type the message first.");
      await call("message", { player, text });
      return `Sent to ${player}.`;
    },
  });
  kick.onclick = () => ask({
    title: `Kick ${player}?`,
    lines: ["They are thrown off the server, and may come back."],
    field: { label: "Reason, which they see", required: false },
    verb: "Kick",
    act: (reason) => call("kick", { player, reason }).then(() => `Kicked ${player}.`),
  });
  return {
    element: make("li", "", make("div", "line", name, message, kick), about),
    update({ side, unit, roles }) {
      name.dataset.side = side;
      setText(about, dotted(side, unit ? `in ${unit}` : "in no unit", roles.join(", ")));
    },
  };
}
