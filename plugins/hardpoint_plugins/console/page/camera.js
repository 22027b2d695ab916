// Between metres and the map's pixels. North is up.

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
    const [newLeft, newTop] = this.toScreen(anchor);
    this.pan(left - newLeft, top - newTop);
  }

  /** @param {Ground[]} points */
  fit(points) {
    if (!points.length) return;
    let [south, north, west, east] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { x, z } of points) {
      [south, north, west, east] = [Math.min(south, x), Math.max(north, x), Math.min(west, z), Math.max(east, z)];
    }
    this.x = (south + north) / 2;
    this.z = (west + east) / 2;
    const tall = Math.max(north - south, SMALLEST_FIT_METRES);
    const wide = Math.max(east - west, SMALLEST_FIT_METRES);
    this.scale = Math.max(FARTHEST, 0.75 * Math.min(this.height / tall, this.width / wide));
  }

  /** The longest round distance, in metres, within so many pixels. @param {number} pixels @param {number} unit In metres. */
  roundDistance(pixels, unit = 1) {
    const units = pixels / this.scale / unit;
    const power = 10 ** Math.floor(Math.log10(units));
    return unit * power * ([5, 2].find((step) => step * power <= units) ?? 1);
  }
}
