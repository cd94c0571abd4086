/* The deck of a draft manifest. */
#pragma once

#include "scenes/draft/survey.h"

typedef struct {
    int scenes, unreached; /* not counting those within others */
    int cards;
    const char *opening;    /* its name, or NULL */
    bool has_once;          /* some card has the tag #once */
    bool ends_game;         /* some card can */
    bool opening_ends_game; /* or a scene that it leads to */
} DraftDeck;

/* Appends the `scenes` section, if the story has scenes that nothing leads to. */
DraftDeck draft_deck(GString *out, const HostSurvey *survey, Arena *arena);
/* Appends a name as YAML, in quotes unless it is plainly a word. */
void draft_append_name(GString *out, const char *name);
