// A bot for Cluedo. game.js says all that `view` knows and what else you can override.
"use strict";

const { Bot, ask, guess, run } = require("./game");

class MyBot extends Bot {
  /** @param {import("./game").View} view */
  makeMove(view) {
    // YOUR IDEAS GO HERE. For now it asks anyone about all the cards that it has not seen.
    // Give the class `wantsNotebook = true;` for view.notebook.cards[card].solution.
    // Look at view.hand and view.history. console.log() shows with --verbose.
    if (view.unseen.length === view.hidden) return guess(view.unseen);
    return ask(view.rng.pick(view.opponents), view.unseen);
  }
}

run(new MyBot());
