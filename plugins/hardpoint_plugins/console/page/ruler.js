// Measures between two points. An end that is put on a contact follows it.

import { on } from "./bus.js";
import { byId, setText } from "./dom.js";
import { placeOf } from "./geography.js";
import { bearingAndRange } from "./positions.js";
import { reckon, scene } from "./scene.js";

/**
 * @import {Camera} from "./camera.js"
 * @import {Ground} from "./types.js"
 * @typedef {{point: Ground, unit: string | null}} End
 */

/** Null while the ruler is put away. @type {End[] | null} */
let ends = null;
/** The mouse stands in for the second end. @type {Ground | null} */
let mouse = null;

/** @param {Camera} camera @param {() => void} redraw */
export function startRuler(camera, redraw) {
  /** @param {boolean} out */
  const take = (out) => {
    ends = out ? [] : null;
    byId("ruler").ariaPressed = String(out);
    byId("ruler-reading").hidden = !out;
    redraw();
  };
  byId("ruler").onclick = () => take(!ends);
  addEventListener("keydown", ({ key }) => key === "Escape" && take(false));
  on("placed", () => ends?.length && redraw());
  byId("map").addEventListener("pointermove", ({ offsetX, offsetY, pointerType }) => {
    mouse = pointerType === "mouse" ? camera.toGround(offsetX, offsetY) : null;
    if (ends?.length === 1) redraw();
  });
}

/**
 * Puts down an end. A third starts a new measure.
 * @param {Ground} point
 * @param {string | null} unit The contact that is there.
 * @returns {boolean} False if the ruler is put away.
 */
export function measureAt(point, unit) {
  if (ends) ends = [...(ends.length === 1 ? ends : []), { point, unit }];
  mouse = null;
  return ends !== null;
}

/** @param {{pen: CanvasRenderingContext2D, camera: Camera, now: number}} frame */
export function drawRuler({ pen, camera, now }) {
  if (!ends) return;
  for (const end of ends) {
    const track = scene.tracks.get(end.unit ?? "");
    if (track) end.point = reckon(track, now);
  }
  const [from, to] = ends.length === 1 && mouse ? [ends[0], { point: mouse, unit: null }] : ends;
  setText(byId("ruler-reading"), to ? reading(from, to) : `Choose the ${from ? "second" : "first"} point or contact.`);
  if (!from) return;
  const points = [from, to ?? from].map(({ point }) => camera.toScreen(point));
  pen.save();
  Object.assign(pen, { strokeStyle: "#f3c654", fillStyle: "#f3c654", lineWidth: 1.5 });
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
  for (const [left, top] of points) pen.fillRect(left - 2.5, top - 2.5, 5, 5);
  pen.restore();
}

/** @param {End} from @param {End} to */
function reading(from, to) {
  // True north turns slowly, so the nearest kilometre will do, and spares the server.
  const [x, z] = [from.point.x, from.point.z].map((metres) => Math.round(metres / 1000) * 1000);
  /** @param {End} end */
  const name = ({ unit }) => (unit === null ? "point" : scene.tracks.has(unit) ? unit : `${unit} (lost)`);
  const names = from.unit || to.unit ? `${name(from)} to ${name(to)}: ` : "";
  return names + bearingAndRange(from.point, to.point, placeOf("ruler", { x, z }));
}
