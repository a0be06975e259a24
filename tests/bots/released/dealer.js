// Talks to the dealer. You need not change this file.
"use strict";

const readline = require("readline");

// stdout carries the replies, so console.log() goes to stderr.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** Random choices that repeat when the run does, as those of Math.random() do not. */
class Rng {
  constructor(seed) {
    this.state = BigInt(seed);
  }

  /** A number from 0 up to but not including 1 (SplitMix64). */
  fraction() {
    const mix = (bits, shift, factor) => BigInt.asUintN(64, (bits ^ (bits >> shift)) * factor);
    this.state = BigInt.asUintN(64, this.state + 0x9e3779b97f4a7c15n);
    const bits = mix(mix(this.state, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn);
    return Number(mix(bits, 31n, 1n) >> 11n) / 2 ** 53;
  }

  /** A whole number from 0 up to but not including `bound`. */
  below(bound) {
    return Math.floor(this.fraction() * bound);
  }

  /** One of `items`. */
  pick(items) {
    if (items.length === 0) throw new RangeError("cannot pick from an empty list");
    return items[this.below(items.length)];
  }

  /** `count` of `items`, none twice. */
  sample(items, count) {
    const rest = [...items];
    const take = () => rest.splice(this.below(rest.length), 1)[0];
    return Array.from({ length: Math.min(count, rest.length) }, take);
  }
}

/** What a seat knows in any game. Read it, but do not change it. */
class View {
  constructor(start) {
    /** Your seat, from 0. */
    this.seat = start.seat;
    /** How many seats there are. */
    this.players = start.players;
    /** The latest round that you have heard of, from 1. */
    this.round = 0;
    /** The last round that may be played. */
    this.maxRounds = start.max_rounds;
    /** The milliseconds allowed for each reply, or null. */
    this.timeoutMs = start.timeout_ms;
    /** The other seats still playing. */
    this.opponents = [...Array(start.players).keys()].filter((seat) => seat !== start.seat);
    this.rng = new Rng(start.seed);
  }
}

/** What the bots of all games share. One object plays many games, one at a time. */
class Bot {
  /** A game begins: forget the last one. */
  gameStart(view) {}

  /** The game is over; `end` has `ranks` (by seat), `winners`, `rounds` and `solution`. */
  gameEnd(view, end) {}
}

/** The reply that shows a card. The bot is asked only when it has a choice. */
function reveal(bot, view, request) {
  return { card: request.options.length > 1 ? bot.show(view, request) : request.options[0] };
}

/** Plays until the input ends. `handlers` maps a type of message to a function of it. */
function converse(bot, game, GameView, handlers) {
  let view;
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    let reply;
    if (message.type === "hello") {
      reply = { name: bot.name, games: [game], auto_reveal: true };
    } else if (message.type === "game_start") {
      view = new GameView(message);
      bot.gameStart(view);
    } else if (message.type === "game_end") {
      bot.gameEnd(view, message);
    } else if (view !== undefined) {
      view.round = message.round ?? view.round;
      if (message.type === "player_exit") {
        view.opponents = view.opponents.filter((seat) => seat !== message.seat);
      }
      reply = handlers[message.type]?.(view, message);
    }
    if ("id" in message) send(JSON.stringify({ id: message.id, ...reply }) + "\n");
  });
}

module.exports = { Bot, View, converse, reveal };
