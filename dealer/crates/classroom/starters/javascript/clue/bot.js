// A bot for Clue. game.js says all that `view` knows and what else you can override.
"use strict";

const { Bot, run } = require("./game");

class MyBot extends Bot {
  /** @param {import("./game").View} view */
  suggest(view) {
    // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
    // Give the class `wantsNotebook = true;` for view.notebook.cards[card].solution.
    // Look at view.hand and view.history. console.log() shows with --verbose.
    const pick = (category) => view.rng.pick(view.unseen[category]);
    return { person: pick("person"), weapon: pick("weapon"), location: pick("location") };
  }

  /** @param {import("./game").View} view */
  mayAccuse(view) {
    // null passes. A wrong accusation puts you out, so for now it waits until nobody refutes.
    return view.unrefuted;
  }
}

run(new MyBot());
