// What is drawn over the terrain, one function for each layer.

import { reckon, scene } from "./scene.js";
import { SYMBOL_PIXELS, colorOf, spriteOf } from "./symbols.js";

/**
 * @typedef {{pen: CanvasRenderingContext2D, camera: import("./camera.js").Camera,
 *   labels: import("./labels.js").Labels, now: number}} Frame
 */

const TURN = 2 * Math.PI;
const CROWD = 400;
const LASER = "#ff7ae0";
const RANKS = { selected: 0, laser: 1, named: 2, contact: 3, mark: 4 };
/** @type {Record<string, string>} */
const MARK_COLORS = {
  red: "#ff8f8a", blue: "#7fb2ff", grey: "#aab4bf", green: "#62d996",
  yellow: "#f3dd6b", orange: "#ffa94d", white: "#ffffff", black: "#000000",
};

/** @param {Frame} frame */
export function drawRings({ pen, camera, now }) {
  for (const track of scene.tracks.values()) {
    if (!track.detection_range) continue;
    const [left, top] = camera.toScreen(reckon(track, now));
    const radius = track.detection_range * camera.scale;
    const fromCentre = Math.hypot(left - camera.width / 2, top - camera.height / 2);
    if (Math.abs(fromCentre - radius) > Math.hypot(camera.width, camera.height) / 2) continue;
    pen.strokeStyle = colorOf(track.symbol) + (track.unit === scene.selected ? "cc" : "59");
    pen.lineWidth = 1;
    pen.beginPath();
    pen.arc(left, top, radius, 0, TURN);
    pen.stroke();
  }
}

/** @param {Frame} frame */
export function drawMarks({ pen, camera, labels }) {
  pen.lineWidth = 1.25;
  for (const { position, shapes, text, color } of scene.marks) {
    const ink = MARK_COLORS[color] ?? MARK_COLORS.yellow;
    const [left, top] = camera.toScreen(position);
    pen.strokeStyle = ink;
    pen.fillStyle = `${ink}1f`;
    for (const { shape, points = [], radius = 0 } of shapes) {
      const corners = points.map(({ x, z }) => camera.toScreen({ x: position.x + x, z: position.z + z }));
      const [centreLeft, centreTop] = corners[0] ?? [left, top];
      pen.beginPath();
      if (shape === "circle") pen.arc(centreLeft, centreTop, radius * camera.scale, 0, TURN);
      else corners.forEach((corner) => pen.lineTo(...corner));
      if (shape !== "line") {
        pen.closePath();
        pen.fill();
      }
      pen.stroke();
    }
    if (!camera.sees(left, top)) continue;
    pen.fillStyle = ink;
    pen.fillRect(left - 2, top - 2, 4, 4);
    // Corners wider than a symbol, so that a mark on a unit still shows.
    pen.setLineDash([10, 18]);
    pen.lineDashOffset = 5;
    pen.strokeRect(left - 14, top - 14, 28, 28);
    pen.setLineDash([]);
    labels.add(text, left, top, color === "black" ? MARK_COLORS.grey : ink, RANKS.mark);
  }
}

/** @param {Frame} frame */
export function drawLasers({ pen, camera, labels, now }) {
  pen.strokeStyle = LASER;
  pen.lineWidth = 1.5;
  for (const { designator, code, position } of scene.lasers) {
    const [left, top] = camera.toScreen(position);
    const track = scene.tracks.get(designator);
    const [fromLeft, fromTop] = track ? camera.toScreen(reckon(track, now)) : [left, top];
    pen.beginPath();
    pen.moveTo(fromLeft, fromTop);
    pen.lineTo(left, top);
    for (const [right, down] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
      pen.moveTo(left + right * 7, top + down * 7);
      pen.lineTo(left + right * 13, top + down * 13);
    }
    pen.stroke();
    const middle = /** @type {const} */ ([(left + fromLeft) / 2, (top + fromTop) / 2]);
    const [labelLeft, labelTop] = camera.sees(...middle, 0) ? middle : [left, top];
    labels.add(`Laser ${code}`, labelLeft, labelTop, LASER, RANKS.laser);
  }
}

/** @param {Frame} frame */
export function drawContacts({ pen, camera, labels, now }) {
  const visible = [];
  for (const track of scene.tracks.values()) {
    const [left, top] = camera.toScreen(reckon(track, now));
    if (camera.sees(left, top)) visible.push({ track, left, top });
  }
  const size = visible.length > CROWD ? SYMBOL_PIXELS / 2 : SYMBOL_PIXELS;
  pen.lineWidth = size === SYMBOL_PIXELS ? 1.5 : 1;
  for (const { track, left, top } of visible) {
    const color = colorOf(track.symbol);
    if (track.kind !== "static") {
      const length = size * (0.65 + Math.min(Math.hypot(track.velocity.x, track.velocity.z) / 250, 1));
      const angle = (track.heading / 360) * TURN;
      pen.strokeStyle = color;
      pen.beginPath();
      pen.moveTo(left, top);
      pen.lineTo(left + Math.sin(angle) * length, top - Math.cos(angle) * length);
      pen.stroke();
    }
    pen.drawImage(spriteOf(track, size), left - size / 2, top - size / 2, size, size);
    labels.avoid(left, top);
    const isSelected = track.unit === scene.selected;
    const rank = isSelected ? RANKS.selected : track.label || track.player ? RANKS.named : RANKS.contact;
    labels.add(track.label || track.unit, left, top, isSelected ? "#ffffff" : color, rank);
  }
  const selected = visible.find(({ track }) => track.unit === scene.selected);
  if (!selected) return;
  pen.strokeStyle = "#ffffff";
  pen.beginPath();
  pen.arc(selected.left, selected.top, 16, 0, TURN);
  pen.stroke();
}
