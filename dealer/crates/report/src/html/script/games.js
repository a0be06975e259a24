// The list of the games that can be watched.

function resultOf(game, seat) {
  if (faultOf(game, seat)) return el("span.flag", faultOf(game, seat));
  if (run.has_points && game.winners.length === 0) return el("span.lost", run.by_points ? "played" : "drawn");
  return game.winners.includes(seat) ? el("span.won", "won") : el("span.lost", "lost");
}

const addingAdvice = (number) =>
  run.renumbered
    ? "Their numbers are shuffled, so that they do not give the bots away."
    : ["Any game can be added with ", el("code", `dealer report DIR --with-game ${number}`), "."];

function noGamesHint({ by, settings, ...others }) {
  if (games.length === run.games) return hint("There is no such game.");
  const example = Object.keys(others).length === 0 && botNamed(by)?.details?.cell_games[settings];
  return hint("No such game is in this file's sample. ", example && `Game ${example} is one. `, addingAdvice(example || "NUMBER"));
}

/** If the filter names a bot, the table shows its results, and each link opens the game from its seat. */
function gamesTable(filter) {
  const list = fittingGames(filter);
  if (list.length === 0) return noGamesHint(filter);
  const ownSeat = (game) => fittingSeat(game, filter);
  const route = (game) => ({ game: game.number, ...(filter.by && { seat: ownSeat(game) }), ...filter });
  const player = (game) => (place, seat) => {
    const isNotable = !filter.by && (faultOf(game, seat) || game.winners.includes(seat));
    return el("span.bot", dot(botAt(place)), botLink(botAt(place)), isNotable && [" ", resultOf(game, seat)], unseen(","));
  };
  const columns = [
    { title: "Game", kind: "words", names: true, key: (game) => game.number, cell: (game) => link(route(game), `Game ${game.number}`) },
    filter.by && { title: "Result", kind: "words", key: (game) => game.ranks[ownSeat(game)], cell: (game) => resultOf(game, ownSeat(game)) },
    { title: "Seats", kind: "players", cell: (game) => game.seats.map(player(game)) },
    run.cells.length > 1 && { title: "Settings", kind: "words", key: (game) => game.cell, cell: (game) => run.cells[game.cell] },
    { title: "Rounds", kind: "number minor", key: (game) => game.rounds, cell: (game) => whole(game.rounds) },
  ];
  return sortableTable("Games", columns.filter(Boolean), list);
}

function gamesPage(route) {
  const filter = readFilter(route);
  const table = el("div.panel.flush", gamesTable(filter));
  const choose = (key) => (value) => {
    if (value) filter[key] = value;
    else delete filter[key];
    rewriteAddress(gamesRoute(filter));
    fill(table, gamesTable(filter));
  };
  const menus = Object.entries(filterChoices())
    .filter(([, [, choices]]) => choices.length > 2)
    .map(([key, [title, choices]]) => menu(title, choices, filter[key] ?? "", choose(key)));
  const sampled = games.length < run.games && [
    `This file holds a sample, ${whole(games.length)} of ${count(run.games, "game")}: those that the coach points to, then wins, losses `,
    "and faults of each bot and a game of each combination of settings, as far as there is room. ",
    "Games of thousands of rounds are left out. ",
    addingAdvice("NUMBER"),
  ];
  return [
    heading("Games"),
    hint(sampled || (run.games ? "Every finished game is here." : "No game has been finished yet.")),
    games.length > 0 && [el("div.filters", menus), table],
  ];
}
