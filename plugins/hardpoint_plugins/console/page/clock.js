// The header's clock and peers.

import { on } from "./bus.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { clock, dotted } from "./format.js";

export function startClock() {
  const showPeers = keyedList(byId("peers"), (peer) => peer.text, peerChip);
  on("clock", ({ mission_time }) => setText(byId("clock"), `T+${clock(mission_time)}`));
  on("status", ({ mission_time, peer, peers, commander }) => {
    setText(byId("clock"), `T+${clock(mission_time)}`);
    const all = [...new Set([peer, ...peers])];
    byId("peers").hidden = all.length === 1;
    showPeers(all.map((id) => ({
      text: dotted(`Peer ${id}`, id === peer && "this host", id === commander && "commander"),
      commands: id === commander,
    })));
  });
}

/** @param {{text: string, commands: boolean}} peer */
function peerChip({ text, commands }) {
  const element = make("li", "chip", text);
  element.dataset.commander = String(commands);
  return { element };
}
