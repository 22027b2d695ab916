// The fold on a mod's card that says where it came from, what it asks for and what it is allowed.

import { call } from "./api.js";
import { make } from "./dom.js";
import { dotted } from "./format.js";

/**
 * @typedef {{kind: string, name: string, text: string, asked: boolean, allowed: boolean}} Permission
 * @typedef {{path: string, version: string | null, description: string | null, source: string | null,
 *   tag: string | null, commit: string | null, has_python: boolean, permissions: Permission[]}} About
 */

const REFRESH_MS = 2000;

/** @param {string} mod @param {HTMLElement} cost @returns {{element: HTMLElement, refresh: () => void}} */
export function aboutMod(mod, cost) {
  const body = make("div", "about");
  const element = make("details", "", make("summary", "dim", "Details"), body, cost);
  let [askedAt, shown] = [-Infinity, ""];
  const refresh = async () => {
    if (!element.open || performance.now() - askedAt < REFRESH_MS) return;
    askedAt = performance.now();
    const lines = await call(`mods/${encodeURIComponent(mod)}/about`).then(linesOf, (error) => [["problem", error.message]]);
    if (shown !== (shown = JSON.stringify(lines))) body.replaceChildren(...lines.map(([tone, text]) => make("p", tone, text)));
  };
  element.ontoggle = refresh;
  return { element, refresh };
}

/** @param {About} about @returns {string[][]} Each line's class and text. */
function linesOf({ path, version, description, source, tag, commit, has_python, permissions }) {
  return [
    ["", description ? `Its author says: “${description}”` : ""],
    ["", source ? dotted(`Installed from ${source}`, tag, commit?.slice(0, 12)) : ""],
    ["", dotted(`Files: ${path}`, version && version !== "0" && `version ${version}`)],
    ["warning", has_python ? "It has Python, so it can do anything on this machine, whatever it is allowed." : ""],
    ["dim", permissions.length ? "" : "It asks for no permissions, and is given none."],
    ...permissions.map(({ kind, name, text, asked, allowed }) => [
      allowed ? "" : "warning",
      `${!asked ? "Allowed, without asking" : allowed ? "Asks, and is allowed" : "Asks, but is not allowed"}, to ${text}`
        + (kind === "world" ? ` (${name}).` : "."),
    ]),
  ].filter(([, text]) => text);
}
