/* Dialogues as their files give them, in either form. */
#pragma once

#include "scenes/languages/mud/xml.h"

typedef struct {
    const XmlElement *element;
    const char *id, *key;
    bool reached;
} DialogueNode;

typedef struct {
    const XmlElement *element; /* <dialogue>, or <dialog> in the older form */
    const char *path, *stem;   /* the file's name without its ending, with and without folders */
    const char *path_key;
    GPtrArray *nodes; /* of DialogueNode, as written */
    GHashTable *by_key;
} Dialogue;

/* NULL after an error. Warns of jumps that lead nowhere and of nodes that nothing reaches. */
Dialogue *dialogue_parse(const char *text, int32_t file, bool older, Arena *arena,
                         Diagnostics *diagnostics);
void dialogue_free(gpointer dialogue);
/* NULL if there is none, or if `id` is NULL. */
DialogueNode *dialogue_node(const Dialogue *dialogue, const char *id);
const char *dialogue_nearest_node(const Dialogue *dialogue, const char *id);
