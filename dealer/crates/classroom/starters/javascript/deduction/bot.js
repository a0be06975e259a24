// A bot for Deduction. game.js says all that `view` knows and what else you can override.
"use strict";

const { Bot, run } = require("./game");

class MyBot extends Bot {
  /** @param {import("./game").View} view */
  accuse(view) {
    // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
    // Give the class `wantsNotebook = true;` for view.notebook.cards[card].solution.
    // Look at view.hand and view.history. console.log() shows with --verbose.
    return {
      person: view.rng.pick(view.unseen.person),
      weapon: view.rng.pick(view.unseen.weapon),
      location: view.rng.pick(view.unseen.location),
    };
  }
}

run(new MyBot());
