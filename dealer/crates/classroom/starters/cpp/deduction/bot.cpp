// A bot for Deduction. game.hpp says all that it knows and what else you can override.
#include "game.hpp"

class MyBot : public Player {
    Accusation make_accusation() override {
        // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
        // Change run() to run_with_notebook() for notebook.chance(card) and notebook.likeliest().
        // Override other_player_accusation to learn from others. std::cout shows with --verbose.
        return {pick(unseen(people)), pick(unseen(weapons)), pick(unseen(locations))};
    }
};

int main() {
    return MyBot().run();
}
