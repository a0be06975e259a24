// The embedded data (overview.rs, embedded.rs), and the ways of naming a bot or a game.

const readJson = (element) => JSON.parse(element.textContent);
const run = readJson(document.getElementById("overview"));
const games = readJson(document.getElementById("games"));
const gamesByNumber = new Map(games.map((game) => [game.number, game]));

const readTally = ([games, wins, score, low, high, points, margin]) =>
  ({ games, wins, score, low, high, points, margin, rate: wins / Math.max(games, 1) });

const bots = run.bots.map(({ billing, tally, ...rest }, place) => ({
  // The default colour. Hues step by the golden angle, so that neighbouring bots look different.
  color: `oklch(0.68 0.13 ${(250 + place * 137.5) % 360})`,
  ...billing,
  ...rest,
  ...readTally(tally),
  place,
}));

const botAt = (place) => bots[place] ?? { name: `No. ${place + 1}`, color: "gray" };
const botNamed = (name) => bots.find((bot) => bot.name === name);

/** A game's moves and notebooks, which are parsed only when it is opened. */
function readGame(game) {
  const [story, notebooks] = readJson(document.querySelectorAll("script.game")[games.indexOf(game)]);
  return { ...game, ...story, notebooks };
}

const dot = (bot) => el("span.dot", { css: { background: bot.color } });

/** A bot's name, as a link if the bot has a page. */
function botLink(bot) {
  const name = el("bdi", { title: bot.name }, bot.name);
  return bot.place === undefined ? name : link({ bot: bot.name }, name);
}

/** A link with the name that the organiser gave the bot, beside the colour and name that the bot
    chose. */
function botLabel(bot, { brief = false } = {}) {
  const ownName = !brief && bot.display_name && el("bdi.own-name", { title: bot.display_name }, bot.display_name);
  return el("span.bot", dot(bot), botLink(bot), " ", ownName || null);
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
