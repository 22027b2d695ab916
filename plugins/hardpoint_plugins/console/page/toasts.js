// Short notices that go by themselves.

import { byId, make } from "./dom.js";

/** @param {string} text @param {"problem" | "dim"} tone */
export function toast(text, tone = "problem") {
  const notice = make("p", tone, text);
  byId("toasts").append(notice);
  if (byId("toasts").childElementCount > 3) byId("toasts").firstElementChild?.remove();
  setTimeout(() => notice.remove(), tone === "problem" ? 6000 : 2000);
}
