// Gathers contacts that would hide one another, so that the map can draw one symbol and a count.

import { reckon, scene } from "./scene.js";

/**
 * @import {Track} from "./scene.js"
 * @typedef {{left: number, top: number, tracks: Track[]}} Stack Its first track is the one that is drawn.
 */

const NEAR_PIXELS = 14;
const ROW = 4096;
const AROUND = [0, -1, 1, -ROW, ROW, -ROW - 1, -ROW + 1, ROW - 1, ROW + 1];

/**
 * Only contacts with the same symbol share a stack, so a hostile is never counted as a friend.
 * @param {import("./camera.js").Camera} camera
 * @param {number} now
 */
export function stacksInView(camera, now) {
  /** @type {Stack[]} */
  const stacks = [];
  /** @type {Map<number, Stack[]>} */
  const cells = new Map();
  for (const track of byImportance()) {
    const [left, top] = camera.toScreen(reckon(track, now));
    if (!camera.sees(left, top)) continue;
    const cell = Math.floor(top / NEAR_PIXELS) * ROW + Math.floor(left / NEAR_PIXELS);
    const near = stackNear(cells, cell, left, top, track.symbol);
    if (near) {
      near.tracks.push(track);
      continue;
    }
    const stack = { left, top, tracks: [track] };
    stacks.push(stack);
    cells.set(cell, [...(cells.get(cell) ?? []), stack]);
  }
  return stacks;
}

/** @param {Map<number, Stack[]>} cells @param {number} cell @param {number} left @param {number} top @param {string} symbol */
function stackNear(cells, cell, left, top, symbol) {
  for (const step of AROUND) {
    for (const stack of cells.get(cell + step) ?? []) {
      const isNear = (stack.left - left) ** 2 + (stack.top - top) ** 2 < NEAR_PIXELS ** 2;
      if (isNear && stack.tracks[0].symbol === symbol) return stack;
    }
  }
  return null;
}

function byImportance() {
  /** @type {Track[][]} */
  const [chosen, named, flying, rest] = [[], [], [], []];
  for (const track of scene.tracks.values()) {
    if (track.unit === scene.selected || track.unit === scene.followed) chosen.push(track);
    else if (track.label || track.player) named.push(track);
    else (track.kind === "plane" || track.kind === "helicopter" ? flying : rest).push(track);
  }
  return chosen.concat(named, flying, rest);
}

/**
 * The contact that a click chooses.
 * @param {Stack[]} stacks
 * @param {number} left
 * @param {number} top
 * @param {number} reach In pixels.
 * @param {string | null} after If this contact is in the stack, the next one is chosen.
 * @returns {string | null}
 */
export function unitAt(stacks, left, top, reach, after = null) {
  const away = (/** @type {Stack} */ stack) => Math.hypot(stack.left - left, stack.top - top);
  const [nearest] = stacks.filter((stack) => away(stack) < reach).sort((a, b) => away(a) - away(b));
  if (!nearest) return null;
  // Stacks of different symbols can lie on the same spot.
  const pile = stacks.filter((stack) => Math.hypot(stack.left - nearest.left, stack.top - nearest.top) < NEAR_PIXELS / 2);
  const units = pile.flatMap(({ tracks }) => tracks.map(({ unit }) => unit)).sort();
  const index = units.indexOf(after ?? "");
  return index < 0 ? nearest.tracks[0].unit : units[(index + 1) % units.length];
}
