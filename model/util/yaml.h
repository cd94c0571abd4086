/* YAML as a small tree with places, read strictly: a repeated key, a tag or a second document is an
 * error. Scalars stay text, so `no` is never false unless its reader wants a yes or a no. */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct YamlNode {
    NodeKind kind;
    Place place;            /* of text, its first character inside any quotes or block */
    const char *text;       /* NODE_TEXT; never NULL there */
    const char *null_word;  /* NODE_EMPTY: the ~ or null that was written, if one was */
    bool is_plain;          /* NODE_TEXT that is in neither quotes nor a block */
    struct YamlNode *first; /* NODE_LIST and NODE_MAP: the members, in the order written */
    struct YamlNode *next;
    /* In a member of a map. */
    const char *key, *folded_key;
    Place key_place;
} YamlNode;

/* `text` is valid UTF-8 that starts at `start`. The tree lives in the arena, with aliases copied
 * out. No text at all, `~` and `null` are NODE_EMPTY. NULL if the text cannot be read as YAML. */
YamlNode *yaml_read(const char *text, Place start, Arena *arena, Diagnostics *diagnostics);
/* The same for another program's file, in which `speed` and `Speed` are two keys. */
YamlNode *yaml_read_cased(const char *text, Place start, Arena *arena, Diagnostics *diagnostics);

/* The member with that key, which is given in lower case. NULL if none, or if `map` is no map. */
const YamlNode *yaml_member(const YamlNode *map, const char *key);

/* Reports that a node is not what was `wanted`, as in "a list of scripts". */
void yaml_report_shape(const YamlNode *node, const char *wanted, Diagnostics *diagnostics);
/* The same unless the node is of that kind. */
bool yaml_expect(const YamlNode *node, NodeKind kind, const char *wanted, Diagnostics *diagnostics);
/* Reports a member whose key is not among `known`, which is NULL-terminated, with the nearest. */
void yaml_report_key(const YamlNode *member, const char *const *known, Diagnostics *diagnostics);
/* The index of the node's text among the NULL-terminated `words`, without case; or -1, reported. */
int yaml_choice(const YamlNode *node, const char *const *words, Diagnostics *diagnostics);
/* Reads true, false, yes, no, on or off; or reports and gives false. */
bool yaml_truth(const YamlNode *node, bool *truth, Diagnostics *diagnostics);
