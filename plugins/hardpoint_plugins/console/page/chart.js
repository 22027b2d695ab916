// Draws the earth: land and water, borders, the graticule, airfields and bullseyes.

import { bullseyesInView } from "./geography.js";
import { RANKS } from "./labels.js";
import { angle } from "./positions.js";

/**
 * @import {Camera} from "./camera.js"
 * @import {Frame} from "./layers.js"
 * @import {Chart} from "./types.js"
 * @typedef {CanvasRenderingContext2D} Pen
 */

export const SEA = "#0b1927";
const LAND = "#19252a";
const AIRFIELD = "#9aa892";
const FONT = '10.5px "Segoe UI", -apple-system, Roboto, "Liberation Sans", sans-serif';
/** @type {Record<string, string>} */
const SIDE_COLORS = { blue: "#5cc8ff", red: "#ff7671", neutral: "#8c9cae" };

/** @param {Pen} pen @param {Camera} camera @param {Chart} chart */
export function drawLand(pen, camera, { x, z, reach, outlines }) {
  pen.fillStyle = SEA;
  pen.fillRect(...camera.toScreen({ x: x + reach, z: z - reach }), 2 * reach * camera.scale, 2 * reach * camera.scale);
  pen.fillStyle = LAND;
  for (const { kind, points } of outlines ?? []) if (kind === "land" && trace(pen, camera, points)) pen.fill();
}

/** What lies over the terrain. @param {Pen} pen @param {Camera} camera @param {Chart} chart */
export function drawFeatures(pen, camera, { outlines, graticule, airfields }) {
  pen.lineWidth = 1;
  for (const { kind, points } of outlines ?? []) {
    if (!trace(pen, camera, points)) continue;
    pen.fillStyle = kind === "lake" ? SEA : LAND;
    if (kind === "lake" || kind === "island") pen.fill();
    pen.strokeStyle = kind === "border" ? "#7d6f8c" : kind === "land" ? "#456a82" : "#2b475a";
    pen.stroke();
  }
  pen.strokeStyle = "#ffffff14";
  for (const { points } of graticule) if (trace(pen, camera, points)) pen.stroke();
  drawAirfields(pen, camera, airfields);
}

/** Labels each line where it meets the left or bottom edge. @param {Frame} frame @param {Chart} chart */
export function labelGraticule({ pen, camera, labels }, { graticule }) {
  pen.save();
  Object.assign(pen, { font: FONT, fillStyle: "#8c9cae", textBaseline: "bottom" });
  const corner = camera.toGround(0, camera.height);
  for (const { axis, degrees, points } of graticule) {
    const isParallel = axis === "latitude";
    const met = isParallel ? crossing(points, 1, corner.z) : crossing(points, 0, corner.x);
    if (!met) continue;
    const [left, top] = camera.toScreen(met);
    const text = angle(degrees, axis, 1).replace(".0′", "′").replace("°00′", "°");
    const [x, y] = [isParallel ? 4 : left + 3, top - 1];
    if (x < 0 || (isParallel && top > camera.height - 45)) continue; // Cut off, or on the scale bar.
    pen.fillText(text, x, y);
    labels.avoid(x, y - 12, pen.measureText(text).width, 12);
  }
  pen.restore();
}

/** @param {Frame} frame @param {Chart} chart */
export function labelAirfields({ camera, labels }, { airfields }) {
  for (const field of airfields) {
    const [left, top] = camera.toScreen(field);
    if (camera.sees(left, top, 0)) labels.add(field.name, left, top, AIRFIELD, RANKS.airfield);
  }
}

/** @param {Frame} frame */
export function drawBullseyes({ pen, camera }) {
  pen.save();
  pen.lineWidth = 1.25;
  // Sides often share a place, so each has rings of its own size.
  bullseyesInView().forEach((bullseye, index) => {
    const [left, top] = camera.toScreen(bullseye);
    pen.strokeStyle = SIDE_COLORS[bullseye.side];
    for (const radius of [2, 7 + 3 * index, 16 + 3 * index]) {
      pen.beginPath();
      pen.arc(left, top, radius, 0, 2 * Math.PI);
      pen.stroke();
    }
  });
  pen.restore();
}

/** @param {Pen} pen @param {Camera} camera @param {Chart["airfields"]} airfields */
function drawAirfields(pen, camera, airfields) {
  pen.strokeStyle = AIRFIELD;
  for (const field of airfields) {
    const [left, top] = camera.toScreen(field);
    pen.beginPath();
    pen.arc(left, top, 3.5, 0, 2 * Math.PI);
    pen.moveTo(left - 5, top + 5);
    pen.lineTo(left + 5, top - 5);
    pen.stroke();
  }
}

/** Makes a line the pen's path. False if it is out of sight. @param {Pen} pen @param {Camera} camera @param {number[]} points */
function trace(pen, camera, points) {
  const [originLeft, originTop] = camera.toScreen({ x: 0, z: 0 });
  let beyond = 0b1111;
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) {
    const left = originLeft + points[at + 1] * camera.scale;
    const top = originTop - points[at] * camera.scale;
    beyond &= +(left < 0) | (+(left > camera.width) << 1) | (+(top < 0) << 2) | (+(top > camera.height) << 3);
    pen.lineTo(left, top);
  }
  return !beyond;
}

/** Where a line first has that x (0) or z (1). @param {number[]} points @param {0 | 1} axis @param {number} metres */
function crossing(points, axis, metres) {
  for (let at = 0; at + 2 < points.length; at += 2) {
    const share = (metres - points[at + axis]) / (points[at + 2 + axis] - points[at + axis]);
    if (!(share >= 0 && share <= 1)) continue;
    const [x, z] = [at, at + 1].map((each) => points[each] + (points[each + 2] - points[each]) * share);
    return { x, z };
  }
  return null;
}
