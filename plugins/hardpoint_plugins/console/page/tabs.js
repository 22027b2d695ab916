// Tab bars, for the mouse and the arrow keys.

import { byId } from "./dom.js";

export function startTabs() {
  document.querySelectorAll("[role=log], #log").forEach(followWhenShown);
  for (const bar of document.querySelectorAll("[role=tablist]")) {
    const tabs = [...bar.querySelectorAll("button")];
    /** @param {HTMLElement} chosen */
    const choose = (chosen) => {
      for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
      }
    };
    tabs.forEach((tab, index) => {
      tab.onclick = () => choose(tab);
      tab.onkeydown = ({ key }) => {
        const neighbour = tabs[index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN)];
        if (!neighbour?.offsetParent) return;
        neighbour.focus();
        choose(neighbour);
      };
    });
    choose(tabs[0]);
  }
}

/**
 * A hidden list cannot scroll. So one that was following its end goes there when it is shown again, or resized.
 * @param {Element} list
 */
function followWhenShown(list) {
  let following = true;
  list.addEventListener("scroll", () => {
    if (list.clientHeight) following = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
  });
  new ResizeObserver(() => {
    if (following) list.scrollTop = list.scrollHeight;
  }).observe(list);
}
