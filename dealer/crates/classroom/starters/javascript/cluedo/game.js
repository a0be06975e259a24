// What a bot knows and can do in Cluedo. You need not change this file.
"use strict";

const dealer = require("./dealer");
const { expect } = dealer;

/** All that your seat has been told in this game. See dealer.js for more fields. */
class View extends dealer.View {
  constructor(start) {
    super(start);
    /** The cards are the numbers from 1 to this. */
    this.numCards = start.num_cards;
    /** How many cards the solution has. */
    this.hidden = start.hidden;
    /** How many cards each seat holds. */
    this.cardsPerPlayer = start.cards_per_player;
    /** Your cards. */
    this.hand = start.hand;
    /** By seat: your hand, and those of the seats that have left; null for the rest. */
    this.hands = Array(start.players).fill(null);
    /** The cards that you have seen in no hand. The hidden cards are among them. */
    this.unseen = Array.from({ length: start.num_cards }, (_, place) => place + 1);
    /**
     * Every question so far: {round, asker, asked, cards, shown, card}. `card` is null unless you
     * showed it or were shown it.
     */
    this.history = [];
    seeHand(this, start);
  }
}

function see(view, cards) {
  view.unseen = view.unseen.filter((card) => !cards.includes(card));
}

function seeHand(view, { seat, hand }) {
  view.hands[seat] = hand;
  see(view, hand);
}

/** Extend this class. Only `makeMove` is required. */
class Bot extends dealer.Bot {
  /** It is your turn: return ask(seat, cards) or guess(cards). */
  makeMove(view) {
    throw new Error("your bot needs a method makeMove(view)");
  }

  /** Choose which of `question.options`, at least two, to show to `question.asker`. */
  show(view, question) {
    return view.rng.pick(question.options);
  }

  /** You are alone or the rounds are used up: return the hidden cards. */
  forcedGuess(view) {
    return view.rng.sample(view.unseen, view.hidden);
  }

  /** A question has been answered; `past` is the last of `view.history`. */
  roundEnd(view, past) {}
}

/** A move: ask one of `view.opponents` to show one of `cards`. */
function ask(seat, cards) {
  return { ask: seat, cards: [...cards] };
}

/** A move: name the hidden cards, and leave the game. */
function guess(cards) {
  return { guess: [...cards] };
}

/** Plays until the dealer is done. */
function run(bot) {
  function record(view, asker, shown, { round, asked, cards, card = null }) {
    const past = { round, asker, asked, cards, shown, card };
    view.history.push(past);
    see(view, [card]);
    bot.roundEnd(view, past);
  }
  dealer.converse(bot, "cluedo", View, {
    make_move(view) {
      const move = bot.makeMove(view);
      const cards = move?.ask == null ? move?.guess : move.cards;
      const fits = (isCard) => Array.isArray(cards) && cards.every(isCard);
      expect("makeMove", "ask(seat, cards) or guess(cards)", move, fits);
      return move;
    },
    forced_guess(view) {
      const result = bot.forcedGuess(view);
      const cards = result?.[Symbol.iterator] && [...result];
      expect("forcedGuess", "a list of cards", result, (isCard) => cards?.every(isCard));
      return guess(cards);
    },
    question: (view, request) => dealer.reveal(bot, view, request),
    answer: (view, notice) => record(view, view.seat, notice.card !== null, notice),
    other_question: (view, notice) => record(view, notice.asker, notice.shown, notice),
    player_exit: seeHand,
  });
}

module.exports = { Bot, View, ask, guess, run };
