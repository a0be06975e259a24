/* What a bot knows and can do in a game that has its own referee. You need not change this file. */
#ifndef ANY_GAME_H
#define ANY_GAME_H

#include "dealer.h"

/* A Json points at the text of a value. dealer.h has json_get, json_is and more. */
int json_count(Json array);
/* NULL if the array has no such place. */
Json json_item(Json array, int place);
/* Any number, also one that is negative or has a fraction; 0 for anything else. */
double json_decimal(Json value);

/* All that your seat has been told in this game. */
typedef struct {
    Table table;
    Json start; /* the whole of game_start, with the game's own fields */
    int notice_count;
    Json *notices; /* since then, oldest first */
} View;

/* Only choose_move is required. */
typedef struct {
    /* It is your turn: give an item of the request's "legal", or JSON text of your own, which must
       not be in a local array. */
    Json (*choose_move)(const View *view, Json request);
    /* A game begins: forget the last one. */
    void (*game_start)(const View *view);
} Bot;

/* Plays until the dealer is done, and gives the exit status. */
int play(Bot bot);

#endif
