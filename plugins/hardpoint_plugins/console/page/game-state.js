// The header's word on a live game.

import { on } from "./bus.js";
import { byId, setText } from "./dom.js";
import { dotted } from "./format.js";

export function startGameState() {
  on("heartbeat", ({ game }) => {
    byId("game").hidden = !game;
    byId("app").dataset.game = byId("game").dataset.state = game ?? "";
    setText(byId("game"), `Game ${game === "down" ? "does not answer" : game}`);
  });
  on("status", ({ source }) => (byId("game").title = dotted(source?.address, source?.problem)));
}
