// Credentials last as long as the tab, so a refresh needs no new sign-in.

/** @import {Credentials} from "./types.js" */

const KEY = "hardpoint.credentials";
const TICKET_KEY = "hardpoint.ticket";

/** Moves a token out of the address, where it would be seen and bookmarked, and says whether there was one. */
export function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  saveCredentials({ token });
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** @returns {Credentials | null} */
export const savedCredentials = () => JSON.parse(sessionStorage.getItem(KEY) ?? "null");

/** @param {Credentials} credentials */
export const saveCredentials = (credentials) => sessionStorage.setItem(KEY, JSON.stringify(credentials));

export const forgetCredentials = () => [KEY, TICKET_KEY].forEach((key) => sessionStorage.removeItem(key));

/** The host's proof of a sign-in, with which others' wrong passwords do not keep this tab out. */
export const savedTicket = () => sessionStorage.getItem(TICKET_KEY) ?? "";

/** @param {string | null} ticket */
export const saveTicket = (ticket) => sessionStorage.setItem(TICKET_KEY, ticket ?? "");
