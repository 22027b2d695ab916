// The admin's HTTP routes.

import { savedCredentials } from "./credentials.js";
import { hostIsSilent, NOT_SENT } from "./socket.js";
import { toast } from "./toasts.js";

const ANSWER_MS = 35_000; // The server itself gives up on a frame after 30 s.

/**
 * Gets a route, or with a body posts to it. A failure throws, in the server's words.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(route, body) {
  // A suspended host would carry the request out whenever it woke.
  if (hostIsSilent()) throw new Error(NOT_SENT);
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${savedCredentials()?.token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch(() => {
    throw new Error("The host does not answer, so it may or may not have done this.");
  });
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `the host answered ${response.status}.`, { cause: failure });
}

/**
 * Posts for a button, and tells how it went.
 * @param {string} route
 * @param {object} body
 * @param {string} done
 */
export function act(route, body, done) {
  return call(route, body).then(() => toast(done, "dim"), (error) => toast(error.message));
}
