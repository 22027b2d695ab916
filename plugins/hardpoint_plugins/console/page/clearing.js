// Finds the parts of the map that its panels leave clear.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box In the map's pixels. */

/** Room for a symbol and the ring that marks it as selected. */
const MARGIN = 20;

/** @param {Box} box @param {number} by @returns {Box} */
const grown = ({ left, top, right, bottom }, by) => ({ left: left - by, top: top - by, right: right + by, bottom: bottom + by });
/** @param {Box} a @param {Box} b */
export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * The nearest place where a symbol shows whole, or the given one if there is none.
 * @param {number} left @param {number} top @param {Box} map @param {Box[]} panels
 * @returns {[number, number]}
 */
export function clearSpot(left, top, map, panels) {
  const [inner, covers] = [grown(map, -MARGIN), panels.map((panel) => grown(panel, MARGIN))];
  /** @type {[number, number]} */
  let best = [left, top];
  let least = Infinity;
  for (const x of [left, ...[inner, ...covers].flatMap((box) => [box.left, box.right])]) {
    for (const y of [top, ...[inner, ...covers].flatMap((box) => [box.top, box.bottom])]) {
      const away = Math.hypot(x - left, y - top);
      if (away >= least || x < inner.left || x > inner.right || y < inner.top || y > inner.bottom) continue;
      if (!covers.some((cover) => overlap(cover, { left: x, right: x, top: y, bottom: y }))) [best, least] = [[x, y], away];
    }
  }
  return best;
}

/**
 * The clear box in which a shape can be drawn largest.
 * @param {number} wide @param {number} tall @param {Box} map @param {Box[]} panels
 */
export function clearBox(wide, tall, map, panels) {
  let boxes = [grown(map, -MARGIN)];
  for (const cover of panels.map((panel) => grown(panel, MARGIN))) {
    boxes = boxes.flatMap((box) => (overlap(box, cover) ? around(box, cover) : box));
  }
  const scale = (/** @type {Box} */ box) => Math.min((box.right - box.left) / wide, (box.bottom - box.top) / tall);
  const area = (/** @type {Box} */ box) => (box.right - box.left) * (box.bottom - box.top);
  return boxes.sort((a, b) => scale(b) - scale(a) || area(b) - area(a))[0] ?? map;
}

/** What is left of a box on each side of a cover. @param {Box} box @param {Box} cover */
function around(box, { left, top, right, bottom }) {
  const parts = [{ ...box, right: left }, { ...box, left: right }, { ...box, bottom: top }, { ...box, top: bottom }];
  return parts.filter((part) => part.left < part.right && part.top < part.bottom);
}
