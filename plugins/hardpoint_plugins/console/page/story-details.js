// The chosen milestone: each part of what it waits for, what it does, and the button that reaches it.

import { call } from "./api.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { clock, count } from "./format.js";
import { ask } from "./question.js";

/** @import {Part, Story, StoryNode} from "./admin-types.js" */

const MOST_NAMED = 5;
const showParts = keyedList(byId("story-parts"), (part) => part.index, partRow);

/** @param {Story} story @param {StoryNode | undefined} node @param {() => void} changed */
export function showMilestone(story, node, changed) {
  const milestone = story.milestones.find(({ name }) => name === node?.name);
  byId("story-details").hidden = !milestone;
  byId("story-hint").hidden = Boolean(milestone) || !story.milestones.length;
  if (!milestone || !node) return;
  const { name, at, parts, waiting } = milestone;
  setText(byId("story-name"), name);
  showParts(parts.map((part, index) => ({ ...part, index })));
  setText(byId("story-does"), whatItDoes(node));
  byId("story-reach").hidden = !waiting || Boolean(story.ending);
  byId("story-reach").onclick = () => ask({
    title: `Reach ${name} now?`,
    lines: [whatItDoes(node), node.is_timed ? whatIsPassed(story, name, at ?? 0) : "", "This cannot be undone."].filter(Boolean),
    verb: "Reach",
    async act() {
      const reply = await call("milestone", { name });
      changed();
      return reply.milestone.count > milestone.count ? `Reached ${name}.` : `${name} was asked for, and has not happened yet.`;
    },
  });
}

/** @param {StoryNode} node */
const whatItDoes = ({ does }) => (does.length ? `It ${does.join("; ")}.` : "");

/** @param {Story} story @param {string} name @param {number} time */
function whatIsPassed({ milestones }, name, time) {
  const passed = milestones.filter((each) => each.name !== name && !each.reached && each.at !== null && each.at <= time);
  const names = passed.length > MOST_NAMED ? count(passed.length, "other milestone") : passed.map((each) => each.name).join(", ");
  return `Mission time moves on to ${clock(time)}${names && `, past ${names}`}. Whatever is due by then happens too.`;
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
