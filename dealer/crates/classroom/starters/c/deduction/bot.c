/* A bot for Deduction. game.h says all that `view` knows and what else a Bot can do. */
#include <stdio.h>

#include "game.h"

static Accusation accuse(const View *view) {
    /* YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
       Call dealer_want_notebook() before play() for dealer_chance(card, NONE).
       Give the Bot a .round_end to learn from others. printf() shows with --verbose. */
    Accusation named;
    named.person = random_pick(&view->unseen.person);
    named.weapon = random_pick(&view->unseen.weapon);
    named.location = random_pick(&view->unseen.location);
    return named;
}

int main(void) {
    return play((Bot){.accuse = accuse});
}
