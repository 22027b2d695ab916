// Places the map's labels. One that finds no free room is left out until the map is zoomed in.

const CELL = 8;
const HEIGHT = 14;
const GAP = 20;
const MOST_LABELS = 120;
const LONGEST_TEXT = 32;

export class Labels {
  /** @type {Set<number>} */
  #taken = new Set();
  /** @type {{text: string, left: number, top: number, color: string, rank: number}[]} */
  #wanted = [];

  /** Keeps labels off a symbol. @param {number} left @param {number} top */
  avoid(left, top) {
    for (const cell of cellsUnder(left - 8, top - 8, 16, 16)) this.#taken.add(cell);
  }

  /**
   * @param {string} text
   * @param {number} left
   * @param {number} top
   * @param {string} color
   * @param {number} rank Lower is placed first, and 0 is shown even without room.
   */
  add(text, left, top, color, rank) {
    if (text) this.#wanted.push({ text, left, top, color, rank });
  }

  /** @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera */
  draw(pen, camera) {
    pen.font = '11.5px "Segoe UI", -apple-system, Roboto, "Liberation Sans", sans-serif';
    pen.textBaseline = "middle";
    const first = this.#wanted.sort((a, b) => a.rank - b.rank).slice(0, MOST_LABELS);
    for (const { text, left, top, color, rank } of first) {
      const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
      const width = pen.measureText(shown).width + 8;
      const spots = [
        [left + GAP, top - HEIGHT / 2],
        [left - GAP - width, top - HEIGHT / 2],
        [left - width / 2, top + GAP],
        [left - width / 2, top - GAP - HEIGHT],
      ];
      const free = spots.find(([x, y]) =>
        camera.sees(x, y, 0) && camera.sees(x + width, y + HEIGHT, 0) &&
        !cellsUnder(x, y, width, HEIGHT).some((cell) => this.#taken.has(cell)));
      if (!free && rank > 0) continue;
      const [x, y] = free ?? spots[0];
      for (const cell of cellsUnder(x, y, width, HEIGHT)) this.#taken.add(cell);
      pen.fillStyle = "#0b1016b3";
      pen.fillRect(x, y - 1, width, HEIGHT + 2);
      pen.fillStyle = color;
      pen.fillText(shown, x + 4, y + HEIGHT / 2 + 0.5);
    }
  }
}

/** @param {number} left @param {number} top @param {number} width @param {number} height */
function cellsUnder(left, top, width, height) {
  const cells = [];
  for (let row = Math.floor(top / CELL); row * CELL < top + height; row++) {
    for (let column = Math.floor(left / CELL); column * CELL < left + width; column++) cells.push(row * 4096 + column);
  }
  return cells;
}
