/* The messages of a game that has its own referee. You need not change this file. */
#include "any_game.h"

#include <stdlib.h>
#include <string.h>

static Bot bot;
static View view;

int json_count(Json array) {
    int count = 0;
    for (Json item = json_first(array); item; item = json_next(item)) count++;
    return count;
}

Json json_item(Json array, int place) {
    Json item = place < 0 ? NULL : json_first(array);
    for (; item && place > 0; place--) item = json_next(item);
    return item;
}

double json_decimal(Json value) {
    return value ? strtod(value, NULL) : 0;
}

static Json copy(Json message) {
    char *kept = malloc(strlen(message) + 1);
    if (!kept) abort();
    return strcpy(kept, message);
}

static void handle(Json type, Json message) {
    if (json_is(type, "hello")) return;
    if (json_is(type, "game_start")) {
        while (view.notice_count > 0) free((char *)view.notices[--view.notice_count]);
        free((char *)view.start);
        view.start = copy(message);
        if (bot.game_start) bot.game_start(&view);
    } else if (json_get(message, "id")) {
        reply_json("move", bot.choose_move(&view, message));
    } else {
        view.notices = realloc(view.notices, sizeof(Json) * (size_t)(view.notice_count + 1));
        if (!view.notices) abort();
        view.notices[view.notice_count++] = copy(message);
    }
}

int play(Bot player) {
    bot = player;
    return converse("*", &view.table, handle);
}
