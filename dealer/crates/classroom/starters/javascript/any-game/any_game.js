// What a bot knows and can do in a game that has its own referee. You need not change this file.
"use strict";

const dealer = require("./dealer");

/** All that your seat has been told in this game. See dealer.js for more fields. */
class View extends dealer.View {
  constructor(start) {
    super(start);
    /** The whole of game_start, with the game's own fields. */
    this.start = start;
    /** The notices since then, oldest first. */
    this.notices = [];
  }
}

/** Extend this class. */
class Bot extends dealer.Bot {
  /** It is your turn: return a move. Most games list the moves in `request.legal`. */
  chooseMove(view, request) {
    throw new Error("your bot needs a method chooseMove(view, request)");
  }
}

/** Plays until the dealer is done. */
function run(bot) {
  function handle(view, message) {
    if ("id" in message) return { move: bot.chooseMove(view, message) };
    view.notices.push(message);
  }
  // One handler serves every type of message.
  dealer.converse(bot, "*", View, new Proxy({}, { get: () => handle }));
}

module.exports = { Bot, View, run };
