// The two heat maps: bot against bot, and bot by settings.

function headToHeadPage() {
  const compared = bots.slice(0, run.meetings.length);
  function read(row, column) {
    const [ahead, level, behind] = run.meetings[row][column];
    const [met, own, other] = [ahead + level + behind, bots[row].name, bots[column].name];
    if (met === 0) return { words: row === column ? own : `${own} and ${other} did not meet.` };
    const share = (ahead + level / 2) / met;
    const results = `ahead in ${whole(ahead)}, level in ${whole(level)} and behind in ${whole(behind)}`;
    return { share, words: `${own} against ${other}: ${percent(share)}, ${results} of ${count(met, "game")}.` };
  }
  const rowLabels = compared.map((bot) => botLabel(bot, { brief: true }));
  return [
    heading("Head to head"),
    hint(
      "How often the bot of each row ranked ahead of the bot of each column, in percent of the games that they shared. A tie counts half.",
      compared.length < run.entrants && ` Only the best ${compared.length} are shown.`,
    ),
    heatMap({ label: "Head to head", rowLabels, columns: compared, read, ends: ["row behind", "row ahead"] }),
  ];
}

function settingsPage() {
  const columns = bots.slice(0, run.meetings.length).filter((bot) => bot.details);
  const tallyOf = (bot, cell) => readTally(bot.details.by_cell[cell]);
  function read(cell, column) {
    const { games, wins, score } = tallyOf(columns[column], cell);
    const who = `${columns[column].name} with ${run.cells[cell]}`;
    if (games === 0) return { words: `${who}: no games.` };
    return { share: score, words: `${who}: score ${score.toFixed(3)}, ${count(wins, "win")} in ${count(games, "game")}.` };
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
      COLUMNS.games,
    ], rows));
  }
  showCell(0);
  return [
    heading("By settings"),
    hint(
      "Each bot's score under each combination of settings: the percentage of opponents ranked below it.",
      columns.length < run.entrants && ` Only the best ${columns.length} are shown.`,
    ),
    heatMap({ label: "Scores by settings", rowLabels: run.cells, columns, read, ends: ["0", "100"] }),
    panel("One combination", menu("Settings", run.cells.map((label, cell) => [cell, label]), 0, showCell), table),
  ];
}
