/* Separates a story into the game that the program is given and the notes that test it. */
#pragma once

#include "tests/support/scratch.h"

typedef struct {
    char *path; /* of the file that it is written in */
    int line;
    char *file; /* what that line is part of in the copied game: a script's name, or "game.yaml" */
    char *verb; /* "flags", "run", "input" or "expect" */
    char *rest;
} Note;

/* Copies a story into the folder `game`, without its notes, and returns them in order. */
GPtrArray *notes_split(const char *path, Scratch *scratch);
