// The report's replay page, with remarks on the game and links to the games before and after it.

import { el, heading, hint, link } from "shared/dom.js";
import { botLink, faultOf, gamesRoute } from "shared/labels.js";
import { range } from "shared/numbers.js";
import { replayViewer } from "shared/replay.js";
import { botAt, faultAdvice, gamesByNumber, readGame, run } from "report/data.js";
import { fittingGames, fittingSeat, readFilter } from "report/game-filter.js";
import { addingAdvice } from "report/games.js";

/** @import { ReportedGame } from "report/data.js" */
/** @import { Child, Filter, Game, Moment, ReplayPart } from "shared/types" */
/** @import { Viewpoint } from "shared/viewpoint.js" */

/**
 * Lists the coach's findings and the faults of one seat in this game. `seats` has the place of each
 * seat's bot in the standings.
 * @param {Game} game
 * @param {number[]} seats
 * @param {number} seat
 */
function remarksOn(game, seats, seat) {
  const bot = botAt(seats[seat]);
  /** @param {Moment} one */
  const isHere = (one) => one.game === game.number && one.seat === seat;
  /** @type {{round: number, words: Child}[]} */
  const remarks = (bot.details?.findings ?? [])
    .filter(isHere)
    .map(({ round, sentence, detail }) => ({ round, words: [el("b", detail), " ", sentence] }));
  const forfeit = game.steps.find((step) =>
    step.moves.some((move) => move.forfeit && move.seat === seat),
  );
  if (forfeit) {
    const reason = bot.details?.faults.find((one) => isHere(one) && !one.forgiven)?.private;
    const why = reason
      ? [reason.detail, " ", link({ bot: bot.name, show: "faults" }, "See the evidence.")]
      : faultAdvice(bot, game.number);
    remarks.push({ round: forfeit.round, words: [el("span.flag", faultOf(game, seat)), " ", why] });
  }
  return remarks;
}

/**
 * @param {ReportedGame} entry
 * @param {Viewpoint} viewpoint
 * @param {(round: number) => void} goToRound
 * @returns {ReplayPart}
 */
function remarksPanel(entry, viewpoint, goToRound) {
  const { game } = viewpoint;
  const seats = range(game.players.length).filter((seat) => viewpoint.knows(seat));
  const remarks = seats.flatMap((seat) =>
    remarksOn(game, entry.seats, seat).map((remark) => ({ seat, ...remark })),
  );
  const items = remarks.map(({ seat, round, words }) => {
    const jump = el(
      "button.text-button",
      { type: "button", click: () => goToRound(round) },
      round ? `round ${round}` : "before play",
    );
    return el("li", botLink(game.players[seat]), ", ", jump, ": ", words);
  });
  /** @param {number} position */
  function show(position) {
    items.forEach((item, index) =>
      item.classList.toggle("now", game.steps[position - 1]?.round === remarks[index].round),
    );
  }
  return {
    element: items.length > 0 && el("ul.remarks.panel", { "aria-label": "What to look at" }, items),
    show,
  };
}

/**
 * Returns the filter that chooses the previous and next game. In the view from a seat, those are
 * games of the bot in that seat.
 * @param {Filter} filter
 * @param {Viewpoint} viewpoint
 */
function followedFilter(filter, viewpoint) {
  const by =
    viewpoint.viewerSeat === null ? filter.by : viewpoint.game.players[viewpoint.viewerSeat].name;
  return by === filter.by ? filter : { by, ...(filter.settings && { settings: filter.settings }) };
}

/**
 * Links to the nearest games that fit the filter, in the same kind of view, and to their list.
 * @param {Viewpoint} viewpoint
 * @param {Filter} filter
 */
function neighbourLinks(viewpoint, filter) {
  const [list, number] = [fittingGames(filter), Number(viewpoint.game.number)];
  /**
   * @param {ReportedGame | undefined} game
   * @param {string} words
   */
  const to = (game, words) =>
    game &&
    link(
      {
        game: game.number,
        ...(!viewpoint.isAbove && { seat: fittingSeat(game, filter) }),
        ...filter,
      },
      words,
    );
  return [
    to(
      list.findLast((game) => game.number < number),
      "Previous game",
    ),
    to(
      list.find((game) => game.number > number),
      "Next game",
    ),
    link(gamesRoute(filter), filter.by ? ["Games of ", el("bdi", filter.by)] : "List of games"),
  ];
}

/**
 * @param {URLSearchParams} route
 * @param {AbortSignal} leaving
 */
export function replayPage(route, leaving) {
  const entry = gamesByNumber.get(Number(route.get("game")));
  if (!entry) {
    const advice = addingAdvice(Number.parseInt(route.get("game") ?? "", 10) || "NUMBER");
    return [
      heading("This game is not in the file"),
      hint("See the ", link({ page: "games" }, "games that are"), ". ", advice),
    ];
  }
  const filter = readFilter(route);
  return replayViewer(readGame(entry), route, leaving, {
    settings: run.cells[entry.cell],
    filter,
    remarks: (viewpoint, goToRound) => remarksPanel(entry, viewpoint, goToRound),
    links: (viewpoint) => neighbourLinks(viewpoint, followedFilter(filter, viewpoint)),
  });
}
