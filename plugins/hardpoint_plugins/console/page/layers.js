// Marks and lasers.

import { RANKS } from "./labels.js";
import { reckon, scene } from "./scene.js";

/**
 * @typedef {{pen: CanvasRenderingContext2D, camera: import("./camera.js").Camera,
 *   labels: import("./labels.js").Labels, now: number}} Frame
 */

const TURN = 2 * Math.PI;
const LASER = "#ff7ae0";
/** @type {Record<string, string>} */
const MARK_COLORS = {
  red: "#ff8f8a", blue: "#7fb2ff", grey: "#aab4bf", green: "#62d996",
  yellow: "#f3dd6b", orange: "#ffa94d", white: "#ffffff", black: "#000000",
};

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
