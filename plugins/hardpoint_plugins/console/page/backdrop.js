// The ground and the grid. They are kept as an image, since contacts move far more often than the camera.

/** @import {Camera} from "./camera.js" */

const image = document.createElement("canvas");
const pen = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d", { alpha: false }));
/** @type {unknown[]} */
let drawnFor = [];

/**
 * @param {Camera} camera
 * @param {import("./relief.js").Relief | null} relief
 * @param {number} step Metres between grid lines.
 */
export function backdrop(camera, relief, step) {
  const wanted = [camera.x, camera.z, camera.scale, camera.width, camera.height, devicePixelRatio, relief];
  if (wanted.every((each, index) => each === drawnFor[index])) return image;
  drawnFor = wanted;
  camera.prepare(pen);
  pen.fillStyle = "#0d151d";
  pen.fillRect(0, 0, camera.width, camera.height);
  relief?.draw(pen, camera);
  drawGrid(camera, step);
  return image;
}

/** @param {Camera} camera @param {number} step */
function drawGrid(camera, step) {
  const corner = camera.toGround(0, 0);
  const [left, top] = camera.toScreen({ x: Math.floor(corner.x / step) * step, z: Math.ceil(corner.z / step) * step });
  pen.fillStyle = "#ffffff0b";
  for (let x = left; x < camera.width; x += step * camera.scale) pen.fillRect(Math.round(x), 0, 1, camera.height);
  for (let y = top; y < camera.height; y += step * camera.scale) pen.fillRect(0, Math.round(y), camera.width, 1);
}
