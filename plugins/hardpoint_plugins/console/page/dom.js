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
  return keyedList(select, ([value]) => value, ([value, text]) => ({ element: new Option(text ?? value, value) }));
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
