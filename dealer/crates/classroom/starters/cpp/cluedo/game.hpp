// A player of Cluedo. Only make_move is required. The class Seat in dealer.hpp has more fields.
// You need not change this file.
#ifndef GAME_HPP
#define GAME_HPP

#include "dealer.hpp"

using Cards = std::vector<int>;

// Stands for a card that was not shown, or not to you.
const int NO_CARD = 0;

// What ask and guess give.
class Move {
    friend class Player;
    std::string fields;

    explicit Move(const std::string &text) : fields(text) {}
};

class Player : public Seat {
protected:
    int num_cards = 0;         // the cards are the numbers from 1 to this
    int hidden = 0;            // how many cards the solution has
    int cards_per_player = 0;  // how many cards each seat holds
    Cards hand;                // your cards
    Cards unseen;              // those that you have seen in no hand; the hidden ones are among them

    Player() : Seat("cluedo") {}

    // It is your turn: return ask(seat, cards) or guess(cards).
    virtual Move make_move() = 0;

    // Choose which of the options, the listed cards that you hold, to show. There are several.
    virtual int check_question(int /*asker*/, const Cards & /*cards*/, const Cards &options) {
        return pick(options);
    }

    // What came of your question. The card is NO_CARD if that seat holds none of them.
    virtual void question_answered(int /*asked*/, const Cards &, int /*card*/) {}

    // What came of another seat's question. The card is NO_CARD unless you showed it.
    virtual void other_player_question(int /*asker*/, int /*asked*/, const Cards &, bool /*shown*/,
                                       int /*card*/) {}

    // Another seat has left, and its hand is public.
    virtual void player_exit(int /*left*/, const Cards & /*its_hand*/) {}

    // You are alone or the rounds are used up: name the hidden cards.
    virtual Cards forced_guess() { return sample(unseen, hidden); }

    // A move: ask one of the opponents to show one of the cards.
    static Move ask(int opponent, const Cards &cards) {
        return Move(wire::field("ask", opponent) + wire::field("cards", cards));
    }

    // A move: name the hidden cards, and leave the game.
    static Move guess(const Cards &cards) { return Move(wire::field("guess", cards)); }

private:
    void begin_game(const wire::Json &start) final {
        num_cards = start["num_cards"].number();
        hidden = start["hidden"].number();
        cards_per_player = start["cards_per_player"].number();
        hand = start["hand"].numbers();
        unseen.clear();
        for (int card = 1; card <= num_cards; card++) {
            if (!contains(hand, card)) unseen.push_back(card);
        }
    }

    std::string handle(const std::string &type, const wire::Json &message) final {
        if (type == "make_move") return make_move().fields;
        if (type == "forced_guess") return guess(forced_guess()).fields;
        if (type == "question") return wire::field("card", choose(message));
        if (type == "answer" || type == "other_question") record(message);
        if (type == "player_exit") {
            unseen = without(unseen, message["hand"].numbers());
            player_exit(message["seat"].number(), message["hand"].numbers());
        }
        return "";
    }

    int choose(const wire::Json &question) {
        Cards options = question["options"].numbers();
        if (options.size() < 2) return options.empty() ? NO_CARD : options[0];
        return check_question(question["asker"].number(), question["cards"].numbers(), options);
    }

    void record(const wire::Json &notice) {
        int asker = notice["asker"].number(seat), asked = notice["asked"].number();
        int card = notice["card"].number(NO_CARD);
        Cards cards = notice["cards"].numbers();
        unseen = without(unseen, {card});
        if (asker == seat) {
            question_answered(asked, cards, card);
        } else {
            other_player_question(asker, asked, cards, notice["shown"].is_true(), card);
        }
    }
};

#endif
