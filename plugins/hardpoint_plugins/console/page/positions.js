// Positions and directions, as a pilot reads them.

import { distance, dotted, place } from "./format.js";
import { bullseyesInView, geography, placeOf } from "./geography.js";

/** @import {Ground, Place} from "./types.js" */

/**
 * @param {number} degrees
 * @param {"latitude" | "longitude"} axis
 * @param {number} decimals Of a minute.
 */
export function angle(degrees, axis, decimals) {
  const minutes = +(Math.abs(degrees) * 60).toFixed(decimals);
  const letter = (axis === "latitude" ? "NS" : "EW")[degrees < 0 ? 1 : 0];
  return `${Math.floor(minutes / 60)}°${(minutes % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}′${letter}`;
}

/** @param {number} degrees */
const compass = (degrees) => `${String(((Math.round(degrees) % 360) + 360) % 360).padStart(3, "0")}°`;

/** @param {number} grid Degrees from the map's north. @param {Place | null} at With it, true north is known too. */
export const direction = (grid, at) => dotted(`${compass(grid)} grid`, at && `${compass(grid + at.convergence)} true`);

/** @param {Ground} from @param {Ground} to @param {Place | null} at Where `from` is. */
export function bearingAndRange(from, to, at = null) {
  const [north, east] = [to.x - from.x, to.z - from.z];
  return dotted(direction((Math.atan2(east, north) * 180) / Math.PI, at), distance(Math.hypot(north, east)));
}

/**
 * Rows of a name and a value, which is empty if it is not known.
 * @param {string} key Who asks.
 * @param {Ground} point
 * @param {string} subject What is there.
 */
export function positionFacts(key, point, subject = "") {
  const at = placeOf(key, point, subject);
  const [bullseye] = bullseyesInView();
  const degrees = at ? `${angle(at.latitude, "latitude", 2)} ${angle(at.longitude, "longitude", 2)}` : "…";
  return [
    ["Position", geography.projected ? degrees : place(point)],
    ["MGRS", at?.mgrs ?? ""],
    bullseye ? [`Bullseye, ${bullseye.side}`, bearingAndRange(bullseye, point)] : ["Bullseye", ""],
  ];
}

/** @param {{unit: string, position: Ground, heading: number}} contact */
export const headingOf = ({ unit, position, heading }) => direction(heading, placeOf("contact", position, unit));
