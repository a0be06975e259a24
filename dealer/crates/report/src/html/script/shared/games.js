// A list of games, and the menus that filter it.

import { el, link, menu, screenReaderText } from "shared/dom.js";
import { botLink, dot, faultOf, gamesRoute } from "shared/labels.js";
import { rewriteAddress } from "shared/navigation.js";
import { dayAndTime, present, whole } from "shared/numbers.js";
import { sortableTable } from "shared/tables.js";

/** @import { GameResult } from "rust-types" */
/** @import { Choice, Column, Filter, GameListing, GameRow, Moment } from "shared/types" */

/**
 * The site numbers a challenge with a leading "c", and calls the visitor's own game "own".
 * @param {number | string} number
 */
export function gameTitle(number) {
  if (number === "own") return "Your game";
  return String(number).startsWith("c") ? `Challenge ${String(number).slice(1)}` : `Game ${number}`;
}

/** @param {Moment} moment */
export const momentWords = ({ game, seat, round }) => `game ${game}, seat ${seat}, round ${round}`;

/** @param {Moment} moment */
export const momentLink = ({ game, seat, round }) =>
  link({ game, seat, round }, momentWords({ game, seat, round }));

/**
 * @param {GameResult} game
 * @param {number} seat
 * @param {string} [noWinner]
 */
export function seatResult(game, seat, noWinner = "no winner") {
  if (faultOf(game, seat)) return el("span.flag", faultOf(game, seat));
  if (game.winners.includes(seat)) return el("span.won", "won");
  return el("span.lost", game.winners.length > 0 ? "lost" : noWinner);
}

/**
 * If the list is about one bot, it shows that bot's results, and each link opens the game from its seat.
 * @template {GameRow} Row
 * @param {string} label
 * @param {Row[]} games
 * @param {GameListing<Row>} listing
 */
export function gamesTable(label, games, { ownSeat, filter, cells, noWinner }) {
  /** @param {Row} game */
  const players = (game) =>
    game.players.map((bot, seat) => {
      const isNotable =
        !ownSeat && (faultOf(game, seat) !== undefined || game.winners.includes(seat));
      return el(
        "span.bot",
        dot(bot),
        botLink(bot),
        isNotable && [" ", seatResult(game, seat)],
        screenReaderText(","),
      );
    });
  /** @type {(Column<Row> | false | null)[]} */
  const columns = [
    {
      title: "Game",
      kind: "words",
      names: true,
      key: (game) => games.indexOf(game),
      cell: (game) =>
        link({ game: game.number, seat: ownSeat?.(game), ...filter }, gameTitle(game.number)),
    },
    ownSeat && {
      title: "Result",
      kind: "words",
      key: (game) => game.ranks[ownSeat(game)],
      cell: (game) => seatResult(game, ownSeat(game), noWinner),
    },
    { title: "Seats", kind: "players", cell: players },
    cells.length > 1 && {
      title: "Settings",
      kind: "words",
      key: (game) => game.cell,
      cell: (game) => cells[game.cell],
    },
    {
      title: "Rounds",
      kind: "number minor",
      key: (game) => game.rounds,
      cell: (game) => whole(game.rounds),
    },
    games.some((game) => game.time) && {
      title: "Played",
      kind: "number minor",
      cell: (game) => game.time && dayAndTime(game.time),
    },
  ];
  return sortableTable(label, present(columns), games);
}

/**
 * A menu for each field in `fields`. Choosing from one changes `filter` and the address.
 * @param {Record<string, [string, Choice[]]>} fields The title and the choices of each field.
 * @param {Filter} filter
 * @param {(key: string) => void} onChange It is called with the changed field, before the address is rewritten.
 */
export function filterMenus(fields, filter, onChange) {
  const menus = Object.entries(fields).map(([key, [title, choices]]) =>
    menu(title, choices, filter[key] ?? "", (value) => {
      if (value) filter[key] = value;
      else delete filter[key];
      onChange(key);
      rewriteAddress(gamesRoute(filter));
    }),
  );
  return el("div.filters", menus);
}
