// A press can put something else under the finger. The rest of that press, or a double tap, must not act on it.

const DOUBLE_MS = 500;
const FINGER_PIXELS = 40;
const MOUSE_PIXELS = 6;

/** @type {PointerEvent | null} */
let latest = null;
/** @type {PointerEvent | null} */
let spent = null;
let isIgnoring = false;

export function watchPresses() {
  addEventListener("pointerdown", (event) => {
    isIgnoring = repeats(event);
    if (!isIgnoring) spent = null;
  }, { capture: true });
  addEventListener("pointerup", (event) => (latest = event), { capture: true });
  // A browser sends these after the finger has lifted, to whatever is there by then. A key's click has no `detail`.
  for (const type of /** @type {const} */ (["mousedown", "click"])) {
    addEventListener(type, (event) => {
      if (!isIgnoring || !event.detail || event.timeStamp - (spent?.timeStamp ?? 0) > 2 * DOUBLE_MS) return;
      event.preventDefault();
      event.stopPropagation();
    }, { capture: true });
  }
}

/** The press that has just ended does nothing more, and nor does a quick second one on the same spot. */
export function spendPress() {
  [spent, isIgnoring] = [latest, true];
}

export const pressIsSpent = () => isIgnoring;

/** @param {PointerEvent} event */
function repeats({ timeStamp, x, y, pointerType }) {
  const reach = pointerType === "mouse" ? MOUSE_PIXELS : FINGER_PIXELS;
  return spent !== null && timeStamp - spent.timeStamp < DOUBLE_MS && Math.hypot(x - spent.x, y - spent.y) < reach;
}
