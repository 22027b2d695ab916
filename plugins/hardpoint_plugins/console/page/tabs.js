// Tab bars, for the mouse and the arrow keys.

import { byId } from "./dom.js";

export function startTabs() {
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
