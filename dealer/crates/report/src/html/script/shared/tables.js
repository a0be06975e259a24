// Sortable tables, and the interval bars that go in them.

/**
 * A column has a `title`, a `cell(row)`, and optionally a `key(row)` to sort by, `descending` to
 * sort that way first, a `kind` (class names), a `scale` under its title, and `names` if it names
 * the rows. `rows` must come sorted by the first column.
 */
function sortableTable(label, columns, rows, rowKind = () => null) {
  const kind = (column) => column.kind ?? "number";
  const cell = (column, row) =>
    el(column.names ? "th" : "td", { class: kind(column), scope: column.names ? "row" : null }, column.cell(row));
  const lines = new Map(
    rows.map((row) => [row, el("tr", { class: rowKind(row) }, columns.map((column) => cell(column, row)))]),
  );
  const body = el("tbody", [...lines.values()]);
  const collator = new Intl.Collator("en", { numeric: true });

  function toggle(column, header) {
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : column.descending;
    remember(`order of ${label}`, { title: column.title, descending });
    sort(column, descending);
  }

  function sort(column, descending) {
    const header = headers[columns.indexOf(column)];
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
    const sorted = [...rows].sort((a, b) => compare(column.key(a), column.key(b)) * (descending ? -1 : 1));
    body.classList.toggle("resorted", column !== columns[0] || descending);
    fill(body, sorted.map((row) => lines.get(row)));
  }

  const headers = columns.map((column) => {
    const title = column.key ? el("button", { type: "button", click: () => toggle(column, header) }, column.title) : column.title;
    const header = el("th", { scope: "col", class: kind(column) }, title, column.scale);
    return header;
  });
  headers[0].setAttribute("aria-sort", "ascending");
  const order = recall(`order of ${label}`);
  const sortedBy = columns.find((column) => column.title === order?.title);
  if (sortedBy) sort(sortedBy, order.descending);
  return scrolling(label, el("table.list", { "aria-label": label }, el("thead", el("tr", headers)), body));
}

/** An axis with round ticks that covers `low` to `high`. */
function axis(low, high, format) {
  const rough = (high - low || 1) / 7;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => unit * factor >= rough);
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step - 1e-9) - first);
  const at = (value) => `${((value / step - first) / steps) * 100}%`;
  const tick = (value) => el("span", { css: { left: at(value) } }, format(value));
  return {
    scale: el("div.scale", { "aria-hidden": true }, range(steps + 1).map((n) => tick((first + n) * step))),
    bar(value, from, to, color) {
      const words = `95% interval ${format(from, 1)} to ${format(to, 1)}`;
      const css = { "--at": at(value), "--from": at(from), "--to": at(to), "--steps": steps, "--color": color };
      return el("div.interval", { css, role: "img", title: words, "aria-label": words });
    },
  };
}

/** The column that draws the win rate of each of `tallies`. */
function winRateBars(tallies, colorOf) {
  const highest = Math.max(0.04, ...tallies.filter((tally) => tally.games).map((tally) => tally.high));
  const { scale, bar } = axis(0, highest, (share, digits = 1) => `${Number((share * 100).toFixed(digits))}%`);
  const cell = (row) => row.games > 0 && bar(row.rate, row.low, row.high, colorOf(row));
  return { title: unseen("95% interval"), kind: "bars", scale, cell };
}

/** A column of numbers that sorts highest first. Rows without games have a dash. */
function figure(title, key, format, kind = "number") {
  return { title, kind, key, descending: true, cell: (row) => (row.games === 0 ? "–" : format(key(row))) };
}

/** On a phone there is no room for bars, so `interval(row)` stands under the number instead. */
function withInterval(column, interval) {
  return { ...column, cell: (row) => el("span", { "data-interval": row.games > 0 ? interval(row) : null }, column.cell(row)) };
}

const COLUMNS = {
  games: { ...figure("Games", (row) => row.games, whole), cell: (row) => whole(row.games) },
  wins: figure("Wins", (row) => row.wins, whole, "number minor"),
  rate: withInterval(figure("Win rate", (row) => row.rate, percent), (row) => `${percentRange([row.low, row.high])}%`),
  score: figure("Score", (row) => row.score, (score) => score.toFixed(3)),
  points: figure("Points", (row) => row.points ?? 0, (points) => points.toFixed(3)),
};

/** The mean points of each of `tallies`, as a number and as a bar. */
function pointsColumns(tallies, colorOf) {
  const ends = (row) => [row.points - row.margin, row.points + row.margin];
  const all = tallies.filter((tally) => tally.games).flatMap(ends);
  const format = (value) => String(Number(value.toPrecision(4)));
  const { scale, bar } = axis(Math.min(...all), Math.max(...all), format);
  return [
    withInterval({ ...COLUMNS.points, kind: "number main" }, (row) => ends(row).map(format).join(" to ")),
    { title: unseen("95% interval"), kind: "bars", scale, cell: (row) => row.games > 0 && bar(row.points, ...ends(row), colorOf(row)) },
  ];
}

/** Each of `bots` has a `rating` of `[value, low, high]`. */
function ratingColumns(bots) {
  const played = bots.filter((bot) => bot.games > 0);
  const [lows, highs] = [1, 2].map((end) => played.map((bot) => bot.rating[end]));
  const { scale, bar } = axis(Math.min(1500, ...lows), Math.max(1501, ...highs), (value) => value.toFixed(0));
  const rating = figure("Rating", (bot) => bot.rating[0], (value) => value.toFixed(0), "number main");
  return [
    withInterval(rating, (bot) => bot.rating.slice(1).map(Math.round).join("–")),
    { title: unseen("95% interval"), kind: "bars", scale, cell: (bot) => bot.games > 0 && bar(...bot.rating, bot.color) },
    { ...COLUMNS.rate, kind: "number minor" },
  ];
}
