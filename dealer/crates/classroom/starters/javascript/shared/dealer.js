// Talks to the dealer. You need not change this file.
"use strict";

const { inspect } = require("util");

// stdout carries the replies, so console.log() goes to stderr.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** @type {string[]} */
const notes = [];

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
    /** The milliseconds on your clock for this game when you were last asked, or null. */
    this.timeLeftMs = start.game_time_ms ?? null;
    /** The milliseconds that the clock gains after each reply, or null. */
    this.incrementMs = start.increment_ms ?? null;
    /** The other seats still playing. */
    this.opponents = [...Array(start.players).keys()].filter((seat) => seat !== start.seat);
    this.rng = new Rng(start.seed);
    /**
     * On a move or guess of a bot with `wantsNotebook = true`, the dealer's exact chances:
     * `cards[card].solution`, `cards[card].seats[seat]`, and `likeliest` with its `cards` and
     * `probability`. Otherwise null.
     */
    this.notebook = null;
  }

  /**
   * Keeps a line with your next move. Replays show it only to you.
   * @param {string} text
   */
  note(text) {
    notes.push(text);
  }
}

/** What the bots of all games share. One object plays many games, one at a time. */
class Bot {
  /** A game begins: forget the last one. */
  gameStart(view) {}

  /** The game is over; `end` has `ranks` (by seat), `winners`, `rounds`, and `solution` or `points`. */
  gameEnd(view, end) {}
}

/** Whether this has the form of one card or seat. The dealer judges whether it is legal. */
function isSingle(value) {
  return ["string", "number"].includes(typeof (value?.toJSON?.() ?? value?.valueOf?.()));
}

/** Explains a `result` of the bot's `method` that does not fit. `fits` is given `isSingle`. */
function expect(method, wanted, result, fits) {
  if (fits(isSingle)) return;
  let shown = inspect(result, { breakLength: Infinity, compact: true }).slice(0, 100);
  if (result === undefined) shown += "; does every path through it end in `return`?";
  if (result instanceof Promise) shown = "a Promise; remove `async`";
  // A stack trace would show only the starter's own files.
  console.error(`TypeError: ${method}() must return ${wanted}, not ${shown}`);
  process.exit(1);
}

/** The reply that shows a card. The bot is asked only when it has a choice. */
function reveal(bot, view, request) {
  if (request.options.length < 2) return { card: request.options[0] };
  const card = bot.show(view, request);
  expect("show", "one of the options", card, () => isSingle(card));
  return { card };
}

/** Whether `name` is `hook` in another style, in another order, or with one slip. */
function isNear(name, hook) {
  const words = [name.toLowerCase().replace(/_/g, "").replace(/^on/, ""), hook.toLowerCase()];
  const sorted = words.map((word) => [...word].sort().join(""));
  const shortened = words.map((word) =>
    [...word, ""].map((_, place) => word.slice(0, place) + word.slice(place + 1)),
  );
  return sorted[0] === sorted[1] || shortened[0].some((word) => shortened[1].includes(word));
}

/** A warning for each method that nothing calls, and that was probably meant to be a hook. */
function nearMisses(bot) {
  if (!(bot instanceof Bot)) return [];
  const layers = [];
  for (let layer = bot; layer; layer = Object.getPrototypeOf(layer)) {
    const members = Object.entries(Object.getOwnPropertyDescriptors(layer));
    const methods = members.filter(([, { value }]) => typeof value === "function");
    layers.push(methods.map(([name, { value }]) => ({ name, source: String(value) })));
  }
  // The last three are those of the game's Bot, of the Bot above, and of Object.
  const own = layers.slice(0, -3).flat();
  const hooks = layers.slice(-3, -1).flatMap((methods) => methods.map(({ name }) => name));
  const unused = own.filter(
    ({ name }) => !hooks.includes(name) && !own.some(({ source }) => source.includes(`.${name}`)),
  );
  const free = hooks.filter((hook) => !own.some(({ name }) => name === hook));
  return unused.flatMap(({ name }) =>
    free
      .filter((hook) => isNear(name, hook))
      .map((hook) => `${bot.constructor.name}.${name}() is never called; did you mean ${hook}()?`),
  );
}

/** It is quicker than the module `readline`. */
function forEachLine(take) {
  let rest = "";
  process.stdin.setEncoding("utf8").on("end", () => rest && take(rest));
  process.stdin.on("data", (text) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    for (const line of lines) take(line);
  });
}

/** Plays until the input ends. `handlers` maps a type of message to a function of it. */
function converse(bot, game, GameView, handlers) {
  let view;
  forEachLine((line) => {
    const message = JSON.parse(line);
    let reply;
    if (message.type === "hello") {
      reply = { name: bot.name, games: [game], auto_reveal: true };
      if (bot.wantsNotebook) reply.notebook = true;
      const warnings = nearMisses(bot);
      if (warnings.length > 0) reply.sdk_warnings = warnings;
    } else if (message.type === "game_start") {
      view = new GameView(message);
      notes.length = 0;
      bot.gameStart(view);
    } else if (message.type === "game_end") {
      bot.gameEnd(view, message);
    } else if (view !== undefined) {
      view.round = message.round ?? view.round;
      view.timeLeftMs = message.time_left_ms ?? view.timeLeftMs;
      view.notebook = message.notebook ?? null;
      if (view.notebook && game === "cluedo") {
        view.notebook.likeliest.cards = view.notebook.likeliest.cards.map(Number);
      }
      if (message.type === "player_exit") {
        view.opponents = view.opponents.filter((seat) => seat !== message.seat);
      }
      reply = handlers[message.type]?.(view, message);
      if (reply && notes.length > 0) reply = { ...reply, note: notes.splice(0).join("\n") };
    }
    if ("id" in message) send(JSON.stringify({ id: message.id, ...reply }) + "\n");
  });
}

module.exports = { Bot, View, converse, expect, reveal };
