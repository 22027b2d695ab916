// What the current view holds, for the map, the contact list and the details. Only the server changes a contact.

import { emit, on } from "./bus.js";
import { movedOn, startHostTime } from "./host-time.js";

/**
 * @import {Contact, Ground, Laser, Mark, Picture} from "./types.js"
 * @typedef {Contact & {t: number, seenAt: number, slip: Ground, trail: (Ground & {t: number})[]}} Track `t` is on the
 *   host's clock and `seenAt` on the page's. `slip` is how far off the last guess was, and `trail` holds earlier
 *   reports, oldest first.
 */

export const SETTLE_MS = 600;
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
 * Where a track probably is. It eases onto each new report.
 * @param {Track} track
 * @param {number} now As from `performance.now()`.
 * @returns {Ground}
 */
export function reckon({ position, velocity, t, seenAt, slip }, now) {
  const { x, z } = movedOn(position, velocity, t, now);
  const unsettled = Math.min(1, Math.max(0, 1 - (now - seenAt) / SETTLE_MS));
  return { x: x + slip.x * unsettled, z: z + slip.z * unsettled };
}

/** Where a contact is drawn, lost or not. @param {string | null} unit @param {number} now */
export function drawnAt(unit, now) {
  const track = scene.tracks.get(unit ?? "");
  return track ? reckon(track, now) : scene.lost.get(unit ?? "")?.position;
}

export function startScene() {
  startHostTime();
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
function takePicture({ side, radar, t, contacts }) {
  const now = performance.now();
  // What another view saw is neither this one's trail nor its loss.
  const isSameView = side === scene.side && radar === scene.radar;
  const tracks = new Map(contacts.map((contact) =>
    [contact.unit, trackOf(contact, isSameView ? scene.tracks.get(contact.unit) : undefined, t, now)]));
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

/** @param {Contact} contact @param {Track | undefined} old @param {number} t @param {number} now @returns {Track} */
function trackOf(contact, old, t, now) {
  if (!old) return { ...contact, t, seenAt: now, slip: { x: 0, z: 0 }, trail: [] };
  const { x, z } = old.position;
  const trail = old.trail.filter((point) => t - point.t < TRAIL_SECONDS);
  const hasMoved = contact.position.x !== x || contact.position.z !== z;
  if (hasMoved && t - (trail.at(-1)?.t ?? -Infinity) > TRAIL_STEP_SECONDS) trail.push({ x, z, t });
  const [guess, truth] = [reckon(old, now), movedOn(contact.position, contact.velocity, t, now)];
  return { ...contact, t, seenAt: now, slip: { x: guess.x - truth.x, z: guess.z - truth.z }, trail };
}
