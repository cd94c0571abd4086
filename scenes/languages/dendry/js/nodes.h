/* Makes, copies, walks and prints the nodes of js/syntax.h. A node belongs to one parent, so copy
 * it to use it twice. */
#pragma once

#include "scenes/languages/dendry/js/syntax.h"

/* A new node takes its place and source from `like`. Text is not copied. */
JsNode *js_node(Arena *arena, JsNodeKind kind, const JsNode *like);
JsNode *js_node_number(Arena *arena, double number, const JsNode *like);
JsNode *js_node_boolean(Arena *arena, bool truth, const JsNode *like);
/* A string, a name, a break or anything else that has only text. */
JsNode *js_node_text(Arena *arena, JsNodeKind kind, const char *text, const JsNode *like);
/* Anything that has text, a and b. Its place and source are those of `a`. */
JsNode *js_node_pair(Arena *arena, JsNodeKind kind, const char *text, JsNode *a, JsNode *b);
/* object.name */
JsNode *js_node_member(Arena *arena, JsNode *object, const char *name);

/* The whole tree under a node, without the nodes that follow it. NULL gives NULL. */
JsNode *js_copy(Arena *arena, const JsNode *node);
/* Overwrites a node, which keeps its position in its list. */
void js_replace(JsNode *node, const JsNode *with);

/* A list that is being built. It starts as {0}. */
typedef struct {
    JsNode *first, *last;
} JsList;

/* Adds one node, whose `next` is cleared, and returns it. */
JsNode *js_append(JsList *list, JsNode *node);
int js_count(const JsNode *list);
bool js_has_spread(const JsNode *list);

/* Whether it is of that kind and has that text. The node may be NULL. */
bool js_is(const JsNode *node, JsNodeKind kind, const char *text);
/* Whether, as the target of an assignment, it takes the value apart. */
bool js_is_pattern(const JsNode *node);
/* The name in a.name or a["name"]; NULL for any other node. */
const char *js_member_name(const JsNode *node);

/* The child of `parent` after `child`, or the first if that is NULL: a, b, c, d and then the list.
 * NULL after the last. */
JsNode *js_next_child(const JsNode *parent, const JsNode *child);
#define JS_EACH_CHILD(child, parent)                                                               \
    for (JsNode *child = js_next_child(parent, NULL); child; child = js_next_child(parent, child))

/* Visits a node, which may be NULL, and then its children unless `visit` returns false. */
void js_walk(JsNode *node, bool (*visit)(JsNode *node, void *context), void *context);
/* A node that lies more than `depth` levels down, counting this one, or NULL if there is none. */
const JsNode *js_deeper_than(const JsNode *node, int depth);

/* The tree as JavaScript on one line, with every operation in brackets. To be freed. */
char *js_print(const JsNode *node);
