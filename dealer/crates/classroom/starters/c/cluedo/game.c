/* The messages of Cluedo. You need not change this file. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static Bot bot;
static View view;

Move ask(int seat, const List *cards) {
    return (Move){seat, *cards};
}

Move guess(const List *cards) {
    return (Move){NONE, *cards};
}

static List see_hand(Json message) {
    List hand = json_numbers(json_get(message, "hand"));
    for (int place = 0; place < hand.count; place++) list_remove(&view.unseen, hand.items[place]);
    return hand;
}

static void begin(Json start) {
    view.num_cards = json_number(json_get(start, "num_cards"));
    view.hidden = json_number(json_get(start, "hidden"));
    view.cards_per_player = json_number(json_get(start, "cards_per_player"));
    view.unseen.count = 0;
    for (int card = 1; card <= view.num_cards; card++) list_add(&view.unseen, card);
    view.hand = see_hand(start);
    if (bot.game_start) bot.game_start(&view);
}

static void record(int asker, Json notice) {
    Round past = {
        .asker = asker,
        .asked = json_number(json_get(notice, "asked")),
        .cards = json_numbers(json_get(notice, "cards")),
        .card = json_number(json_get(notice, "card")),
    };
    past.shown = past.card != NONE || json_true(json_get(notice, "shown"));
    list_remove(&view.unseen, past.card);
    if (bot.round_end) bot.round_end(&view, &past);
}

static void record_exit(Json notice) {
    List hand = see_hand(notice);
    if (bot.player_exit) bot.player_exit(&view, json_number(json_get(notice, "seat")), &hand);
}

/* C lets a function end without `return`, and its result is then any bytes at all. */
static void expect(bool fits, const char *function, const char *what, int value) {
    if (fits) return;
    fprintf(stderr, "error: %s() returned %s %d; does every path through it end in `return`?\n",
            function, what, value);
    exit(1);
}

static int checked(const char *function, int card) {
    expect(card >= 1 && card <= view.num_cards, function, "the unknown card", card);
    return card;
}

static int choose(Json question) {
    List options = json_numbers(json_get(question, "options"));
    if (options.count < 2) return options.count ? options.items[0] : NONE;
    if (!bot.show) return random_pick(&options);
    return checked("show", bot.show(&view, json_number(json_get(question, "asker")), &options));
}

static Move last_guess(void) {
    if (bot.forced_guess) return (Move){NONE, bot.forced_guess(&view)};
    return (Move){NONE, random_sample(&view.unseen, view.hidden)};
}

static void reply_move(const char *function, Move move) {
    int count = move.cards.count;
    expect(count > 0 && count <= MAX_CARDS, function, "a list of length", count);
    for (int place = 0; place < count; place++) checked(function, move.cards.items[place]);
    if (move.asked != NONE) reply_card("ask", move.asked, NULL);
    reply_cards(move.asked != NONE ? "cards" : "guess", &move.cards, NULL);
}

static void handle(Json type, Json message) {
    if (json_is(type, "game_start")) begin(message);
    if (json_is(type, "make_move")) reply_move("make_move", bot.make_move(&view));
    if (json_is(type, "forced_guess")) reply_move("forced_guess", last_guess());
    if (json_is(type, "question")) reply_card("card", choose(message), NULL);
    if (json_is(type, "answer")) record(view.table.seat, message);
    if (json_is(type, "other_question")) record(json_number(json_get(message, "asker")), message);
    if (json_is(type, "player_exit")) record_exit(message);
}

int play(Bot player) {
    if (!player.make_move) {
        fputs("error: play() needs a Bot with .make_move\n", stderr);
        return 1;
    }
    bot = player;
    return converse("cluedo", &view.table, handle);
}
