// Takes a replay to a failure, and shows the values that the failing function had.

import { call } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { clock } from "./format.js";

/** @import {Moment, Replay} from "./admin-types.js" */

const POLL_MS = 250;

/** @param {Moment} moment @param {() => Promise<boolean>} go @param {() => Promise<boolean>} step */
export async function visitFailure({ t, kind, text }, go, step) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("failure"));
  const values = make("pre", "", "Going there…");
  setText(byId("failure-title"), `${kind === "crash" ? "Crash" : "Failure"}, ${clock(t)} into the run`);
  byId("failure-body").replaceChildren(make("pre", "mod-error", text), values);
  dialog.showModal();

  /** @returns {Promise<Replay | undefined>} Nothing, if the reader has stopped waiting. */
  async function arrival() {
    while (dialog.open && values.isConnected) {
      /** @type {Replay | undefined} */
      const replay = (await call("replay").catch(() => null))?.replay;
      if (replay && replay.state !== "going") return replay;
      setText(values, `Going there… ${clock(replay && replay.t <= t ? replay.t : 0)} of ${clock(t)}`);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async function found() {
    /** @type {{failures: {t: number, message: string, values: string}[]}} */
    const { failures } = await call("replay/failures");
    const here = failures.filter((each) => Math.abs(each.t - t) < 1e-4);
    return here.find(({ message }) => message === text) ?? here[0];
  }

  async function outcome() {
    const replay = (await go()) && (await arrival());
    if (kind === "crash") return "A crash leaves no values. The replay plays up to 2 s before it.";
    if (!replay) return "The replay did not get there.";
    // One that came between two frames is played with the second.
    const failure = (await found()) ?? (replay.state !== "ended" && (await step()) && (await arrival()) && (await found()));
    if (!failure) return "It did not fail here in this replay.";
    const other = failure.message === text ? "" : `In this replay, the failure here is:\n${failure.message}\n\n`;
    return other + (failure.values || "It left no values to show.");
  }

  setText(values, await outcome().catch((error) => error.message));
}
