// The mission's clock, peers and milestones.

import { act } from "./api.js";
import { on } from "./bus.js";
import { byId, keyedList, make, onPress, setText } from "./dom.js";
import { clock, dotted } from "./format.js";

/** @import {Milestone} from "./types.js" */
/** @typedef {Milestone & {current: boolean, progress: number}} Leg `progress` is towards the next, from 0 to 1. */

export function startTimeline() {
  const showPeers = keyedList(byId("peers"), (peer) => peer.text, peerChip);
  const showLegs = keyedList(byId("milestones"), (leg) => leg.name, legRow);
  /** @type {string | undefined} */
  let followed;
  new ResizeObserver(showCurrent).observe(byId("milestones"));
  on("status", ({ t, mission_time, peer, peers, commander, milestones }) => {
    const now = mission_time ?? t;
    setText(byId("clock"), `T+${clock(now)}`);
    showPeers([...new Set([peer, ...peers])].map((id) => ({
      text: dotted(`#${id}`, id === peer && "this host", id === commander && "commander"),
      commands: id === commander,
    })));
    const current = milestones.filter(({ reached }) => reached).sort((a, b) => (a.at ?? 0) - (b.at ?? 0)).at(-1);
    showLegs(milestones.map((milestone, index) => {
      const began = milestone.at ?? now;
      const length = (milestones[index + 1]?.at ?? Infinity) - began;
      const progress = milestone.reached ? Math.min(1, length > 0 ? (now - began) / length : 1) : 0;
      return { ...milestone, progress, current: milestone === current };
    }));
    // Only at a change, so that the reader can scroll to the others meanwhile.
    if (current?.name !== followed) showCurrent();
    followed = current?.name;
  });
}

/** Scrolls the strip alone, where `scrollIntoView` would also move a narrow page. */
function showCurrent() {
  const strip = byId("milestones");
  const leg = (strip.querySelector("[aria-current]") ?? strip.firstElementChild)?.getBoundingClientRect();
  if (leg) strip.scrollLeft += leg.left - strip.getBoundingClientRect().left - Math.max(0, strip.clientWidth - leg.width) / 4;
}

/** @param {{text: string, commands: boolean}} peer */
function peerChip({ text, commands }) {
  const element = make("li", "chip", text);
  element.dataset.commander = String(commands);
  return { element };
}

/** @param {Leg} first @returns {import("./dom.js").Row<Leg>} */
function legRow(first) {
  const { name } = first;
  let due = first.at;
  const time = make("span", "dim");
  const waiting = make("small", "dim");
  const reach = make("button", "", "Reach");
  reach.ariaLabel = `Reach ${name}`;
  onPress(reach, async () => {
    if (due !== null && !confirm(`Move mission time on to ${clock(due)}, to reach ${name}? This cannot be undone.`)) return;
    await act("milestone", { name }, `Reaching ${name}.`);
  });
  const element = make("li", "", time, make("span", "grow", name, waiting, reach));
  return {
    element,
    update({ at, reached, waits_for, progress, current }) {
      due = at;
      const condition = !reached && waits_for ? `waits for: ${waits_for}` : "";
      setText(time, at === null ? "" : clock(at));
      setText(waiting, condition);
      element.title = dotted(name, reached ? "reached" : condition || "to come");
      reach.hidden = reached;
      reach.title = at === null ? "Reach it now, without its condition" : `Move mission time on to ${clock(at)}`;
      element.ariaCurrent = current ? "step" : null;
      element.dataset.reached = String(reached);
      element.style.setProperty("--progress", `${progress * 100}%`);
    },
  };
}
