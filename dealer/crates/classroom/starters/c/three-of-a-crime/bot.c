/* A bot for Three of a Crime. game.h says all that `view` knows. */
#include <stdio.h>

#include "game.h"

static List guess(const View *view) {
    /* YOUR IDEAS GO HERE. For now it makes any guess that nobody has made.
       Call dealer_want_notebook() before play() for dealer_chance(card, NONE).
       Look at view->clues. printf() shows with --verbose. */
    for (;;) {
        List suspects = random_sample(&view->suspects, view->match_length);
        if (!was_guessed(view, &suspects)) return suspects;
    }
}

int main(void) {
    return play((Bot){.guess = guess});
}
