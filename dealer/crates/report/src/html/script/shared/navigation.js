// Remembers the state of each page, so that Back, Forward and a reload restore it as it was left.

import { address, element } from "shared/dom.js";

/** @import { Route } from "shared/types" */

/**
 * A browser may refuse storage, for example inside a course site's frame.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
export function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`dealer-${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
export function store(storage, key, value) {
  try {
    window[storage].setItem(`dealer-${key}`, JSON.stringify(value));
  } catch {
    // The value then lasts until the page is closed.
  }
}

/**
 * What the address of a history entry does not say.
 * @typedef {object} Memory
 * @property {{unfolded: boolean[], scrolled: [number, number][]}} [layout]
 * @property {[number, number]} [cell] The selected cell of a heat map.
 * @property {Record<string, {column: number, descending: boolean}>} [orders] How each table is sorted.
 */

/** @type {Record<string, Memory>} */
const memories = stored("sessionStorage", "memories") ?? {};
/** @type {Memory} */
let currentMemory = {};

/** The memory of the current history entry, which callers may change. */
export const memory = () => currentMemory;

/** Switches to the memory of the history entry that the browser is at. */
export function enterHistoryEntry() {
  if (!history.state?.id) history.replaceState({ id: `${Date.now()}-${Math.random()}` }, "");
  currentMemory = memories[history.state.id] ??= {};
}

/**
 * Changes the address without opening a page or adding to the history.
 * @param {Route} route
 */
export const rewriteAddress = (route) => history.replaceState(history.state, "", address(route));

const scrollBoxes = () => [
  document.documentElement,
  ...document.querySelectorAll("main .scrolling, main pre"),
];
const foldouts = () => [...element("main").querySelectorAll("details")];

export function rememberLayout() {
  memory().layout = {
    unfolded: foldouts().map((one) => one.open),
    scrolled: scrollBoxes().map((box) => [box.scrollLeft, box.scrollTop]),
  };
}

/** Returns false if this history entry has not been seen before. */
export function restoreLayout() {
  const layout = memory().layout;
  if (!layout) return false;
  foldouts().forEach((one, index) => (one.open = layout.unfolded[index]));
  scrollBoxes().forEach((box, index) => box.scrollTo(...(layout.scrolled[index] ?? [0, 0])));
  return true;
}

export function keepLayoutOverReloads() {
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => {
    rememberLayout();
    store("sessionStorage", "memories", memories);
  });
}
