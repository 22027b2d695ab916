// Lets each panel hear the messages that it needs, without knowing of the others.

/** @import {Topics} from "./types.js" */

/** @type {Map<string, ((news: any) => void)[]>} */
const listeners = new Map();

/**
 * @template {keyof Topics} T
 * @param {T} topic
 * @param {(news: Topics[T]) => void} listener
 */
export function on(topic, listener) {
  listeners.set(topic, [...(listeners.get(topic) ?? []), listener]);
}

/**
 * @template {keyof Topics} T
 * @param {T} topic
 * @param {Topics[T]} news
 */
export function emit(topic, news) {
  for (const listener of listeners.get(topic) ?? []) {
    try {
      listener(news);
    } catch (error) {
      reportError(error); // One broken panel must not freeze the rest.
    }
  }
}
