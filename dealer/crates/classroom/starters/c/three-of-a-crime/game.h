/* What a bot knows and can do in Three of a Crime. You need not change this file. */
#ifndef GAME_H
#define GAME_H

#include "dealer.h"

/* A drawn card. A suspect is a number from 0, and its name is view->names.of[suspect]. */
typedef struct {
    List suspects;
    int match_count; /* how many of them are in the solution */
} Clue;

/* All that your seat has been told in this game. */
typedef struct {
    Table table;
    Names names;
    List suspects;
    int match_length; /* how many suspects the solution has */
    int clue_count;
    Clue *clues; /* oldest first */
    int guess_count;
    List *previous_guesses; /* everyone's wrong ones, oldest first */
} View;

/* Whether these suspects, in any order, have been guessed already. */
bool was_guessed(const View *view, const List *suspects);

/* Only guess is required. */
typedef struct {
    /* It is your turn: name view->match_length distinct suspects. */
    List (*guess)(const View *view);
    /* A game begins: forget the last one. */
    void (*game_start)(const View *view);
} Bot;

/* Plays until the dealer is done, and gives the exit status. */
int play(Bot bot);

#endif
