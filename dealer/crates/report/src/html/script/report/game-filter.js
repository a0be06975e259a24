// Which games a list shows, and which come next in a replay.
//
// A filter is part of the address. It has the bots `by` and `against`, the index of the `settings`,
// and for the first bot its `result` and the seat or side that it `sat` in. Any of them may be missing.

import { indexChoices, nameChoices } from "shared/dom.js";
import { faultOf } from "shared/labels.js";
import { range } from "shared/numbers.js";
import { PLACE, bots, games, run, sideOf } from "report/data.js";

/** @import { ReportedGame } from "report/data.js" */
/** @import { Choice, Filter } from "shared/types" */

const FAULT_KINDS = [...new Set(bots.flatMap((bot) => Object.keys(bot.faults)))].sort();
const MAX_SEATS = Math.max(
  0,
  ...games.map((game) => new Set(game.seats.map((_, seat) => sideOf(game, seat))).size),
  ...bots.map((bot) => bot.details?.by_seat.length ?? 0),
);

/**
 * For each part of a filter, its title and its choices. The first choice is no restriction.
 * @returns {Record<string, [string, Choice[]]>}
 */
export function filterChoices() {
  /** @type {Choice[]} */
  const names = [["", "any bot"], ...nameChoices(bots.map((bot) => bot.name))];
  /** @type {Choice[]} */
  const faults =
    FAULT_KINDS.length > 0 ? [["fault", "any fault"], ...nameChoices(FAULT_KINDS)] : [];
  const outcomes = run.by_points ? [] : nameChoices(["won", "lost"]);
  return {
    by: ["Played by", names],
    against: ["Against", names],
    settings: ["Settings", [["", "any"], ...indexChoices(run.cells)]],
    result: ["Result", [["", "any"], ...outcomes, ...faults]],
    sat: [PLACE, [["", "any"], ...indexChoices(range(MAX_SEATS))]],
  };
}

/**
 * Reads the filter from a route, and ignores values that the menus do not offer.
 * @param {URLSearchParams} route
 */
export function readFilter(route) {
  const valid = Object.entries(filterChoices()).filter(([key, [, choices]]) =>
    choices.some(([value]) => value && value === route.get(key)),
  );
  return Object.fromEntries(valid.map(([key]) => [key, route.get(key) ?? ""]));
}

/**
 * The first seat of `game` that fits the filter, or -1 if the game does not fit.
 * @param {ReportedGame} game
 * @param {Filter} filter
 */
export function fittingSeat(game, { by, against, settings, result, sat }) {
  if (settings && game.cell !== Number(settings)) return -1;
  const names = game.players.map((bot) => bot.name);
  /** @param {number} seat */
  const results = (seat) =>
    faultOf(game, seat)
      ? ["fault", faultOf(game, seat)]
      : [game.winners.includes(seat) ? "won" : "lost"];
  return names.findIndex(
    (name, seat) =>
      (!by || name === by) &&
      (!against ||
        names.some(
          (other, place) => other === against && sideOf(game, place) !== sideOf(game, seat),
        )) &&
      (!result || results(seat).includes(result)) &&
      (!sat || sideOf(game, seat) === Number(sat)),
  );
}

/** @param {Filter} filter */
export const fittingGames = (filter) => games.filter((game) => fittingSeat(game, filter) >= 0);
