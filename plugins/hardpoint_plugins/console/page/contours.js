// Contour lines, traced in the screen's own pixels so that they stay sharp at any zoom.

const CELL = 8;
const MOST_IN_A_CELL = 2;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./camera.js").Camera} camera
 * @param {(point: import("./types.js").Ground) => number | null} heightAt
 * @param {number} interval Metres of height between lines.
 */
export function drawContours(pen, camera, heightAt, interval) {
  /** @param {number} top */
  const levelsAlong = (top) => Float32Array.from(
    { length: Math.ceil(camera.width / CELL) + 1 },
    (_, column) => (heightAt(camera.toGround(column * CELL, top)) ?? NaN) / interval,
  );
  pen.strokeStyle = "#cfe8d51c";
  pen.lineWidth = 1;
  let above = levelsAlong(0);
  for (let top = 0; top < camera.height; top += CELL) {
    const below = levelsAlong(top + CELL);
    pen.beginPath();
    for (let column = 0; column + 1 < above.length; column++) {
      traceCell(pen, column * CELL, top, [above[column], above[column + 1], below[column + 1], below[column]]);
    }
    pen.stroke();
    above = below;
  }
}

const CORNERS = [[0, 0], [CELL, 0], [CELL, CELL], [0, CELL], [0, 0]];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} left
 * @param {number} top
 * @param {number[]} levels At the corners, clockwise from the top left.
 */
function traceCell(pen, left, top, levels) {
  const [lowest, highest] = [Math.min(...levels), Math.max(...levels)];
  if (!(highest - lowest < MOST_IN_A_CELL)) return; // Off the terrain, or so steep that the lines would merge.
  for (let level = Math.floor(lowest) + 1; level <= highest; level++) {
    let crossings = 0;
    levels.forEach((from, edge) => {
      const to = levels[(edge + 1) % 4];
      if (from < level === to < level) return;
      const share = (level - from) / (to - from);
      const [[x0, y0], [x1, y1]] = [CORNERS[edge], CORNERS[edge + 1]];
      pen[crossings++ % 2 ? "lineTo" : "moveTo"](left + x0 + (x1 - x0) * share, top + y0 + (y1 - y0) * share);
    });
  }
}
