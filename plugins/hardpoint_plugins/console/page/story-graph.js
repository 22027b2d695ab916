// Draws the story's boxes and arrows where the server has placed them. Milestones with no arrow fill rows below those.

import { byId, inputById, make, setText } from "./dom.js";
import { clock, count, dotted } from "./format.js";
import { searchFor } from "./search.js";
import { startStoryView } from "./story-view.js";

/** @import {Part, Story, StoryGraph, StoryNode} from "./admin-types.js" */

const LETTERS_IN_A_LINE = 20;
const MIDDLE = /** @type {const} */ ({ block: "center", inline: "center" });
/** @type {Map<string, {button: HTMLButtonElement, state: HTMLElement, arrows: Element[]}>} */
let boxes = new Map();
/** @type {string | null} */
let chosen = null;
let onChoice = () => {};

export const chosenMilestone = () => chosen;

/** @param {() => void} changed Hears that another milestone is chosen. */
export function startGraph(changed) {
  onChoice = changed;
  startStoryView();
  const search = inputById("story-search");
  search.oninput = () => found()[0]?.scrollIntoView(MIDDLE);
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    const all = found();
    const next = all[(all.findIndex((each) => each.value === chosen) + 1) % all.length];
    if (next) goTo(next.value);
  };
}

/** @param {string} name */
export function goTo(name) {
  const button = boxes.get(name)?.button;
  button?.click(); // This also zooms in from an overview.
  button?.scrollIntoView(MIDDLE);
}

/** @param {StoryGraph} graph */
export function drawGraph({ nodes, links, width, height }) {
  const isFirst = !boxes.size;
  const arrows = links.map(arrow);
  boxes = new Map();
  const elements = nodes.map((node, index) => {
    const own = arrows.filter((_, each) => links[each].cause === index || links[each].effect === index);
    const element = node.kind === "milestone" ? milestoneBox(node, own) : make("span", "shared grow", node.name);
    const [left, top, width, height] = (node.box ?? []).map((pixels) => `${pixels}px`);
    if (node.box) Object.assign(element.style, { left, top, width, height });
    return element;
  });
  byId("story-arrows").replaceChildren(...arrows);
  byId("story-unlinked").replaceChildren(...elements.filter((_, index) => !nodes[index].box));
  byId("story-boxes").replaceChildren(...elements.filter((_, index) => nodes[index].box));
  Object.assign(byId("story-linked").style, { width: `${width}px`, height: `${height}px` });
  choose(boxes.has(chosen ?? "") ? chosen : null);
  found();
  if (isFirst) boxes.values().next().value?.button.scrollIntoView(MIDDLE);
}

/** @param {Story} story */
export function showProgress({ milestones, mission_time, ending }) {
  for (const { name, count: times, at, waiting, parts } of milestones) {
    const box = boxes.get(name);
    if (!box) continue;
    const lacking = waiting && !ending ? parts.filter(({ holds, depth }) => !holds && !depth) : [];
    // What time alone will not settle comes first, and then what is due last.
    const [part] = lacking.sort((a, b) => (b.due ?? 1e12) - (a.due ?? 1e12));
    const past = times > 1 ? `${count(times, "time")}, last at` : "Happened at";
    const future = part?.due ? `due in ${clock(Math.ceil(part.due - mission_time))}` : part && lackOf(part, parts);
    setText(box.state, dotted(times && `${past} ${clock(at ?? 0)}`, future) || (ending ? "Did not happen" : "Due now"));
    box.button.dataset.state = times ? "happened" : ending ? "missed" : "waiting";
    box.button.style.setProperty("--progress", `${(part?.progress ?? 0) * 100}%`);
  }
}

/** Where more parts must come to hold, the first of those says most. @param {Part} part @param {Part[]} parts @returns {string} */
function lackOf(part, parts) {
  const within = parts.slice(parts.indexOf(part) + 1).find(({ holds, depth }) => depth <= part.depth || (!holds && depth === part.depth + 1));
  return part.progress !== null && within && within.depth > part.depth ? lackOf(within, parts) : part.text;
}

/** @param {StoryNode} node @param {Element[]} arrows */
function milestoneBox({ name }, arrows) {
  const state = make("span", "state");
  const button = make("button", "milestone", make("strong", "", shortened(name)), state);
  button.classList.toggle("long", name.length > LETTERS_IN_A_LINE);
  button.value = button.title = name;
  button.onclick = () => choose(name);
  boxes.set(name, { button, state, arrows });
  return button;
}

/** Names in a series differ at their ends, so the middle goes. @param {string} name */
function shortened(name) {
  const letters = [...name];
  return letters.length > 38 ? `${letters.slice(0, 20).join("")}…${letters.slice(-15).join("")}` : name;
}

/** @param {StoryGraph["links"][number]} link */
function arrow({ points: [start, ...rest], hinders }) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", `M${start} C${rest.slice(0, -1).join(" ")} L${rest.at(-1)}`);
  path.classList.toggle("hinders", hinders);
  return path;
}

/** The graph is one stop for the Tab key, and the arrow keys move within it. @param {string | null} name */
function choose(name) {
  chosen = name;
  const stop = name ?? boxes.keys().next().value;
  for (const [each, { button }] of boxes) {
    button.ariaPressed = String(each === name);
    button.tabIndex = each === stop ? 0 : -1;
  }
  const own = boxes.get(name ?? "")?.arrows ?? [];
  for (const path of byId("story-arrows").children) path.classList.toggle("chosen", own.includes(path));
  onChoice();
  boxes.get(name ?? "")?.button.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Dims the milestones that the search leaves out, and gives the rest. */
function found() {
  const typed = inputById("story-search").value.trim();
  const matches = searchFor(typed);
  const all = [...boxes.values()].map(({ button }) => button);
  const kept = all.filter((button) => !button.classList.toggle("left-out", !matches(button.value)));
  setText(byId("story-count"), typed ? `${kept.length} of ${all.length}` : "");
  return kept;
}
