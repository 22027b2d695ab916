// What the current view holds, for the map, the contact list and the details. Only the server changes a contact.

import { emit, on } from "./bus.js";

/**
 * @import {Contact, Ground, Laser, Mark, Picture} from "./types.js"
 * @typedef {Contact & {seenAt: number, slip: Ground, trail: (Ground & {at: number})[]}} Track `slip` is how far off
 *   the last guess was, and `trail` holds earlier reports, oldest first.
 */

const LONGEST_GUESS_SECONDS = 4;
const SETTLE_SECONDS = 0.6;
const TRAIL_SECONDS = 30;
const TRAIL_STEP_SECONDS = 1.5;
export const LOST_SECONDS = 60;

export const scene = {
  side: "all",
  /** @type {string | null} */
  radar: null,
  /** @type {Map<string, Track>} */
  tracks: new Map(),
  /** Those that have lately left this view, as they were last reported. @type {Map<string, Track & {lostAt: number}>} */
  lost: new Map(),
  /** @type {Mark[]} */
  marks: [],
  /** @type {Laser[]} */
  lasers: [],
  /** @type {string | null} */
  selected: null,
  /** @type {string | null} */
  followed: null,
};

/** @param {string | null} unit */
export function select(unit) {
  scene.selected = unit;
  emit("scene", null);
}

/** @param {string | null} unit */
export function follow(unit) {
  change({ followed: unit });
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
  on("welcome", ({ side }) => change({ side, tracks: new Map(), lost: new Map(), marks: [], lasers: [] }));
  on("picture", takePicture);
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
function takePicture({ side, radar, contacts }) {
  const now = performance.now();
  // What another view saw is neither this one's trail nor its loss.
  const isSameView = side === scene.side && radar === scene.radar;
  const tracks = new Map(contacts.map((contact) =>
    [contact.unit, trackOf(contact, isSameView ? scene.tracks.get(contact.unit) : undefined, now)]));
  const lost = isSameView ? lostSince(tracks, now) : new Map();
  const followed = tracks.has(scene.followed ?? "") || lost.has(scene.followed) ? scene.followed : null;
  change({ side, radar, tracks, lost, followed });
}

/** @param {Map<string, Track>} tracks The new ones. @param {number} now */
function lostSince(tracks, now) {
  const lost = new Map([...scene.lost].filter(([unit, { lostAt }]) => !tracks.has(unit) && now - lostAt < LOST_SECONDS * 1000));
  for (const [unit, track] of scene.tracks) if (!tracks.has(unit)) lost.set(unit, { ...track, lostAt: now });
  return lost;
}

/** @param {Contact} contact @param {Track | undefined} old @param {number} now @returns {Track} */
function trackOf(contact, old, now) {
  if (!old) return { ...contact, seenAt: now, slip: { x: 0, z: 0 }, trail: [] };
  const { x, z } = contact.position;
  const trail = old.trail.filter(({ at }) => now - at < TRAIL_SECONDS * 1000);
  // A picture can repeat a report, which must not pull the track back.
  if (old.position.x === x && old.position.z === z) return { ...contact, seenAt: old.seenAt, slip: old.slip, trail };
  if (now - (trail.at(-1)?.at ?? -Infinity) > TRAIL_STEP_SECONDS * 1000) {
    trail.push({ x: old.position.x, z: old.position.z, at: now });
  }
  const guess = reckon(old, now);
  return { ...contact, seenAt: now, slip: { x: guess.x - x, z: guess.z - z }, trail };
}
