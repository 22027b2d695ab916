// Numbers, as people read them.

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return parts.slice(parts[0] ? 0 : 1).map((part) => String(part).padStart(2, "0")).join(":");
}

/** @param {number} value */
export const whole = (value) => (Math.round(value) || 0).toLocaleString("en");

/** @param {number} metres */
export const distance = (metres) => (metres < 1000 ? `${whole(metres)} m` : `${+(metres / 1000).toFixed(1)} km`);

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1e6 ? `${whole(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {import("./types.js").Ground} point */
export const place = ({ x, z }) =>
  `${whole(Math.abs(x))} ${x < 0 ? "S" : "N"}  ${whole(Math.abs(z))} ${z < 0 ? "W" : "E"}`;

/** @param {unknown[]} parts Those that are missing are left out. */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
