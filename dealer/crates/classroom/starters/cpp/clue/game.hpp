// A player of Clue. Only make_suggestion and may_accuse are required. The class Seat in dealer.hpp
// has more fields. You need not change this file.
#ifndef GAME_HPP
#define GAME_HPP

#include "dealer.hpp"

using Cards = std::vector<std::string>;

// One card of each category.
struct Accusation {
    std::string person;
    std::string weapon;
    std::string location;

    Cards cards() const { return {person, weapon, location}; }
    bool is_pass() const { return person.empty() && weapon.empty() && location.empty(); }
};

using Suggestion = Accusation;

// No accusation.
const Accusation PASS = {};

// The refuter of a suggestion that no seat could refute.
const int NOBODY = -1;

class Player : public Seat {
protected:
    Cards people;                 // every card of that category
    Cards weapons;
    Cards locations;
    Cards hand;                   // your cards
    std::vector<int> hand_sizes;  // how many cards each seat holds
    Accusation unrefuted;         // the latest suggestion if it is yours and proved right, or PASS

    Player() : Seat("clue") {}

    // It is your turn: name a person, a weapon and a location, for the other seats to refute.
    virtual Suggestion make_suggestion() = 0;

    // Your suggestion has been answered: name the solution, or return PASS.
    virtual Accusation may_accuse() = 0;

    // Choose which of the options, the named cards that you hold, to show. There are 2 or 3.
    virtual std::string check_suggestion(int /*suggester*/, const Suggestion &,
                                         const Cards &options) {
        return pick(options);
    }

    // What came of a suggestion, yours or another's. The seats between the suggester and the refuter
    // hold none of its cards. The card is empty unless you showed it or were shown it.
    virtual void suggested(int /*suggester*/, const Suggestion &, int /*refuter*/,
                           const std::string & /*card*/) {}

    // A seat has accused. If it was wrong, it takes no more turns, but still shows cards.
    virtual void accused(int /*accuser*/, const Accusation &, bool /*correct*/) {}

    // The rounds are used up: name the solution.
    virtual Accusation forced_guess() { return make_suggestion(); }

    // Those of the cards that you neither hold nor have been shown.
    Cards unseen(const Cards &cards) const { return without(cards, seen); }

private:
    Cards seen;

    void begin_game(const wire::Json &start) final {
        wire::Json deck = start["deck"];
        people = deck["person"].texts();
        weapons = deck["weapon"].texts();
        locations = deck["location"].texts();
        hand_sizes = start["hand_sizes"].numbers();
        seen = hand = start["hand"].texts();
        unrefuted = PASS;
    }

    std::string handle(const std::string &type, const wire::Json &message) final {
        if (type == "make_suggestion") return fields(make_suggestion());
        if (type == "forced_guess") return fields(forced_guess());
        if (type == "check_suggestion") return choose(message);
        if (type == "may_accuse") {
            Accusation named = may_accuse();
            return named.is_pass() ? "" : ",\"accusation\":{" + fields(named).substr(1) + "}";
        }
        if (type == "suggested") record(message);
        if (type == "accused") {
            int accuser = message["accuser"].number();
            opponents = without(opponents, {accuser});
            accused(accuser, cards_of(message["accusation"]), message["correct"].is_true());
        }
        return "";
    }

    std::string choose(const wire::Json &request) {
        Cards options = request["options"].texts();
        if (options.size() < 2) return options.empty() ? "" : wire::field("card", options[0]);
        Suggestion named = cards_of(request["suggestion"]);
        return wire::field("card", check_suggestion(request["suggester"].number(), named, options));
    }

    void record(const wire::Json &notice) {
        int suggester = notice["suggester"].number(), refuter = notice["refuter"].number(NOBODY);
        Suggestion named = cards_of(notice["suggestion"]);
        std::string card = notice["card"].text();
        if (!card.empty() && !contains(seen, card)) seen.push_back(card);
        bool is_bluff = without(named.cards(), hand).size() < 3;
        unrefuted = suggester == seat && refuter == NOBODY && !is_bluff ? named : PASS;
        suggested(suggester, named, refuter, card);
    }

    static Accusation cards_of(const wire::Json &named) {
        return {named["person"].text(), named["weapon"].text(), named["location"].text()};
    }

    static std::string fields(const Accusation &named) {
        return wire::field("person", named.person) + wire::field("weapon", named.weapon) +
               wire::field("location", named.location);
    }
};

#endif
