// The chosen milestone: each part of what it waits for, what it does, and the button that reaches it.

import { call } from "./api.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { clock, count } from "./format.js";
import { ask } from "./question.js";
import { chosenMilestone, goTo } from "./story-graph.js";

/** @import {Part, Story, StoryGraph, StoryNode} from "./admin-types.js" */

const MOST_NAMED = 5;
const showParts = keyedList(byId("story-parts"), (part) => part.index, partRow);
const [showCauses, showEffects] = [neighbourList("story-causes", "Depends on"), neighbourList("story-effects", "Affects")];

/** @param {Story} story @param {StoryGraph} graph @param {() => void} changed */
export function showMilestone(story, graph, changed) {
  const index = graph.nodes.findIndex(({ kind, name }) => kind === "milestone" && name === chosenMilestone());
  const node = graph.nodes[index];
  const milestone = story.milestones.find(({ name }) => name === node?.name);
  byId("story-details").hidden = !milestone;
  byId("story-hint").hidden = Boolean(milestone) || !story.milestones.length;
  if (!milestone) return;
  const { name, at, parts, waiting } = milestone;
  setText(byId("story-name"), name);
  showParts(parts.map((part, index) => ({ ...part, index, text: withCountdown(part, story.mission_time) })));
  setText(byId("story-does"), whatItDoes(node));
  showCauses(neighbours(graph, index, "effect", "cause"));
  showEffects(neighbours(graph, index, "cause", "effect"));
  byId("story-reach").hidden = !waiting || Boolean(story.ending);
  byId("story-reach").onclick = () => ask({
    title: `Reach ${name} now?`,
    lines: [whatItDoes(node), ...(node.is_timed ? whatIsPassed(story, graph, name, at ?? 0) : []), "This cannot be undone."].filter(Boolean),
    verb: "Reach",
    async act() {
      const reply = await call("milestone", { name });
      changed();
      return reply.milestone.count > milestone.count ? `Reached ${name}.` : `${name} was asked for, and has not happened yet.`;
    },
  });
}

/** @param {Part} part @param {number} now */
const withCountdown = ({ text, due }, now) => (due === null ? text : text.replace(/[\d,.]+ s$/, clock(Math.ceil(due - now))));

/** @param {StoryNode} node */
const whatItDoes = ({ does }) => (does.length ? `It ${does.join("; ")}.` : "");

/** @param {Story} story @param {StoryGraph} graph @param {string} name @param {number} time */
function whatIsPassed({ milestones }, graph, name, time) {
  const isDue = (/** @type {Part} */ part) => part.due !== null && part.due <= time;
  const passed = milestones.filter((each) => each.name !== name && each.waiting && each.parts.some(isDue)).map((each) => each.name);
  const stirred = new Set([name, ...passed].map((each) => graph.nodes.findIndex((node) => node.name === each)));
  for (const index of stirred) for (const { cause, effect } of graph.links) if (cause === index) stirred.add(effect);
  const endings = graph.nodes.filter((node, index) => stirred.has(index) && node.may_end && node.name !== name).map((node) => node.name);
  const names = passed.length > MOST_NAMED ? count(passed.length, "other milestone") : passed.join(", ");
  return [
    `Mission time moves on to ${clock(time)}${names && `, past ${names}`}. Whatever is due by then happens too.`,
    endings.length ? `That may end the story, by ${endings.join(" or ")}.` : "",
  ];
}

/** @returns {import("./dom.js").Row<Part & {index: number}>} */
function partRow() {
  const [sign, text, bar] = [make("span", "sign"), make("span"), make("progress")];
  const element = make("li", "", sign, text, bar);
  sign.role = "img";
  return {
    element,
    update(part) {
      element.style.paddingLeft = `${part.depth * 14}px`;
      element.dataset.holds = String(part.holds);
      sign.ariaLabel = part.holds ? "Holds:" : "Does not hold:";
      setText(text, (bar.ariaLabel = part.text));
      bar.hidden = part.progress === null;
      bar.value = part.progress ?? 0;
    },
  };
}

/**
 * The milestones at the far ends of a node's arrows, which in a long story may be out of sight.
 * @param {StoryGraph} graph @param {number} index @param {"cause" | "effect"} near @param {"cause" | "effect"} far
 * @returns {string[]}
 */
function neighbours(graph, index, near, far) {
  const ends = graph.links.filter((link) => link[near] === index).map((link) => link[far]);
  return ends.flatMap((end) => (graph.nodes[end].kind === "shared" ? neighbours(graph, end, near, far) : graph.nodes[end].name));
}

/** @param {string} id @param {string} heading @returns {(names: string[]) => void} */
function neighbourList(id, heading) {
  const show = keyedList(byId(id), (/** @type {string} */ name) => name, (name) => ({
    element: name ? Object.assign(make("button", "", name), { onclick: () => goTo(name) }) : make("span", "", heading),
  }));
  return (names) => show(names.length ? ["", ...names] : []);
}
