/* A bot for Clue. game.h says all that `view` knows and what else a Bot can do. */
#include <stdio.h>

#include "game.h"

static Suggestion suggest(const View *view) {
    /* YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
       Call dealer_want_notebook() before play() for dealer_chance(card, NONE).
       Give the Bot a .suggested to learn from others. printf() shows with --verbose. */
    Suggestion named;
    named.person = random_pick(&view->unseen.person);
    named.weapon = random_pick(&view->unseen.weapon);
    named.location = random_pick(&view->unseen.location);
    return named;
}

static Accusation may_accuse(const View *view) {
    /* PASS passes. A wrong accusation puts you out, so for now it waits until nobody refutes. */
    return view->unrefuted;
}

int main(void) {
    return play((Bot){.suggest = suggest, .may_accuse = may_accuse});
}
