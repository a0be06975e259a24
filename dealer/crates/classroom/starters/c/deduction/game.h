/* What a bot knows and can do in Deduction. You need not change this file. */
#ifndef GAME_H
#define GAME_H

#include "dealer.h"

/* A card is a number from 0, and its name is view->names.of[card]. */
typedef struct {
    int person, weapon, location;
} Accusation;

typedef struct {
    List person, weapon, location;
} Deck;

/* All that your seat has been told in this game. */
typedef struct {
    Table table;
    Names names;
    Deck deck;
    List hand;
    List hand_sizes; /* by seat */
    Deck unseen;     /* the cards that you neither hold nor have been shown; no list is empty */
} View;

/* An accusation and what came of it. */
typedef struct {
    int accuser;
    Accusation accusation;
    int refuter; /* or NONE; the seats between the accuser and it hold none of the three */
    int card;    /* NONE unless you showed it or were shown it */
    bool correct;
} Round;

/* Only accuse is required. */
typedef struct {
    /* It is your turn. */
    Accusation (*accuse)(const View *view);
    /* Choose which of at least two options to show. By default, any. */
    int (*show)(const View *view, int accuser, const List *options);
    /* The rounds are used up: name the solution. By default, as on a turn. */
    Accusation (*forced_guess)(const View *view);
    /* A game begins: forget the last one. */
    void (*game_start)(const View *view);
    /* An accusation, yours or another's, has been answered. */
    void (*round_end)(const View *view, const Round *past);
} Bot;

/* Plays until the dealer is done, and gives the exit status. */
int play(Bot bot);

#endif
