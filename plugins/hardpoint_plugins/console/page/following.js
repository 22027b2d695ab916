// Keeps the map centred on one contact, until the user pans away.

import { on } from "./bus.js";
import { clearSpot } from "./clearing.js";
import { byId, setText } from "./dom.js";
import { drawnAt, follow, scene } from "./scene.js";

/** @import {Camera} from "./camera.js" */

/** Where the camera was last put. */
let held = { x: 0, z: 0, scale: 0 };

export function startFollowing() {
  const button = byId("details-follow");
  button.onclick = () => follow(scene.followed === scene.selected ? null : scene.selected);
  byId("follow-stop").onclick = () => follow(null);
  on("scene", () => {
    const { followed, selected, lost } = scene;
    button.ariaPressed = String(followed !== null && followed === selected);
    byId("follow-notice").hidden = followed === null;
    if (followed) setText(byId("follow-name"), `Following ${followed}${lost.has(followed) ? ", which is lost" : ""}`);
  });
}

/** @param {Camera} camera @param {import("./clearing.js").Box[]} panels @param {number} now */
export function centreOnFollowed(camera, panels, now) {
  const place = drawnAt(scene.followed, now);
  if (place) camera.put(place, ...clearSpot(camera.width / 2, camera.height / 2, camera.box, panels));
  held = { x: camera.x, z: camera.z, scale: camera.scale };
}

/** A zoom shifts the camera too, but only a pan means that the user wants to look elsewhere. @param {Camera} camera */
export function stopFollowingIfPanned(camera) {
  const { x, z, scale } = camera;
  if (scene.followed && scale === held.scale && Math.hypot(x - held.x, z - held.z) * scale > 0.5) follow(null);
  held = { x, z, scale };
}
