// A player of Three of a Crime. The class Seat in dealer.hpp has more fields. You need not change
// this file.
#ifndef GAME_HPP
#define GAME_HPP

#include "dealer.hpp"

using Suspects = std::vector<std::string>;

// A drawn card.
struct Clue {
    Suspects suspects;
    int match_count;  // how many of them are in the solution
};

class Player : public Seat {
protected:
    Suspects suspects;                       // every suspect
    int match_length = 0;                    // how many suspects the solution has
    std::vector<Clue> clues;                 // the cards drawn so far, oldest first
    std::vector<Suspects> previous_guesses;  // everyone's wrong guesses so far, oldest first

    Player() : Seat("three-of-a-crime") {}

    // It is your turn: name match_length distinct suspects.
    virtual Suspects make_guess() = 0;

    // Whether these suspects, in any order, have been guessed already.
    bool was_guessed(const Suspects &guess) const {
        for (const Suspects &earlier : previous_guesses) {
            if (without(earlier, guess).empty()) return true;
        }
        return false;
    }

private:
    void begin_game(const wire::Json &start) final {
        suspects = start["base_suspects"].texts();
        match_length = start["match_length"].number();
        read_public_facts(start);
    }

    std::string handle(const std::string &type, const wire::Json &message) final {
        if (type != "make_guess") return "";
        read_public_facts(message);
        return wire::field("suspects", make_guess());
    }

    void read_public_facts(const wire::Json &message) {
        clues.clear();
        for (const wire::Json &card : message["cards"].items()) {
            int match_count = card["match_count"].number();
            clues.push_back({card["suspects"].texts(), match_count});
        }
        previous_guesses.clear();
        for (const wire::Json &guess : message["previous_guesses"].items()) {
            previous_guesses.push_back(guess.texts());
        }
    }
};

#endif
