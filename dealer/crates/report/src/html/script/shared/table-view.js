// The table: the seats around it, the solution in the middle, and the latest moves.

/** Any further cards in a hand are shown only as a count. */
const MAX_CARDS_SHOWN = 24;

function cardRow(cards) {
  const open = cards.filter((card) => card !== null);
  const [shown, hidden] = [open.slice(0, MAX_CARDS_SHOWN), cards.length - open.length];
  const rest = open.slice(MAX_CARDS_SHOWN);
  const backs = hidden > 8 ? el("span.card.back", `×${hidden}`) : range(hidden).map(() => el("span.card.back"));
  return cards.length > 0 && el(
    "div.cards",
    shown.map((card) => [el("span.card", card), " "]),
    rest.length > 0 && el("span.card.more", { title: rest.join(", ") }, `+${rest.length}`),
    hidden > 0 && el("span.backs", { role: "img", "aria-label": count(hidden, "unseen card") }, backs),
  );
}

function seatBox(sight, seat, position, moves) {
  const { game } = sight;
  const outcome = game.winners.includes(seat) ? el("span.won", "won") : el("span.lost", `rank ${game.ranks[seat]}`);
  const isOut = sight.hasForfeited(seat, position);
  const role = moves[0]?.seat === seat ? ".on-turn" : moves.some((move) => move.seat === seat) ? ".answering" : "";
  return el(
    `div.seat${role}`,
    el(
      "div.who",
      sight.label(seat),
      sight.knows(seat) && el("small", `seat ${seat}`),
      isOut ? el("span.flag", "forfeit") : sight.seesResult(position) && outcome,
    ),
    cardRow(sight.cards(seat, position)),
    game.scene && sight.seesResult(position) && el("small", count(game.scene.points[seat], "point")),
  );
}

const moveLine = (sight) => (move) => el(move.forfeit ? "p.forfeit" : "p", sight.label(move.seat), " ", move.text);

/** What happens at `position`, in words. */
function narration(sight, position) {
  const { game } = sight;
  if (position === 0) return el("p", game.scene ? "The game begins." : "The cards are dealt.");
  if (sight.seesResult(position)) {
    if (game.scene && game.winners.length === 0) return el("p.verdict", `The game is over after ${count(game.rounds, "round")}.`);
    const winners = game.winners.map((seat) => sight.name(seat)).join(", ") || "Nobody";
    return el("p.verdict", `${winners} ${game.winners.length > 1 ? "win" : "wins"} after ${count(game.rounds, "round")}.`);
  }
  const moves = position < sight.end ? sight.moves(position - 1, position) : [];
  return moves.length ? moves.map(moveLine(sight)) : el("p.silence", `${sight.name(sight.eyes)} is told nothing now.`);
}

/** Seats run clockwise: along the top, and back along the bottom. */
function felt(sight) {
  const seats = range(sight.game.players.length);
  const split = Math.ceil(seats.length / 2);
  const [top, bottom, solution] = [el("div.seats"), el("div.seats.near"), el(sight.game.scene ? "div.scene" : "div.solution")];
  const words = el("div.narration", { "aria-live": "polite", "aria-atomic": true, tabindex: 0, role: "status" });
  function show(position) {
    const moves = position > 0 && position < sight.end ? sight.moves(position - 1, position) : [];
    const boxes = seats.map((seat) => seatBox(sight, seat, position, moves));
    fill(top, boxes.slice(0, split));
    fill(bottom, boxes.slice(split));
    fill(solution, sight.game.scene ? sceneView(sight, position) : [el("small", "Solution"), cardRow(sight.cards(null, position))]);
    fill(words, el("small", sight.title(position)), narration(sight, position));
  }
  return { element: el("div.felt", top, el("div.middle", solution, words), bottom), show };
}

/** The steps so far, the latest first. */
function moveLog(sight) {
  const list = el("ol.moves");
  const items = new Map();
  function item(index, position) {
    const moves = sight.moves(index, position);
    if (moves.length === 0) return null;
    if (!items.has(index)) items.set(index, el("li", el("small", sight.title(index + 1)), el("div", moves.map(moveLine(sight)))));
    return items.get(index);
  }
  function show(position) {
    fill(list, range(Math.min(position, sight.end - 1)).reverse().map((index) => item(index, position)));
  }
  return { element: panel("Moves so far", scrolling("Moves so far", list)), show };
}
