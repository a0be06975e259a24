// The replay viewer: its controls, and the URL of each position.

const PAUSES = [[2400, "slow"], [1200, "normal"], [400, "fast"]];

const positionOfRound = (round, steps) => steps.filter((one) => one.round < round).length + 1;

/** The position that a route names, by `step` or by `round`. */
function positionOf(route, steps) {
  const [step, round] = ["step", "round"].map((key) => Number.parseInt(route.get(key), 10));
  if (step >= 0) return Math.min(step, steps.length + 1);
  return round >= 0 ? positionOfRound(round, steps) : 0;
}

/**
 * `leaving` is an AbortSignal that fires when another page is opened. `filter` stays in the address.
 * `remarks(sight, goTo)` makes a part, as `felt` does, and `links(sight)` leads to other games.
 */
function replayViewer(game, route, leaving, { title, filter, remarks, links }) {
  const end = game.steps.length + 1;
  let position = positionOf(route, game.steps);
  let [sight, parts, pause, playing, noting] = [null, [], PAUSES[1][0], null, null];

  const control = (name, keys, click) =>
    el(`button.control.${name.toLowerCase()}`, { type: "button", "aria-label": name, title: `${name} (${keys})`, click });
  const playButton = control("Play", "space", () => play(!playing));
  const slider = el("input", { type: "range", min: 0, max: end, "aria-label": "Position", input: () => stepTo(slider.valueAsNumber) });
  const [sharer, remarksSlot, neighbours] = [momentSharer(), el("div"), el("span.neighbours")];
  const [counter, tableSlot, notebookSlot, logSlot] = [el("span.counter"), el("div"), el("div.notes"), el("div.log")];

  const moment = () => ({ game: game.number, ...(!sight.isAbove && { seat: sight.eyes }), step: position });
  const noteMoment = () => rewriteAddress({ ...moment(), ...filter });

  function show() {
    parts.forEach((part) => part.show(position));
    slider.value = position;
    slider.setAttribute("aria-valuetext", sight.title(position));
    counter.textContent = sight.title(position);
    sharer.show(moment());
    // Browsers limit how often the address may change.
    clearTimeout(noting);
    noting = setTimeout(noteMoment, 400);
  }

  function look(seat) {
    sight = new Viewpoint(game, range(game.players.length).find((one) => String(one) === seat) ?? null);
    viewMenu.lastChild.value = sight.eyes ?? "above";
    parts = [felt(sight), (game.scene ? messagesPanel : notebookPanel)(sight), moveLog(sight), remarks(sight, (round) => stepTo(positionOfRound(round, game.steps)))];
    [tableSlot, notebookSlot, logSlot, remarksSlot].forEach((slot, index) => fill(slot, parts[index].element));
    fill(neighbours, links(sight));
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
    if (!action || isTaken || target.matches(".shared input") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  const views = game.players.map(({ name }, seat) => [seat, `as seat ${seat}: ${name}`]);
  const viewMenu = menu("View", [["above", "from above"], ...views], "above", look);
  document.addEventListener("keydown", keydown, { signal: leaving });
  // Back must return to this moment, even if it was reached just before a link was followed.
  document.addEventListener("click", ({ target }) => target.closest("a") && noteMoment(), { signal: leaving });
  leaving.addEventListener("abort", () => [playing, noting].forEach(clearTimeout));
  look(route.get("seat"));

  return [
    el("div.replay-head",
      heading(title),
      viewMenu,
      el("nav", { "aria-label": "Other games" }, neighbours, sharer.button)),
    sharer.box,
    remarksSlot,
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

/** A button that shows the address of the moment, and copies it if the browser allows that. */
function momentSharer() {
  const field = el("input", { readonly: "", "aria-label": "Address of this moment", focus: () => field.select() });
  const status = el("span", { role: "status" });
  const box = el("p.shared", { hidden: "" }, field, status);
  async function share() {
    box.hidden = false;
    field.focus();
    status.textContent = "Copy this address.";
    try {
      await navigator.clipboard.writeText(field.value);
      status.textContent = "Copied.";
    } catch {
      // The address stays selected, to be copied by hand.
    }
  }
  function show(route) {
    box.hidden = true;
    field.value = new URL(address(route), location.href).href;
  }
  return { button: el("button.text-button.permalink", { type: "button", click: share }, "Link to this moment"), box, show };
}
