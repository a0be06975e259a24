// Helpers that create elements and format text. Text enters the page only as text nodes or
// attribute values.

/** `el("td.number", {title: "…"}, "text", child)`. A function value becomes a listener for the
    event that its key names. */
function el(kind, ...contents) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const properties = contents[0]?.constructor === Object ? contents.shift() : {};
  for (const [key, value] of Object.entries(properties)) {
    if (key === "css") {
      for (const name in value) element.style.setProperty(name, value[name]);
    } else if (typeof value === "function") {
      element.addEventListener(key, value);
    } else if (value !== null && value !== undefined) {
      element.setAttribute(key, value);
    }
  }
  return fill(element, contents);
}

/** Replaces the children. Lists are flattened, and `null`, `undefined` and `false` left out. */
function fill(element, ...contents) {
  const isShown = (child) => child !== null && child !== undefined && child !== false;
  element.replaceChildren(...contents.flat(Infinity).filter(isShown));
  return element;
}

const address = (route) => `#${new URLSearchParams(route)}`;
const link = (route, ...contents) => el("a", { href: address(route) }, contents);
const hint = (...contents) => el("p.hint", contents);
const unseen = (text) => el("span.unseen", text);
const panel = (title, ...contents) => el("section.panel", el("h3", title), contents);
const heading = (...contents) => el("h2", { tabindex: -1 }, contents);
const tile = (title, value, note) => el("div.tile", el("dt", title), el("dd", el("b", value), el("small", note)));
const printout = (title, text) => el("details", el("summary", title), el("pre", { tabindex: 0 }, text));
const scrolling = (label, ...contents) =>
  el("div.scrolling", { tabindex: 0, role: "group", "aria-label": label }, contents);

/** A labelled menu of `[value, words]`. */
function menu(label, choices, chosen, onChoice) {
  const options = choices.map(([value, words]) => el("option", { value }, words));
  const select = el("select", { change: () => onChoice(select.value) }, options);
  select.value = chosen;
  return el("label.menu", label, select);
}

const range = (length) => [...Array(length).keys()];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const WHOLE = new Intl.NumberFormat("en");
const whole = (number) => WHOLE.format(number);
const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** Wilson's 95% interval for the mean of `games` results from 0 to 1. It is exact enough for wins
    and losses, and on the wide side where results can lie between them. */
function shareInterval(share, games) {
  const z = 1.959964;
  const centre = (share * games + (z * z) / 2) / (games + z * z);
  const radius = (z * Math.sqrt(games * share * (1 - share) + (z * z) / 4)) / (games + z * z);
  return [Math.max(0, centre - radius), Math.min(1, centre + radius)];
}

const intervalWords = (ends, format = percent) => `95% interval ${ends.map(format).join(" to ")}`;
const percentRange = (ends) => ends.map((end) => Math.round(end * 100)).join("–");

function duration(micros) {
  const [unit, size] = micros < 1e3 ? ["µs", 1] : micros < 1e6 ? ["ms", 1e3] : ["s", 1e6];
  return `${Number((micros / size).toPrecision(3))}\u00a0${unit}`;
}
