// What a bot knows and can do in Deduction. You need not change this file.
"use strict";

const dealer = require("./dealer");
const { expect } = dealer;

function without({ person, weapon, location }, seen) {
  const keep = (cards) => cards.filter((card) => !seen.includes(card));
  return { person: keep(person), weapon: keep(weapon), location: keep(location) };
}

/** All that your seat has been told in this game. See dealer.js for more fields. */
class View extends dealer.View {
  constructor(start) {
    super(start);
    /** Every card, in the lists `person`, `weapon` and `location`. */
    this.deck = start.deck;
    /** Your cards. */
    this.hand = start.hand;
    /** How many cards each seat holds. */
    this.handSizes = start.hand_sizes;
    /** As `deck`, less the cards that you hold or have been shown. No list is ever empty. */
    this.unseen = without(start.deck, start.hand);
    /**
     * Every accusation so far: {round, accuser, accusation, refuter, card, correct}. `refuter` is
     * a seat (0 too!) or null. `card` is null unless you showed it or were shown it.
     */
    this.history = [];
  }
}

/** Extend this class. Only `accuse` is required. */
class Bot extends dealer.Bot {
  /** It is your turn: return {person, weapon, location}. */
  accuse(view) {
    throw new Error("your bot needs a method accuse(view)");
  }

  /** Choose which of `request.options`, at least two, to show to `request.accuser`. */
  show(view, request) {
    return view.rng.pick(request.options);
  }

  /** The rounds are used up: name the solution. */
  forcedGuess(view) {
    return this.accuse(view);
  }

  /** An accusation has been answered; `past` is the last of `view.history`. */
  roundEnd(view, past) {}
}

/** Plays until the dealer is done. */
function run(bot) {
  function record(view, accuser, { round, accusation, refuter, card = null, correct }) {
    const past = { round, accuser, accusation, refuter, card, correct };
    view.history.push(past);
    if (card !== null) view.unseen = without(view.unseen, [card]);
    bot.roundEnd(view, past);
  }
  function checked(method, named) {
    const cards = named?.toJSON?.() ?? named;
    const fits = (isCard) => [cards?.person, cards?.weapon, cards?.location].every(isCard);
    expect(method, "{person, weapon, location}", named, fits);
    return named;
  }
  const last = () => (bot.forcedGuess === Bot.prototype.forcedGuess ? "accuse" : "forcedGuess");
  dealer.converse(bot, "deduction", View, {
    make_accusation: (view) => checked("accuse", bot.accuse(view)),
    forced_guess: (view) => checked(last(), bot.forcedGuess(view)),
    check_accusation: (view, request) => dealer.reveal(bot, view, request),
    refuted: (view, notice) => record(view, view.seat, notice),
    other_accusation: (view, notice) => record(view, notice.accuser, notice),
  });
}

module.exports = { Bot, View, run };
