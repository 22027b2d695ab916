// What the current view holds, for the map, the contact list and the details. Only the server changes a contact.

import { emit, on } from "./bus.js";

/**
 * @import {Contact, Ground, Laser, Mark, Picture} from "./types.js"
 * @typedef {Contact & {seenAt: number, slip: Ground}} Track `slip` is how far off the last guess was.
 */

const LONGEST_GUESS_SECONDS = 4;
const SETTLE_SECONDS = 0.6;

export const scene = {
  side: "all",
  /** @type {Map<string, Track>} */
  tracks: new Map(),
  /** @type {Mark[]} */
  marks: [],
  /** @type {Laser[]} */
  lasers: [],
  /** @type {string | null} */
  selected: null,
};

/** @param {string | null} unit */
export function select(unit) {
  scene.selected = unit;
  emit("scene", null);
}

/**
 * Where a track probably is. It eases onto each new report, and stops if reports do.
 * @param {Track} track
 * @param {number} now As from `performance.now()`.
 * @returns {Ground}
 */
export function reckon({ position, velocity, seenAt, slip }, now) {
  const age = Math.min(Math.max(now - seenAt, 0) / 1000, LONGEST_GUESS_SECONDS);
  const unsettled = Math.max(0, 1 - age / SETTLE_SECONDS);
  return {
    x: position.x + velocity.x * age + slip.x * unsettled,
    z: position.z + velocity.z * age + slip.z * unsettled,
  };
}

export function startScene() {
  on("welcome", ({ side }) => change({ side, tracks: new Map(), marks: [], lasers: [] }));
  on("picture", (picture) => change({ side: picture.side, tracks: tracksOf(picture) }));
  on("marks", ({ marks }) => change({ marks }));
  on("lasers", ({ lasers }) => change({ lasers }));
  on("symbol", ({ unit, symbol, label }) => {
    Object.assign(scene.tracks.get(unit) ?? {}, { symbol, label });
    emit("scene", null);
  });
}

/** @param {Partial<typeof scene>} fields */
function change(fields) {
  Object.assign(scene, fields);
  emit("scene", null);
}

/** @param {Picture} picture */
function tracksOf({ contacts }) {
  const now = performance.now();
  return new Map(contacts.map((contact) => [contact.unit, follow(contact, scene.tracks.get(contact.unit), now)]));
}

/** @param {Contact} contact @param {Track | undefined} old @param {number} now @returns {Track} */
function follow(contact, old, now) {
  const { x, z } = contact.position;
  // A picture can repeat a report, which must not pull the track back.
  if (old?.position.x === x && old.position.z === z) return { ...contact, seenAt: old.seenAt, slip: old.slip };
  const guess = old ? reckon(old, now) : contact.position;
  return { ...contact, seenAt: now, slip: { x: guess.x - x, z: guess.z - z } };
}
