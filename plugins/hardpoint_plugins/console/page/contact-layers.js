// Draws the contacts, with their radar rings and trails, and the places where some were lost.

import { RANKS } from "./labels.js";
import { LOST_SECONDS, reckon, scene } from "./scene.js";
import { stacksInView } from "./stacks.js";
import { SYMBOL_PIXELS, colorOf, spriteOf } from "./symbols.js";

/**
 * @import {Frame} from "./layers.js"
 * @import {Stack} from "./stacks.js"
 */

const TURN = 2 * Math.PI;
export const CROWD = 300;
const TRAIL_STEP_PIXELS = 6;

// Read once a frame, because the browser's own getter is slow.
let sharpness = 1;

/** @param {Frame} frame */
export function drawRings({ pen, camera, now }) {
  for (const track of scene.tracks.values()) {
    if (!track.detection_range || !track.emitting) continue;
    const [left, top] = camera.toScreen(reckon(track, now));
    const radius = track.detection_range * camera.scale;
    const fromCentre = Math.hypot(left - camera.width / 2, top - camera.height / 2);
    if (Math.abs(fromCentre - radius) > Math.hypot(camera.width, camera.height) / 2) continue;
    const feedsView = !scene.radar || track.unit === scene.radar;
    pen.strokeStyle = colorOf(track.symbol) + (track.unit === scene.selected ? "cc" : feedsView ? "59" : "26");
    pen.lineWidth = 1;
    pen.beginPath();
    pen.arc(left, top, radius, 0, TURN);
    pen.stroke();
  }
}

/** @param {Frame} frame @returns {Stack[]} What was drawn, lost contacts included. */
export function drawContacts(frame) {
  const { pen, camera, labels, now } = frame;
  const stacks = stacksInView(camera, now);
  const size = stacks.length > CROWD ? SYMBOL_PIXELS / 2 : SYMBOL_PIXELS;
  sharpness = devicePixelRatio;
  pen.save();
  const lost = drawLost(frame, size);
  pen.lineWidth = 1;
  for (const stack of stacks) drawTrail(frame, stack);
  pen.lineWidth = size === SYMBOL_PIXELS ? 1.5 : 1;
  for (const stack of stacks) drawHeading(pen, stack, size);
  // Backwards, so that the most important end up on top.
  for (let index = stacks.length - 1; index >= 0; index--) drawSymbol(frame, stacks[index], size);
  for (const { left, top, tracks: [{ unit, label, player, symbol }] } of stacks) {
    if (unit === scene.selected) labels.add(label || unit, left, top, "#ffffff", RANKS.selected);
    else labels.add(label || unit, left, top, colorOf(symbol), label || player ? RANKS.named : RANKS.contact);
  }
  const drawn = stacks.concat(lost);
  const selected = drawn.find(({ tracks }) => tracks.some(({ unit }) => unit === scene.selected));
  if (selected) {
    pen.strokeStyle = "#ffffff";
    pen.beginPath();
    pen.arc(selected.left, selected.top, 16, 0, TURN);
    pen.stroke();
  }
  drawCounts(frame, stacks, size);
  pen.restore();
  return drawn;
}

/** @param {Frame} frame @param {number} size */
function drawLost(frame, size) {
  const { pen, camera, labels, now } = frame;
  /** @type {Stack[]} */
  const drawn = [];
  for (const track of scene.lost.values()) {
    const [left, top] = camera.toScreen(track.position);
    if (!camera.sees(left, top)) continue;
    const stack = { left, top, tracks: [track] };
    pen.globalAlpha = 0.5 - 0.3 * Math.min(1, (now - track.lostAt) / 1000 / LOST_SECONDS);
    drawSymbol(frame, stack, size);
    const rank = track.unit === scene.selected ? RANKS.selected : RANKS.lost;
    labels.add(`Lost: ${track.label || track.unit}`, left, top, "#8c9cae", rank);
    drawn.push(stack);
  }
  pen.globalAlpha = 1;
  return drawn;
}

/** @param {Frame} frame @param {Stack} stack */
function drawTrail({ pen, camera }, { left, top, tracks: [{ trail, symbol }] }) {
  let started = false;
  for (let index = trail.length - 1; index >= 0; index--) {
    const [x, y] = camera.toScreen(trail[index]);
    if (Math.abs(x - left) + Math.abs(y - top) < TRAIL_STEP_PIXELS) continue;
    if (!started) {
      pen.beginPath();
      pen.moveTo(left, top);
    }
    pen.lineTo(x, y);
    [left, top, started] = [x, y, true];
  }
  if (!started) return;
  pen.strokeStyle = `${colorOf(symbol)}73`;
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Stack} stack @param {number} size */
function drawHeading(pen, { left, top, tracks: [{ kind, velocity, heading, symbol }] }, size) {
  if (kind === "static") return;
  const length = size * (0.65 + Math.min(Math.hypot(velocity.x, velocity.z) / 250, 1));
  const angle = (heading / 360) * TURN;
  pen.strokeStyle = colorOf(symbol);
  pen.beginPath();
  pen.moveTo(left, top);
  pen.lineTo(left + Math.sin(angle) * length, top - Math.cos(angle) * length);
  pen.stroke();
}

/** @param {Frame} frame @param {Stack} stack @param {number} size */
function drawSymbol({ pen, labels }, { left, top, tracks }, size) {
  // On whole pixels a sprite is a plain copy, which is sharper and quicker than one that is resampled.
  const [x, y] = [snap(left - size / 2), snap(top - size / 2)];
  pen.drawImage(spriteOf(tracks[0], size, sharpness), x, y, size, size);
  labels.avoid(left - 10, top - 10, 20, 20);
}

/** @param {number} pixels */
const snap = (pixels) => Math.round(pixels * sharpness) / sharpness;

/** @param {Frame} frame @param {Stack[]} stacks @param {number} size */
function drawCounts({ pen, labels }, stacks, size) {
  const height = size === SYMBOL_PIXELS ? 12 : 9;
  pen.font = `bold ${height - 1}px "Segoe UI", -apple-system, Roboto, "Liberation Sans", sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const { left, top, tracks } of stacks) {
    if (tracks.length < 2) continue;
    const [text, { symbol }] = [String(tracks.length), tracks[0]];
    const width = Math.round(height * (0.35 + 0.55 * text.length));
    // Friends are counted above and the rest below, so that both counts show where they meet.
    const [x, y] = [snap(left + size / 5), snap(symbol === "friend" ? top - size / 5 - height : top + size / 5)];
    pen.fillStyle = colorOf(symbol);
    pen.fillRect(x, y, width, height);
    labels.avoid(x, y, width, height);
    pen.fillStyle = "#0b1016";
    pen.fillText(text, x + width / 2, y + height / 2 + 1);
  }
}
