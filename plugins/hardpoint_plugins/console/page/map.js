// The map: its camera, its controls, and when it is drawn.

import { drawBackdrop } from "./backdrop.js";
import { on } from "./bus.js";
import { Camera } from "./camera.js";
import { clearSpot } from "./clearing.js";
import { CROWD, drawContacts, drawRings } from "./contact-layers.js";
import { forgetCrowd, slideCrowd } from "./crowd.js";
import { byId, inputById, setText } from "./dom.js";
import { centreOnFollowed, startFollowing, stopFollowingIfPanned } from "./following.js";
import { watchGestures } from "./gestures.js";
import { hostTime } from "./host-time.js";
import { Labels } from "./labels.js";
import { drawLasers, drawMarks } from "./layers.js";
import { drawOverlays, fastestWeapon } from "./overlays.js";
import { spendPress, watchPresses } from "./presses.js";
import { showScale, startReadouts } from "./readouts.js";
import { Relief } from "./relief.js";
import { drawRuler, measureAt, startRuler } from "./ruler.js";
import { SETTLE_MS, drawnAt, follow, reckon, scene, select } from "./scene.js";
import { unitAt } from "./stacks.js";

const PICK_PIXELS = 18;
// Left alone, the map redraws only as often as its fastest contact moves this far, so it is cheap to leave open.
const VISIBLE_PIXELS = 0.3;
const PAN_ENDS_MS = 200;

const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const camera = new Camera();
/** @type {Element[]} */
let panels = [];
/** @type {Relief | null} */
let relief = null;
/** @type {import("./stacks.js").Stack[]} */
let stacks = [];
let stale = true;
let placed = false;
/** From when the user chooses a contact until they move the map, no panel may cover that contact. */
let guardsSelected = false;
/** When the last frame was drawn, on the page's clock and the host's. */
let drawn = { now: 0, t: 0 };
/** The scale at the user's last move, and until when a crowd is slid. */
let pan = { scale: 0, endsAt: 0 };
let [topSpeed, topSlip, settlesAt] = [0, 0, 0];

export function startMap() {
  panels = [...document.querySelectorAll("#map-frame .floating, #map-notices p, #scale, #cursor")];
  on("welcome", () => (relief = null));
  on("terrain", (terrain) => {
    relief = new Relief(terrain);
    stale = true;
  });
  on("scene", () => {
    topSpeed = topSlip = 0;
    for (const { velocity, slip, seenAt } of scene.tracks.values()) {
      topSpeed = Math.max(topSpeed, Math.hypot(velocity.x, velocity.z));
      topSlip = Math.max(topSlip, Math.hypot(slip.x, slip.z));
      settlesAt = seenAt + SETTLE_MS;
    }
    stale = true;
  });
  on("overlays", () => (stale = true));
  on("locate", bringIntoView);
  watchPresses();
  watchGestures(canvas, camera, { moved: movedByHand, clicked: pick, fit });
  on("charted", () => (stale = true));
  startReadouts(camera, (point) => relief?.heightAt(point) ?? null);
  startRuler(camera, () => (stale = true));
  byId("zoom-in").onclick = () => zoom(1.5);
  byId("zoom-out").onclick = () => zoom(1 / 1.5);
  byId("zoom-fit").onclick = byId("show-all").onclick = fit;
  byId("map-notices").onclick = spendPress; // Each button takes its notice away.
  startFollowing();
  byId("show-rings").onchange = () => (stale = true);
  new ResizeObserver(() => draw(performance.now())).observe(canvas);
  const panelWatch = new ResizeObserver(() => {
    stale = true;
    if (guardsSelected && !scene.followed) uncoverSelected();
  });
  for (const panel of [canvas, ...panels]) panelWatch.observe(panel);
  requestAnimationFrame(tick);
}

function moved() {
  stale = placed = true;
  guardsSelected = false;
  stopFollowingIfPanned(camera);
}

function movedByHand() {
  const isPanOfCrowd = camera.scale === pan.scale && stacks.length > CROWD;
  pan = { scale: camera.scale, endsAt: isPanOfCrowd ? performance.now() + PAN_ENDS_MS : 0 };
  moved();
}

/** @param {number} factor */
function zoom(factor) {
  camera.zoom(factor);
  moved();
}

function fit() {
  if (scene.followed) follow(null);
  byId("empty-notice").hidden = true;
  const now = performance.now();
  const points = [...scene.marks, ...scene.lasers].map(({ position }) => position);
  const tracks = [...scene.tracks.values()].map((track) => reckon(track, now));
  if (tracks.length || points.length) camera.fit([...tracks, ...points], panelBoxes());
  else if (relief) {
    const { south, north, west, east } = relief.terrain;
    camera.fit([{ x: south, z: west }, { x: north, z: east }], panelBoxes());
  }
  moved();
}

/** @param {string} unit */
function bringIntoView(unit) {
  const place = drawnAt(unit, performance.now());
  if (!place || unit === scene.followed) return;
  byId("empty-notice").hidden = true;
  [camera.x, camera.z] = [place.x, place.z];
  uncoverSelected();
}

/** @param {number} left @param {number} top */
function pick(left, top) {
  if (measureAt(camera.toGround(left, top), unitAt(stacks, left, top, PICK_PIXELS))) stale = true;
  else {
    select(unitAt(stacks, left, top, PICK_PIXELS, scene.selected));
    if (scene.selected !== scene.followed) uncoverSelected();
  }
}

/** Moves the map no further than it must. */
function uncoverSelected() {
  const place = drawnAt(scene.selected, performance.now());
  if (!place) return;
  const [left, top] = camera.toScreen(place);
  if (!camera.sees(left, top)) return;
  const spot = clearSpot(left, top, camera.box, panelBoxes());
  camera.pan(spot[0] - left, spot[1] - top);
  moved();
  guardsSelected = true;
}

function showEmptyHint() {
  byId("empty-notice").hidden = stacks.some(({ left, top }) => camera.sees(left, top, 0));
  byId("show-all").hidden = !scene.tracks.size;
  setText(byId("empty-text"), scene.tracks.size ? "No contacts in this part of the map." : "No contacts to show.");
}

/** @returns {import("./clearing.js").Box[]} */
function panelBoxes() {
  const { x, y } = canvas.getBoundingClientRect();
  return panels.flatMap((panel) => {
    const { left, top, right, bottom, width } = panel.getBoundingClientRect();
    return width ? { left: left - x, top: top - y, right: right - x, bottom: bottom - y } : [];
  });
}

/** @param {number} now */
function tick(now) {
  requestAnimationFrame(tick);
  if (pan.endsAt && now > pan.endsAt) [pan.endsAt, stale] = [0, true];
  const flown = Math.max(topSpeed, fastestWeapon()) * Math.abs(hostTime(now) - drawn.t);
  const eased = (topSlip * Math.max(0, Math.min(now, settlesAt) - drawn.now)) / SETTLE_MS;
  if (stale || (flown + eased) * camera.scale > VISIBLE_PIXELS) draw(now);
}

/** @param {number} now */
function draw(now) {
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  if (!camera.width || !camera.height) return;
  if (!placed && scene.tracks.size) fit();
  [stale, drawn] = [false, { now, t: hostTime(now) }];
  const covered = panelBoxes();
  centreOnFollowed(camera, covered, now);
  camera.prepare(pen);

  const frame = { pen, camera, now, labels: new Labels(covered) };
  drawBackdrop(frame, relief, showScale(camera));
  if (inputById("show-rings").checked) drawRings(frame);
  drawOverlays(frame);
  drawMarks(frame);
  drawLasers(frame);
  if (!pan.endsAt) forgetCrowd();
  stacks = pan.endsAt ? slideCrowd(frame) : drawContacts(frame);
  showEmptyHint();
  frame.labels.draw(pen, camera);
  drawRuler(frame);
}
