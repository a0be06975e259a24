// The report's standings, and the bots that are missing from them.

import { address, el, heading, hint, panel, printout } from "shared/dom.js";
import { count, duration, present, whole } from "shared/numbers.js";
import {
  MEASURE_HINTS,
  faultCount,
  faultKinds,
  forgivenHint,
  standingsTable,
} from "shared/standings.js";
import { COLUMNS, numberColumn } from "shared/tables.js";
import { bots, measure, run } from "report/data.js";

/** @import { ReportedBot } from "report/data.js" */
/** @import { ExcludedBot } from "rust-types" */

function leaderboard() {
  /** @param {ReportedBot} bot */
  const faults = (bot) =>
    faultCount(bot)
      ? el(
          "a.flag",
          { href: address({ bot: bot.name, show: "faults" }), title: faultKinds(bot.faults) },
          whole(faultCount(bot)),
        )
      : "–";
  return standingsTable(
    bots.filter((bot) => !bot.postponed),
    measure,
    {
      afterRank: run.rated
        ? [
            {
              title: "Tier",
              kind: "centre",
              key: (bot) => bot.tier ?? 0,
              cell: (bot) => bot.games > 0 && el("span.tier", bot.tier),
            },
          ]
        : [],
      afterName: [],
      afterMeasure: [
        { ...COLUMNS.games, kind: "number minor" },
        ...(run.by_points ? [] : present([COLUMNS.score, run.has_points && COLUMNS.points])),
        numberColumn("Reply", (bot) => bot.median, duration, "number minor"),
        { ...numberColumn("Faults", faultCount, whole), cell: faults },
      ],
      rowKind: (bot) => (bot.tier && bot.tier % 2 === 0 ? "banded" : null),
    },
  );
}

function excludedPanel() {
  /** @param {ExcludedBot} bot */
  const item = ({ name, feedback, private: why }) =>
    el(
      "li",
      el("bdi", name),
      why
        ? [": ", why.reason, why.output ? printout("Output", why.output) : null]
        : feedback && [": see ", el("code", feedback)],
    );
  return panel(
    "Could not play",
    el("ul.plain", run.excluded.map(item)),
    !run.excluded[0].private &&
      hint(
        "Each one's feedback file says why. ",
        el("code", "dealer report DIR --with-logs"),
        " adds the reasons to this report.",
      ),
  );
}

function postponedPanel() {
  const items = bots
    .filter((bot) => bot.postponed)
    .map((bot) => el("li", el("bdi", bot.name), ": ", bot.postponed));
  return (
    items.length > 0 &&
    panel(
      "Postponed",
      el("ul.plain", items),
      hint(
        "They have no result yet because of trouble on the host, not because of their bots. ",
        el("code", run.ladder ? "dealer ladder play DIR" : "dealer resume DIR"),
        " plays their games.",
      ),
    )
  );
}

export function standingsPage() {
  const unfinished =
    run.games === 0
      ? "No game has been finished yet."
      : run.planned !== null &&
        run.games < run.planned &&
        `These are the results so far: ${whole(run.games)} of ${count(run.planned, "game")}.`;
  return [
    heading("Standings"),
    unfinished && el("p.notice", unfinished),
    bots.length < run.entrants &&
      el("p.notice", `Only the best ${whole(bots.length)} fit here; standings.csv has all.`),
    leaderboard(),
    hint(
      MEASURE_HINTS[measure],
      run.rated && "No bot in a tier can be told apart from that tier's best. ",
      run.by_points
        ? "Reply is the bot's median time to answer."
        : "Score is the mean share of opponents ranked below the bot, and Reply its median time to answer.",
      run.ladder &&
        run.rated &&
        " On a ladder, bots have met different opponents, so the rank follows the rating.",
      forgivenHint(bots),
    ),
    run.disagreements.length > 0 &&
      panel(
        "Where rating and score disagree",
        el(
          "ul.plain",
          { id: "disagreements" },
          run.disagreements.map((note) => el("li", note)),
        ),
      ),
    postponedPanel(),
    run.excluded.length > 0 && excludedPanel(),
  ];
}
