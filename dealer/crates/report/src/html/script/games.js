// The list of the games that can be watched.

const faultOf = (game, seat) => game.faults.find(([faulty]) => faulty === seat)?.[1];

function resultOf(game, seat) {
  if (faultOf(game, seat)) return el("span.flag", faultOf(game, seat));
  return game.winners.includes(seat) ? el("span.won", "won") : el("span.lost", "lost");
}

/** With `bot`, the table shows that bot's results, and each link opens the game from its seat. */
function gamesTable(list, bot) {
  if (list.length === 0) return hint("There is none in this file.");
  const seat = (game) => game.seats.indexOf(bot.place);
  const route = (game) => (bot ? { game: game.number, seat: seat(game) } : { game: game.number });
  const player = (game) => (place, seat) => {
    const mark = faultOf(game, seat) ? el("span.flag", faultOf(game, seat)) : game.winners.includes(seat) && el("span.won", "won");
    return el("span.bot", dot(botAt(place)), el("bdi", botAt(place).name), !bot && [" ", mark], unseen(","));
  };
  const columns = [
    { title: "Game", kind: "words", names: true, key: (game) => game.number, cell: (game) => link(route(game), `Game ${game.number}`) },
    bot && { title: "Result", kind: "words", key: (game) => game.ranks[seat(game)], cell: (game) => resultOf(game, seat(game)) },
    { title: "Seats", kind: "players", cell: (game) => game.seats.map(player(game)) },
    run.cells.length > 1 && { title: "Settings", kind: "words minor", key: (game) => game.cell, cell: (game) => run.cells[game.cell] },
    { title: "Rounds", key: (game) => game.rounds, cell: (game) => whole(game.rounds) },
  ];
  return sortableTable("Games", columns.filter(Boolean), list);
}

const addingAdvice = (number) =>
  run.renumbered
    ? "Their numbers are shuffled, so that they do not give the bots away."
    : ["Any game can be added with ", el("code", `dealer report DIR --with-game ${number}`), "."];

function gamesPage() {
  const table = el("div.panel.flush");
  function show(place) {
    const bot = bots[place];
    fill(table, gamesTable(bot ? games.filter((game) => game.seats.includes(bot.place)) : games, bot));
  }
  show(-1);
  const sampled = games.length < run.games && [
    `This file holds a sample, ${whole(games.length)} of ${count(run.games, "game")}: those that the coach points to, then wins, losses `,
    "and faults of each bot and a game of each combination of settings, as far as there is room. ",
    "Games of thousands of rounds are left out. ",
    addingAdvice("NUMBER"),
  ];
  return [
    heading("Games"),
    hint(sampled || (run.games ? "Every finished game is here." : "No game has been finished yet.")),
    games.length > 0 && [menu("Played by", [[-1, "any bot"], ...bots.map((bot) => [bot.place, bot.name])], -1, show), table],
  ];
}
