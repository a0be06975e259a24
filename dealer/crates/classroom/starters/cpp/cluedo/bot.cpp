// A bot for Cluedo. game.hpp says all that it knows and what else you can override.
#include "game.hpp"

class MyBot : public Player {
    Move make_move() override {
        // YOUR IDEAS GO HERE. For now it asks anyone about all the cards that it has not seen.
        // Change run() to run_with_notebook() for notebook.chance(card) and notebook.likeliest().
        // Override other_player_question to learn from others. std::cout shows with --verbose.
        if (static_cast<int>(unseen.size()) == hidden) return guess(unseen);
        return ask(pick(opponents), unseen);
    }
};

int main() {
    return MyBot().run();
}
