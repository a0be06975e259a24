// Sortable tables, and the interval bars that go in them.

import { el, fill, screenReaderText, scrolling } from "shared/dom.js";
import { memory } from "shared/navigation.js";
import { percent, percentRange, range, whole } from "shared/numbers.js";

/** @import { Column, Rate, Results, Tally } from "shared/types" */

/**
 * `rows` must already be sorted by the first column.
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => string | null} [rowKind]
 */
export function sortableTable(label, columns, rows, rowKind = () => null) {
  /** @param {Column<Row>} column */
  const kind = (column) => column.kind ?? "number";
  /**
   * @param {Column<Row>} column
   * @param {Row} row
   */
  const cell = (column, row) =>
    el(
      column.names ? "th" : "td",
      { class: kind(column), scope: column.names ? "row" : null },
      column.cell(row),
    );
  const lines = new Map(
    rows.map((row) => [
      row,
      el(
        "tr",
        { class: rowKind(row) },
        columns.map((column) => cell(column, row)),
      ),
    ]),
  );
  const body = el("tbody", [...lines.values()]);
  const collator = new Intl.Collator("en", { numeric: true });

  /**
   * @param {Column<Row>} column
   * @param {HTMLElement} header
   */
  function toggle(column, header) {
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : Boolean(column.descending);
    (memory().orders ??= {})[label] = { column: columns.indexOf(column), descending };
    sort(column, descending);
  }

  /**
   * @param {Column<Row>} column
   * @param {boolean} descending
   */
  function sort(column, descending) {
    const header = headers[columns.indexOf(column)];
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const { key = () => 0 } = column;
    const sorted = rows.toSorted((one, other) => {
      const [a, b] = descending ? [key(other), key(one)] : [key(one), key(other)];
      return typeof a === "number" && typeof b === "number"
        ? a - b
        : collator.compare(String(a), String(b));
    });
    body.classList.toggle("resorted", column !== columns[0] || descending);
    fill(
      body,
      sorted.map((row) => lines.get(row)),
    );
  }

  const headers = columns.map((column) => {
    const title = column.key
      ? el("button", { type: "button", click: () => toggle(column, header) }, column.title)
      : column.title;
    const header = el("th", { scope: "col", class: kind(column) }, title, column.scale);
    return header;
  });
  headers[0].setAttribute("aria-sort", "ascending");
  const order = memory().orders?.[label];
  if (order && columns[order.column]?.key) sort(columns[order.column], order.descending);
  return scrolling(
    label,
    el("table.list", { "aria-label": label }, el("thead", el("tr", headers)), body),
  );
}

/**
 * An axis with round ticks that covers `low` to `high`.
 * @param {number} low
 * @param {number} high
 * @param {(value: number) => string} format
 */
function axis(low, high, format) {
  const rough = (high - low || 1) / 7;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => unit * factor >= rough) ?? 10);
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step - 1e-9) - first);
  /** @param {number} value */
  const at = (value) => `${((value / step - first) / steps) * 100}%`;
  /** @param {number} value */
  const tick = (value) => el("span", { css: { left: at(value) } }, format(value));
  return {
    scale: el(
      "div.scale",
      { "aria-hidden": true },
      range(steps + 1).map((n) => tick((first + n) * step)),
    ),
    /**
     * @param {number} value
     * @param {number} from
     * @param {number} to
     * @param {string} color
     */
    bar(value, from, to, color) {
      const words = `95% interval ${format(from)} to ${format(to)}`;
      const css = {
        "--at": at(value),
        "--from": at(from),
        "--to": at(to),
        "--steps": steps,
        "--color": color,
      };
      return el("div.interval", { css, role: "img", title: words, "aria-label": words });
    },
  };
}

/**
 * The column that draws the win rate of each of `tallies`.
 * @template {Rate} Row
 * @param {Row[]} tallies
 * @param {(row: Row) => string} colorOf
 * @returns {Column<Row>}
 */
export function winRateBars(tallies, colorOf) {
  const highest = Math.max(
    0.04,
    ...tallies.filter((tally) => tally.games).map((tally) => tally.high),
  );
  const { scale, bar } = axis(0, highest, (share) => `${Number((share * 100).toFixed(1))}%`);
  /** @param {Row} row */
  const cell = (row) => row.games > 0 && bar(row.rate, row.low, row.high, colorOf(row));
  return { title: screenReaderText("95% interval"), kind: "bars", scale, cell };
}

/**
 * A column of numbers that sorts highest first. Rows without games have a dash.
 * @template {{games: number}} Row
 * @param {string} title
 * @param {(row: Row) => number} key
 * @param {(value: number) => string} format
 * @param {string} [kind]
 * @returns {Column<Row>}
 */
export function numberColumn(title, key, format, kind = "number") {
  return {
    title,
    kind,
    key,
    descending: true,
    cell: (row) => (row.games === 0 ? "–" : format(key(row))),
  };
}

/**
 * On a phone there is no room for bars, so `interval(row)` stands under the number instead.
 * @template {{games: number}} Row
 * @param {Column<Row>} column
 * @param {(row: Row) => string | undefined} interval
 * @returns {Column<Row>}
 */
function withInterval(column, interval) {
  return {
    ...column,
    cell: (row) =>
      el("span", { "data-interval": row.games > 0 ? interval(row) : null }, column.cell(row)),
  };
}

/** @type {Record<"games" | "rate", Column<Rate>> & Record<"wins" | "score" | "points", Column<Tally>>} */
export const COLUMNS = {
  games: {
    title: "Games",
    descending: true,
    key: (row) => row.games,
    cell: (row) => whole(row.games),
  },
  wins: numberColumn("Wins", (row) => row.wins, whole, "number minor"),
  rate: withInterval(
    numberColumn("Win rate", (row) => row.rate, percent),
    (row) => `${percentRange([row.low, row.high])}%`,
  ),
  score: numberColumn(
    "Score",
    (row) => row.score,
    (score) => score.toFixed(3),
  ),
  points: numberColumn(
    "Points",
    (row) => row.points ?? 0,
    (points) => points.toFixed(3),
  ),
};

/**
 * The mean points of each of `tallies`, as a number and as a bar.
 * @template {Tally} Row
 * @param {Row[]} tallies
 * @param {(row: Row) => string} colorOf
 * @returns {Column<Row>[]}
 */
export function pointsColumns(tallies, colorOf) {
  /** @param {Row} row */
  const ends = (row) => [(row.points ?? 0) - row.margin, (row.points ?? 0) + row.margin];
  const all = tallies.filter((tally) => tally.games).flatMap(ends);
  /** @param {number} value */
  const format = (value) => String(Number(value.toPrecision(4)));
  const { scale, bar } = axis(Math.min(...all), Math.max(...all), format);
  /** @type {Column<Row>} */
  const points = { ...COLUMNS.points, kind: "number main" };
  return [
    withInterval(points, (row) => ends(row).map(format).join(" to ")),
    {
      title: screenReaderText("95% interval"),
      kind: "bars",
      scale,
      cell: (row) =>
        row.games > 0 && bar(row.points ?? 0, ends(row)[0], ends(row)[1], colorOf(row)),
    },
  ];
}

/**
 * The rating of each of `bots`, as a number and as a bar.
 * @param {Results[]} bots
 * @returns {Column<Results>[]}
 */
export function ratingColumns(bots) {
  /** @param {Results} bot */
  const ratingOf = (bot) => (bot.games > 0 ? bot.rating : null);
  const all = bots.flatMap((bot) => ratingOf(bot) ?? []);
  const { scale, bar } = axis(Math.min(1500, ...all), Math.max(1501, ...all), (value) =>
    value.toFixed(0),
  );
  /** @type {Column<Results>} */
  const rating = {
    title: "Rating",
    kind: "number main",
    descending: true,
    key: (bot) => bot.rating?.[0] ?? 0,
    cell: (bot) => ratingOf(bot)?.[0].toFixed(0) ?? "–",
  };
  return [
    withInterval(rating, (bot) => bot.rating?.slice(1).map(Math.round).join("–")),
    {
      title: screenReaderText("95% interval"),
      kind: "bars",
      scale,
      cell: (bot) => bot.games > 0 && bot.rating && bar(...bot.rating, bot.color),
    },
    { ...COLUMNS.rate, kind: "number minor" },
  ];
}
