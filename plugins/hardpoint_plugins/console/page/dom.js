// Elements are changed in place, and only as text: an update keeps focus, selections and half-made clicks.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} id @param {() => void} action */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Makes a button do one action for one press: a double click, a held key or a press while it is busy adds none.
 * @param {HTMLElement} button
 * @param {() => Promise<unknown>} action
 */
export function onPress(button, action) {
  button.onkeydown = (event) => void (event.repeat && event.key === "Enter" && event.preventDefault());
  button.onclick = ({ detail: clicks }) => {
    if (clicks > 1 || button.ariaBusy) return;
    button.ariaBusy = "true";
    action().finally(() => (button.ariaBusy = null));
  };
}

/** From now on, when a redraw moves, replaces or hides the element that has the focus, the focus stays there. */
export function keepFocus() {
  /** @type {HTMLElement[]} The focused element, then its ancestors. */
  let path = [];
  document.addEventListener("focusin", (event) => {
    path = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  // Later than the observer below, so that only the reader's own leaving is left to see.
  document.addEventListener("focusout", () => setTimeout(() => document.activeElement === path[0] || (path = [])));
  new MutationObserver((changes) => {
    const [focused] = path;
    if (!focused) return;
    const wasTakenOut = changes.some(({ removedNodes }) => [...removedNodes].some((node) => node.contains(focused)));
    if (!wasTakenOut && isShown(focused)) return;
    const place = path.find(isShown);
    if (!place || place === document.body) return;
    const heir = place === focused ? focused : successor(focused, place, changes) ?? place;
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}

/** @param {Element} element */
const isShown = (element) => element.isConnected && !element.closest("[hidden]");

/**
 * The control that has just appeared in place of `gone`. Never an old neighbour, which a second Enter would press.
 * @param {HTMLElement} gone
 * @param {HTMLElement} place
 * @param {MutationRecord[]} changes
 */
function successor(gone, place, changes) {
  const appeared = changes.flatMap((change) => (change.type === "attributes" ? [change.target] : [...change.addedNodes]));
  const controls = /** @type {HTMLElement[]} */ ([...place.querySelectorAll(gone.localName)]).filter(
    (control) => isShown(control) && appeared.some((node) => node.contains(control)),
  );
  return controls.find((control) => control.textContent === gone.textContent) ?? controls[0];
}

/**
 * @template T
 * @typedef {{element: HTMLElement, update?: (item: T) => void}} Row
 */

/**
 * Gives a function that shows items in `parent`, with one lasting row for each key.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => unknown} keyOf
 * @param {(item: T) => Row<T>} makeRow
 * @returns {(items: T[]) => void}
 */
export function keyedList(parent, keyOf, makeRow) {
  /** @type {Map<unknown, Row<T>>} */
  const rows = new Map();
  return (items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, row] of rows) {
      if (wanted.has(key)) continue;
      row.element.remove();
      rows.delete(key);
    }
    let next = parent.firstElementChild;
    for (const [key, item] of wanted) {
      const row = rows.get(key) ?? makeRow(item);
      rows.set(key, row);
      row.update?.(item);
      if (row.element === next) next = next.nextElementSibling;
      else parent.insertBefore(row.element, next);
    }
  };
}

/**
 * Gives a function that shows rows of text, keyed by their first cell, in a `tbody` or a `dl`.
 * @param {HTMLElement} parent
 * @returns {(rows: string[][]) => void}
 */
export function textRows(parent) {
  return keyedList(parent, (texts) => texts[0], (first) => {
    const isTable = parent.tagName === "TBODY";
    const cells = isTable ? first.map(() => make("td")) : [make("dt"), make("dd")];
    return {
      element: make(isTable ? "tr" : "div", "", ...cells),
      update: (texts) => cells.forEach((cell, index) => setText(cell, texts[index])),
    };
  });
}

/**
 * Gives a function that sets a select's options, each a value and perhaps a different text.
 * @param {HTMLSelectElement} select
 * @returns {(options: string[][]) => void}
 */
export function optionList(select) {
  /** @type {(options: string[][]) => void} */
  const show = keyedList(select, ([value]) => value, ([value]) => {
    const element = new Option("", value);
    return { element, update: ([, text]) => setText(element, text ?? value) };
  });
  return (options) => {
    const chosen = select.value;
    show(options);
    // A browser may forget the choice when its option moves.
    if (select.value !== chosen && options.some(([value]) => value === chosen)) select.value = chosen;
  };
}

/**
 * A select that says whom an action is for. A choice that goes stays chosen, with `note`, and never slides to another.
 * @param {HTMLSelectElement} select
 * @param {string} note
 */
export function targetList(select, note) {
  const showOptions = optionList(select);
  /** @type {string[] | undefined} */
  let gone;
  /** @type {string[][]} */
  let shown = [];
  return {
    /** @param {string[][]} options */
    show(options) {
      gone = options.some(([value]) => value === select.value) ? undefined : shown.find(([value]) => value === select.value);
      shown = gone ? [...options, gone] : options;
      showOptions(gone ? [...options, [gone[0], `${gone[1] ?? gone[0]} (${note})`]] : options);
    },
    hasGone: () => gone?.[0] === select.value,
  };
}

/**
 * Makes a change, and follows the end of the list unless the reader has scrolled back.
 * @param {HTMLElement} list
 * @param {() => void} change
 */
export function followEnd(list, change) {
  const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
  change();
  if (atEnd) list.scrollTop = list.scrollHeight;
}

/** @param {HTMLElement} list @param {HTMLElement} line */
export function appendLine(list, line) {
  followEnd(list, () => {
    list.append(line);
    if (list.childElementCount > 300) list.firstElementChild?.remove();
  });
}
