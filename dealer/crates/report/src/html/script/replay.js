// The replay viewer: its controls, and the URL of each position.

const PAUSES = [[2400, "slow"], [1200, "normal"], [400, "fast"]];

/** The position that a route names, by `step` or by `round`. */
function positionOf(route, steps) {
  const [step, round] = ["step", "round"].map((key) => Number.parseInt(route.get(key), 10));
  if (step >= 0) return Math.min(step, steps.length + 1);
  return round >= 0 ? steps.filter((one) => one.round < round).length + 1 : 0;
}

/** `leaving` is an AbortSignal that fires when another page is opened. */
function replayPage(route, leaving) {
  const entry = gamesByNumber.get(Number(route.get("game")));
  if (!entry) {
    const advice = addingAdvice(Number.parseInt(route.get("game"), 10) || "NUMBER");
    return [heading("This game is not in the file"), hint("See the ", link({ page: "games" }, "games that are"), ". ", advice)];
  }
  const game = readGame(entry);
  const end = game.steps.length + 1;
  let position = positionOf(route, game.steps);
  let [sight, parts, pause, playing, noting] = [null, [], PAUSES[1][0], null, null];

  const control = (name, keys, click) =>
    el(`button.control.${name.toLowerCase()}`, { type: "button", "aria-label": name, title: `${name} (${keys})`, click });
  const playButton = control("Play", "space", () => play(!playing));
  const slider = el("input", { type: "range", min: 0, max: end, "aria-label": "Position", input: () => stepTo(slider.valueAsNumber) });
  const permalink = el("a.permalink", "Link to this moment");
  const [counter, tableSlot, notebookSlot, logSlot] = [el("span.counter"), el("div"), el("div.notes"), el("div.log")];

  function show() {
    parts.forEach((part) => part.show(position));
    slider.value = position;
    slider.setAttribute("aria-valuetext", sight.title(position));
    counter.textContent = sight.title(position);
    const here = { game: game.number, ...(sight.isAbove ? {} : { seat: sight.eyes }), step: position };
    permalink.href = `#${new URLSearchParams(here)}`;
    // Browsers limit how often the address may change.
    clearTimeout(noting);
    noting = setTimeout(() => history.replaceState(null, "", permalink.hash), 400);
  }

  function look(seat) {
    sight = new Viewpoint(game, range(game.seats.length).find((one) => String(one) === seat) ?? null);
    viewMenu.lastChild.value = sight.eyes ?? "above";
    parts = [felt(sight), notebookPanel(sight), moveLog(sight)];
    [tableSlot, notebookSlot, logSlot].forEach((slot, index) => fill(slot, parts[index].element));
    show();
  }

  function stepTo(wanted) {
    play(false);
    position = Math.max(0, Math.min(end, wanted));
    show();
  }

  function play(on) {
    clearTimeout(playing);
    playing = null;
    playButton.classList.toggle("playing", on);
    playButton.ariaLabel = on ? "Pause" : "Play";
    if (!on) return;
    position = position === end ? 0 : position + 1;
    show();
    if (position === end) play(false);
    else playing = setTimeout(() => play(true), pause);
  }

  function keydown(event) {
    const { key, target } = event;
    const isArrow = key.startsWith("Arrow");
    const isTaken = isArrow
      ? target.matches(".scrolling") && target.scrollWidth > target.clientWidth
      : key !== "v" && target.matches(key === " " ? "select, button, .scrolling" : "select, .scrolling");
    const action = {
      ArrowLeft: () => stepTo(position - 1),
      ArrowRight: () => stepTo(position + 1),
      Home: () => stepTo(0),
      End: () => stepTo(end),
      " ": () => play(!playing),
      v: () => look(String((sight.eyes ?? -1) + 1)),
    }[key];
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  const views = game.seats.map((place, seat) => [seat, `as seat ${seat}: ${botAt(place).name}`]);
  const viewMenu = menu("View", [["above", "from above"], ...views], "above", look);
  document.addEventListener("keydown", keydown, { signal: leaving });
  leaving.addEventListener("abort", () => [playing, noting].forEach(clearTimeout));
  look(route.get("seat"));

  const neighbour = (offset, words) => {
    const other = games[games.indexOf(entry) + offset];
    return other && link({ game: other.number }, words);
  };
  return [
    el("div.replay-head",
      heading(`Game ${game.number}`, " ", el("small", run.cells[game.cell])),
      viewMenu,
      el("nav", { "aria-label": "Other games" }, neighbour(-1, "Previous game"), neighbour(1, "Next game"), permalink)),
    el("div.replay",
      el("div.stage",
        el("div.controls.panel", { role: "group", "aria-label": "Replay controls" },
          control("First", "Home", () => stepTo(0)),
          control("Back", "left arrow", () => stepTo(position - 1)),
          playButton,
          control("Forward", "right arrow", () => stepTo(position + 1)),
          control("Last", "End", () => stepTo(end)),
          slider,
          counter,
          menu(unseen("Speed"), PAUSES, pause, (value) => (pause = Number(value)))),
        tableSlot),
      notebookSlot,
      logSlot),
    el("p.hint.keys", "Keys: ← and → step, Home and End jump, space plays, V changes the view."),
  ];
}
