/* Lets --set, sweep and tune change a starting value. A Dendry game gives most of those by plain
 * assignment, which would overwrite a value given before play, so the constant is replaced in the
 * syntax tree. That is just the edit that the author would make. */
#include "scenes/languages/dendry/js/starts.h"

#include "scenes/languages/dendry/js/nodes.h"

#include <math.h>

/* A later scene that gives fewer constants than this is an event in the story, not its set-up. */
enum { LEAST_IN_SET_UP = 10 };

static bool is_constant(const JsNode *node) {
    if (node->kind == JS_NODE_UNARY && g_str_equal(node->text, "-")) node = node->a;
    return node->kind == JS_NODE_NUMBER || node->kind == JS_NODE_BOOLEAN;
}

static bool gives_constant(const JsNode *node) {
    if (node->kind != JS_NODE_ASSIGN || !g_str_equal(node->text, "=")) return false;
    const JsNode *target = node->a;
    return target->kind == JS_NODE_MEMBER && target->a->kind == JS_NODE_NAME &&
           g_str_equal(target->a->text, "Q") && target->b->kind == JS_NODE_STRING &&
           is_constant(node->b);
}

static void add_assignments(GPtrArray *found, const JsNode *block) {
    for (const JsNode *statement = block->list; statement; statement = statement->next)
        if (statement->kind == JS_NODE_BLOCK)
            add_assignments(found, statement);
        else if (statement->kind == JS_NODE_EXPRESSION && gives_constant(statement->a))
            g_ptr_array_add(found, statement->a);
}

/* The assignments of constants to qualities that the scene makes on arrival, under no condition. */
static GPtrArray *assignments_of(const DryScene *scene) {
    GPtrArray *found = g_ptr_array_new();
    for (const DryCode *code = scene->on_arrival; code; code = code->next)
        add_assignments(found, code->body);
    return found;
}

static const DryScene *find_set_up(const DryGame *game) {
    const DryScene *best = game->first;
    guint most = LEAST_IN_SET_UP - 1;
    for (int i = 0; i < game->scene_count; i++) {
        g_autoptr(GPtrArray) assignments = assignments_of(game->scenes[i]);
        if (assignments->len <= most) continue;
        most = assignments->len;
        best = game->scenes[i];
    }
    return best;
}

static bool read_constant(const char *text, JsNodeKind *kind, double *number) {
    if (!text) return false;
    if (!g_ascii_strcasecmp(text, "true") || !g_ascii_strcasecmp(text, "false")) {
        *kind = JS_NODE_BOOLEAN;
        *number = g_ascii_tolower(*text) == 't';
        return true;
    }
    char *end;
    *kind = JS_NODE_NUMBER;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

static bool replace_start(Ast *ast, const GPtrArray *assignments, const Entry *entry) {
    JsNodeKind kind;
    double number;
    if (!read_constant(entry->value.text, &kind, &number)) return false;
    bool is_replaced = false;
    for (guint i = 0; i < assignments->len; i++) {
        JsNode *assignment = assignments->pdata[i];
        if (!g_str_equal(assignment->a->b->text, entry->name.text)) continue;
        assignment->b = js_node(ast->arena, kind, assignment->b);
        assignment->b->number = number;
        is_replaced = true;
    }
    return is_replaced;
}

void js_replace_starts(Ast *ast, DryGame *game) {
    /* A game that is started elsewhere may never run its set-up. */
    if (!ast->manifest->variables || ast->manifest->start.text) return;
    g_autoptr(GPtrArray) assignments = assignments_of(game->first);
    const DryScene *set_up = find_set_up(game);
    if (set_up != game->first) g_ptr_array_extend_and_steal(assignments, assignments_of(set_up));
    for (Entry **link = &ast->manifest->variables; *link;) {
        Entry *entry = *link;
        if (replace_start(ast, assignments, entry)) {
            entry->value.text = NULL;
            *link = entry->next;
        } else {
            link = &entry->next;
        }
    }
}
