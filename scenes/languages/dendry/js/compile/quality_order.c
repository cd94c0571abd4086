/* Which keys Q has, and in what order. JavaScript lists whole numbers first, and then the other
 * keys as they were added. A quality for which that matters has a rank, which its first write takes
 * from a counter. Any other is there if it is not unset. Ranks and the lists made from them are
 * plain variables, which the analysis does not follow. */
#include "scenes/languages/dendry/js/compile/compiler.h"
#include "scenes/languages/dendry/js/passes.h"

/* Ranks count from 1, and 0 is none. What was there before play is ranked from these. */
#define FIRST_WHOLE_NUMBER (-3e9)
#define FIRST_WITH_A_FILE (-2e6)
#define FIRST_FROM_THE_USER (-1e6)
/* In a list, the rank of a key that is not there. */
#define ABSENT 1e15

struct KeyList {
    const JsNode *node;
    int number;
    GHashTable *keys; /* of Cell: those for which some loop over the list does anything */
    bool is_overwritten;
};

/* The engine gives it a getter and a setter before play, so it is there even while it is unset. */
static bool has_accessors(const JsCompiler *js, const Cell *quality) {
    const DryQuality *file = quality->file;
    return file && (file->min.is_given || file->max.is_given || file->is_valid ||
                    file->has_signal || js->game->has_quality_signal);
}

static bool is_ranked(const JsCompiler *js, const Cell *quality) {
    return quality->is_ordered ||
           (quality->is_asked_for && (quality->is_given_undefined || has_accessors(js, quality)));
}

static double early_rank(const JsCompiler *js, const Cell *quality) {
    int index = js_index_of_key(quality->name);
    if (index >= 0) return FIRST_WHOLE_NUMBER + index;
    int files = 0;
    for (const DryQuality *file = js->game->qualities; file; file = file->next, files++)
        if (file == quality->file) return FIRST_WITH_A_FILE + files;
    guint position = 0;
    g_ptr_array_find(js->qualities.list, quality, &position);
    return FIRST_FROM_THE_USER + position;
}

static Variable *own_variable(JsCompiler *js, const char *what, const char *whose, int number) {
    if (js->is_silent) return NULL;
    g_autofree char *name = g_strdup_printf("(%s of %s %d)", what, whose, number);
    return ast_variable(js->ast, name, js->at.place);
}

static Variable *rank_of(JsCompiler *js, const Cell *quality) {
    Variable *rank = own_variable(js, "rank", quality->name, 0);
    if (rank && !rank->start && has_accessors(js, quality))
        rank->start = js_emit_number(js, early_rank(js, quality));
    return rank;
}

static Expr *compare(JsCompiler *js, const Variable *variable, ExprKind kind, double number) {
    return js_emit_logic(js, kind, js_emit_read(js, variable), js_emit_number(js, number));
}

static void set_flag(JsCompiler *js, Cell *quality, bool *flag) {
    if (js->is_settled) return;
    bool was_ranked = is_ranked(js, quality);
    *flag = true;
    js->has_grown |= is_ranked(js, quality) != was_ranked;
}

Term js_has_quality(JsCompiler *js, Cell *quality) {
    set_flag(js, quality, &quality->is_asked_for);
    Term is_set = js_term_is_among(js, cell_read(js, quality), ~MAY_BE_UNDEFINED);
    if (!is_ranked(js, quality) || is_set.constant == js->u->yes) return is_set;
    return js_term_test(js, js_emit_logic(js, EXPR_OR, js_term_bit(js, is_set),
                                          compare(js, rank_of(js, quality), EXPR_UNEQUAL, 0)));
}

static Expr *is_unset(JsCompiler *js, Cell *quality) {
    return js_emit_float(js, FLOAT_IS_UNSET, js_emit_read(js, cell_variable(js, quality)), NULL);
}

void js_add_quality(JsCompiler *js, Cell *quality, const Kinds *value) {
    if (quality == js->at.deleted) return;
    if (value->mask & MAY_BE_UNDEFINED) set_flag(js, quality, &quality->is_given_undefined);
    bool may_be_new = cell_kinds(js, quality)->mask & MAY_BE_UNDEFINED;
    if (may_be_new && quality->is_ordered) js_note_new_key(js, quality);
    if (js->is_silent || !is_ranked(js, quality)) return;
    if (!may_be_new && !(value->mask & MAY_BE_UNDEFINED)) return;
    Variable *rank = rank_of(js, quality), *last = own_variable(js, "last rank", "Q", 0);
    Expr *given = js_emit_number(js, early_rank(js, quality));
    StmtList first = {0};
    if (js_index_of_key(quality->name) < 0) {
        Expr *next = compare(js, last, EXPR_ADD, 1);
        tree_set(js->ast, &first, last, next, js->at.place);
        given = js_emit_either(js, is_unset(js, quality), js_emit_read(js, last), given);
    }
    tree_set(js->ast, &first, rank, given, js->at.place);
    tree_if(js->ast, js->at.block, compare(js, rank, EXPR_EQUAL, 0), first.first, NULL,
            js->at.place);
}

void js_delete_quality(JsCompiler *js, Cell *quality) {
    const DryQuality *file = quality->file;
    if (file && (file->min.is_given || file->max.is_given || file->is_valid)) {
        g_autofree char *name = g_strconcat("deleted ", quality->name, NULL);
        quality->was_deleted = cells_get(js, &js->globals, CELL_GLOBAL, name);
        cell_write(js, quality->was_deleted, js_term_boolean(js, true));
    }
    js->at.deleted = quality;
    cell_write(js, quality, js_term_undefined(js));
    js->at.deleted = NULL;
    if (is_ranked(js, quality)) js_emit_set(js, rank_of(js, quality), js_emit_number(js, 0));
}

bool js_reject_if_lost(JsCompiler *js, const DryLost *lost, const char *name) {
    if (!js_is_lost(lost, name)) return false;
    js_reject(js, "a loop over Q that meets the left-out quality \"%s\"", name);
    return true;
}

/* ---- lists of keys ---- */

KeyList *key_list_at(JsCompiler *js, const JsNode *node) {
    for (guint i = 0; i < js->key_lists->len; i++)
        if (((KeyList *)js->key_lists->pdata[i])->node == node) return js->key_lists->pdata[i];
    KeyList *list = ARENA_NEW(js->u->arena, KeyList);
    *list = (KeyList){node, (int)js->key_lists->len, g_hash_table_new(NULL, NULL), false};
    g_ptr_array_add(js->owned_tables, list->keys);
    g_ptr_array_add(js->key_lists, list);
    return list;
}

void key_list_needs(JsCompiler *js, KeyList *list, Cell *quality, bool in_order) {
    g_hash_table_add(list->keys, quality);
    set_flag(js, quality, &quality->is_asked_for);
    if (in_order) set_flag(js, quality, &quality->is_ordered);
}

static Variable *listed_rank(JsCompiler *js, const KeyList *list, const Cell *quality) {
    return own_variable(js, "listed rank", quality->name, list->number);
}

void key_list_fill(JsCompiler *js, const KeyList *list) {
    for (guint i = 0; i < js->qualities.list->len; i++) {
        Cell *quality = js->qualities.list->pdata[i];
        if (!g_hash_table_contains(list->keys, quality)) continue;
        Term is_there = js_has_quality(js, quality);
        if (js->is_silent) continue;
        Expr *rank = js_emit_number(js, early_rank(js, quality));
        if (quality->is_ordered)
            rank = js_emit_either(js, compare(js, rank_of(js, quality), EXPR_UNEQUAL, 0),
                                  js_emit_read(js, rank_of(js, quality)), rank);
        js_emit_set(
            js, listed_rank(js, list, quality),
            js_emit_either(js, js_term_bit(js, is_there), rank, js_emit_number(js, ABSENT)));
    }
}

static bool any_holds(JsCompiler *js, const GPtrArray *cells, const Atom *atom) {
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        if (cell != js->at.overwritten && kinds_have(cell_kinds(js, cell), atom)) return true;
    }
    return false;
}

Term js_list_qualities(JsCompiler *js, const JsNode *call) {
    KeyList *list = key_list_at(js, call);
    const Atom *atom = atom_like(
        js->u, (Atom){.kind = ATOM_PART, .part = PART_QUALITY_NAMES, .number = list->number});
    list->is_overwritten |=
        any_holds(js, js->roots, atom) || any_holds(js, js->at.piece->locals.list, atom);
    key_list_fill(js, list);
    return js_term_of(atom);
}

KeyList *key_list_of(JsCompiler *js, const JsNode *node, Term term) {
    const Atom *atom = term.constant;
    if (!atom || atom->kind != ATOM_PART || atom->part != PART_QUALITY_NAMES) return NULL;
    KeyList *list = js->key_lists->pdata[(int)atom->number];
    if (list->is_overwritten && node != list->node && js->is_settled)
        js_reject(js, "a list of the qualities that is kept while another is made at its place");
    return list;
}

Term key_list_has(JsCompiler *js, const KeyList *list, const Cell *quality) {
    return js_term_test(js, compare(js, listed_rank(js, list, quality), EXPR_LESS, ABSENT));
}

/* ---- going through a list in order ---- */

static Variable *next_rank(JsCompiler *js, const KeyList *list) {
    g_autofree char *whose = g_strdup_printf("list %d at depth", list->number);
    return own_variable(js, "next rank", whose, js->at.loop_depth);
}

void key_list_start(JsCompiler *js, const KeyList *list) {
    js_emit_set(js, next_rank(js, list), js_emit_number(js, FIRST_WHOLE_NUMBER));
}

Term key_list_skip_gap(JsCompiler *js, const KeyList *list, const GPtrArray *keys) {
    Variable *next = next_rank(js, list), *least = own_variable(js, "least rank", "Q", 0);
    js_emit_set(js, least, js_emit_number(js, ABSENT));
    for (guint i = 0; i < keys->len && !js->is_silent; i++) {
        Expr *rank = js_emit_read(js, listed_rank(js, list, keys->pdata[i]));
        Expr *is_least =
            js_emit_logic(js, EXPR_AND, js_emit_logic(js, EXPR_LESS, rank, js_emit_read(js, least)),
                          js_emit_logic(js, EXPR_AT_LEAST, rank, js_emit_read(js, next)));
        js_emit_set(js, least, js_emit_either(js, is_least, rank, js_emit_read(js, least)));
    }
    js_emit_set(js, next, js_emit_read(js, least));
    return js_term_test(js, compare(js, next, EXPR_AT_LEAST, ABSENT));
}

Term key_list_is_next(JsCompiler *js, const KeyList *list, const Cell *quality) {
    return js_term_test(js, js_emit_logic(js, EXPR_EQUAL, js_emit_read(js, next_rank(js, list)),
                                          js_emit_read(js, listed_rank(js, list, quality))));
}

void key_list_pass(JsCompiler *js, const KeyList *list, const Cell *quality) {
    Variable *next = next_rank(js, list);
    js_emit_set(js, next,
                js_emit_either(js, key_list_is_next(js, list, quality).expr,
                               compare(js, next, EXPR_ADD, 1), js_emit_read(js, next)));
}
