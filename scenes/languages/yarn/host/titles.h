/* The titles of a Yarn project, and which of them can lead to which. Conditions are ignored. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

#define YARN_USUAL_START "Start"

/* A node, or a whole group. Empty nodes have none. */
typedef struct YarnTitle {
    const char *text;
    guint position;
    GPtrArray *nodes;    /* of YarnNode */
    GPtrArray *leads_to; /* of other YarnTitle */
    Tag *tags;           /* the words of `tags:`, and the game's own headers as key:value */
    bool has_content;    /* it does more than declare */
    bool is_led_to, is_reached;
} YarnTitle;

typedef struct {
    GPtrArray *all; /* of YarnTitle, in the order written */
    GHashTable *by_text;
} YarnTitles;

YarnTitles *yarn_titles_new(Ast *ast, const YarnProject *project);
void yarn_titles_free(YarnTitles *titles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YarnTitles, yarn_titles_free)

/* Marks it, and all that it leads to. */
void yarn_title_reach(YarnTitle *title);
