// The selected contact. Its controls only ask: a change shows when the server sends it back.

import { on } from "./bus.js";
import { byId, inputById, make, onSubmit, setText, textRows } from "./dom.js";
import { distance, dotted, place, whole } from "./format.js";
import { scene, select } from "./scene.js";
import { send } from "./socket.js";
import { colorOf } from "./symbols.js";

export function startDetails() {
  const showFacts = textRows(byId("details-facts"));
  const label = inputById("details-label");
  let shownUnit = "";

  on("welcome", ({ symbols }) => byId("details-symbols").replaceChildren(...symbols.map(symbolButton)));
  on("scene", () => {
    const contact = scene.tracks.get(scene.selected ?? "");
    byId("details").hidden = !contact;
    if (!contact) return;
    if (shownUnit !== contact.unit) label.value = "";
    shownUnit = contact.unit;
    setText(byId("details-name"), contact.unit);
    showFacts(factsOf(contact));
    byId("details-controls").hidden = scene.side === "all";
    byId("details-hint").hidden = scene.side !== "all";
    for (const button of byId("details-symbols").children) {
      button.ariaPressed = String(button.textContent === contact.symbol);
    }
  });
  onSubmit("details-form", () => {
    if (send({ type: "symbol", unit: scene.selected, label: label.value.trim() })) label.value = "";
  });
  byId("details-close").onclick = () => select(null);
  addEventListener("keydown", ({ key }) => key === "Escape" && select(null));
}

/** @param {string} symbol */
function symbolButton(symbol) {
  const button = make("button", "", symbol);
  button.style.color = colorOf(symbol);
  button.onclick = () => send({ type: "symbol", unit: scene.selected, symbol });
  return button;
}

/** @param {import("./types.js").Contact} contact */
function factsOf({ unit, label, symbol, side, type, kind, player, position, velocity, heading, detection_range }) {
  const codes = scene.lasers.filter((laser) => laser.designator === unit).map((laser) => laser.code);
  return [
    ["Label", label],
    ["Symbol", symbol],
    ["Unit", dotted(side, kind, type !== kind && type)],
    ["Player", player ?? ""],
    ["Position", place(position)],
    ["Altitude", `${whole(position.y)} m`],
    ["Heading", `${String(Math.round(heading) % 360).padStart(3, "0")}°`],
    ["Speed", `${whole(Math.hypot(velocity.x, velocity.y, velocity.z))} m/s`],
    ["Radar range", detection_range ? distance(detection_range) : ""],
    ["Lasing", codes.join(", ")],
  ].filter(([, value]) => value);
}
