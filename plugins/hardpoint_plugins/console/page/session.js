// Signing in and out, and the state of the connection.

import { on } from "./bus.js";
import { forgetCredentials, saveCredentials, savedCredentials, takeTokenFromAddress } from "./credentials.js";
import { byId, inputById, onSubmit, selectById, setText } from "./dom.js";
import { dotted } from "./format.js";
import { connect } from "./socket.js";
import { toast } from "./toasts.js";

const STATES = { connecting: "Connecting…", live: "Live", silent: "The host does not answer" };

export function startSession() {
  on("connection", (state) => {
    byId("app").dataset.state = byId("connection").dataset.state = state;
    setText(byId("connection"), STATES[state]);
    setText(byId("sign-in-problem"), state === "silent" ? "The host does not answer. Trying again…" : "");
  });
  on("heartbeat", ({ game }) => {
    byId("game").hidden = !game;
    byId("app").dataset.game = byId("game").dataset.state = game ?? "";
    setText(byId("game"), `Game ${game === "down" ? "does not answer" : game}`);
  });
  on("status", ({ source }) => (byId("game").title = dotted(source?.address, source?.problem)));
  on("welcome", ({ role, side, mission }) => {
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
