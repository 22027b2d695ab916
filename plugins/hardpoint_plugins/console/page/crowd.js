// A crowd takes longer than a frame to draw. So while the map is panned, it is drawn once to a larger image, which slides.

import { Camera } from "./camera.js";
import { drawContacts } from "./contact-layers.js";
import { Labels } from "./labels.js";

/** @import {Stack} from "./stacks.js" */

const image = document.createElement("canvas");
const pen = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d"));
/** @type {{wide: Camera, labels: Labels, stacks: Stack[]} | null} */
let kept = null;

export function forgetCrowd() {
  if (kept) image.width = image.height = 0;
  kept = null;
}

/** In place of `drawContacts`. They stand still until `forgetCrowd`. @param {import("./layers.js").Frame} frame */
export function slideCrowd({ pen: map, camera, labels, now }) {
  if (!kept || !covers(kept.wide, camera)) {
    const wide = Object.assign(new Camera(), camera, { width: 2 * camera.width, height: 2 * camera.height });
    const ownLabels = new Labels([]);
    wide.prepare(pen);
    pen.clearRect(0, 0, wide.width, wide.height);
    kept = { wide, labels: ownLabels, stacks: drawContacts({ pen, camera: wide, labels: ownLabels, now }) };
  }
  const [left, top] = camera.toScreen(kept.wide.toGround(0, 0));
  map.save();
  map.resetTransform();
  map.drawImage(image, Math.round(left * devicePixelRatio), Math.round(top * devicePixelRatio));
  map.restore();
  labels.addAll(kept.labels, left, top);
  return kept.stacks.map((stack) => ({ ...stack, left: stack.left + left, top: stack.top + top }));
}

/** @param {Camera} wide @param {Camera} camera */
function covers(wide, camera) {
  const [left, top] = wide.toScreen(camera.toGround(0, 0));
  return wide.scale === camera.scale && wide.sees(left, top, 0) && wide.sees(left + camera.width, top + camera.height, 0);
}
