/* What the parts of the reader of Unholy Conversations share. */
#pragma once

#include "scenes/languages/conv/lines.h"
#include "scenes/ast/tree.h"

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

typedef struct {
    Ast *ast;
    Conversation *conversations; /* as many as the draft has files */
    GHashTable *spaces;          /* to conversations */
    GArray *openings;            /* of Opening */
    GArray *readings;            /* of VariableRead */
    GHashTable *changed;         /* the variables that something sets */
    const YamlNode *characters;  /* the manifest's list, or NULL if anyone may speak */
    GHashTable *cast;            /* the keys of those names */
    GHashTable *commands;        /* folded words that need no warning, or have had theirs */
    bool is_whole;               /* all was read with no error, and nothing else sets variables */
} Society;

/* names.c */

/* The form in which conversations and characters are compared. */
const char *conv_key(Society *society, const char *name);
/* Names the conversation, and declares its variables. */
void conv_declare(Society *society, Conversation *conversation);
Conversation *conv_find(Society *society, const char *name);
const char *conv_nearest(const Society *society, const char *name);
/* Reads `name` or `other.name` and moves past it. NULL after an error. */
Variable *conv_variable(Society *society, const Conversation *here, Snippet *text);
/* Warns of variables that are read and never set. */
void conv_report_constants(const Society *society);

/* condition.c: all of the text is the condition. NULL after an error. */
Expr *conv_condition(Society *society, const Conversation *here, Snippet text);

/* body.c */
void conv_read_body(Society *society, Conversation *conversation);

/* map.c: the manifest's section. Gates are read last, when it is known who opens them. */
void conv_read_lists(Society *society);
void conv_read_gates(Society *society);
