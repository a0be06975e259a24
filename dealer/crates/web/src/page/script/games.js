// Lists of games, and their replays.

const gameTitle = (number) => (number === "own" ? "Your game" : number.startsWith("c") ? `Challenge ${number.slice(1)}` : `Game ${number}`);

function seatResult(game, seat) {
  if (faultOf(game, seat)) return el("span.flag", faultOf(game, seat));
  if (game.winners.includes(seat)) return el("span.won", "won");
  return el("span.lost", game.winners.length > 0 ? "lost" : "no winner");
}

/** The results are those of the bot `by`, and each link opens the game from its seat. */
function gamesTable(label, games, by) {
  const ownSeat = (game) => game.players.findIndex(({ name }) => name === by);
  const player = ({ name }) => [botLabel(named(name)), unseen(",")];
  const columns = [
    { title: "Game", kind: "words", names: true, key: (game) => games.indexOf(game), cell: (game) => link({ game: game.number, seat: ownSeat(game) }, gameTitle(game.number)) },
    { title: "Result", kind: "words", cell: (game) => seatResult(game, ownSeat(game)) },
    { title: "Seats", kind: "players", cell: (game) => game.players.map(player) },
    { title: "Rounds", kind: "number minor", cell: (game) => whole(game.rounds) },
    { title: "Played", kind: "number minor", cell: (game) => dayAndTime(game.time) },
  ];
  return sortableTable(label, columns, games);
}

function gamesPage(route, leaving) {
  const filter = Object.fromEntries([...route].filter(([key]) => ["by", "version", "against", "faults", "before"].includes(key)));
  function drawGames({ games, before }) {
    const older = before !== null && link(gamesRoute({ ...filter, before }), "Older games");
    const none = hint(older ? "None of the latest games fits." : "There is no such game yet.");
    return [games.length > 0 ? el("div.panel.flush", gamesTable("Games", games, filter.by)) : none, el("p", older)];
  }
  const load = async () => (filter.by ? { filter, ...await get("api/games", filter, leaving) } : null);
  const list = live("Looking for games…", leaving, load, (found) => found && drawGames(found));
  function drawMenus({ standings }) {
    if (standings.length === 0) return hint("No bot is on the ladder yet.");
    const names = [...new Set([...standings.map(({ name }) => name), filter.by, filter.against])].filter(Boolean);
    const choose = (key) => (value) => {
      [key, "before", key === "by" && "version"].forEach((stale) => delete filter[stale]);
      if (value) filter[key] = value;
      rewriteAddress(gamesRoute(filter));
      list.reload();
    };
    if (!filter.by) choose("by")(names.includes(me.bot) ? me.bot : names[0]);
    const choices = names.sort().map((name) => [name, name]);
    return el("div.filters",
      menu("Played by", choices, filter.by, choose("by")),
      menu("Against", [["", "any bot"], ...choices], filter.against ?? "", choose("against")),
      menu("Result", [["", "any"], ["true", "its own fault"]], filter.faults ?? "", choose("faults")));
  }
  return [heading("Games"), live("Loading the bots…", leaving, () => loadStandings(leaving), drawMenus), list];
}

function replayPage(route, leaving) {
  const number = route.get("game");
  const load = () => (number === "own" ? get("api/table/replay", {}, leaving) : get("api/game", { game: number }, leaving));
  function draw({ entry, story }) {
    const players = entry.players.map(({ name, person }) => (person ? { name, color: "#f2c75c" } : named(name)));
    function links(sight) {
      const by = players[sight.eyes ?? 0].name;
      return number === "own" ? link({ page: "play" }, "Back to the table") : link(gamesRoute({ by }), "Games of ", el("bdi", by));
    }
    if (document.activeElement === title) queueMicrotask(() => document.querySelector("main h2").focus({ preventScroll: true }));
    title.remove();
    return replayViewer({ ...story, number, players }, route, leaving, {
      title: [gameTitle(number), " ", el("small", me.cells[entry.cell])],
      filter: {},
      remarks: () => ({ element: null, show() {} }),
      links,
    });
  }
  const title = heading(gameTitle(number));
  return [title, live("Replaying the game…", leaving, load, draw)];
}
