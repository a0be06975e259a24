// One bot's page.

function tiles(bot) {
  const [rating, low, high] = (bot.rating ?? []).map((value) => value.toFixed(0));
  return el(
    "dl.tiles",
    tile("Rank", bot.rank, `of ${whole(run.entrants)}${run.rated ? `, in tier ${bot.tier}` : ""}`),
    run.rated && tile("Rating", rating, `${low} to ${high}`),
    run.has_points && tile("Points", bot.points.toFixed(3), `a game, ± ${bot.margin.toFixed(3)}`),
    !run.by_points && tile("Win rate", percent(bot.rate), `${whole(bot.wins)} of ${count(bot.games, "game")}; ${intervalWords([bot.low, bot.high])}`),
    !run.by_points && tile("Score", bot.score.toFixed(3), "share of opponents beaten"),
    tile("Faults", whole(faultCount(bot)), faultCount(bot) ? link({ bot: bot.name, show: "faults" }, faultKinds(bot)) : "none"),
  );
}

/** `filterKey` is the part of a filter that picks the games of one row. */
function talliesPanel(title, what, bot, tallies, filterKey, label) {
  const rows = tallies.map((tally, index) => ({ index, ...readTally(tally) }));
  const cell = (row) => (row.games ? link(gamesRoute({ by: bot.name, [filterKey]: row.index }), label(row.index)) : label(row.index));
  const first = { title: what, kind: "words", names: true, key: (row) => row.index, cell };
  const merits = run.by_points
    ? pointsColumns(rows, () => bot.color)
    : [COLUMNS.rate, winRateBars(rows, () => bot.color), COLUMNS.score, run.has_points && COLUMNS.points];
  const columns = [first, COLUMNS.games, ...merits.filter(Boolean)];
  return panel(title, sortableTable(title, columns, rows));
}

/** A histogram whose columns each cover twice the time of the one before. */
function paceChart(pace) {
  const limit = run.timeout_ms === null ? 0 : Math.ceil(Math.log2(run.timeout_ms * 1000 + 1));
  const columns = range(Math.max(pace.length, limit + 1, 11));
  const tallest = Math.max(...pace);
  const words = (index) => `${count(pace[index] ?? 0, "game")} under ${duration(2 ** index)}`;
  const bar = (index) => {
    const height = pace[index] ? `max(2px, ${(pace[index] / tallest) * 100}%)` : 0;
    return el("div", { title: words(index) }, el("i", { css: { height } }));
  };
  const at = (micros) => ({ css: { left: `${((Math.log2(micros) + 1) / columns.length) * 100}%` } });
  const ticks = [10, 1e3, 1e5, 1e7].filter((micros) => Math.log2(micros) + 2 < columns.length);
  return el(
    "div.pace",
    { role: "img", "aria-label": columns.filter((index) => pace[index]).map(words).join(", ") },
    el("div.columns", columns.map(bar), limit > 0 && el("span.limit", at(run.timeout_ms * 1000), "limit")),
    el("div.scale", ticks.map((micros) => el("span", at(micros), duration(micros)))),
  );
}

function thinkingPanel(bot) {
  if (bot.replies === 0) return panel("Thinking time", hint("It was never asked anything."));
  const figures = {
    Replies: whole(bot.replies),
    Median: duration(bot.median),
    Mean: duration(bot.thought / bot.replies),
    Slowest: duration(bot.slowest),
  };
  return panel(
    "Thinking time",
    el("dl.figures", Object.entries(figures).map(([name, value]) => el("div", el("dt", name), el("dd", value)))),
    paceChart(bot.details.pace),
    hint("The chart counts games by their slowest reply."),
  );
}

function faultsPanel(bot) {
  const { faults } = bot.details;
  const item = ({ kind, cause, times, private: lesson, ...moment }) =>
    el(
      "li",
      el("span.flag", kind),
      cause && cause !== kind ? ` (${cause}) in ` : " in ",
      link(gamesRoute({ by: bot.name, result: kind }), count(times, "game")),
      ", first in ",
      momentLink(moment),
      ".",
      lesson && [el("p", lesson.detail), lesson.evidence ? printout("Evidence", lesson.evidence) : null],
    );
  const advice = !run.with_logs && hint(faultAdvice(bot, faults[0].game));
  return el("div", { id: "faults" }, panel("Faults", el("ul.plain", faults.map(item)), advice));
}

function botPage(name) {
  const bot = botNamed(name);
  if (!bot) return [heading("No such bot"), hint("The ", link({ page: "standings" }, "standings"), " list the bots that played.")];
  const title = heading(dot(bot), el("bdi", bot.name), " ", bot.display_name && el("bdi.own-name", bot.display_name));
  if (bot.postponed) return [title, el("p.notice", `It has no result yet because of trouble on the host: ${bot.postponed}`)];
  if (bot.games === 0) return [title, el("p.notice", "It has finished no game yet.")];
  const { details } = bot;
  if (!details) return [title, tiles(bot), hint("The field is too large for this file to hold every bot's details. Its feedback file has them.")];
  return [
    title,
    tiles(bot),
    coachPanel(details, momentLink),
    details.faults.length > 0 && faultsPanel(bot),
    el("div.pair", talliesPanel("By seat", "Seat", bot, details.by_seat, "sat", String), thinkingPanel(bot)),
    run.cells.length > 1 && talliesPanel("By settings", "Settings", bot, details.by_cell, "settings", (cell) => run.cells[cell]),
    panel("Games to watch", gamesTable({ by: bot.name })),
    details.log !== null && panel("Log", details.log ? el("pre", { tabindex: 0 }, details.log) : hint("It is empty.")),
  ];
}
