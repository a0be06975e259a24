// A bot for Three of a Crime. game.hpp says all that it knows.
#include "game.hpp"

class MyBot : public Player {
    Suspects make_guess() override {
        // YOUR IDEAS GO HERE. For now it makes any guess that nobody has made.
        // Change run() to run_with_notebook() for notebook.chance(card) and notebook.likeliest().
        // Look at clues. std::cout shows with --verbose.
        while (true) {
            Suspects guess = sample(suspects, match_length);
            if (!was_guessed(guess)) return guess;
        }
    }
};

int main() {
    return MyBot().run();
}
