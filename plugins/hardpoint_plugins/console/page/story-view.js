// Getting about in the story's graph: zooming, dragging with a mouse, and the arrow keys. A finger scrolls it by itself.

import { byId } from "./dom.js";

const SMALLEST_ZOOM = 0.02;
const READABLE_ZOOM = 0.6;
/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function startStoryView() {
  const [view, sheet] = [byId("story-graph"), byId("story-sheet")];
  let zoom = 1;
  /** Keeps the middle of the view still. @param {number} wanted */
  const zoomTo = (wanted) => {
    const [before, left, top] = [zoom, view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
    sheet.style.zoom = String((zoom = Math.min(1, Math.max(SMALLEST_ZOOM, wanted))));
    view.scrollTo((left * zoom) / before - view.clientWidth / 2, (top * zoom) / before - view.clientHeight / 2);
  };
  byId("story-in").onclick = () => zoomTo(zoom * 1.5);
  byId("story-out").onclick = () => zoomTo(zoom / 1.5);
  byId("story-fit").onclick = () => {
    zoomTo(1);
    while (zoom > SMALLEST_ZOOM && (view.scrollWidth > view.clientWidth || view.scrollHeight > view.clientHeight)) zoomTo(zoom * 0.9);
  };
  view.onclick = ({ target }) => {
    if (zoom >= READABLE_ZOOM || !(target instanceof Element) || !target.closest("button")) return;
    zoomTo(1);
    target.scrollIntoView({ block: "center", inline: "center" });
  };
  view.onpointermove = ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) view.scrollBy(-movementX, -movementY);
  };
  view.onkeydown = (event) => {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.altKey || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    const next = nearest(event.target, [...view.querySelectorAll("button")], direction);
    next?.focus({ preventScroll: true });
    next?.click();
  };
}

/** @param {HTMLElement} from @param {HTMLElement[]} others @param {number[]} direction */
function nearest(from, others, [right, down]) {
  const start = from.getBoundingClientRect();
  const ways = others.map((element) => {
    const { x, y } = element.getBoundingClientRect();
    const [ahead, aside] = [(x - start.x) * right + (y - start.y) * down, (x - start.x) * down + (y - start.y) * right];
    return { element, ahead, cost: ahead + 2 * Math.abs(aside) };
  });
  return ways.filter(({ ahead }) => ahead > 1).sort((a, b) => a.cost - b.cost)[0]?.element;
}
