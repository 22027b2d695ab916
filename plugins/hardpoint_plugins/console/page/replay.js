// A replay's controls. They only ask: what they show is what the host reports.

import { call } from "./api.js";
import { on } from "./bus.js";
import { byId, inputById, optionList, selectById, setText } from "./dom.js";
import { clock } from "./format.js";
import { followMoments, startMoments } from "./replay-moments.js";
import { toast } from "./toasts.js";

/** @import {Replay} from "./admin-types.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 30, 100];
// Going back starts the replay again, so a run of arrow keys counts as one move.
const SETTLE_MS = 350;
const RETRY_MS = 250;
const [play, slider, speedBox] = [byId("replay-play"), inputById("replay-time"), selectById("replay-speed")];
const showSpeeds = optionList(speedBox);
/** @type {Replay | null} */
let replay = null;
let end = 0;
let isHeld = false;
let hasOwnSpeed = false;
let isGone = false;
let orders = 0;

export function startReplay() {
  let settling = 0;
  on("status", (status) => status.replay && show(status.replay));
  on("connection", (state) => {
    isGone = state === "silent";
    if (state === "connecting" && replay) show({ ...replay, t: replay.start, state: "going" });
  });
  startMoments(steer, (time) => (end = time));
  play.onclick = () => {
    if (replay?.state === "ended") steer({ action: "goto", to: replay.start });
    else steer(replay?.state === "paused" ? { action: "resume", speed: Number(speedBox.value) } : { action: "pause" });
  };
  byId("replay-step").onclick = () => steer({ action: "step" });
  speedBox.onchange = () => {
    hasOwnSpeed = true; // While it is paused, the choice waits for Play.
    if (replay?.state === "playing") steer({ action: "resume", speed: Number(speedBox.value) });
  };
  slider.oninput = () => {
    isHeld = true;
    clearTimeout(settling);
    settling = 0;
    setText(byId("replay-reading"), `Go to ${clock(slider.valueAsNumber)}`);
  };
  slider.onpointerup = slider.onpointercancel = slider.onkeyup = slider.onblur = slider.onchange = () => {
    clearTimeout(settling);
    if (!isHeld) return;
    const timer = (settling = setTimeout(async () => {
      await steer({ action: "goto", to: slider.valueAsNumber });
      if (settling === timer) isHeld = false;
    }, SETTLE_MS));
  };
}

/** @param {{action: string, speed?: number, to?: number}} order @returns {Promise<boolean>} Whether it was taken. */
async function steer(order) {
  const number = ++orders;
  let reply;
  // While it starts again to go back, nothing answers. The last order waits for it.
  while (number === orders && !(reply = await call("replay", order).catch((error) => error)).replay) {
    if (reply.cause || isGone) {
      toast(reply.message);
      return false;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  if (order.speed) hasOwnSpeed = false;
  if (reply?.replay) show(reply.replay);
  return Boolean(reply?.replay);
}

/** @param {Replay} latest */
function show(latest) {
  const { t, state, speed, start, going_to, left_record_at } = (replay = latest);
  byId("replay").hidden = false;
  followMoments(latest);
  setText(play, { paused: "Play", ended: "To start" }[state] ?? "Pause");
  showSpeeds([...new Set([...SPEEDS, speed])].sort((a, b) => a - b).map((each) => [String(each), `${each}×`]));
  if (!hasOwnSpeed) speedBox.value = String(speed);
  byId("replay-left").hidden = left_record_at === null;
  const bar = /** @type {HTMLProgressElement} */ (byId("replay-progress"));
  bar.hidden = state !== "going";
  // On the way back, the old host's time is still past the goal.
  bar.value = going_to === null || t > going_to ? 0 : (t - start) / (going_to - start || 1);
  if (isHeld) return;
  Object.assign(slider, { min: start, max: Math.max(end, t), value: going_to ?? t, ariaValueText: clock(going_to ?? t) });
  const going = `Going to ${clock(going_to ?? 0)}… ${Math.floor(bar.value * 100)}%`;
  const exact = state === "paused" ? (t % 1 + 1e-6).toFixed(3).slice(1, 4) : "";
  const place = state === "ended" ? `Ended at ${clock(t)}` : `${clock(t)}${exact} of ${clock(Math.max(end, t))}`;
  setText(byId("replay-reading"), state !== "going" ? place : going_to === null ? "Going…" : going);
}
