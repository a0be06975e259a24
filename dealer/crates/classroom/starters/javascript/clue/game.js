// What a bot knows and can do in Clue. You need not change this file.
"use strict";

const dealer = require("./dealer");

const CATEGORIES = ["person", "weapon", "location"];

function without(deck, seen) {
  const keep = (category) => [category, deck[category].filter((card) => !seen.includes(card))];
  return Object.fromEntries(CATEGORIES.map(keep));
}

/** All that your seat has been told in this game. See dealer.js for more fields. */
class View extends dealer.View {
  constructor(start) {
    super(start);
    /**
     * Every suggestion so far: {round, suggester, suggestion, refuter, card}. `refuter` is a seat
     * (0 too!) or null. `card` is null unless you showed it or were shown it.
     */
    this.history = [];
    /** Every accusation so far: {round, accuser, accusation, correct}. */
    this.accusations = [];
    /** The latest suggestion if it is yours and proved to be the solution; otherwise null. */
    this.unrefuted = null;
    /** Every card, in the lists `person`, `weapon` and `location`. */
    this.deck = start.deck;
    /** As `deck`, less the cards that you hold or have been shown. No list is ever empty. */
    this.unseen = without(start.deck, start.hand);
    /** Your cards. */
    this.hand = start.hand;
    /** How many cards each seat holds. */
    this.handSizes = start.hand_sizes;
  }
}

/** Extend this class. Only `suggest` and `mayAccuse` are required. */
class Bot extends dealer.Bot {
  /** It is your turn: return {person, weapon, location}, for the other seats to refute. */
  suggest(view) {
    throw new Error("your bot needs a method suggest(view)");
  }

  /** Your suggestion has been answered: return {person, weapon, location}, or null to pass. */
  mayAccuse(view) {
    throw new Error("your bot needs a method mayAccuse(view)");
  }

  /** Choose which of `request.options`, at least two, to show to `request.suggester`. */
  show(view, request) {
    return view.rng.pick(request.options);
  }

  /** The rounds are used up: name the solution. */
  forcedGuess(view) {
    return this.suggest(view);
  }

  /** A suggestion has been answered; `past` is the last of `view.history`. */
  suggested(view, past) {}

  /** A seat has accused; `past` is the last of `view.accusations`. */
  accused(view, past) {}
}

function checked(method, named, alternative = "") {
  const cards = named?.toJSON?.() ?? named;
  const fits = (isCard) => CATEGORIES.every((category) => isCard(cards?.[category]));
  dealer.expect(method, `{person, weapon, location}${alternative}`, named, fits);
  return named;
}

/** Plays until the dealer is done. */
function run(bot) {
  const last = bot.forcedGuess === Bot.prototype.forcedGuess ? "suggest" : "forcedGuess";
  dealer.converse(bot, "clue", View, {
    make_suggestion: (view) => checked("suggest", bot.suggest(view)),
    forced_guess: (view) => checked(last, bot.forcedGuess(view)),
    check_suggestion: (view, request) => dealer.reveal(bot, view, request),
    may_accuse(view) {
      const named = bot.mayAccuse(view) ?? null;
      return { accusation: named === null ? null : checked("mayAccuse", named, " or null") };
    },
    suggested(view, { round, suggester, suggestion, refuter, card = null }) {
      const isBluff = CATEGORIES.some((category) => view.hand.includes(suggestion[category]));
      view.unrefuted = suggester === view.seat && refuter === null && !isBluff ? suggestion : null;
      view.unseen = without(view.unseen, [card]);
      const past = { round, suggester, suggestion, refuter, card };
      view.history.push(past);
      bot.suggested(view, past);
    },
    accused(view, { round, accuser, accusation, correct }) {
      const past = { round, accuser, accusation, correct };
      view.accusations.push(past);
      view.opponents = view.opponents.filter((seat) => seat !== accuser);
      bot.accused(view, past);
    },
  });
}

module.exports = { Bot, View, run };
