// What stands around a replay: what to look at in it, and the games before and after.

/** The coach's findings and the faults of one seat in this game, each as `{round, words}`. */
function remarksOn(game, seat) {
  const bot = botAt(game.seats[seat]);
  const isHere = (one) => one.game === game.number && one.seat === seat;
  const remarks = (bot.details?.findings ?? []).filter(isHere).map(({ round, sentence, detail }) =>
    ({ round, words: [el("b", detail), " ", sentence] }));
  const forfeit = game.steps.find((step) => step.moves.some((move) => move.forfeit && move.seat === seat));
  if (forfeit) {
    const lesson = bot.details?.faults.find(isHere)?.private;
    const why = lesson ? [lesson.detail, " ", link({ bot: bot.name, show: "faults" }, "See the evidence.")] : faultAdvice(bot, game.number);
    remarks.push({ round: forfeit.round, words: [el("span.flag", faultOf(game, seat)), " ", why] });
  }
  return remarks;
}

/** A part of the replay, as `felt` is. `goTo` takes a round. */
function remarksPanel(sight, goTo) {
  const { game } = sight;
  const seats = range(game.seats.length).filter((seat) => sight.knows(seat));
  const remarks = seats.flatMap((seat) => remarksOn(game, seat).map((remark) => ({ seat, ...remark })));
  const items = remarks.map(({ seat, round, words }) => {
    const jump = el("button.text-button", { type: "button", click: () => goTo(round) }, round ? `round ${round}` : "before play");
    return el("li", botLink(botAt(game.seats[seat])), ", ", jump, ": ", words);
  });
  function show(position) {
    items.forEach((item, index) => item.classList.toggle("now", game.steps[position - 1]?.round === remarks[index].round));
  }
  return { element: items.length > 0 && el("ul.remarks.panel", { "aria-label": "What to look at" }, items), show };
}

/** The filter that a replay follows. A seat's view follows the bot in that seat. */
function followedFilter(filter, sight) {
  const by = sight.isAbove ? filter.by : botAt(sight.game.seats[sight.eyes]).name;
  return by === filter.by ? filter : { by, ...(filter.settings && { settings: filter.settings }) };
}

/** Links to the nearest games that fit the filter, in the same kind of view, and to their list. */
function neighbourLinks(sight, filter) {
  const [list, { number }] = [fittingGames(filter), sight.game];
  const to = (game, words) =>
    game && link({ game: game.number, ...(!sight.isAbove && { seat: fittingSeat(game, filter) }), ...filter }, words);
  return [
    to(list.findLast((game) => game.number < number), "Previous game"),
    to(list.find((game) => game.number > number), "Next game"),
    link(gamesRoute(filter), filter.by ? ["Games of ", el("bdi", filter.by)] : "List of games"),
  ];
}

function replayPage(route, leaving) {
  const entry = gamesByNumber.get(Number(route.get("game")));
  if (!entry) {
    const advice = addingAdvice(Number.parseInt(route.get("game"), 10) || "NUMBER");
    return [heading("This game is not in the file"), hint("See the ", link({ page: "games" }, "games that are"), ". ", advice)];
  }
  const filter = readFilter(route);
  return replayViewer(readGame(entry), route, leaving, {
    title: [`Game ${entry.number}`, " ", el("small", run.cells[entry.cell])],
    filter,
    remarks: remarksPanel,
    links: (sight) => neighbourLinks(sight, followedFilter(filter, sight)),
  });
}
