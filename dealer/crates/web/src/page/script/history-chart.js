// A bot's rating over time, with its interval. Each version has its own stretch.

import { el, hint } from "shared/dom.js";
import { dayAndTime, range } from "shared/numbers.js";

/** @import { HistoryPoint } from "rust-types" */

/**
 * @param {string} tag
 * @param {number[][] | null} [points]
 */
function shape(tag, points = null) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  if (points) element.setAttribute("points", points.map((point) => point.join(",")).join(" "));
  return element;
}

/**
 * The oldest of `points` comes first.
 * @param {HistoryPoint[]} points
 * @param {string} measure
 */
export function historyChart(points, measure) {
  if (points.length === 0) return hint("It has no result yet.");
  const [first, last] = [points[0], points[points.length - 1]];
  const stretches = [...new Set(points.map((point) => point.version))].map((version) =>
    points.filter((point) => point.version === version),
  );
  // The wide intervals of a version's first games would flatten all the rest.
  const ends = [
    ...points.map((point) => point.value),
    ...stretches.flatMap((own) => [own[own.length - 1].low, own[own.length - 1].high]),
  ];
  const margin = (Math.max(...ends) - Math.min(...ends)) / 8 || 1;
  const [bottom, top] = [Math.min(...ends) - margin, Math.max(...ends) + margin];
  // The last tenth of the width extends the latest result, which is still current.
  /** @param {number} time */
  const x = (time) =>
    last.time > first.time ? ((time - first.time) / (last.time - first.time)) * 90 : 0;
  /** @param {number} value */
  const y = (value) =>
    100 - ((Math.min(top, Math.max(bottom, value)) - bottom) / (top - bottom)) * 100;

  const svg = shape("svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("preserveAspectRatio", "none");
  const labels = stretches.map((own, index) => {
    const [from, to] = [
      x(own[0].time),
      index + 1 < stretches.length ? x(stretches[index + 1][0].time) : 100,
    ];
    /** @param {"value" | "low" | "high"} key */
    const line = (key) => [
      ...own.map((point) => [x(point.time), y(point[key])]),
      [to, y(own[own.length - 1][key])],
    ];
    svg.append(
      shape("polygon", [...line("high"), ...line("low").reverse()]),
      shape("polyline", line("value")),
    );
    return el(
      "span",
      { css: { left: `${from}%`, "max-width": `${Math.max(to - from, 0)}%` } },
      `v${own[0].version}`,
    );
  });
  /** @param {number} value */
  const format = (value) => (top - bottom > 20 ? value.toFixed(0) : value.toPrecision(3));
  const words = `${measure} from ${format(first.value)} on ${dayAndTime(first.time)} to ${format(last.value)} on ${dayAndTime(last.time)}`;
  return el(
    "div.history",
    { role: "img", "aria-label": words },
    el(
      "div.ticks",
      range(5).map((step) => el("span", format(top - ((top - bottom) * step) / 4))),
    ),
    el("div.plot", svg, labels),
    el("div.ends", el("span", dayAndTime(first.time)), el("span", dayAndTime(last.time))),
  );
}
