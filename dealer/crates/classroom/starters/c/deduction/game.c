/* The messages of Deduction. You need not change this file. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static Bot bot;
static View view;

static void see(int card) {
    list_remove(&view.unseen.person, card);
    list_remove(&view.unseen.weapon, card);
    list_remove(&view.unseen.location, card);
}

static void begin(Json start) {
    Json deck = json_get(start, "deck");
    view.names.count = 0;
    view.deck.person = names_add(&view.names, json_get(deck, "person"));
    view.deck.weapon = names_add(&view.names, json_get(deck, "weapon"));
    view.deck.location = names_add(&view.names, json_get(deck, "location"));
    view.hand = names_find_all(&view.names, json_get(start, "hand"));
    view.hand_sizes = json_numbers(json_get(start, "hand_sizes"));
    view.unseen = view.deck;
    for (int place = 0; place < view.hand.count; place++) see(view.hand.items[place]);
    if (bot.game_start) bot.game_start(&view);
}

static int card_in(Json object, const char *key) {
    return names_find(&view.names, json_get(object, key));
}

static void record(int accuser, Json notice) {
    Json named = json_get(notice, "accusation");
    Round past = {
        .accuser = accuser,
        .accusation.person = card_in(named, "person"),
        .accusation.weapon = card_in(named, "weapon"),
        .accusation.location = card_in(named, "location"),
        .refuter = json_number(json_get(notice, "refuter")),
        .card = card_in(notice, "card"),
        .correct = json_true(json_get(notice, "correct")),
    };
    see(past.card);
    if (bot.round_end) bot.round_end(&view, &past);
}

/* C lets a function end without `return`, and its result is then any bytes at all. */
static void expect(bool fits, const char *function, const char *what, int value) {
    if (fits) return;
    fprintf(stderr, "error: %s() returned %s %d; does every path through it end in `return`?\n",
            function, what, value);
    exit(1);
}

static int checked(const char *function, int card) {
    expect(card >= 0 && card < view.names.count, function, "the unknown card", card);
    return card;
}

static int choose(Json request) {
    List options = names_find_all(&view.names, json_get(request, "options"));
    if (options.count < 2) return options.count ? options.items[0] : NONE;
    if (!bot.show) return random_pick(&options);
    return checked("show", bot.show(&view, json_number(json_get(request, "accuser")), &options));
}

static void reply_accusation(const char *function, Accusation named) {
    bool is_one_card = named.person == named.weapon && named.weapon == named.location;
    expect(!is_one_card, function, "three times the card", named.person);
    reply_card("person", checked(function, named.person), &view.names);
    reply_card("weapon", checked(function, named.weapon), &view.names);
    reply_card("location", checked(function, named.location), &view.names);
}

static void handle(Json type, Json message) {
    if (json_is(type, "game_start")) begin(message);
    if (json_is(type, "make_accusation")) reply_accusation("accuse", bot.accuse(&view));
    if (json_is(type, "forced_guess")) {
        const char *function = bot.forced_guess == bot.accuse ? "accuse" : "forced_guess";
        reply_accusation(function, bot.forced_guess(&view));
    }
    if (json_is(type, "check_accusation")) reply_card("card", choose(message), &view.names);
    if (json_is(type, "refuted")) record(view.table.seat, message);
    if (json_is(type, "other_accusation")) {
        record(json_number(json_get(message, "accuser")), message);
    }
}

int play(Bot player) {
    if (!player.accuse) {
        fputs("error: play() needs a Bot with .accuse\n", stderr);
        return 1;
    }
    bot = player;
    if (!bot.forced_guess) bot.forced_guess = bot.accuse;
    return converse("deduction", &view.table, handle);
}
