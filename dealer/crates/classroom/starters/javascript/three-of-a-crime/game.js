// What a bot knows and can do in Three of a Crime. You need not change this file.
"use strict";

const dealer = require("./dealer");
const { expect } = dealer;

/** All that your seat has been told in this game. See dealer.js for more fields. */
class View extends dealer.View {
  constructor(start) {
    super(start);
    /** Every suspect. */
    this.suspects = start.base_suspects;
    /** How many suspects the solution has. */
    this.matchLength = start.match_length;
    /** The cards drawn so far: {suspects, matchCount}, the number of them in the solution. */
    this.clues = [];
    /** Everyone's wrong guesses so far. */
    this.previousGuesses = [];
  }

  /** Whether these suspects, in any order, have been guessed already. */
  wasGuessed(suspects) {
    return this.previousGuesses.some((guess) => guess.every((name) => suspects.includes(name)));
  }
}

/** Extend this class. */
class Bot extends dealer.Bot {
  /** It is your turn: return `view.matchLength` distinct suspects. */
  guess(view) {
    throw new Error("your bot needs a method guess(view)");
  }
}

/** Plays until the dealer is done. */
function run(bot) {
  dealer.converse(bot, "three-of-a-crime", View, {
    make_guess(view, { cards, previous_guesses }) {
      view.clues = cards.map((card) => ({ suspects: card.suspects, matchCount: card.match_count }));
      view.previousGuesses = previous_guesses;
      const result = bot.guess(view);
      const suspects = typeof result === "object" && result?.[Symbol.iterator] ? [...result] : null;
      expect("guess", "a list of suspects", result, (isSuspect) => suspects?.every(isSuspect));
      return { suspects };
    },
  });
}

module.exports = { Bot, View, run };
