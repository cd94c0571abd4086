/* Makes, copies and walks the nodes of JavaScript's syntax tree. */
#include "scenes/languages/dendry/js/nodes.h"

JsNode *js_node(Arena *arena, JsNodeKind kind, const JsNode *like) {
    JsNode *node = ARENA_NEW(arena, JsNode);
    node->kind = kind;
    node->place = like->place;
    node->source = like->source;
    node->source_length = like->source_length;
    return node;
}

JsNode *js_node_number(Arena *arena, double number, const JsNode *like) {
    JsNode *node = js_node(arena, JS_NODE_NUMBER, like);
    node->number = number;
    return node;
}

JsNode *js_node_boolean(Arena *arena, bool truth, const JsNode *like) {
    JsNode *node = js_node(arena, JS_NODE_BOOLEAN, like);
    node->number = truth;
    return node;
}

JsNode *js_node_text(Arena *arena, JsNodeKind kind, const char *text, const JsNode *like) {
    JsNode *node = js_node(arena, kind, like);
    node->text = text;
    return node;
}

JsNode *js_node_pair(Arena *arena, JsNodeKind kind, const char *text, JsNode *a, JsNode *b) {
    JsNode *node = js_node_text(arena, kind, text, a);
    node->a = a;
    node->b = b;
    return node;
}

JsNode *js_node_member(Arena *arena, JsNode *object, const char *name) {
    JsNode *key = js_node_text(arena, JS_NODE_STRING, name, object);
    return js_node_pair(arena, JS_NODE_MEMBER, NULL, object, key);
}

JsNode *js_copy(Arena *arena, const JsNode *node) {
    if (!node) return NULL;
    JsNode *copy = ARENA_NEW(arena, JsNode);
    *copy = *node;
    copy->a = js_copy(arena, node->a);
    copy->b = js_copy(arena, node->b);
    copy->c = js_copy(arena, node->c);
    copy->d = js_copy(arena, node->d);
    JsList list = {0};
    for (const JsNode *item = node->list; item; item = item->next)
        js_append(&list, js_copy(arena, item));
    copy->list = list.first;
    copy->next = NULL;
    return copy;
}

void js_replace(JsNode *node, const JsNode *with) {
    JsNode *next = node->next;
    *node = *with;
    node->next = next;
}

JsNode *js_append(JsList *list, JsNode *node) {
    node->next = NULL;
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
    return node;
}

int js_count(const JsNode *list) {
    int count = 0;
    for (; list; list = list->next) count++;
    return count;
}

bool js_has_spread(const JsNode *list) {
    while (list && list->kind != JS_NODE_SPREAD) list = list->next;
    return list;
}

bool js_is(const JsNode *node, JsNodeKind kind, const char *text) {
    return node && node->kind == kind && node->text && g_str_equal(node->text, text);
}

bool js_is_pattern(const JsNode *node) {
    return node->kind == JS_NODE_ARRAY || node->kind == JS_NODE_OBJECT;
}

const char *js_member_name(const JsNode *node) {
    bool is_named = node && node->kind == JS_NODE_MEMBER && node->b->kind == JS_NODE_STRING;
    return is_named ? node->b->text : NULL;
}

JsNode *js_next_child(const JsNode *parent, const JsNode *child) {
    JsNode *const slots[] = {parent->a, parent->b, parent->c, parent->d};
    bool is_past = !child;
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        if (is_past && slots[i]) return slots[i];
        is_past = is_past || slots[i] == child;
    }
    return is_past ? parent->list : child->next;
}

void js_walk(JsNode *node, bool (*visit)(JsNode *node, void *context), void *context) {
    if (!node || !visit(node, context)) return;
    JS_EACH_CHILD(child, node) js_walk(child, visit, context);
}

const JsNode *js_deeper_than(const JsNode *node, int depth) {
    if (depth == 0) return node;
    JS_EACH_CHILD(child, node) {
        const JsNode *deep = js_deeper_than(child, depth - 1);
        if (deep) return deep;
    }
    return NULL;
}
