// Helpers that create elements. Text enters the page only as text nodes or attribute values.

/** @import { Child, Choice, ElementOf, Properties, Route } from "shared/types" */

/**
 * Makes an element, as in `el("td.number", {title: "…"}, "text", child)`. A property whose value is a
 * function becomes a listener for the event of that name.
 * @template {string} Kind
 * @param {Kind} kind The tag, followed by any CSS classes.
 * @param {Properties | Child} [first]
 * @param {...Child} contents
 * @returns {ElementOf<Kind>}
 */
export function el(kind, first, ...contents) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  for (const [key, value] of Object.entries(isProperties(first) ? first : {})) {
    if (value === null || value === undefined) continue;
    if (typeof value === "object") {
      for (const name in value) made.style.setProperty(name, String(value[name]));
    } else if (typeof value === "function") {
      made.addEventListener(key, /** @type {EventListener} */ (value));
    } else {
      made.setAttribute(key, String(value));
    }
  }
  fill(made, isProperties(first) ? null : first, contents);
  return /** @type {ElementOf<Kind>} */ (made);
}

/**
 * @param {Properties | Child} value
 * @returns {value is Properties}
 */
const isProperties = (value) => value?.constructor === Object;

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === null || child === undefined || child === false) return [];
  return [typeof child === "number" ? String(child) : child];
}

/**
 * Replaces the children. Lists are flattened, and `null`, `undefined` and `false` are left out.
 * @param {Element} parent
 * @param {...Child} contents
 */
export function fill(parent, ...contents) {
  parent.replaceChildren(...nodesOf(contents));
}

/**
 * Finds an element that the page always has.
 * @param {string} selector
 */
export function element(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/**
 * The element at which an event happened.
 * @param {Event} event
 */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * Encodes the fields that have a value.
 * @param {object} fields
 */
export function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
}

/** @param {Route} route */
export const address = (route) => `#${queryOf(route)}`;

/**
 * @param {Route} route
 * @param {...Child} contents
 */
export const link = (route, ...contents) => el("a", { href: address(route) }, contents);

/** @param {...Child} contents */
export const hint = (...contents) => el("p.hint", contents);

/** @param {string} text */
export const screenReaderText = (text) => el("span.unseen", text);

/**
 * @param {Child} title
 * @param {...Child} contents
 */
export const panel = (title, ...contents) => el("section.panel", el("h3", title), contents);

/** @param {...Child} contents */
export const heading = (...contents) => el("h2", { tabindex: -1 }, contents);

/**
 * @param {string} title
 * @param {Child} value
 * @param {Child} note
 */
export const tile = (title, value, note) =>
  el("div.tile", el("dt", title), el("dd", el("b", value), el("small", note)));

/**
 * @param {string} title
 * @param {string} text
 */
export const printout = (title, text) =>
  el("details", el("summary", title), el("pre", { tabindex: 0 }, text));

/**
 * @param {string} label
 * @param {...Child} contents
 */
export const scrolling = (label, ...contents) =>
  el("div.scrolling", { tabindex: 0, role: "group", "aria-label": label }, contents);

/**
 * @param {Child[]} labels
 * @returns {Choice[]}
 */
export const indexChoices = (labels) => labels.map((label, index) => [String(index), label]);

/**
 * @param {string[]} names
 * @returns {Choice[]}
 */
export const nameChoices = (names) => names.map((name) => [name, name]);

/**
 * @param {Child} label
 * @param {Choice[]} choices
 * @param {string | number} chosen
 * @param {(value: string) => void} onChoice
 */
export function menu(label, choices, chosen, onChoice) {
  const options = choices.map(([value, words]) => el("option", { value }, words));
  const select = el("select", { change: () => onChoice(select.value) }, options);
  select.value = String(chosen);
  return el("label.menu", label, select);
}
