// One bot's page.

import { botHeading, resultTiles } from "shared/bot.js";
import { coachPanel } from "shared/coach.js";
import { el, heading, hint, link, panel, printout, tile } from "shared/dom.js";
import { gamesRoute } from "shared/labels.js";
import { count, duration, present, range, whole } from "shared/numbers.js";
import { faultCount, faultKinds } from "shared/standings.js";
import { COLUMNS, pointsColumns, sortableTable, winRateBars } from "shared/tables.js";
import { PLACE, botNamed, citeMoment, faultAdvice, measure, readTally, run } from "report/data.js";
import { filteredGames } from "report/games.js";

/** @import { ReportedBot } from "report/data.js" */
/** @import { BotDetails, PackedTally, ReportFault } from "rust-types" */
/** @import { Column, Tally } from "shared/types" */

/** @param {ReportedBot} bot */
function tiles(bot) {
  const kinds = faultCount(bot)
    ? link({ bot: bot.name, show: "faults" }, faultKinds(bot.faults))
    : "none";
  return resultTiles(bot, run.entrants, measure, tile("Faults", whole(faultCount(bot)), kinds));
}

/**
 * `filterKey` is the part of a filter that picks the games of one row.
 * @param {string} title
 * @param {string} what
 * @param {ReportedBot} bot
 * @param {PackedTally[]} tallies
 * @param {string} filterKey
 * @param {(index: number) => string} label
 */
function talliesPanel(title, what, bot, tallies, filterKey, label) {
  const rows = tallies.map((tally, index) => ({ index, ...readTally(tally) }));
  /** @param {Tally & {index: number}} row */
  const cell = (row) =>
    row.games
      ? link(gamesRoute({ by: bot.name, [filterKey]: row.index }), label(row.index))
      : label(row.index);
  /** @type {Column<Tally & {index: number}>} */
  const first = { title: what, kind: "words", names: true, key: (row) => row.index, cell };
  const merits = run.by_points
    ? pointsColumns(rows, () => bot.color)
    : [
        COLUMNS.rate,
        winRateBars(rows, () => bot.color),
        COLUMNS.score,
        run.has_points && COLUMNS.points,
      ];
  const columns = [first, COLUMNS.games, ...present(merits)];
  return panel(title, sortableTable(title, columns, rows));
}

/**
 * A histogram whose columns each cover twice the time of the one before.
 * @param {number[]} pace
 */
function paceChart(pace) {
  const limit = run.timeout_ms === null ? 0 : Math.ceil(Math.log2(run.timeout_ms * 1000 + 1));
  const columns = range(Math.max(pace.length, limit + 1, 11));
  const tallest = Math.max(...pace);
  /** @param {number} index */
  const words = (index) => `${count(pace[index] ?? 0, "game")} under ${duration(2 ** index)}`;
  /** @param {number} index */
  const bar = (index) => {
    const height = pace[index] ? `max(2px, ${(pace[index] / tallest) * 100}%)` : 0;
    return el("div", { title: words(index) }, el("i", { css: { height } }));
  };
  /** @param {number} micros */
  const at = (micros) => ({
    css: { left: `${((Math.log2(micros) + 1) / columns.length) * 100}%` },
  });
  const ticks = [10, 1e3, 1e5, 1e7].filter((micros) => Math.log2(micros) + 2 < columns.length);
  return el(
    "div.pace",
    {
      role: "img",
      "aria-label": columns
        .filter((index) => pace[index])
        .map(words)
        .join(", "),
    },
    el(
      "div.columns",
      columns.map(bar),
      run.timeout_ms !== null && el("span.limit", at(run.timeout_ms * 1000), "limit"),
    ),
    el(
      "div.scale",
      ticks.map((micros) => el("span", at(micros), duration(micros))),
    ),
  );
}

/**
 * @param {ReportedBot} bot
 * @param {BotDetails} details
 */
function thinkingPanel(bot, details) {
  if (bot.replies === 0) return panel("Thinking time", hint("It was never asked anything."));
  const figures = {
    Replies: whole(bot.replies),
    Median: duration(bot.median),
    Mean: duration(bot.thought / bot.replies),
    Slowest: duration(bot.slowest),
  };
  return panel(
    "Thinking time",
    el(
      "dl.figures",
      Object.entries(figures).map(([name, value]) => el("div", el("dt", name), el("dd", value))),
    ),
    paceChart(details.pace),
    hint("The chart counts games by their slowest reply."),
  );
}

/**
 * @param {ReportedBot} bot
 * @param {ReportFault[]} faults
 */
function faultsPanel(bot, faults) {
  /** @param {ReportFault} fault */
  const item = ({ kind, cause, forgiven, times, private: reason, ...moment }) =>
    el(
      "li",
      el("span.flag", kind),
      cause && cause !== kind ? ` (${cause})` : null,
      forgiven
        ? `, forgiven in ${count(times, "game")}`
        : [" in ", link(gamesRoute({ by: bot.name, result: kind }), count(times, "game"))],
      ", first in ",
      citeMoment(moment),
      ".",
      reason && [
        el("p", reason.detail),
        reason.evidence ? printout("Evidence", reason.evidence) : null,
      ],
    );
  const advice = !run.with_logs && hint(faultAdvice(bot, faults[0].game));
  return el("div", { id: "faults" }, panel("Faults", el("ul.plain", faults.map(item)), advice));
}

/** @param {URLSearchParams} route */
export function botPage(route) {
  const bot = botNamed(route.get("bot"));
  if (!bot)
    return [
      heading("No such bot"),
      hint("The ", link({ page: "standings" }, "standings"), " list the bots that played."),
    ];
  const title = botHeading(bot);
  if (bot.postponed)
    return [
      title,
      el("p.notice", `It has no result yet because of trouble on the host: ${bot.postponed}`),
    ];
  if (bot.games === 0) return [title, el("p.notice", "It has finished no game yet.")];
  const { details } = bot;
  if (!details)
    return [
      title,
      tiles(bot),
      hint(
        "The field is too large for this file to hold every bot's details. Its feedback file has them.",
      ),
    ];
  return [
    title,
    tiles(bot),
    run.has_coach && coachPanel(details, citeMoment),
    details.faults.length > 0 && faultsPanel(bot, details.faults),
    el(
      "div.pair",
      talliesPanel(`By ${PLACE.toLowerCase()}`, PLACE, bot, details.by_seat, "sat", String),
      thinkingPanel(bot, details),
    ),
    run.cells.length > 1 &&
      talliesPanel(
        "By settings",
        "Settings",
        bot,
        details.by_cell,
        "settings",
        (cell) => run.cells[cell],
      ),
    panel("Games to watch", filteredGames({ by: bot.name })),
    details.log !== null &&
      panel("Log", details.log ? el("pre", { tabindex: 0 }, details.log) : hint("It is empty.")),
  ];
}
