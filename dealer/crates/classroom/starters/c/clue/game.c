/* The messages of Clue. You need not change this file. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static Bot bot;
static View view;

static const char *const CATEGORIES[] = {"person", "weapon", "location"};
static List *const DECK[] = {&view.deck.person, &view.deck.weapon, &view.deck.location};
static List *const UNSEEN[] = {&view.unseen.person, &view.unseen.weapon, &view.unseen.location};

static void see(int card) {
    for (int kind = 0; kind < 3; kind++) list_remove(UNSEEN[kind], card);
}

static void begin(Json start) {
    view.names.count = 0;
    for (int kind = 0; kind < 3; kind++) {
        Json names = json_get(json_get(start, "deck"), CATEGORIES[kind]);
        *UNSEEN[kind] = *DECK[kind] = names_add(&view.names, names);
    }
    view.hand_sizes = json_numbers(json_get(start, "hand_sizes"));
    view.hand = names_find_all(&view.names, json_get(start, "hand"));
    for (int place = 0; place < view.hand.count; place++) see(view.hand.items[place]);
    view.unrefuted = PASS;
    if (bot.game_start) bot.game_start(&view);
}

static Accusation cards_in(Json message, const char *key) {
    int cards[3];
    for (int kind = 0; kind < 3; kind++) {
        cards[kind] = names_find(&view.names, json_get(json_get(message, key), CATEGORIES[kind]));
    }
    return (Accusation){cards[0], cards[1], cards[2]};
}

static void record_suggestion(Json notice) {
    Suggestion named = cards_in(notice, "suggestion");
    Round past = {
        .suggester = json_number(json_get(notice, "suggester")),
        .suggestion = named,
        .refuter = json_number(json_get(notice, "refuter")),
        .card = names_find(&view.names, json_get(notice, "card")),
    };
    bool is_bluff = list_has(&view.hand, named.person) || list_has(&view.hand, named.weapon) ||
                    list_has(&view.hand, named.location);
    bool is_right = past.suggester == view.table.seat && past.refuter == NONE && !is_bluff;
    view.unrefuted = is_right ? named : PASS;
    see(past.card);
    if (bot.suggested) bot.suggested(&view, &past);
}

static void record_accusation(Json notice) {
    int accuser = json_number(json_get(notice, "accuser"));
    bool correct = json_true(json_get(notice, "correct"));
    list_remove(&view.table.opponents, accuser);
    if (bot.accused) bot.accused(&view, accuser, cards_in(notice, "accusation"), correct);
}

/* C lets a function end without `return`, and its result is then any bytes at all. */
static void refuse(const char *function, const char *what, int card) {
    fprintf(stderr, "error: %s() returned %s %d; does every path through it end in `return`?\n",
            function, what, card);
    exit(1);
}

static int checked(const char *function, int card) {
    if (card < 0 || card >= view.names.count) refuse(function, "the unknown card", card);
    return card;
}

static void reply_named(const char *function, Accusation named) {
    int cards[] = {named.person, named.weapon, named.location};
    if (cards[0] == cards[1] && cards[1] == cards[2]) {
        refuse(function, "three times the card", cards[0]);
    }
    for (int kind = 0; kind < 3; kind++) {
        reply_card(CATEGORIES[kind], checked(function, cards[kind]), &view.names);
    }
}

static void reply_decision(Accusation named) {
    char text[3 * MAX_NAME + 64];
    if (named.person == NONE && named.weapon == NONE && named.location == NONE) return;
    /* No name has a character that JSON must escape. */
    snprintf(text, sizeof text, "{\"person\":\"%s\",\"weapon\":\"%s\",\"location\":\"%s\"}",
             view.names.of[checked("may_accuse", named.person)],
             view.names.of[checked("may_accuse", named.weapon)],
             view.names.of[checked("may_accuse", named.location)]);
    reply_json("accusation", text);
}

static void reply_shown(Json request) {
    List options = names_find_all(&view.names, json_get(request, "options"));
    int suggester = json_number(json_get(request, "suggester"));
    int card = options.count ? options.items[0] : NONE;
    if (options.count > 1) {
        card = bot.show ? checked("show", bot.show(&view, suggester, &options))
                        : random_pick(&options);
    }
    reply_card("card", card, &view.names);
}

static void handle(Json type, Json message) {
    bool is_forced = json_is(type, "forced_guess");
    if (is_forced && bot.forced_guess) {
        reply_named("forced_guess", bot.forced_guess(&view));
    } else if (is_forced || json_is(type, "make_suggestion")) {
        reply_named("suggest", bot.suggest(&view));
    }
    if (json_is(type, "game_start")) begin(message);
    if (json_is(type, "may_accuse")) reply_decision(bot.may_accuse(&view));
    if (json_is(type, "check_suggestion")) reply_shown(message);
    if (json_is(type, "suggested")) record_suggestion(message);
    if (json_is(type, "accused")) record_accusation(message);
}

int play(Bot player) {
    if (!player.suggest || !player.may_accuse) {
        fputs("error: play() needs a Bot with .suggest and .may_accuse\n", stderr);
        return 1;
    }
    bot = player;
    return converse("clue", &view.table, handle);
}
