// A player of Deduction. Only make_accusation is required. The class Seat in dealer.hpp has more
// fields. You need not change this file.
#ifndef GAME_HPP
#define GAME_HPP

#include "dealer.hpp"

using Cards = std::vector<std::string>;

// The refuter of an accusation that no seat could refute.
const int NOBODY = -1;

// One card of each category.
struct Accusation {
    std::string person;
    std::string weapon;
    std::string location;

    Cards cards() const { return {person, weapon, location}; }
};

class Player : public Seat {
protected:
    Cards people;                 // every card of that category
    Cards weapons;
    Cards locations;
    Cards hand;                   // your cards
    std::vector<int> hand_sizes;  // how many cards each seat holds

    Player() : Seat("deduction") {}

    // It is your turn: name a person, a weapon and a location.
    virtual Accusation make_accusation() = 0;

    // Choose which of the options, the named cards that you hold, to show. There are 2 or 3.
    virtual std::string check_accusation(int /*accuser*/, const Accusation &, const Cards &options) {
        return pick(options);
    }

    // What came of your accusation. If the refuter is NOBODY, the card is empty.
    virtual void accusation_refuted(const Accusation &, int /*refuter*/,
                                    const std::string & /*card*/) {}

    // What came of another seat's accusation. The seats between the accuser and the refuter hold
    // none of its cards. The card is empty unless you showed it.
    virtual void other_player_accusation(int /*accuser*/, const Accusation &, int /*refuter*/,
                                         const std::string & /*card*/) {}

    // The rounds are used up: name the solution.
    virtual Accusation forced_guess() { return make_accusation(); }

    // Those of the cards that you neither hold nor have been shown.
    Cards unseen(const Cards &cards) const { return without(cards, seen); }

private:
    Cards seen;

    void begin_game(const wire::Json &start) final {
        people = start["deck"]["person"].texts();
        weapons = start["deck"]["weapon"].texts();
        locations = start["deck"]["location"].texts();
        seen = hand = start["hand"].texts();
        hand_sizes = start["hand_sizes"].numbers();
    }

    std::string handle(const std::string &type, const wire::Json &message) final {
        if (type == "make_accusation") return fields(make_accusation());
        if (type == "forced_guess") return fields(forced_guess());
        if (type == "check_accusation") {
            Cards options = message["options"].texts();
            if (options.empty()) return ",\"card\":null";
            if (options.size() == 1) return wire::field("card", options[0]);
            int accuser = message["accuser"].number();
            return wire::field("card", check_accusation(accuser, named(message), options));
        }
        if (type == "refuted" || type == "other_accusation") record(message);
        return "";
    }

    void record(const wire::Json &notice) {
        int accuser = notice["accuser"].number(seat), refuter = notice["refuter"].number(NOBODY);
        std::string card = notice["card"].text();
        if (!card.empty() && !contains(seen, card)) seen.push_back(card);
        if (accuser == seat) {
            accusation_refuted(named(notice), refuter, card);
        } else {
            other_player_accusation(accuser, named(notice), refuter, card);
        }
    }

    static Accusation named(const wire::Json &message) {
        wire::Json cards = message["accusation"];
        return {cards["person"].text(), cards["weapon"].text(), cards["location"].text()};
    }

    static std::string fields(const Accusation &accusation) {
        return wire::field("person", accusation.person) + wire::field("weapon", accusation.weapon) +
               wire::field("location", accusation.location);
    }
};

#endif
