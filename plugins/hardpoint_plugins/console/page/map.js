// The map: its camera, its controls, and when it is drawn.

import { backdrop } from "./backdrop.js";
import { on } from "./bus.js";
import { Camera } from "./camera.js";
import { byId, inputById, setText } from "./dom.js";
import { distance, place, whole } from "./format.js";
import { watchGestures } from "./gestures.js";
import { Labels } from "./labels.js";
import { drawContacts, drawLasers, drawMarks, drawRings } from "./layers.js";
import { Relief } from "./relief.js";
import { reckon, scene, select } from "./scene.js";

const PICK_PIXELS = 18;
const SCALE_PIXELS = 160;
// Left alone, the map redraws only as often as its fastest contact moves this far, so it is cheap to leave open.
const VISIBLE_PIXELS = 0.3;

const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const camera = new Camera();
/** @type {Relief | null} */
let relief = null;
let stale = true;
let placed = false;
let drawnAt = 0;
let topSpeed = 0;

export function startMap() {
  on("welcome", () => (relief = null));
  on("terrain", (terrain) => {
    relief = new Relief(terrain);
    stale = true;
  });
  on("scene", () => {
    topSpeed = 0;
    for (const { velocity } of scene.tracks.values()) topSpeed = Math.max(topSpeed, Math.hypot(velocity.x, velocity.z));
    stale = true;
  });
  on("locate", bringIntoView);
  watchGestures(canvas, camera, { moved, clicked: pick, fit });
  canvas.addEventListener("pointermove", showCursor);
  canvas.onpointerleave = () => setText(byId("cursor"), "");
  byId("zoom-in").onclick = () => zoom(1.5);
  byId("zoom-out").onclick = () => zoom(1 / 1.5);
  byId("zoom-fit").onclick = fit;
  byId("show-rings").onchange = () => (stale = true);
  new ResizeObserver(() => draw(performance.now())).observe(canvas);
  requestAnimationFrame(tick);
}

function moved() {
  stale = placed = true;
}

/** @param {number} factor */
function zoom(factor) {
  camera.zoom(factor);
  moved();
}

function fit() {
  const points = [...scene.tracks.values(), ...scene.marks, ...scene.lasers].map(({ position }) => position);
  if (points.length) camera.fit(points);
  else if (relief) {
    const { south, north, west, east } = relief.terrain;
    camera.fit([{ x: south, z: west }, { x: north, z: east }]);
  }
  moved();
}

/** @param {string} unit */
function bringIntoView(unit) {
  const position = scene.tracks.get(unit)?.position;
  if (!position) return;
  [camera.x, camera.z] = [position.x, position.z];
  moved();
}

/** @param {number} left @param {number} top */
function pick(left, top) {
  let [nearest, least] = [/** @type {string | null} */ (null), PICK_PIXELS];
  for (const track of scene.tracks.values()) {
    const [x, y] = camera.toScreen(reckon(track, drawnAt));
    const away = Math.hypot(x - left, y - top);
    if (away < least) [nearest, least] = [track.unit, away];
  }
  select(nearest);
}

/** @param {PointerEvent} event */
function showCursor({ offsetX, offsetY }) {
  const point = camera.toGround(offsetX, offsetY);
  const height = relief?.heightAt(point) ?? null;
  setText(byId("cursor"), place(point) + (height === null ? "" : `  ground ${whole(height)} m`));
}

/** @param {number} now */
function tick(now) {
  requestAnimationFrame(tick);
  if (stale || (topSpeed * camera.scale * (now - drawnAt)) / 1000 > VISIBLE_PIXELS) draw(now);
}

/** @param {number} now */
function draw(now) {
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  if (!camera.width || !camera.height) return;
  if (!placed && scene.tracks.size) fit();
  [stale, drawnAt] = [false, now];
  camera.prepare(pen);

  const frame = { pen, camera, now, labels: new Labels() };
  const step = camera.roundDistance(SCALE_PIXELS);
  pen.drawImage(backdrop(camera, relief, step), 0, 0, camera.width, camera.height);
  if (inputById("show-rings").checked) drawRings(frame);
  drawMarks(frame);
  drawLasers(frame);
  drawContacts(frame);
  frame.labels.draw(pen, camera);
  setText(byId("scale"), distance(step));
  byId("scale").style.width = `${Math.round(step * camera.scale)}px`;
}
