// Unrated games between the student's bot and another.

function challengePanel(wanted, leaving) {
  const drawGames = ({ running, failure, games }) => [
    running && waiting("The games are being played…"),
    failure && el("p.error", failure),
    games.length > 0 && gamesTable("Challenges", games, me.bot),
  ];
  const results = live("Loading your challenges…", leaving, () => get("api/challenges", {}, leaving), drawGames, ({ running }) => running && 700);
  async function send(values) {
    const done = await post("api/challenges", values);
    results.reload();
    return done;
  }
  function drawForm({ standings }) {
    const others = standings.map(({ name }) => [name, name]).filter(([name]) => name !== me.bot);
    if (others.length === 0) return hint("There is no other bot yet.");
    const form = actionForm("Challenge", "Sending the challenge…", [
      choice("Opponent", "opponent", others, wanted),
      field("Games", { name: "games", type: "number", min: 1, max: 10, value: 3, required: "" }),
    ], send);
    if (wanted) queueMicrotask(() => form.querySelector("select").focus());
    return form;
  }
  return panel(
    "Challenge another bot",
    live("Loading the bots…", leaving, () => loadStandings(leaving), drawForm),
    hint("These games do not count. Anyone can watch their replays."),
    results,
  );
}
