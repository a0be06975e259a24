// The heat map of bots by settings.

function settingsPage(route) {
  const columns = bots.slice(0, run.meetings.length).filter((bot) => bot.details);
  const tallyOf = (bot, cell) => readTally(bot.details.by_cell[cell]);
  function read(cell, column) {
    const { games: played, wins, score } = tallyOf(columns[column], cell);
    const who = `${columns[column].name} with ${run.cells[cell]}`;
    if (played === 0) return { words: `${who}: no games.` };
    const [interval, format] = [shareInterval(score, played), (value) => value.toFixed(3)];
    const words = `${who}: score ${format(score)} (${intervalWords(interval, format)}), ${count(wins, "win")} in ${count(played, "game")}.`;
    return { share: score, interval, words, filter: { by: columns[column].name, settings: cell } };
  }
  const table = el("div");
  function showCell(cell) {
    const rows = columns.map((bot) => ({ bot, ...tallyOf(bot, cell) })).sort((a, b) => b.score - a.score);
    const rank = (row) => 1 + rows.findIndex((other) => other.score === row.score);
    fill(table, sortableTable(run.cells[cell], [
      { title: "#", key: rank, cell: rank },
      { title: "Bot", kind: "name", names: true, key: (row) => row.bot.name, cell: (row) => botLabel(row.bot) },
      { ...COLUMNS.score, kind: "number main" },
      COLUMNS.rate,
      winRateBars(rows, (row) => row.bot.color),
      { ...COLUMNS.games, cell: (row) => link(gamesRoute({ by: row.bot.name, settings: cell }), whole(row.games)) },
    ], rows));
  }
  function choose(cell) {
    rewriteAddress({ page: "settings", settings: cell });
    showCell(cell);
  }
  const chosen = readFilter(route).settings ?? 0;
  showCell(chosen);
  const rowLabels = run.cells.map((label, cell) => link(gamesRoute({ settings: cell }), label));
  return [
    heading("By settings"),
    hint(
      "Each bot's score under each combination of settings: the percentage of opponents ranked below it. ",
      HEAT_MAP_HINT,
      columns.length < run.entrants && ` Only the best ${columns.length} are shown.`,
    ),
    heatMap({ label: "Scores by settings", rowLabels, columns, read, ends: ["0", "100"] }),
    panel("One combination", menu("Settings", run.cells.map((label, cell) => [cell, label]), chosen, choose), table),
  ];
}
