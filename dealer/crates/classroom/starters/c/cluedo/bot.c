/* A bot for Cluedo. game.h says all that `view` knows and what else a Bot can do. */
#include <stdio.h>

#include "game.h"

static Move make_move(const View *view) {
    /* YOUR IDEAS GO HERE. For now it asks anyone about all the cards that it has not seen.
       Call dealer_want_notebook() before play() for dealer_chance(card, NONE).
       Give the Bot a .round_end to learn from others. printf() shows with --verbose. */
    if (view->unseen.count == view->hidden) return guess(&view->unseen);
    return ask(random_pick(&view->table.opponents), &view->unseen);
}

int main(void) {
    return play((Bot){.make_move = make_move});
}
