/* What a bot knows and can do in Clue. You need not change this file. */
#ifndef GAME_H
#define GAME_H

#include "dealer.h"

/* A card is a number from 0, and its name is view->names.of[card]. */
typedef struct {
    int person, weapon, location;
} Accusation;

typedef Accusation Suggestion;

/* No accusation. */
#define PASS ((Accusation){NONE, NONE, NONE})

typedef struct {
    List person, weapon, location;
} Deck;

/* All that your seat has been told in this game. */
typedef struct {
    Table table;
    Names names;
    Deck deck;
    Deck unseen; /* the cards that you neither hold nor have been shown; no list is empty */
    List hand;
    List hand_sizes;      /* by seat */
    Accusation unrefuted; /* the latest suggestion if it is yours and proved right, or else PASS */
} View;

/* A suggestion and what came of it. */
typedef struct {
    int suggester;
    Suggestion suggestion;
    int refuter; /* or NONE; the seats between the suggester and it hold none of the three */
    int card;    /* NONE unless you showed it or were shown it */
} Round;

/* Only suggest and may_accuse are required. */
typedef struct {
    /* It is your turn: name three cards for the other seats to refute. */
    Suggestion (*suggest)(const View *view);
    /* Your suggestion has been answered: name the solution, or return PASS. */
    Accusation (*may_accuse)(const View *view);
    /* Choose which of at least two options to show. By default, any. */
    int (*show)(const View *view, int suggester, const List *options);
    /* The rounds are used up: name the solution. By default, as on a turn. */
    Accusation (*forced_guess)(const View *view);
    /* A game begins: forget the last one. */
    void (*game_start)(const View *view);
    /* A suggestion, yours or another's, has been answered. */
    void (*suggested)(const View *view, const Round *past);
    /* A seat has accused. If it was wrong, it takes no more turns, but still shows cards. */
    void (*accused)(const View *view, int accuser, Accusation accusation, bool correct);
} Bot;

/* Plays until the dealer is done, and gives the exit status. */
int play(Bot bot);

#endif
