// What can be seen of a game: everything from above, or only what one seat was told.
//
// A position is the number of steps played: 0 is the deal, and one past the last step the result.

class Viewpoint {
  /** `eyes` is a seat, or null for the view from above. */
  constructor(game, eyes) {
    this.game = game;
    this.eyes = eyes;
    this.end = game.steps.length + 1;
    this.notebooks = game.players.map((_, seat) => game.notebooks?.frames[seat].length ? new Notebook(game.notebooks, seat) : null);
  }

  get isAbove() {
    return this.eyes === null;
  }

  /** Whether the hand and the name of `seat` can be seen. A bot never learns who it plays. */
  knows(seat) {
    return this.isAbove || this.eyes === seat;
  }

  seesResult(position) {
    return position === this.end && (this.isAbove || !faultOf(this.game, this.eyes));
  }

  /** The moves of step `index` that have been told by `position`, each as `{seat, text, forfeit}`. */
  moves(index, position) {
    const { moves, late = {} } = this.game.steps[index];
    const toldAt = this.eyes in late ? late[this.eyes] : index;
    if (toldAt === null || toldAt >= position) return [];
    // A seat that forfeits hears nothing more, not even the rest of the round.
    const last = moves.findIndex((move) => move.forfeit && move.seat === this.eyes);
    return moves.slice(0, last + 1 || moves.length).map((move) => {
      const isParty = this.knows(move.seat) || (this.eyes === moves[0].seat && !move.forfeit);
      return { ...move, text: isParty ? move.text : move.public ?? move.text };
    });
  }

  hasForfeited(seat, position) {
    const isForfeit = (move) => move.forfeit && move.seat === seat;
    const index = faultOf(this.game, seat) ? this.game.steps.findIndex((step) => step.moves.some(isForfeit)) : -1;
    return index >= 0 && (this.seesResult(position) || this.moves(index, position).some(isForfeit));
  }

  /** The cards of `seat`, or with null of the solution. A card is null while it cannot be known. */
  cards(seat, position) {
    const cards = seat === null ? this.game.solution : this.game.hands[seat];
    if (this.knows(seat) || (seat === null && this.seesResult(position))) return cards;
    const proven = this.notebooks[this.eyes]?.at(position).proven(seat === null ? 0 : seat + 1) ?? [];
    return cards.map((_, index) => proven[index] ?? null);
  }

  name(seat) {
    return this.knows(seat) ? this.game.players[seat].name : `Seat ${seat}`;
  }

  /** The name of `seat` with its colour. A known bot's name leads to its page. */
  label(seat) {
    const bot = this.knows(seat) ? this.game.players[seat] : { name: this.name(seat), color: "#98a2ae" };
    return el("span.bot", dot(bot), botLink(bot));
  }

  title(position) {
    if (position === 0) return this.game.scene ? "The start" : "The deal";
    if (position === this.end) return "The result";
    const { round } = this.game.steps[position - 1];
    if (round === 0) return "Before play";
    return `${this.game.steps[position - 2]?.round === round ? "After round" : "Round"} ${round}`;
  }
}
