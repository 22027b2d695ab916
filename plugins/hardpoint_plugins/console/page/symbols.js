// A unit's symbol: the frame tells its affiliation, even without colour, and the glyph inside tells its kind.

export const SYMBOL_PIXELS = 28;

const DIAMOND = "M0-12 12 0 0 12-12 0Z";
/** @type {Record<string, {color: string, frame: string, dashes?: number[]}>} */
const AFFILIATIONS = {
  friend: { color: "#5cc8ff", frame: "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0" },
  hostile: { color: "#ff7671", frame: DIAMOND },
  suspect: { color: "#ffa94d", frame: DIAMOND, dashes: [4, 2] },
  neutral: { color: "#62d996", frame: "M-9-9H9V9H-9Z" },
  unknown: { color: "#f3dd6b", frame: "M-5-5a5 5.5 0 0 1 10 0a5.5 5 0 0 1 0 10a5 5.5 0 0 1-10 0a5.5 5 0 0 1 0-10Z" },
};
/** @type {Record<string, string>} */
const GLYPHS = {
  plane: "M0-7 1.2-2 6 1.5V3L1 1.5V4L3 6H-3L-1 4V1.5L-6 3V1.5L-1.2-2Z",
  helicopter: "M-6-3.5 6 3.5V-3.5L-6 3.5Z",
  vehicle: "M-3.5-1h7a2.2 2.2 0 0 1 0 4.4h-7a2.2 2.2 0 0 1 0-4.4M-2.5-4h4v2.2h-4Z",
  ship: "M-6.5 0H6.5L3.5 4H-3.5ZM-1.5-5h3v4h-3Z",
  static: "M-4 4V-1L0-4.5 4-1V4Z",
};

/** @type {Map<string, ImageBitmap>} */
const sprites = new Map();

/** @param {string} symbol */
export const colorOf = (symbol) => (AFFILIATIONS[symbol] ?? AFFILIATIONS.unknown).color;

/** @param {string} side @param {string} viewer */
export const usualSymbol = (side, viewer) => (side === viewer ? "friend" : side === "neutral" ? "neutral" : "hostile");

/**
 * Drawn once and then copied, which is what keeps thousands of contacts smooth.
 * @param {{symbol: string, kind: string}} contact
 * @param {number} size In the page's pixels.
 * @param {number} sharpness The screen's pixels to each of those.
 */
export function spriteOf({ symbol, kind }, size = SYMBOL_PIXELS, sharpness = devicePixelRatio) {
  const pixels = Math.ceil(size * sharpness);
  const key = `${symbol} ${kind} ${pixels}`;
  let sprite = sprites.get(key);
  if (!sprite) sprites.set(key, (sprite = drawSprite(symbol, kind, pixels)));
  return sprite;
}

/** @param {string} symbol @param {string} kind @param {number} pixels */
function drawSprite(symbol, kind, pixels) {
  const { color, frame, dashes = [] } = AFFILIATIONS[symbol] ?? AFFILIATIONS.unknown;
  const sprite = new OffscreenCanvas(pixels, pixels);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sprite.getContext("2d"));
  pen.setTransform(pixels / SYMBOL_PIXELS, 0, 0, pixels / SYMBOL_PIXELS, pixels / 2, pixels / 2);
  pen.fillStyle = "#0b1016e6";
  pen.fill(new Path2D(frame));
  pen.fillStyle = pen.strokeStyle = color;
  pen.lineWidth = 1.6;
  pen.setLineDash(dashes);
  pen.stroke(new Path2D(frame));
  pen.fill(new Path2D(GLYPHS[kind] ?? GLYPHS.static));
  return sprite.transferToImageBitmap();
}
