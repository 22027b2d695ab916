// Places the map's labels. One that finds no free room is left out until the map is zoomed in.

import { overlap } from "./clearing.js";

/**
 * @import {Camera} from "./camera.js"
 * @import {Box} from "./clearing.js"
 */

export const RANKS = { selected: 0, laser: 1, named: 2, contact: 3, weapon: 3, mark: 4, lost: 4, effect: 5, zone: 6, airfield: 7 };

const CELL = 4;
const HEIGHT = 14;
const GAP = 20;
const PLACE_GAP = 6;
const LONGEST_TEXT = 32;
const MOST_WIDTHS = 50_000;

/** Measuring text costs more than finding it room. @type {Map<string, number>} */
const widths = new Map();

export class Labels {
  /** @type {[number, number, number, number][]} */
  #boxes = [];
  /** @type {{text: string, left: number, top: number, color: string, rank: number}[]} */
  #wanted = [];

  /** @param {Box[]} panels */
  constructor(panels) {
    this.panels = panels;
    for (const { left, top, right, bottom } of panels) this.avoid(left, top, right - left, bottom - top);
  }

  /** Keeps labels off a box. @param {number} left @param {number} top @param {number} width @param {number} height */
  avoid(left, top, width, height) {
    this.#boxes.push([left, top, width, height]);
  }

  /**
   * @param {string} text
   * @param {number} left
   * @param {number} top
   * @param {string} color
   * @param {number} rank Lower is placed first, and 0 may lie on anything but a panel.
   */
  add(text, left, top, color, rank) {
    if (text) this.#wanted.push({ text, left, top, color, rank });
  }

  /** @param {Labels} other @param {number} right @param {number} down How far its contents are moved. */
  addAll(other, right, down) {
    for (const [left, top, width, height] of other.#boxes) this.avoid(left + right, top + down, width, height);
    for (const { text, left, top, color, rank } of other.#wanted) this.add(text, left + right, top + down, color, rank);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  draw(pen, camera) {
    pen.font = '11.5px "Segoe UI", -apple-system, Roboto, "Liberation Sans", sans-serif';
    pen.textBaseline = "middle";
    const room = new Room(camera);
    for (const box of this.#boxes) room.take(...box);
    for (const { text, left, top, color, rank } of this.#wanted.sort((a, b) => a.rank - b.rank)) {
      const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
      const width = widthOf(pen, shown) + 8;
      const isPlace = rank === RANKS.airfield;
      const spots = spotsAround(left, top, width, GAP);
      if (isPlace) spots.unshift(...spotsAround(left, top, width, PLACE_GAP));
      if (rank === 0) for (const y of [top + GAP, top - GAP - HEIGHT]) spots.push([Math.max(1, left + GAP / 2 - width), y]);
      let free = spots.find((spot) => room.isFree(spot[0], spot[1], width, HEIGHT));
      if (rank === 0) free ??= spots.find((spot) => this.#showsWhole(camera, spot[0], spot[1], width));
      if (!free) continue;
      const [x, y] = free.map(Math.round);
      room.take(x, y, width, HEIGHT);
      pen.fillStyle = "#0b1016b3";
      if (!isPlace) pen.fillRect(x, y - 1, width, HEIGHT + 2);
      pen.fillStyle = color;
      pen.fillText(shown, x + 4, y + HEIGHT / 2 + 0.5);
    }
  }

  /** @param {Camera} camera @param {number} left @param {number} top @param {number} width */
  #showsWhole(camera, left, top, width) {
    const box = { left, top, right: left + width, bottom: top + HEIGHT };
    return camera.sees(left, top, 0) && camera.sees(box.right, box.bottom, 0) && !this.panels.some((panel) => overlap(panel, box));
  }
}

/** @param {number} left @param {number} top @param {number} width @param {number} gap */
const spotsAround = (left, top, width, gap) => [
  [left + gap, top - HEIGHT / 2],
  [left - gap - width, top - HEIGHT / 2],
  [left - width / 2, top + gap],
  [left - width / 2, top - gap - HEIGHT],
];

/** @param {CanvasRenderingContext2D} pen @param {string} text */
function widthOf(pen, text) {
  if (widths.size > MOST_WIDTHS) widths.clear();
  let width = widths.get(text);
  if (width === undefined) widths.set(text, (width = Math.ceil(pen.measureText(text).width)));
  return width;
}

/** Which parts of the map are taken. Its cells move with the ground, so that panning does not shuffle the labels. */
class Room {
  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    const [left, top] = camera.toScreen({ x: 0, z: 0 });
    this.left = (left % CELL) - CELL;
    this.top = (top % CELL) - CELL;
    this.columns = Math.ceil(camera.width / CELL) + 3;
    this.taken = new Uint8Array(this.columns * (Math.ceil(camera.height / CELL) + 3));
  }

  /** @param {number} left @param {number} top @param {number} width @param {number} height */
  isFree(left, top, width, height) {
    if (!this.camera.sees(left, top, 0) || !this.camera.sees(left + width, top + height, 0)) return false;
    return this.#everyCell(left, top, width, height, (cell) => !this.taken[cell]);
  }

  /** @param {number} left @param {number} top @param {number} width @param {number} height */
  take(left, top, width, height) {
    this.#everyCell(left, top, width, height, (cell) => (this.taken[cell] = 1));
  }

  /**
   * @param {number} left @param {number} top @param {number} width @param {number} height
   * @param {(cell: number) => unknown} passes
   */
  #everyCell(left, top, width, height, passes) {
    const first = Math.max(0, Math.floor((left - this.left) / CELL));
    const end = Math.min(this.columns, (left + width - this.left) / CELL);
    for (let row = Math.max(0, Math.floor((top - this.top) / CELL)); row * CELL < top + height - this.top; row++) {
      for (let column = first; column < end; column++) if (!passes(row * this.columns + column)) return false;
    }
    return true;
  }
}
