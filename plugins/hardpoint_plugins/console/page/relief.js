// The terrain, shaded once into an image. It is muted, so that symbols stand out.

import { SEA } from "./chart.js";
import { drawContours } from "./contours.js";

/** @import {Ground, Terrain} from "./types.js" */

const IMAGE_PIXELS = 1024;
const LOW_TO_HIGH = [[24, 40, 42], [36, 55, 50], [58, 68, 56], [88, 86, 74]];

export class Relief {
  /** @param {Terrain} terrain */
  constructor(terrain) {
    this.terrain = terrain;
    const bytes = new DataView(Uint8Array.from(atob(terrain.heights), (each) => each.charCodeAt(0)).buffer);
    this.heights = Float32Array.from({ length: bytes.byteLength / 2 }, (_, at) => bytes.getInt16(at * 2, true));
    this.image = this.#shade();
  }

  /** @param {Ground} point @returns {number | null} Null beyond the terrain's edge. */
  heightAt({ x, z }) {
    const { south, north, west, east } = this.terrain;
    if (x < south || x > north || z < west || z > east) return null;
    return this.#sample(this.heights, (x - south) / (north - south), (z - west) / (east - west));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./camera.js").Camera} camera
   * @param {boolean} withSea Whether ground at sea level is water. Coasts tell that better.
   */
  draw(pen, camera, withSea) {
    const { south, north, west, east } = this.terrain;
    const [left, top] = camera.toScreen({ x: north, z: west });
    const [width, height] = [(east - west) * camera.scale, (north - south) * camera.scale];
    pen.fillStyle = SEA;
    if (withSea) pen.fillRect(left, top, width, height);
    pen.drawImage(this.image, left, top, width, height);
    drawContours(pen, camera, (point) => this.heightAt(point), Math.max(10, camera.roundDistance(3)));
  }

  /** @param {Float32Array} grid @param {number} northward @param {number} eastward Each from 0 to 1. */
  #sample(grid, northward, eastward) {
    const { rows, columns } = this.terrain;
    const row = Math.min(Math.floor(northward * (rows - 1)), rows - 2);
    const column = Math.min(Math.floor(eastward * (columns - 1)), columns - 2);
    const up = northward * (rows - 1) - row;
    const along = eastward * (columns - 1) - column;
    const at = row * columns + column;
    return mix(mix(grid[at], grid[at + 1], along), mix(grid[at + columns], grid[at + columns + 1], along), up);
  }

  /** How much each point faces a sun in the north-west, scaled so that gentle country still shows its shape. */
  #lighting() {
    const { heights, terrain: { columns } } = this;
    const slopes = heights.map((height, at) => {
      const west = at % columns ? heights[at - 1] : height;
      const east = (at + 1) % columns ? heights[at + 1] : height;
      return east - west + (heights[at - columns] ?? height) - (heights[at + columns] ?? height);
    });
    const typical = Math.sqrt(slopes.reduce((sum, slope) => sum + slope * slope, 0) / slopes.length);
    return slopes.map((slope) => 1 + 0.5 * Math.tanh(slope / (2 * Math.max(typical, 2))));
  }

  #shade() {
    const lighting = this.#lighting();
    const lowest = Math.max(0, this.heights.reduce((a, b) => Math.min(a, b)));
    const range = Math.max(1, this.heights.reduce((a, b) => Math.max(a, b)) - lowest);
    const pixels = new ImageData(IMAGE_PIXELS, IMAGE_PIXELS);
    const last = IMAGE_PIXELS - 1;
    for (let top = 0, at = 0; top <= last; top++) {
      for (let left = 0; left <= last; left++, at += 4) {
        const height = this.#sample(this.heights, 1 - top / last, left / last);
        const light = this.#sample(lighting, 1 - top / last, left / last);
        const level = Math.max(0, (height - lowest) / range) * (LOW_TO_HIGH.length - 1);
        const band = Math.min(Math.floor(level), LOW_TO_HIGH.length - 2);
        for (let channel = 0; channel < 3; channel++) {
          const land = mix(LOW_TO_HIGH[band][channel], LOW_TO_HIGH[band + 1][channel], level - band);
          pixels.data[at + channel] = land * light;
        }
        pixels.data[at + 3] = height > 0 ? 255 : 0;
      }
    }
    const image = Object.assign(document.createElement("canvas"), { width: IMAGE_PIXELS, height: IMAGE_PIXELS });
    image.getContext("2d")?.putImageData(pixels, 0, 0);
    return image;
  }
}

/** @param {number} from @param {number} to @param {number} share */
const mix = (from, to, share) => from + (to - from) * share;
