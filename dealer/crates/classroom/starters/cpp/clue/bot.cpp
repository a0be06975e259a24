// A bot for Clue. game.hpp says all that it knows and what else you can override.
#include "game.hpp"

class MyBot : public Player {
    Suggestion make_suggestion() override {
        // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
        // Change run() to run_with_notebook() for notebook.chance(card) and notebook.likeliest().
        // Override suggested to learn from others. std::cout shows with --verbose.
        return {pick(unseen(people)), pick(unseen(weapons)), pick(unseen(locations))};
    }

    Accusation may_accuse() override {
        // PASS passes. A wrong accusation puts you out, so for now it waits until nobody refutes.
        return unrefuted;
    }
};

int main() {
    return MyBot().run();
}
