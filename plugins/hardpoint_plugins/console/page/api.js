// The admin's HTTP routes.

import { savedCredentials } from "./credentials.js";
import { toast } from "./toasts.js";

/**
 * Gets a route, or with a body posts to it. A failure throws, in the server's words.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(route, body) {
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${savedCredentials()?.token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `the host answered ${response.status}.`);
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
