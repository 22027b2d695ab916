// The selected contact. Its controls only ask: a change shows when the server sends it back.

import { on } from "./bus.js";
import { byId, inputById, make, onSubmit, setText, textRows } from "./dom.js";
import { altitude, distance, dotted, speed } from "./format.js";
import { headingOf, positionFacts } from "./positions.js";
import { spendPress } from "./presses.js";
import { scene, select } from "./scene.js";
import { send } from "./socket.js";
import { colorOf } from "./symbols.js";

export function startDetails() {
  const showFacts = textRows(byId("details-facts"));
  const label = inputById("details-label");
  let [shownUnit, shownLabel] = ["", ""];
  const whose = make("p", "dim");
  byId("details-controls").prepend(whose);

  on("welcome", ({ symbols }) => byId("details-symbols").replaceChildren(...symbols.map(symbolButton)));
  on("scene", () => {
    const lost = scene.lost.get(scene.selected ?? "");
    const contact = lost ?? scene.tracks.get(scene.selected ?? "");
    byId("details").hidden = !contact;
    if (!contact) return;
    // The box holds the present label, unless the user is part way through another.
    if (shownUnit !== contact.unit || label.value === shownLabel) label.value = contact.label;
    [shownUnit, shownLabel] = [contact.unit, contact.label];
    byId("details-lost").hidden = !lost;
    if (lost) setText(byId("details-lost"), `Lost ${Math.round((performance.now() - lost.lostAt) / 1000)} s ago. This is its last report.`);
    setText(byId("details-name"), contact.unit);
    showFacts(factsOf(contact));
    byId("details-controls").hidden = scene.side === "all" || Boolean(lost);
    whose.hidden = !scene.radar;
    setText(whose, `Symbols and labels belong to the view from ${scene.radar}.`);
    byId("details-hint").hidden = scene.side !== "all" || Boolean(lost);
    for (const button of byId("details-symbols").children) {
      button.ariaPressed = String(button.textContent === contact.symbol);
    }
  });
  on("placed", () => {
    const contact = scene.tracks.get(scene.selected ?? "");
    if (contact) showFacts(factsOf(contact));
  });
  onSubmit("details-form", () => {
    label.value = label.value.trim();
    send({ type: "symbol", unit: scene.selected, label: label.value });
  });
  byId("details").addEventListener("click", ignoreSecondClick, { capture: true });
  byId("details-close").onclick = () => {
    select(null);
    spendPress();
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && select(null));
}

/** The first click can add a row, which puts another button under the second. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {string} symbol */
function symbolButton(symbol) {
  const button = make("button", "", symbol);
  button.style.color = colorOf(symbol);
  button.onclick = () => send({ type: "symbol", unit: scene.selected, symbol });
  return button;
}

/** @param {import("./types.js").Contact} contact */
function factsOf({ unit, label, symbol, side, type, kind, group, player, position, velocity, heading, detection_range, emitting }) {
  const codes = scene.lasers.filter((laser) => laser.designator === unit).map((laser) => laser.code);
  return [
    ["Label", label],
    ["Symbol", symbol],
    ["Unit", dotted(side, kind, type !== kind && type)],
    ["Group", group && group !== unit ? group : ""],
    ["Player", player ?? ""],
    ...positionFacts("contact", position, unit),
    ["Altitude", altitude(position.y)],
    ["Heading", headingOf({ unit, position, heading })],
    ["Speed", speed(Math.hypot(velocity.x, velocity.y, velocity.z))],
    ["Radar range", detection_range ? dotted(distance(detection_range), !emitting && "off") : ""],
    ["Lasing", codes.join(", ")],
  ].filter(([, value]) => value);
}
