// A controller's clock. The admin's comes with the status.

import { on } from "./bus.js";
import { byId, setText } from "./dom.js";
import { clock } from "./format.js";

export function startClock() {
  on("clock", ({ mission_time }) => setText(byId("clock"), `T+${clock(mission_time)}`));
}
