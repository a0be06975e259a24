// The leaderboard.

const faultCount = (bot) => sum(Object.values(bot.faults));
const faultKinds = (bot) => Object.entries(bot.faults).map(([kind, times]) => `${whole(times)} ${kind}`).join(", ");

/** The columns of whatever the bots are ranked by. */
function meritColumns() {
  if (run.by_points) return pointsColumns(bots, (bot) => bot.color);
  return run.rated ? ratingColumns(bots) : [{ ...COLUMNS.rate, kind: "number main" }, winRateBars(bots, (bot) => bot.color), COLUMNS.wins];
}

function leaderboard() {
  const tier = (bot) => bot.games > 0 && el("span.tier", bot.tier);
  const faults = (bot) =>
    faultCount(bot) ? el("a.flag", { href: address({ bot: bot.name, show: "faults" }), title: faultKinds(bot) }, whole(faultCount(bot))) : "–";
  const columns = [
    { title: "#", key: (bot) => bot.place, cell: (bot) => bot.rank },
    run.rated && { title: "Tier", kind: "centre", key: (bot) => bot.tier, cell: tier },
    { title: "Bot", kind: "name", names: true, key: (bot) => bot.name, cell: botLabel },
    meritColumns(),
    { ...COLUMNS.games, kind: "number minor" },
    !run.by_points && [COLUMNS.score, run.has_points && COLUMNS.points],
    figure("Reply", (bot) => bot.median, duration, "number minor"),
    { ...figure("Faults", faultCount, whole), cell: faults },
  ];
  const band = (bot) => (bot.tier % 2 === 0 ? "banded" : null);
  return sortableTable("Standings", columns.flat().filter(Boolean), bots.filter((bot) => !bot.postponed), band);
}

function excludedPanel() {
  const item = ({ name, feedback, private: why }) =>
    el("li", el("bdi", name), why ? [": ", why.reason, why.output ? printout("Output", why.output) : null] : feedback && [": see ", el("code", feedback)]);
  return panel(
    "Could not play",
    el("ul.plain", run.excluded.map(item)),
    !run.excluded[0].private && hint("Each one's feedback file says why. ", el("code", "dealer report DIR --with-logs"), " adds the reasons to this report."),
  );
}

function postponedPanel() {
  const items = bots.filter((bot) => bot.postponed).map((bot) => el("li", el("bdi", bot.name), ": ", bot.postponed));
  return items.length > 0 && panel(
    "Postponed",
    el("ul.plain", items),
    hint("They have no result yet because of trouble on the host, not because of their bots. ", el("code", run.ladder ? "dealer ladder play DIR" : "dealer resume DIR"), " plays their games."),
  );
}

function standingsPage() {
  const unfinished = run.games === 0
    ? "No game has been finished yet."
    : run.games < run.planned && `These are the results so far: ${whole(run.games)} of ${count(run.planned, "game")}.`;
  return [
    heading("Standings"),
    unfinished && el("p.notice", unfinished),
    bots.length < run.entrants && el("p.notice", `Only the best ${whole(bots.length)} fit here; standings.csv has all.`),
    el("div.panel.flush", leaderboard()),
    hint(
      run.rated
        ? "Bars and ranges are 95% intervals of the rating; 400 points are odds of ten to one. No bot in a tier can be told from that tier's best. "
        : `Bars and ranges are 95% intervals of the ${run.by_points ? "mean points" : "win rate"}. `,
      run.by_points
        ? "Reply is the bot's median time to answer."
        : "Score is the mean share of opponents ranked below the bot, and Reply its median time to answer.",
      run.ladder && run.rated && " On a ladder, bots meet others of their own strength, so the rank follows the rating.",
    ),
    run.disagreements.length > 0 && panel("Where rating and score disagree", el("ul.plain", { id: "disagreements" }, run.disagreements.map((note) => el("li", note)))),
    postponedPanel(),
    run.excluded.length > 0 && excludedPanel(),
  ];
}
