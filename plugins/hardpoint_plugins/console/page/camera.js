// Between metres and the map's pixels. North is up.

import { clearBox } from "./clearing.js";

/** @import {Ground} from "./types.js" */

const CLOSEST = 4;
const FARTHEST = 1e-4;
const SMALLEST_FIT_METRES = 2000;

export class Camera {
  x = 0;
  z = 0;
  /** Pixels to the metre. */
  scale = 0.05;
  width = 0;
  height = 0;

  /** Sizes a canvas to the map, at the screen's full sharpness. @param {CanvasRenderingContext2D} pen */
  prepare(pen) {
    const [width, height] = [this.width, this.height].map((pixels) => Math.round(pixels * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  /** @param {Ground} point @returns {[number, number]} */
  toScreen({ x, z }) {
    return [this.width / 2 + (z - this.z) * this.scale, this.height / 2 - (x - this.x) * this.scale];
  }

  /** @param {number} left @param {number} top @returns {Ground} */
  toGround(left, top) {
    return { x: this.x - (top - this.height / 2) / this.scale, z: this.z + (left - this.width / 2) / this.scale };
  }

  /** @param {number} left @param {number} top @param {number} margin */
  sees(left, top, margin = 20) {
    return left > -margin && top > -margin && left < this.width + margin && top < this.height + margin;
  }

  /** @param {number} right @param {number} down How far the ground moves, in pixels. */
  pan(right, down) {
    this.z -= right / this.scale;
    this.x += down / this.scale;
  }

  /** Keeps the ground at the given pixel still. @param {number} factor */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const anchor = this.toGround(left, top);
    this.scale = Math.min(CLOSEST, Math.max(FARTHEST, this.scale * factor));
    this.put(anchor, left, top);
  }

  /** Puts a point on the given pixel. @param {Ground} point @param {number} left @param {number} top */
  put(point, left, top) {
    this.x = point.x + (top - this.height / 2) / this.scale;
    this.z = point.z - (left - this.width / 2) / this.scale;
  }

  get box() {
    return { left: 0, top: 0, right: this.width, bottom: this.height };
  }

  /** @param {Ground[]} points @param {import("./clearing.js").Box[]} panels To keep them clear of. */
  fit(points, panels) {
    if (!points.length) return;
    let [south, north, west, east] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { x, z } of points) {
      [south, north, west, east] = [Math.min(south, x), Math.max(north, x), Math.min(west, z), Math.max(east, z)];
    }
    const tall = Math.max(north - south, SMALLEST_FIT_METRES);
    const wide = Math.max(east - west, SMALLEST_FIT_METRES);
    const { left, top, right, bottom } = clearBox(wide, tall, this.box, panels);
    this.scale = Math.max(FARTHEST, 0.8 * Math.min((bottom - top) / tall, (right - left) / wide));
    this.put({ x: (south + north) / 2, z: (west + east) / 2 }, (left + right) / 2, (top + bottom) / 2);
  }

  /** The longest round distance, in metres, within so many pixels. @param {number} pixels @param {number} unit In metres. */
  roundDistance(pixels, unit = 1) {
    const units = pixels / this.scale / unit;
    const power = 10 ** Math.floor(Math.log10(units));
    return unit * power * ([5, 2].find((step) => step * power <= units) ?? 1);
  }
}
