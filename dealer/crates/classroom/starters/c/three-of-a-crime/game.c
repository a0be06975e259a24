/* The messages of Three of a Crime. You need not change this file. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static Bot bot;
static View view;

bool was_guessed(const View *known, const List *suspects) {
    for (int past = 0; past < known->guess_count; past++) {
        int shared = 0;
        for (int place = 0; place < suspects->count; place++) {
            shared += list_has(&known->previous_guesses[past], suspects->items[place]);
        }
        if (shared == known->match_length) return true;
    }
    return false;
}

static void begin(Json start) {
    view.names.count = view.clue_count = view.guess_count = 0;
    view.suspects = names_add(&view.names, json_get(start, "base_suspects"));
    view.match_length = json_number(json_get(start, "match_length"));
    if (bot.game_start) bot.game_start(&view);
}

/* Sizes `items` for the whole of `array`, and gives its first item beyond those `known`. */
static Json make_room(void **items, size_t size, Json array, int known) {
    Json unread = NULL;
    int count = 0;
    for (Json item = json_first(array); item; item = json_next(item)) {
        if (count++ == known) unread = item;
    }
    *items = realloc(*items, size * (size_t)(count + 1));
    if (!*items) abort();
    return unread;
}

static void read_public_facts(Json request) {
    void *clues = view.clues, *guesses = view.previous_guesses;
    Json card = make_room(&clues, sizeof(Clue), json_get(request, "cards"), view.clue_count);
    Json wrong =
        make_room(&guesses, sizeof(List), json_get(request, "previous_guesses"), view.guess_count);
    view.clues = clues;
    view.previous_guesses = guesses;
    for (; card; card = json_next(card)) {
        Clue *clue = &view.clues[view.clue_count++];
        clue->suspects = names_find_all(&view.names, json_get(card, "suspects"));
        clue->match_count = json_number(json_get(card, "match_count"));
    }
    for (; wrong; wrong = json_next(wrong)) {
        view.previous_guesses[view.guess_count++] = names_find_all(&view.names, wrong);
    }
}

/* C lets a function end without `return`, and its result is then any bytes at all. */
static void expect(bool fits, const char *function, const char *what, int value) {
    if (fits) return;
    fprintf(stderr, "error: %s() returned %s %d; does every path through it end in `return`?\n",
            function, what, value);
    exit(1);
}

static void handle(Json type, Json message) {
    if (json_is(type, "game_start")) begin(message);
    if (json_is(type, "make_guess")) {
        read_public_facts(message);
        List suspects = bot.guess(&view);
        int count = suspects.count;
        expect(count > 0 && count <= MAX_CARDS, "guess", "a list of length", count);
        for (int place = 0; place < count; place++) {
            int suspect = suspects.items[place];
            expect(list_has(&view.suspects, suspect), "guess", "the unknown suspect", suspect);
        }
        reply_cards("suspects", &suspects, &view.names);
    }
}

int play(Bot player) {
    if (!player.guess) {
        fputs("error: play() needs a Bot with .guess\n", stderr);
        return 1;
    }
    bot = player;
    return converse("three-of-a-crime", &view.table, handle);
}
