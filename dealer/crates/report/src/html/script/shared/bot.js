// The top of a bot's page.

import { el, heading, tile } from "shared/dom.js";
import { dot } from "shared/labels.js";
import { count, intervalWords, percent, whole } from "shared/numbers.js";
import { faultKinds, forgivenCount } from "shared/standings.js";

/** @import { Bot, Child, Measure, RankedBot } from "shared/types" */

/** @param {Bot} bot */
export const botHeading = (bot) =>
  heading(
    dot(bot),
    el("bdi", bot.name),
    bot.display_name && [" ", el("bdi.own-name", bot.display_name)],
  );

/**
 * `entrants` is the number of ranked bots, and `more` are further tiles.
 * @param {RankedBot} bot
 * @param {number} entrants
 * @param {Measure} measure
 * @param {Child} more
 */
export function resultTiles(bot, entrants, measure, more) {
  const [rating, low, high] = (bot.rating ?? []).map((value) => value.toFixed(0));
  return el(
    "dl.tiles",
    tile("Rank", bot.rank, `of ${whole(entrants)}${bot.tier ? `, in tier ${bot.tier}` : ""}`),
    bot.rating && tile("Rating", rating, `${low} to ${high}`),
    bot.points !== null &&
      tile("Points", bot.points.toFixed(3), `a game, ± ${bot.margin.toFixed(3)}`),
    measure !== "points" && [
      tile(
        "Win rate",
        percent(bot.rate),
        `${whole(bot.wins)} of ${count(bot.games, "game")}; ${intervalWords([bot.low, bot.high])}`,
      ),
      tile("Score", bot.score.toFixed(3), "share of opponents beaten"),
    ],
    more,
    forgivenCount(bot) > 0 &&
      tile("Forgiven faults", whole(forgivenCount(bot)), faultKinds(bot.forgiven)),
  );
}
