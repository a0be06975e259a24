// A bot for Three of a Crime. game.js says all that `view` knows.
"use strict";

const { Bot, run } = require("./game");

class MyBot extends Bot {
  /** @param {import("./game").View} view */
  guess(view) {
    // YOUR IDEAS GO HERE. For now it makes any guess that nobody has made.
    // Give the class `wantsNotebook = true;` for view.notebook.cards[card].solution.
    // Look at view.clues. console.log() shows with --verbose.
    for (;;) {
      const suspects = view.rng.sample(view.suspects, view.matchLength);
      if (!view.wasGuessed(suspects)) return suspects;
    }
  }
}

run(new MyBot());
