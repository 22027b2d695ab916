// The map: its camera, its controls, and when it is drawn.

import { drawBackdrop } from "./backdrop.js";
import { on } from "./bus.js";
import { Camera } from "./camera.js";
import { drawContacts, drawRings } from "./contact-layers.js";
import { byId, inputById, setText } from "./dom.js";
import { centreOnFollowed, startFollowing, stopFollowingIfPanned } from "./following.js";
import { watchGestures } from "./gestures.js";
import { Labels } from "./labels.js";
import { drawLasers, drawMarks } from "./layers.js";
import { drawOverlays, fastestWeapon } from "./overlays.js";
import { showScale, startReadouts } from "./readouts.js";
import { Relief } from "./relief.js";
import { drawRuler, measureAt, startRuler } from "./ruler.js";
import { follow, scene, select } from "./scene.js";
import { unitAt } from "./stacks.js";

const PICK_PIXELS = 18;
// Left alone, the map redraws only as often as its fastest contact moves this far, so it is cheap to leave open.
const VISIBLE_PIXELS = 0.3;

const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const panels = document.querySelectorAll("#map-frame .floating, #map-notices p, #scale");
const camera = new Camera();
/** @type {Relief | null} */
let relief = null;
/** @type {import("./stacks.js").Stack[]} */
let stacks = [];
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
  on("overlays", () => (stale = true));
  on("locate", bringIntoView);
  watchGestures(canvas, camera, { moved, clicked: pick, fit });
  on("charted", () => (stale = true));
  startReadouts(camera, (point) => relief?.heightAt(point) ?? null);
  startRuler(camera, () => (stale = true));
  byId("zoom-in").onclick = () => zoom(1.5);
  byId("zoom-out").onclick = () => zoom(1 / 1.5);
  byId("zoom-fit").onclick = byId("show-all").onclick = fit;
  startFollowing();
  byId("show-rings").onchange = () => (stale = true);
  new ResizeObserver(() => draw(performance.now())).observe(canvas);
  const panelWatch = new ResizeObserver(() => (stale = true));
  for (const panel of panels) panelWatch.observe(panel);
  requestAnimationFrame(tick);
}

function moved() {
  stale = placed = true;
  stopFollowingIfPanned(camera);
}

/** @param {number} factor */
function zoom(factor) {
  camera.zoom(factor);
  moved();
}

function fit() {
  if (scene.followed) follow(null);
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
  if (!position || unit === scene.followed) return;
  [camera.x, camera.z] = [position.x, position.z];
  moved();
}

/** @param {number} left @param {number} top */
function pick(left, top) {
  if (measureAt(camera.toGround(left, top), unitAt(stacks, left, top, PICK_PIXELS))) stale = true;
  else select(unitAt(stacks, left, top, PICK_PIXELS, scene.selected));
}

function showEmptyHint() {
  byId("empty-notice").hidden = stacks.some(({ left, top }) => camera.sees(left, top, 0));
  byId("show-all").hidden = !scene.tracks.size;
  setText(byId("empty-text"), scene.tracks.size ? "No contacts in this part of the map." : "No contacts to show.");
}

/** @param {Labels} labels */
function avoidPanels(labels) {
  const map = canvas.getBoundingClientRect();
  for (const panel of panels) {
    const { left, top, width, height } = panel.getBoundingClientRect();
    if (width) labels.avoid(left - map.left, top - map.top, width, height);
  }
}

/** @param {number} now */
function tick(now) {
  requestAnimationFrame(tick);
  const fastest = Math.max(topSpeed, fastestWeapon());
  if (stale || (fastest * camera.scale * (now - drawnAt)) / 1000 > VISIBLE_PIXELS) draw(now);
}

/** @param {number} now */
function draw(now) {
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  if (!camera.width || !camera.height) return;
  if (!placed && scene.tracks.size) fit();
  [stale, drawnAt] = [false, now];
  centreOnFollowed(camera, now);
  camera.prepare(pen);

  const frame = { pen, camera, now, labels: new Labels() };
  avoidPanels(frame.labels);
  drawBackdrop(frame, relief, showScale(camera));
  if (inputById("show-rings").checked) drawRings(frame);
  drawOverlays(frame);
  drawMarks(frame);
  drawLasers(frame);
  stacks = drawContacts(frame);
  showEmptyHint();
  frame.labels.draw(pen, camera);
  drawRuler(frame);
}
