// Signing in and out, and the state of the connection.

import { on } from "./bus.js";
import { forgetCredentials, saveCredentials, savedCredentials, takeTokenFromAddress } from "./credentials.js";
import { byId, inputById, onSubmit, selectById, setText } from "./dom.js";
import { connect } from "./socket.js";
import { toast } from "./toasts.js";

const STATES = { connecting: "Connecting…", live: "Live", silent: "The host does not answer" };
const REPLAY_STATES = { connecting: "Replay", live: "Replay", silent: "The replay does not answer" };

export function startSession() {
  let [isReplay, farewell] = [false, ""];
  on("ended", ({ story }) => {
    farewell = isReplay ? "The replay is closed" : story?.ending ? `Ended: ${story.ending.outcome}` : "The run has ended";
  });
  on("connection", (state) => {
    byId("app").dataset.state = state;
    byId("connection").dataset.state = farewell ? "ended" : isReplay && state === "live" ? "replay" : state;
    setText(byId("connection"), farewell || (isReplay ? REPLAY_STATES : STATES)[state]);
    setText(byId("sign-in-problem"), state === "silent" ? "The host does not answer. Trying again…" : "");
  });
  on("welcome", ({ role, side, mission, replay }) => {
    farewell = "";
    document.body.classList.toggle("replay", (isReplay = replay));
    showApp(role === "admin");
    document.title = `${mission} · Hardpoint`;
    setText(byId("mission"), mission);
    setText(byId("role"), role === "admin" ? "admin" : `${side} controller`);
  });
  on("refused", (reason) => {
    forgetCredentials();
    showSignIn(`Refused: ${reason}`);
  });
  on("error", ({ message }) => toast(message));

  onSubmit("sign-in", signIn);
  byId("sign-out").onclick = () => {
    forgetCredentials();
    location.reload();
  };
  // A new run's link differs only in its fragment, so pasting it here loads nothing by itself.
  addEventListener("hashchange", () => takeTokenFromAddress() && location.reload());

  takeTokenFromAddress();
  const credentials = savedCredentials();
  if (!credentials) return showSignIn("");
  showApp(Boolean(credentials.token));
  connect(credentials);
}

function signIn() {
  const credentials = {
    side: selectById("sign-in-side").value,
    name: inputById("sign-in-name").value.trim() || undefined,
    password: inputById("sign-in-password").value,
  };
  inputById("sign-in-password").value = "";
  saveCredentials(credentials);
  connect(credentials);
}

/** @param {boolean} isAdmin */
function showApp(isAdmin) {
  document.body.classList.toggle("controller", !isAdmin);
  byId("sign-in").hidden = true;
  byId("app").hidden = false;
}

/** @param {string} problem */
function showSignIn(problem) {
  byId("app").hidden = true;
  byId("sign-in").hidden = false;
  setText(byId("sign-in-problem"), problem);
}
