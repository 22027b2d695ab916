// The host's clock, carried on between its reports. All that moves on the map moves by it.

import { on } from "./bus.js";

/** @import {Ground} from "./types.js" */

const LONGEST_SILENCE_MS = 1000;
const LONGEST_GUESS_SECONDS = 30;
const STOPPED = { t: 0, speed: 0, heardAt: 0, floor: 0 };

let clock = STOPPED;

export function startHostTime() {
  on("welcome", () => (clock = STOPPED));
  on("time", ({ t, speed }) => {
    const heardAt = performance.now();
    // After a late report the map waits for the host, and does not go back. Only a pause is exact.
    clock = { t, speed, heardAt, floor: speed && t >= clock.t ? hostTime(heardAt) : t };
  });
}

/** In seconds. @param {number} now As from `performance.now()`. */
export function hostTime(now) {
  const { t, speed, heardAt, floor } = clock;
  return Math.max(floor, t + (speed * Math.min(now - heardAt, LONGEST_SILENCE_MS)) / 1000);
}

/**
 * Where something is by now.
 * @param {Ground} point @param {Ground | null} velocity @param {number | null} t When it was there. @param {number} now
 * @returns {Ground}
 */
export function movedOn({ x, z }, velocity, t, now) {
  if (!velocity || t === null) return { x, z };
  const seconds = Math.min(Math.max(hostTime(now) - t, 0), LONGEST_GUESS_SECONDS);
  return { x: x + velocity.x * seconds, z: z + velocity.z * seconds };
}
