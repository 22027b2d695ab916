// The WebSocket. It comes back after a break, but never repeats a hello that was refused.

import { emit } from "./bus.js";
import { toast } from "./toasts.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 5000;

/** @type {WebSocket | null} */
let welcomed = null;
/** @type {WebSocket | null} */
let latest = null;
let retry = 0;

/** @param {import("./types.js").Credentials} credentials */
export function connect(credentials) {
  emit("connection", "connecting");
  open(credentials, FIRST_WAIT_MS);
}

/**
 * @param {{type: string} & Record<string, unknown>} request
 * @returns {boolean} Whether it was sent.
 */
export function send(request) {
  if (welcomed) welcomed.send(JSON.stringify(request));
  else toast("Not connected, so nothing was sent.");
  return welcomed !== null;
}

function hangUp() {
  clearTimeout(retry);
  if (latest) latest.onclose = latest.onmessage = null;
  latest?.close();
  latest = welcomed = null;
}

/** @param {import("./types.js").Credentials} credentials @param {number} wait */
function open(credentials, wait) {
  hangUp();
  const socket = (latest = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws")));
  socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...credentials }));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "error" && !welcomed) {
      hangUp();
      return emit("refused", message.message);
    }
    if (message.type === "welcome") {
      welcomed = socket;
      wait = FIRST_WAIT_MS;
      emit("connection", "live");
    }
    emit(message.type, message);
  };
  socket.onclose = () => {
    welcomed = null;
    emit("connection", "reconnecting");
    retry = setTimeout(() => open(credentials, Math.min(wait * 2, LONGEST_WAIT_MS)), wait);
  };
}
