// The story. It is asked for only while it is in sight, since the host works out every part of every condition.

import { call } from "./api.js";
import { on } from "./bus.js";
import { byId, setText } from "./dom.js";
import { showFlags, startFlags } from "./flags.js";
import { clock, dotted, whole } from "./format.js";
import { isInSight, showSection } from "./sections.js";
import { showMilestone } from "./story-details.js";
import { drawGraph, showProgress, startGraph } from "./story-graph.js";

/** @import {Status, Story, StoryGraph} from "./admin-types.js" */

const POLL_MS = 900;
/** @type {Story | null} */
let story = null;
/** @type {StoryGraph | null} */
let graph = null;
let askedAt = -Infinity;
let [isAsking, hasEnded] = [false, false];

export function startStory() {
  startGraph(showChosen);
  startFlags(refresh);
  on("section", refresh);
  on("ended", (news) => {
    hasEnded = true;
    if (news.story && graph) show(news.story, graph);
    else tell("The run has ended.");
  });
  on("welcome", () => (hasEnded = false));
  on("status", (status) => {
    byId("story-line").hidden = !status.milestones.length;
    setText(byId("story-line"), inOneLine(status));
    if (performance.now() - askedAt > POLL_MS) refresh();
  });
  byId("story-line").onclick = () => showSection("story");
}

async function refresh() {
  if (isAsking || hasEnded || !isInSight(byId("story"))) return;
  [isAsking, askedAt] = [true, performance.now()];
  try {
    /** @type {Story} */
    const latest = await call("story");
    if (latest.version !== graph?.version) drawGraph((graph = /** @type {StoryGraph} */ (await call("story/graph"))));
    if (!hasEnded) show(latest, graph);
  } catch (error) {
    const { cause, message } = /** @type {Error} */ (error);
    if (!hasEnded) tell(`This may be out of date: ${cause ? message : "the host does not answer."}`);
  }
  isAsking = false;
}

/** @param {Story} latest @param {StoryGraph} drawn */
function show(latest, drawn) {
  showProgress((story = latest));
  showFlags(story.flags, drawn.flags);
  showChosen();
  tell(noticeOf(story, drawn));
}

function showChosen() {
  if (story && graph) showMilestone(story, graph, refresh);
}

/** @param {string} text */
function tell(text) {
  byId("story-notice").hidden = !text;
  setText(byId("story-notice"), text);
}

/** @param {Story} story @param {StoryGraph} graph */
function noticeOf({ milestones, ending }, { links_left_out }) {
  return dotted(
    !milestones.length && "This mission has no milestones.",
    ending && `${ending.milestone} has ended the story: ${ending.outcome}.`,
    links_left_out && `Its ${whole(links_left_out)} arrows are too many to draw.`,
  );
}

/** @param {Status} status */
function inOneLine({ milestones, ending, mission_time }) {
  const reached = milestones.filter((each) => each.reached).sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const [latest, next] = [reached.at(-1), milestones.find((each) => !each.reached && each.at !== null)];
  return dotted(
    ending ? `The story has ended: ${ending.outcome}` : `Story: ${reached.length} of ${milestones.length}`,
    latest && `${latest.name} at ${clock(latest.at ?? 0)}`,
    next && !ending && `${next.name} in ${clock(Math.ceil((next.at ?? 0) - mission_time))}`,
  );
}
