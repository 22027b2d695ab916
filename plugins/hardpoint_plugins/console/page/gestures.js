// Turns the mouse, touch and keys into moves of the camera.

import { pressIsSpent, spendPress } from "./presses.js";

const DRAG_PIXELS = 4;
const FINGER_DRAG_PIXELS = 12; // A finger rolls as it taps.
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/**
 * @param {HTMLElement} surface
 * @param {import("./camera.js").Camera} camera
 * @param {{moved: () => void, clicked: (left: number, top: number) => void, fit: () => void}} handlers
 */
export function watchGestures(surface, camera, { moved, clicked, fit }) {
  /** @type {Map<number, [number, number]>} */
  const pointers = new Map();
  let dragged = 0;

  surface.onpointerdown = ({ pointerId, offsetX, offsetY, button }) => {
    if (button !== 0) return;
    surface.setPointerCapture(pointerId);
    pointers.set(pointerId, [offsetX, offsetY]);
    dragged = pointers.size > 1 ? Infinity : 0;
  };
  surface.onpointermove = ({ pointerId, offsetX: left, offsetY: top }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(pointerId, [left, top]);
    dragged += Math.hypot(left - last[0], top - last[1]);
    if (other) {
      const spread = Math.hypot(last[0] - other[0], last[1] - other[1]) || 1;
      camera.zoom(Math.hypot(left - other[0], top - other[1]) / spread, ...other);
    } else camera.pan(left - last[0], top - last[1]);
    moved();
  };
  surface.onpointerup = ({ pointerId, pointerType, offsetX, offsetY }) => {
    const slack = pointerType === "touch" ? FINGER_DRAG_PIXELS : DRAG_PIXELS;
    if (!pointers.delete(pointerId) || dragged >= slack || pressIsSpent()) return;
    const { x, z } = camera;
    clicked(offsetX, offsetY);
    // A mouse may click quickly through a stack, as long as that stays under it.
    if (pointerType !== "mouse" || camera.x !== x || camera.z !== z) spendPress();
  };
  surface.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    moved();
  }, { passive: false });
  surface.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) camera.pan(...ARROWS[event.key]);
    else if (event.key in ZOOM_KEYS) camera.zoom(ZOOM_KEYS[event.key]);
    else if (event.key.toLowerCase() === "f") fit();
    else return;
    event.preventDefault();
    moved();
  };
}
