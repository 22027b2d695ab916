// Zones, weapons in flight, smoke and flares. The server sends only those that this view may see.

import { emit, on } from "./bus.js";
import { movedOn } from "./host-time.js";
import { RANKS } from "./labels.js";
import { forbiddenIn } from "./rules.js";
import { drawnAt, scene } from "./scene.js";
import { colorOf, usualSymbol } from "./symbols.js";

/**
 * @import {Effect, Ground, Weapon, Zone} from "./types.js"
 * @import {Frame} from "./layers.js"
 */

const TURN = 2 * Math.PI;
const ZONE = "#b9a7f0";
const RULE = "#ffa94d";
const SMALLEST_NAMED_ZONE_PIXELS = 8;
const LARGEST_DASHED_PIXELS = 5000; // A browser works out every dash, in sight or not.
/** @type {Record<string, string>} */
const EFFECT_COLORS = {
  red: "#ff6b63", blue: "#6aa5ff", green: "#62d996", yellow: "#f3dd6b", orange: "#ffa94d", white: "#ffffff",
};
const DART = new Path2D("M0-7 3.5 5 0 2.5-3.5 5Z");
const PLUME = new Path2D("M0 0-4-8a4.5 4.5 0 0 1-1-8a5.5 5.5 0 0 1 10.5-1a4.6 4.6 0 0 1-1.5 9Z");
const STAR = new Path2D("M0-9 2-2 9 0 2 2 0 9-2 2-9 0-2-2Z");

/** @type {Zone[]} */
let zones = [];
/** @type {Weapon[]} */
let weapons = [];
/** @type {Effect[]} */
let effects = [];
let viewer = "blue";

export function startOverlays() {
  on("zones", (news) => (zones = news.zones));
  on("weapons", (news) => (weapons = withoutTwins(news.weapons)));
  on("effects", (news) => (effects = withoutTwins(news.effects)));
  on("picture", ({ side }) => (viewer = side === "all" ? "blue" : side));
  for (const topic of /** @type {const} */ (["zones", "weapons", "effects"])) on(topic, () => emit("overlays", null));
}

/** Several from one spot would only repeat a label. @template T @param {T[]} all */
const withoutTwins = (all) => [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];

/** In metres a second, so that the map redraws often enough. */
export const fastestWeapon = () =>
  weapons.reduce((top, { velocity }) => Math.max(top, Math.hypot(velocity.x, velocity.z)), 0);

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
  for (const zone of zones) {
    const place = (/** @type {Ground} */ point) => camera.toScreen(movedOn(point, zone.velocity, zone.t, now));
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
    // The middle has room for few labels.
    const north = spokes.length ? zone.corners.map(place).sort((a, b) => a[1] - b[1])[0] : [left, top - reach];
    if (forbidden) labels.add(forbidden, north[0], Math.max(north[1], 0), ink, RANKS.zone);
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
  for (const { weapon, side, position, velocity, t, shown_at } of weapons) {
    const [left, top] = camera.toScreen(drawnAt(shown_at ?? null, now) ?? movedOn(position, velocity, t, now));
    if (!camera.sees(left, top)) continue;
    const ink = colorOf(side ? usualSymbol(side, viewer) : "unknown");
    if (!shown_at) stamp(pen, DART, left, top, Math.atan2(velocity.z, velocity.x), ink);
    labels.add(shown_at ? `${weapon}: target unseen` : weapon, left, top, ink, RANKS.weapon);
  }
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
