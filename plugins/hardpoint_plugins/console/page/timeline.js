// The mission's clock, peers and milestones.

import { on } from "./bus.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { clock, dotted } from "./format.js";

/** @typedef {import("./types.js").Milestone & {progress: number}} Leg `progress` is towards the next, from 0 to 1. */

export function startTimeline() {
  const showPeers = keyedList(byId("peers"), (peer) => peer.text, peerChip);
  const showLegs = keyedList(byId("milestones"), (leg) => leg.name, legRow);
  on("status", ({ t, mission_time, peer, peers, commander, milestones }) => {
    const now = mission_time ?? t;
    setText(byId("clock"), `T+${clock(now)}`);
    showPeers([...new Set([peer, ...peers])].map((id) => ({
      text: dotted(`#${id}`, id === peer && "this host", id === commander && "commander"),
      commands: id === commander,
    })));
    showLegs(milestones.map((milestone, index) => {
      const length = (milestones[index + 1]?.at ?? Infinity) - milestone.at;
      const progress = milestone.reached ? Math.min(1, length ? (now - milestone.at) / length : 1) : 0;
      return { ...milestone, progress };
    }));
  });
}

/** @param {{text: string, commands: boolean}} peer */
function peerChip({ text, commands }) {
  const element = make("li", "chip", text);
  element.dataset.commander = String(commands);
  return { element };
}

/** @param {Leg} first @returns {import("./dom.js").Row<Leg>} */
function legRow({ name }) {
  const time = make("span", "dim");
  const element = make("li", "", time, make("span", "grow", name));
  return {
    element,
    update({ at, reached, progress }) {
      setText(time, clock(at));
      element.title = dotted(name, reached ? "reached" : "to come");
      element.dataset.reached = String(reached);
      element.style.setProperty("--progress", `${progress * 100}%`);
    },
  };
}
