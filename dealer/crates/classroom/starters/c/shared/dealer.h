/* What all games share. You need not change this file. */
#ifndef DEALER_H
#define DEALER_H

#include <stdbool.h>

#define MAX_CARDS 1024
/* With the final zero. */
#define MAX_NAME 65
/* No seat, or no card. */
#define NONE (-1)

/* Cards, seats or suspects. */
typedef struct {
    int count;
    int items[MAX_CARDS];
} List;

void list_add(List *list, int item);
void list_remove(List *list, int item);
bool list_has(const List *list, int item);

/* Random choices that repeat when the run does. */
int random_below(int bound);
int random_pick(const List *list);
/* So many of the items, none twice. */
List random_sample(const List *list, int count);

/* Call it before play() for the dealer's exact chances, which come with each move or guess. */
void dealer_want_notebook(void);
/* That the seat holds the card, or for the seat NONE that it is in the solution. 0 and 1 are proven. */
double dealer_chance(int card, int seat);
/* The cards of the likeliest solution, and its chance. */
List dealer_likeliest(void);
double dealer_likeliest_chance(void);

typedef struct {
    int seat;       /* yours, from 0 */
    int players;    /* how many seats there are */
    int round;      /* the latest that you have heard of, from 1 */
    int max_rounds; /* the last that may be played */
    int timeout_ms; /* for each reply, or NONE */
    List opponents; /* the other seats still playing */
    /* On your clock for this game when you were last asked, and its gain after each reply; or NONE. */
    int time_left_ms, increment_ms;
} Table;

/* Keeps text with your next move, in place of any earlier text. Replays show it only to you. */
void dealer_note(const char *text);

/* The rest is for game.c. A Json points at a value in a message, or is NULL if there is none. */
typedef const char *Json;

Json json_get(Json object, const char *key);
Json json_first(Json array);
Json json_next(Json item);
bool json_is(Json value, const char *text);
bool json_true(Json value);
/* NONE for null. */
int json_number(Json value);
List json_numbers(Json array);

/* Cards and suspects are numbered by their place in here. */
typedef struct {
    int count;
    char of[256][MAX_NAME];
} Names;

/* Adds an array of names, and gives their numbers. */
List names_add(Names *names, Json array);
/* NONE for null. */
int names_find(const Names *names, Json name);
List names_find_all(const Names *names, Json array);

/* Each adds a field to the reply. Without names, a card is written as its number. */
void reply_card(const char *key, int card, const Names *names);
void reply_cards(const char *key, const List *cards, const Names *names);
void reply_json(const char *key, Json value);

/* Keeps the table up to date and passes each message on, until the dealer is done. */
int converse(const char *game, Table *table, void (*handle)(Json type, Json message));

#endif
