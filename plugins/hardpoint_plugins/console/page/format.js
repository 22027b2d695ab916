// Numbers, as people read them.

import { units } from "./units.js";

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return parts.slice(parts[0] ? 0 : 1).map((part) => String(part).padStart(2, "0")).join(":");
}

/** @param {number} value */
export const whole = (value) => (Math.round(value) || 0).toLocaleString("en");

/** @param {number} metres */
export const altitude = (metres) => `${whole(metres / units().short.size)} ${units().short.name}`;

/** @param {number} metresPerSecond */
export const speed = (metresPerSecond) => `${whole(metresPerSecond / units().speed.size)} ${units().speed.name}`;

/** @param {number} metres */
export function distance(metres) {
  const { name, size } = units().long;
  return metres < size ? altitude(metres) : `${+(metres / size).toFixed(1)} ${name}`;
}

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1e6 ? `${whole(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {import("./types.js").Ground} point */
export const place = ({ x, z }) =>
  `${whole(Math.abs(x))} ${x < 0 ? "S" : "N"}  ${whole(Math.abs(z))} ${z < 0 ? "W" : "E"}`;

/** @param {unknown[]} parts Those that are missing are left out. */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
