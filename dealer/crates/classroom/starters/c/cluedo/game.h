/* What a bot knows and can do in Cluedo. You need not change this file. */
#ifndef GAME_H
#define GAME_H

#include "dealer.h"

/* All that your seat has been told in this game. */
typedef struct {
    Table table;
    int num_cards; /* the cards are the numbers from 1 to this */
    int hidden;    /* how many cards the solution has */
    int cards_per_player;
    List hand;
    List unseen; /* the cards that you have seen in no hand; the hidden ones are among them */
} View;

/* A question and what came of it. */
typedef struct {
    int asker, asked;
    List cards;
    bool shown;
    int card; /* NONE unless you showed it or were shown it */
} Round;

typedef struct {
    int asked; /* NONE for a guess */
    List cards;
} Move;

/* Asks one of view->table.opponents to show one of the cards. */
Move ask(int seat, const List *cards);
/* Names the hidden cards, and leaves the game. */
Move guess(const List *cards);

/* Only make_move is required. */
typedef struct {
    /* It is your turn. */
    Move (*make_move)(const View *view);
    /* Choose which of at least two options to show. By default, any. */
    int (*show)(const View *view, int asker, const List *options);
    /* You are alone or the rounds are used up: name the hidden cards. By default, any unseen. */
    List (*forced_guess)(const View *view);
    /* A game begins: forget the last one. */
    void (*game_start)(const View *view);
    /* A question, yours or another's, has been answered. */
    void (*round_end)(const View *view, const Round *past);
    /* Another seat has left, and its hand is public. */
    void (*player_exit)(const View *view, int seat, const List *hand);
} Bot;

/* Plays until the dealer is done, and gives the exit status. */
int play(Bot bot);

#endif
