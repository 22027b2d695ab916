// Everything under the contacts. The ground is kept as an image that is larger than the map, so a pan only slides it.

import { Camera } from "./camera.js";
import { drawBullseyes, drawFeatures, drawLand, labelAirfields, labelGraticule } from "./chart.js";
import { geography, keepCharted } from "./geography.js";

/** @import {Relief} from "./relief.js" */

const MARGIN = 200;

const image = document.createElement("canvas");
const pen = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d", { alpha: false }));
/** The camera that the image was drawn for. */
const wide = new Camera();
/** @type {unknown[]} */
let drawnFor = [];
let margin = 0;

/**
 * @param {import("./layers.js").Frame} frame
 * @param {Relief | null} relief
 * @param {number} step Metres between grid lines, for a world with no projection.
 */
export function drawBackdrop(frame, relief, step) {
  const { pen: map, camera } = frame;
  keepCharted(camera);
  const { chart } = geography;
  const wanted = [camera.scale, camera.width, camera.height, devicePixelRatio, relief, chart, step];
  const slid = Math.max(Math.abs(camera.x - wide.x), Math.abs(camera.z - wide.z)) * camera.scale;
  if (slid > margin || wanted.some((each, index) => each !== drawnFor[index])) {
    margin = camera.scale === wide.scale ? MARGIN : 0; // A zoom would waste it.
    drawnFor = wanted;
    Object.assign(wide, camera, { width: camera.width + 2 * margin, height: camera.height + 2 * margin });
    drawGround(relief, step);
  }
  // On whole pixels, it is a plain copy.
  const [left, top] = camera.toScreen(wide.toGround(0, 0)).map((pixels) => Math.round(pixels * devicePixelRatio));
  map.save();
  map.resetTransform();
  map.drawImage(image, left, top);
  map.restore();
  drawBullseyes(frame);
  if (!chart) return;
  labelGraticule(frame, chart);
  labelAirfields(frame, chart);
}

/** @param {Relief | null} relief @param {number} step */
function drawGround(relief, step) {
  const { chart } = geography;
  wide.prepare(pen);
  pen.fillStyle = "#0d151d";
  pen.fillRect(0, 0, wide.width, wide.height);
  if (chart?.outlines) drawLand(pen, wide, chart);
  relief?.draw(pen, wide, !chart?.outlines);
  if (chart) drawFeatures(pen, wide, chart);
  else drawGrid(step);
}

/** @param {number} step */
function drawGrid(step) {
  const corner = wide.toGround(0, 0);
  const [left, top] = wide.toScreen({ x: Math.floor(corner.x / step) * step, z: Math.ceil(corner.z / step) * step });
  pen.fillStyle = "#ffffff0b";
  for (let x = left; x < wide.width; x += step * wide.scale) pen.fillRect(Math.round(x), 0, 1, wide.height);
  for (let y = top; y < wide.height; y += step * wide.scale) pen.fillRect(0, Math.round(y), wide.width, 1);
}
