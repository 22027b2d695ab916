// Zones, weapons in flight, smoke and flares. The server sends only those that this view may see.

import { emit, on } from "./bus.js";
import { RANKS } from "./labels.js";
import { forbiddenIn } from "./rules.js";
import { scene } from "./scene.js";
import { colorOf } from "./symbols.js";

/**
 * @import {Effect, Ground, Weapon, Zone} from "./types.js"
 * @import {Frame} from "./layers.js"
 */

const TURN = 2 * Math.PI;
const ZONE = "#b9a7f0";
const RULE = "#ffa94d";
const SMALLEST_NAMED_ZONE_PIXELS = 8;
const LARGEST_DASHED_PIXELS = 5000; // A browser works out every dash, in sight or not.
const LONGEST_GUESS_SECONDS = 1;
/** @type {Record<string, string>} */
const EFFECT_COLORS = {
  red: "#ff6b63", blue: "#6aa5ff", green: "#62d996", yellow: "#f3dd6b", orange: "#ffa94d", white: "#ffffff",
};
const DART = new Path2D("M0-7 3.5 5 0 2.5-3.5 5Z");
const PLUME = new Path2D("M0 0-4-8a4.5 4.5 0 0 1-1-8a5.5 5.5 0 0 1 10.5-1a4.6 4.6 0 0 1-1.5 9Z");
const STAR = new Path2D("M0-9 2-2 9 0 2 2 0 9-2 2-9 0-2-2Z");

let zones = { all: /** @type {Zone[]} */ ([]), at: 0 };
let weapons = { all: /** @type {Weapon[]} */ ([]), at: 0 };
/** @type {Effect[]} */
let effects = [];
let viewer = "blue";

export function startOverlays() {
  on("zones", (news) => (zones = { all: news.zones, at: performance.now() }));
  on("weapons", (news) => (weapons = { all: news.weapons, at: performance.now() }));
  on("effects", (news) => (effects = withoutTwins(news.effects)));
  on("picture", ({ side }) => (viewer = side === "all" ? "blue" : side));
  for (const topic of /** @type {const} */ (["zones", "weapons", "effects"])) on(topic, () => emit("overlays", null));
}

/** Several flares from one spot would only repeat a label. @param {Effect[]} all */
const withoutTwins = (all) => [...new Map(all.map((effect) => [JSON.stringify(effect), effect])).values()];

/** In metres a second, so that the map redraws often enough. */
export const fastestWeapon = () =>
  weapons.all.reduce((top, { velocity }) => Math.max(top, Math.hypot(velocity.x, velocity.z)), 0);

/** @param {Frame} frame */
export function drawOverlays(frame) {
  for (const draw of [drawZones, drawEffects, drawWeapons]) {
    frame.pen.save();
    draw(frame);
    frame.pen.restore();
  }
}

/** @param {Frame} frame */
function drawZones({ pen, camera, labels, now }) {
  pen.lineWidth = 1;
  for (const zone of zones.all) {
    const place = (/** @type {Ground} */ point) => camera.toScreen(movedOn(point, zone.velocity, now - zones.at));
    const [left, top] = place(zone);
    const spokes = zone.corners.map(({ x, z }) => Math.hypot(x - zone.x, z - zone.z));
    const reach = (spokes.length ? Math.max(...spokes) : zone.radius) * camera.scale;
    if (!camera.sees(left, top, reach)) continue;
    const forbidden = scene.side === "all" && forbiddenIn(zone.name);
    const ink = forbidden ? RULE : ZONE;
    pen.strokeStyle = forbidden ? ink : `${ink}99`;
    pen.fillStyle = `${ink}0f`;
    pen.setLineDash(forbidden && reach < LARGEST_DASHED_PIXELS ? [6, 4] : []);
    pen.beginPath();
    if (spokes.length) for (const corner of zone.corners) pen.lineTo(...place(corner));
    else pen.arc(left, top, reach, 0, TURN);
    pen.closePath();
    pen.fill();
    pen.stroke();
    if (reach < SMALLEST_NAMED_ZONE_PIXELS || !camera.sees(left, top)) continue;
    labels.add(zone.name, left, top, ink, RANKS.zone);
    if (forbidden) labels.add(forbidden, left, top, ink, RANKS.zone);
  }
}

/** @param {Frame} frame */
function drawEffects({ pen, camera, labels }) {
  for (const { kind, position, color } of effects) {
    const [left, top] = camera.toScreen(position);
    if (!camera.sees(left, top)) continue;
    const ink = EFFECT_COLORS[color] ?? EFFECT_COLORS.white;
    stamp(pen, kind === "smoke" ? PLUME : STAR, left, top, 0, ink);
    labels.add(`${color} ${kind}`, left, top, ink, RANKS.effect);
  }
}

/** @param {Frame} frame */
function drawWeapons({ pen, camera, labels, now }) {
  for (const { weapon, side, position, velocity } of weapons.all) {
    const [left, top] = camera.toScreen(movedOn(position, velocity, now - weapons.at));
    if (!camera.sees(left, top)) continue;
    const ink = colorOf(!side ? "unknown" : side === viewer ? "friend" : side === "neutral" ? "neutral" : "hostile");
    stamp(pen, DART, left, top, Math.atan2(velocity.z, velocity.x), ink);
    labels.add(weapon, left, top, ink, RANKS.weapon);
  }
}

/** @param {Ground} point @param {Ground | null} velocity @param {number} milliseconds @returns {Ground} */
function movedOn(point, velocity, milliseconds) {
  if (!velocity) return point;
  const seconds = Math.min(Math.max(milliseconds, 0) / 1000, LONGEST_GUESS_SECONDS);
  return { x: point.x + velocity.x * seconds, z: point.z + velocity.z * seconds };
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Path2D} shape @param {number} left @param {number} top
 * @param {number} angle @param {string} ink
 */
function stamp(pen, shape, left, top, angle, ink) {
  pen.save();
  pen.translate(left, top);
  pen.rotate(angle);
  Object.assign(pen, { fillStyle: ink, strokeStyle: "#0b1016", lineWidth: 2 });
  pen.stroke(shape);
  pen.fill(shape);
  pen.restore();
}
