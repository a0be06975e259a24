// How a bot is shown, and where its games are listed.

/** Hues step by the golden angle, so that neighbouring bots look different. */
const defaultColor = (index) => `oklch(0.68 0.13 ${(250 + index * 137.5) % 360})`;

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

const gamesRoute = (filter) => ({ page: "games", ...filter });
const faultOf = (game, seat) => game.faults.find(([faulty]) => faulty === seat)?.[1];
