// The text round the map: what is under the cursor, the scale bar, and the choice of units.

import { emit, on } from "./bus.js";
import { byId, selectById, setText } from "./dom.js";
import { altitude, distance } from "./format.js";
import { geography } from "./geography.js";
import { positionFacts } from "./positions.js";
import { offerUnits, units } from "./units.js";

/** @import {Camera} from "./camera.js" */

const SCALE_PIXELS = 160;

/** @param {Camera} camera @param {(point: import("./types.js").Ground) => number | null} heightAt */
export function startReadouts(camera, heightAt) {
  /** @type {[number, number] | null} */
  let cursor = null;
  const show = () => {
    const point = cursor && camera.toGround(...cursor);
    setText(byId("cursor"), point ? describe(point, heightAt(point)) : "");
  };
  /** @param {PointerEvent} event */
  const follow = ({ type, pointerType, offsetX, offsetY }) => {
    if (type !== "pointerleave") cursor = [offsetX, offsetY];
    else if (pointerType === "mouse") cursor = null; // A finger leaves as it lifts.
    show();
  };
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerleave"])) {
    byId("map").addEventListener(type, follow);
  }
  on("placed", show);
  on("scene", show);
  on("charted", () => (byId("no-coasts").hidden = geography.chart?.outlines !== null));
  offerUnits(selectById("units"), () => emit("scene", null));
}

/** @param {Camera} camera @returns {number} The bar's length in metres. */
export function showScale(camera) {
  const { short, long } = units();
  const metres = camera.roundDistance(SCALE_PIXELS, SCALE_PIXELS / camera.scale < long.size ? short.size : long.size);
  setText(byId("scale"), distance(metres));
  byId("scale").style.width = `${Math.round(metres * camera.scale)}px`;
  return metres;
}

/** @param {import("./types.js").Ground} point @param {number | null} height */
function describe(point, height) {
  const [[, position], [, mgrs], [name, fromBullseye]] = positionFacts("cursor", point);
  const lines = [height !== null && `Ground ${altitude(height)}`, fromBullseye && `${name} ${fromBullseye}`, mgrs, position];
  return lines.filter(Boolean).join("\n");
}
