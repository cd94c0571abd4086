/* What the parts of the reader of Unholy Conversations share. */
#pragma once

#include "scenes/languages/conv/lines.h"
#include "scenes/ast/tree.h"

/* One .conv.txt file, and the script that is made from it. */
typedef struct {
    const char *stem;
    const char *space; /* the stem as its variables spell it, with _ for what no name can hold */
    Place place;
    const ConvLine *lines;
    bool paired;
    GHashTable *variables; /* by folded name */
    Variable *visited, *gate;
    Script *script;
} Conversation;

/* A line that may set a gate to false. */
typedef struct {
    const Conversation *opener;
    const Variable *gate;
    Place place;
} Opening;

typedef struct {
    const Variable *variable;
    Place place;
} VariableRead;

/* All of a game's conversations, and what the reader has learnt of them so far. */
typedef struct {
    Ast *ast;
    Conversation *conversations; /* one for each file */
    GHashTable *spaces;          /* to conversations */
    GArray *openings;            /* of Opening */
    GArray *readings;            /* of VariableRead */
    GHashTable *changed;         /* the variables that something sets */
    const YamlNode *characters;  /* the manifest's list, or NULL if anyone may speak */
    GHashTable *cast;            /* the keys of those names */
    GHashTable *commands;        /* folded words that need no warning, or have had theirs */
    bool is_whole;               /* all was read with no error, and nothing else sets variables */
} ConvGame;

/* names.c */

/* The form in which conversations and characters are compared. */
const char *conv_key(ConvGame *game, const char *name);
/* Names the conversation, and declares its variables. */
void conv_declare(ConvGame *game, Conversation *conversation);
Conversation *conv_find(ConvGame *game, const char *name);
const char *conv_nearest(const ConvGame *game, const char *name);
/* Reads `name` or `other.name` and moves past it. NULL after an error. */
Variable *conv_variable(ConvGame *game, const Conversation *here, Snippet *text);
/* Warns of variables that are read and never set. */
void conv_report_constants(const ConvGame *game);

/* condition.c: all of the text is the condition. NULL after an error. */
Expr *conv_condition(ConvGame *game, const Conversation *here, Snippet text);

/* body.c */
void conv_read_body(ConvGame *game, Conversation *conversation);

/* map.c: the manifest's section. Gates are read last, when it is known who opens them. */
void conv_read_lists(ConvGame *game);
void conv_read_gates(ConvGame *game);
