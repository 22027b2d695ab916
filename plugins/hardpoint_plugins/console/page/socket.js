// The WebSocket. It comes back after a break, but never repeats a hello that was refused.
// The server sends a heartbeat each second, so silence means that the host does not answer.

import { emit } from "./bus.js";
import { saveTicket, savedTicket } from "./credentials.js";
import { toast } from "./toasts.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 5000;
const SILENT_MS = 5000;
const DEAD_MS = 20_000;
// A replay goes back by starting again, and its server with it.
const REPLAY_RESTART_MS = 15_000;
const REPLAY_WAIT_MS = 250;
export const NOT_SENT = "The host does not answer, so nothing was sent.";

/** @type {WebSocket | null} */
let welcomed = null;
/** @type {WebSocket | null} */
let latest = null;
let retry = 0;
let watchdog = 0;
let replayHeardAt = -Infinity;
let isReplay = false;
/** @type {import("./types.js").Topics["connection"] | null} */
let state = null;

export const hostIsSilent = () => state !== "live";

/** @param {import("./types.js").Credentials} credentials */
export function connect(credentials) {
  become("connecting");
  open(credentials, FIRST_WAIT_MS);
}

/**
 * @param {{type: string} & Record<string, unknown>} request
 * @returns {boolean} Whether it was sent.
 */
export function send(request) {
  const socket = state === "live" ? welcomed : null;
  if (socket) socket.send(JSON.stringify(request));
  else toast(NOT_SENT);
  return socket !== null;
}

/** @param {import("./types.js").Topics["connection"]} next */
function become(next) {
  if (state !== next) emit("connection", (state = next));
}

/** A socket whose other end has vanished may never close. @param {() => void} reopen */
function watchForSilence(reopen) {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    become("silent");
    watchdog = setTimeout(reopen, DEAD_MS);
  }, SILENT_MS);
}

function hangUp() {
  clearTimeout(retry);
  clearTimeout(watchdog);
  if (latest) latest.onclose = latest.onmessage = null;
  latest?.close();
  latest = welcomed = null;
}

/** @param {import("./types.js").Credentials} credentials @param {number} wait */
function open(credentials, wait) {
  hangUp();
  const socket = (latest = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws")));
  const reopen = () => open(credentials, Math.min(wait * 2, LONGEST_WAIT_MS));
  watchForSilence(reopen);
  socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...credentials, ticket: savedTicket() }));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    watchForSilence(reopen);
    if (message.type === "error" && !welcomed) {
      hangUp();
      return emit("refused", message.message);
    }
    if (message.type === "welcome") {
      welcomed = socket;
      saveTicket(message.ticket);
      wait = FIRST_WAIT_MS;
      isReplay = message.replay;
    }
    replayHeardAt = isReplay && message.type !== "ended" ? performance.now() : -Infinity;
    if (message.type === "heartbeat") become(message.frozen ? "silent" : "live");
    emit(message.type, message);
    if (message.type === "welcome") become("live");
  };
  socket.onclose = () => {
    welcomed = null;
    const isGoingBack = performance.now() - replayHeardAt < REPLAY_RESTART_MS;
    become(isGoingBack ? "connecting" : "silent");
    retry = setTimeout(reopen, isGoingBack ? REPLAY_WAIT_MS : wait);
  };
}
