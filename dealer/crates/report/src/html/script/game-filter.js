// Which games a list shows, and which come next in a replay.
//
// A filter is part of the address. It has the bots `by` and `against`, the index of the `settings`,
// and for the first bot its `result` and the seat that it `sat` in. Any of them may be missing.

const FAULT_KINDS = [...new Set(bots.flatMap((bot) => Object.keys(bot.faults)))].sort();
const MAX_SEATS = Math.max(0, ...games.map((game) => game.seats.length), ...bots.map((bot) => bot.details?.by_seat.length ?? 0));

/** For each part of a filter, its title and its choices. The first choice is no restriction. */
function filterChoices() {
  const names = [["", "any bot"], ...bots.map((bot) => [bot.name, bot.name])];
  const faults = FAULT_KINDS.length > 0 ? [["fault", "any fault"], ...FAULT_KINDS.map((kind) => [kind, kind])] : [];
  return {
    by: ["Played by", names],
    against: ["Against", names],
    settings: ["Settings", [["", "any"], ...run.cells.map((label, cell) => [String(cell), label])]],
    result: ["Result", [["", "any"], ["won", "won"], ["lost", "lost"], ...faults]],
    sat: ["Seat", [["", "any"], ...range(MAX_SEATS).map((seat) => [String(seat), seat])]],
  };
}

/** The filter of a route, without any value that is not a choice. */
function readFilter(route) {
  const valid = Object.entries(filterChoices()).filter(([key, [, choices]]) => choices.some(([value]) => value && value === route.get(key)));
  return Object.fromEntries(valid.map(([key]) => [key, route.get(key)]));
}

/** The first seat of `game` that fits the filter, or -1 if the game does not fit. */
function fittingSeat(game, { by, against, settings, result, sat }) {
  if (settings && game.cell !== Number(settings)) return -1;
  const names = game.seats.map((place) => botAt(place).name);
  const results = (seat) =>
    faultOf(game, seat) ? ["fault", faultOf(game, seat)] : [game.winners.includes(seat) ? "won" : "lost"];
  return names.findIndex((name, seat) =>
    (!by || name === by) &&
    (!against || names.some((other, place) => other === against && place !== seat)) &&
    (!result || results(seat).includes(result)) &&
    (!sat || seat === Number(sat)));
}

const fittingGames = (filter) => games.filter((game) => fittingSeat(game, filter) >= 0);
