/* Removes the statements that the slice does not keep, and lists for `check` what went. */
#include "scenes/languages/dendry/js/slice/slicer.h"

#include "model/util/text.h"

#include <string.h>

enum { NAMES_LISTED = 8 };

typedef struct {
    Slicer *s;
    Arena *arena;
    bool has_result;     /* the piece is a condition or an insert */
    bool is_in_try;      /* or in a piece of text, so that an exception does play no harm */
    GHashTable *lines;   /* "file:line" of each statement that went */
    GHashTable *foreign; /* the browser's and the page's names in them */
} Sweeper;

static bool has(const Vertex *vertex, int mark) { return (vertex->marks & mark) != 0; }

static JsNode *block_of(Sweeper *w, JsNode *list, const JsNode *like) {
    JsNode *block = js_node(w->arena, JS_NODE_BLOCK, like);
    block->list = list;
    return block;
}

static JsNode *or_empty(Sweeper *w, JsNode *statement, const JsNode *like) {
    return statement ? statement : block_of(w, NULL, like);
}

static void note_foreign(Sweeper *w, const JsNode *foreign) {
    const char *member = NULL;
    for (; foreign->kind != JS_NODE_NAME && foreign->a; foreign = foreign->a)
        member = js_member_name(foreign);
    if (foreign->kind != JS_NODE_NAME || js_name_is_local(foreign->text) ||
        slicer_global_kind(w->s, foreign->text) != GLOBAL_FOREIGN)
        return;
    bool is_window = member && g_str_equal(foreign->text, "window");
    g_hash_table_add(w->foreign, (gpointer)(is_window ? member : foreign->text));
}

static bool blank_unread_property(JsNode *node, void *sweeper) {
    Sweeper *w = sweeper;
    const Statement *part =
        node->kind == JS_NODE_PROPERTY ? g_hash_table_lookup(w->s->statements, node) : NULL;
    if (part && !has(part->vertex, MARK_KEPT)) node->b = js_node_number(w->arena, 0, node->b);
    return true;
}

/* Adds what is left of a removed statement: the exceptions that later statements depend on. */
static void add_throws(Sweeper *w, JsList *list, const Link *link) {
    for (const JsNode *tested = NULL; link; link = link->next) {
        const Throw *throw = link->item;
        const JsNode *subject = throw->subject;
        /* The list is last first, so a test for a number comes before the one that it covers. */
        if (!has(throw->vertex, MARK_KEPT) || subject == tested) continue;
        tested = subject;
        JsNode *node =
            js_node_pair(w->arena, JS_NODE_THROW, NULL, js_node_number(w->arena, 0, subject), NULL);
        bool tests_unset = throw->kind == THROWS_IF_UNSET || throw->kind == THROWS_IF_MISSING;
        JsNode *test = tests_unset ? slicer_unset_test(w->arena, subject) : NULL;
        if (throw->kind == THROWS_UNLESS_NUMBER) {
            JsNode *type =
                js_node_pair(w->arena, JS_NODE_UNARY, "typeof", js_copy(w->arena, subject), NULL);
            test = js_node_pair(w->arena, JS_NODE_BINARY, "!==", type,
                                js_node_text(w->arena, JS_NODE_STRING, "number", subject));
        }
        if (test) node = js_node_pair(w->arena, JS_NODE_IF, NULL, test, node);
        for (const Gate *gate = throw->gate; gate; gate = gate->outer) {
            test = gate->sign == '?' ? slicer_unset_test(w->arena, gate->test)
                                     : js_copy(w->arena, gate->test);
            if (gate->sign == '|') test = js_node_pair(w->arena, JS_NODE_UNARY, "!", test, NULL);
            node = js_node_pair(w->arena, JS_NODE_IF, NULL, test, node);
        }
        js_append(list, node);
    }
}

/* What is left of a removed statement whose key a loop can see. */
static JsNode *bare_key(Sweeper *w, const JsNode *node, const JsNode *key) {
    JsNode *left = js_copy(w->arena, node);
    if (node->a->kind != JS_NODE_UNARY)
        left->a = js_node_pair(w->arena, JS_NODE_ASSIGN, "=", js_copy(w->arena, key),
                               js_node_text(w->arena, JS_NODE_NAME, "undefined", key));
    return left;
}

static JsNode *sweep(Sweeper *w, JsNode *node);

static void sweep_parts(Sweeper *w, JsNode *node) {
    switch (node->kind) {
    case JS_NODE_IF:
        js_walk(node->a, blank_unread_property, w);
        node->b = or_empty(w, sweep(w, node->b), node);
        node->c = sweep(w, node->c);
        break;
    case JS_NODE_FOR:
    case JS_NODE_FOR_OF:
    case JS_NODE_FOR_IN:
        js_walk(node->b, blank_unread_property, w);
        node->d = or_empty(w, sweep(w, node->d), node);
        break;
    case JS_NODE_RETURN:
        if (!w->has_result) node->a = NULL;
        js_walk(node->a, blank_unread_property, w);
        break;
    case JS_NODE_THROW: node->a = js_node_number(w->arena, 0, node); break;
    default: js_walk(node, blank_unread_property, w);
    }
}

/* What only a transcript needs must not end the block where a batch would go on. */
static JsNode *sweep_shown(Sweeper *w, JsNode *node) {
    w->is_in_try = true;
    sweep_parts(w, node);
    w->is_in_try = false;
    node->next = NULL;
    JsNode *attempt = js_node_pair(w->arena, JS_NODE_TRY, NULL, block_of(w, node, node), NULL);
    attempt->is_optional = true;
    attempt->c = block_of(w, NULL, node);
    return attempt;
}

static JsNode *sweep_statement(Sweeper *w, JsNode *node, const Statement *statement) {
    const Vertex *vertex = statement->vertex;
    JsList left = {0};
    if (node->kind == JS_NODE_FOR) node->a = sweep(w, node->a);
    if (has(vertex, MARK_KEPT) && (!has(vertex, MARK_SHOWN) || w->is_in_try)) {
        sweep_parts(w, node);
        return node;
    }
    if (node->kind == JS_NODE_FOR && node->a) js_append(&left, g_steal_pointer(&node->a));
    add_throws(w, &left, statement->throws);
    if (node->kind != JS_NODE_DECLARE || node->b)
        g_hash_table_add(w->lines, g_strdup_printf("%d:%d", node->place.file, node->place.line));
    bool sets = statement->presence && has(statement->presence, MARK_KEPT);
    if (!sets && statement->key && has(statement->key_vertex, MARK_KEPT)) {
        JsNode *bare = bare_key(w, node, statement->key);
        /* A transcript's own write may read the old value, so there it is only made to exist. */
        if (has(vertex, MARK_KEPT) && bare->a->kind == JS_NODE_ASSIGN)
            bare->a->b = js_copy(w->arena, statement->key);
        js_append(&left, bare);
    }
    if (has(vertex, MARK_KEPT))
        js_append(&left, sweep_shown(w, node));
    else if (node->kind == JS_NODE_IF || node->d)
        sweep_parts(w, node); /* Nothing in it is kept, but that must be counted. */
    if (sets) {
        /* A transcript has written the true value, and a built key may name a kept quality. */
        bool is_built =
            statement->target->kind == JS_NODE_MEMBER && !js_member_name(statement->target);
        js_append(&left,
                  slicer_bare_setting(w->arena, statement, has(vertex, MARK_KEPT) || is_built));
    }
    return left.first == left.last ? left.first : block_of(w, left.first, node);
}

/* Gives what is left of a statement, or NULL. */
static JsNode *sweep(Sweeper *w, JsNode *node) {
    if (!node) return NULL;
    switch (node->kind) {
    case JS_NODE_BLOCK: {
        JsList kept = {0};
        for (JsNode *item = node->list, *next; item; item = next) {
            next = item->next;
            JsNode *left = sweep(w, item);
            if (left) js_append(&kept, left);
        }
        node->list = kept.first;
        return node->list ? node : NULL;
    }
    case JS_NODE_LABELLED: node->a = sweep(w, node->a); return node->a ? node : NULL;
    case JS_NODE_TRY:
        node->a = sweep(w, node->a);
        node->d = sweep(w, node->d);
        if (node->c) node->c = or_empty(w, sweep(w, node->c), node);
        node->b = NULL; /* A kept statement that read it would have been refused. */
        return node->a ? node : node->d;
    default: return sweep_statement(w, node, g_hash_table_lookup(w->s->statements, node));
    }
}

/* ---- the list ---- */

static void note_names(Sweeper *w, GString *note, const char *opening, GHashTable *names) {
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    guint count = g_hash_table_size(names), listed = 0;
    for (const GList *name = sorted; name && listed < NAMES_LISTED; name = name->next)
        g_string_append_printf(note, "%s%s", listed++ ? ", " : opening, (const char *)name->data);
    if (listed < count) g_string_append_printf(note, " and %u more", count - listed);
    if (count) diagnose_note(w->s->ast->diagnostics, "%s.", note->str);
    g_string_truncate(note, 0);
}

static void note_all(Sweeper *w) {
    guint lines = g_hash_table_size(w->lines);
    if (!lines) return;
    diagnose_note(w->s->ast->diagnostics,
                  "%u line%s of JavaScript cannot reach play, and %s left out.", lines,
                  plural(lines), lines == 1 ? "is" : "are");
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) foreign = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < w->s->vertices->len; i++) {
        const Vertex *vertex = w->s->vertices->pdata[i];
        if (vertex->foreign) note_foreign(w, vertex->foreign);
    }
    const Object *qualities = w->s->objects->pdata[QUALITIES];
    for (const Link *link = qualities->cells; link; link = link->next) {
        const Vertex *vertex = ((const Cell *)link->item)->vertex;
        if (vertex->needs && (!has(vertex, MARK_KEPT) || has(vertex, MARK_SHOWN)))
            g_hash_table_add(has(vertex, MARK_FOREIGN) ? foreign : shown,
                             g_strdelimit(g_strdup(vertex->quality), ANY_TEXT ANY_NUMBER, '*'));
    }
    g_autoptr(GString) note = g_string_new(NULL);
    note_names(w, note, "  Taken to change nothing in play: ", w->foreign);
    note_names(w, note, "  Qualities that need a browser: ", foreign);
    note_names(w, note, "  Qualities that play does not read: ", shown);
}

void slicer_sweep(Slicer *s) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) foreign = g_hash_table_new(g_str_hash, g_str_equal);
    Sweeper w = {s, s->ast->arena, .lines = lines, .foreign = foreign};
    for (DryCode *code = s->game->code; code; code = code->next_in_game) {
        if (!code->body) continue;
        const Vertex *result = g_hash_table_lookup(s->results, code);
        w.has_result = w.is_in_try = result != NULL;
        code->is_only_narrated = result && has(result, MARK_NARRATED);
        if (result && !has(result, MARK_KEPT))
            code->body->list = NULL;
        else if (!code->is_logic || !result)
            sweep(&w, code->body);
    }
    note_all(&w);
}
