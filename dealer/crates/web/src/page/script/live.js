// Parts of a page that load by themselves, and keep themselves up to date.

import { el, fill } from "shared/dom.js";
import { memory } from "shared/navigation.js";
import { Failure } from "site/requests.js";

/** @import { Child } from "shared/types" */

/** @param {Child} words */
export const waiting = (words) => el("p.waiting", words);

/**
 * @param {unknown} error
 * @param {...Child} more
 */
export const failed = (error, ...more) =>
  el("p.error", error instanceof Error ? error.message : String(error), more);

/**
 * @param {string} words
 * @param {() => void} click
 * @param {string | null} [label]
 */
export const textButton = (words, click, label = null) =>
  el("button.text-button", { type: "button", click, "aria-label": label }, words);

/**
 * Replaces the contents of `box`, and keeps the focus, the scroll positions and what is unfolded.
 * @param {Element} box
 * @param {Child} contents
 */
export function refill(box, contents) {
  /** @param {string} selector */
  const all = (selector) =>
    [...box.querySelectorAll(selector)].filter((one) => one instanceof HTMLElement);
  /** @param {Element} one */
  const identity = (one) =>
    `${one.tagName} ${one.getAttribute("href") ?? one.ariaLabel ?? one.textContent}`;
  const focused =
    document.activeElement &&
    box.contains(document.activeElement) &&
    identity(document.activeElement);
  const unfolded = [...box.querySelectorAll("details")].map((one) => one.open);
  const scrolled = all(".scrolling, pre").map((one) => ({
    left: one.scrollLeft,
    top: one.scrollTop,
  }));
  fill(box, contents);
  [...box.querySelectorAll("details")].forEach(
    (one, index) => (one.open = unfolded[index] ?? one.open),
  );
  all(".scrolling, pre").forEach((one, index) => one.scrollTo(scrolled[index] ?? {}));
  if (focused)
    all("a, button, select, summary, [tabindex]")
      .find((one) => identity(one) === focused)
      ?.focus({ preventScroll: true });
}

/**
 * A box that shows data from the site until `leaving` fires. Its `reload()` loads the data at once.
 * @template Data
 * @param {string} words They are shown while the data first loads.
 * @param {AbortSignal} leaving
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {(data: Data) => number | false | null} [every] The milliseconds until the next load, if there is to be one.
 */
export function liveBox(words, leaving, load, draw, every = () => null) {
  const [contents, errorBox] = [el("div", waiting(words)), el("div", { role: "alert" })];
  /** @type {string | null} */
  let shown = null;
  let [timer, latest] = [0, 0];

  /** @param {number | false | null} pause */
  function later(pause) {
    // Reloading waits while the tab is hidden, and while the reader has text selected in the box.
    const isInUse = () =>
      document.hidden ||
      (!getSelection()?.isCollapsed && contents.contains(getSelection()?.anchorNode ?? null));
    if (pause) timer = setTimeout(() => (isInUse() ? later(pause) : reload()), pause);
  }

  async function reload() {
    clearTimeout(timer);
    const own = ++latest;
    const isCurrent = () => own === latest && !leaving.aborted;
    let data;
    try {
      data = await load();
    } catch (error) {
      if (!isCurrent()) return;
      if (shown === null) fill(contents);
      const isTemporary = error instanceof Failure && error.isTemporary;
      fill(
        errorBox,
        failed(
          error,
          " ",
          isTemporary ? "This page keeps trying." : textButton("Try again", reload),
        ),
      );
      later(isTemporary && 3000);
      return;
    }
    if (!isCurrent()) return;
    fill(errorBox);
    const text = JSON.stringify(data);
    if (text !== shown) refill(contents, draw(data));
    // Back returns to where the reader was, as soon as the page is long enough.
    const top = memory().layout?.scrolled[0][1] ?? 0;
    if (shown === null && scrollY < top) scrollTo(0, top);
    shown = text;
    later(every(data));
  }

  leaving.addEventListener("abort", () => clearTimeout(timer));
  reload();
  return Object.assign(el("div", errorBox, contents), { reload });
}
