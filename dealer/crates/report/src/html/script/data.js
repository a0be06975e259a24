// The embedded data (overview.rs, embedded.rs), and the ways of naming a game.

const readJson = (element) => JSON.parse(element.textContent);
const run = readJson(document.getElementById("overview"));
const games = readJson(document.getElementById("games"));
const gamesByNumber = new Map(games.map((game) => [game.number, game]));

const readTally = ([games, wins, score, low, high, points, margin]) =>
  ({ games, wins, score, low, high, points, margin, rate: wins / Math.max(games, 1) });

const bots = run.bots.map(({ billing, tally, ...rest }, place) => ({
  color: defaultColor(place),
  ...billing,
  ...rest,
  ...readTally(tally),
  place,
}));

// A ladder's retired versions follow its bots, and have no pages.
const botAt = (place) => bots[place] ?? { name: run.retired?.[place - run.entrants] ?? `No. ${place + 1}`, color: "gray" };
const botNamed = (name) => bots.find((bot) => bot.name === name);

/** A game's moves and notebooks, which are parsed only when it is opened. */
function readGame(game) {
  const [story, notebooks] = readJson(document.querySelectorAll("script.game")[games.indexOf(game)]);
  const moreAdvice = !run.renumbered && [el("code", `--with-game ${game.number}`), " gives this game more."];
  return { ...game, ...story, notebooks, players: game.seats.map(botAt), moreAdvice };
}

/** Names a game, seat and round, as a link if that game is in the file. */
function momentLink({ game, seat, round }) {
  const words = `game ${game}, seat ${seat}, round ${round}`;
  if (gamesByNumber.has(game)) return link({ game, seat, round }, words);
  return [words, " (not in this file", !run.renumbered && ["; ", el("code", `--with-game ${game}`), " adds it"], ")"];
}

/** Where to read what a report without logs leaves out about a bot, or about its fault in `game`. */
function faultAdvice({ feedback }, game) {
  const places = [
    run.has_feedback && ["its feedback file", feedback && [", ", el("code", feedback)]],
    game && !run.renumbered && ["the output of ", el("code", `dealer replay DIR ${game}`)],
  ].filter(Boolean);
  return [
    "The reason is in ",
    places.map((place, index) => [index > 0 && ", and in ", place]),
    ". ",
    !run.with_logs && [el("code", "dealer report DIR --with-logs"), " adds reasons and logs to this report."],
  ];
}
