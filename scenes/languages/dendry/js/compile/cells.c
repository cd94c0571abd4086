/* Reads and writes cells. Each write adds to what the cell can ever hold, and sets what it holds
 * from there on, which is constant propagation. A write that play never looks at is not emitted. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

/* The rounds in which a cell may grow before it is widened. */
enum { LENGTH_GROWTHS = 2, STRING_GROWTHS = 12 };

void cells_init(JsCompiler *js, Cells *cells) {
    *cells = (Cells){g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    g_ptr_array_add(js->owned_tables, cells->by_name);
    g_ptr_array_add(js->owned_lists, cells->list);
}

Cell *cell_new(JsCompiler *js, CellRole role, const char *name, const Kinds *all) {
    Cell *cell = ARENA_NEW(js->u->arena, Cell);
    *cell = (Cell){
        .role = role, .name = arena_strdup(js->u->arena, name), .place = js->at.place, .all = all};
    js->cells++;
    js->has_grown = true;
    return cell;
}

Cell *cells_find(const Cells *cells, const char *name) {
    return g_hash_table_lookup(cells->by_name, name);
}

Cell *cells_get(JsCompiler *js, Cells *cells, CellRole role, const char *name) {
    Cell *cell = cells_find(cells, name);
    if (cell) return cell;
    cell = cell_new(js, role, name, js->u->undefined->alone);
    g_hash_table_insert(cells->by_name, (gpointer)cell->name, cell);
    g_ptr_array_add(cells->list, cell);
    return cell;
}

Cell *cell_of_quality(JsCompiler *js, const char *name) {
    Cell *cell = cells_get(js, &js->qualities, CELL_QUALITY, name);
    if (js->is_settled && cell->all == js->u->undefined->alone)
        cell->all = kinds_union(js->u, cell->all, js->u->any_number->alone);
    return cell;
}

Cell *cell_of_name(JsCompiler *js, const char *name) {
    return js->at.is_built_in || strchr(name, '#')
               ? cells_get(js, &js->at.piece->locals, CELL_LOCAL, name)
               : cells_get(js, &js->globals, CELL_GLOBAL, name);
}

/* Users cannot ask about an array, nor want a name that only a key left unset would build. */
static bool is_for_users(const Cell *cell) {
    if (cell->role != CELL_QUALITY || cell->all->mask & MAY_BE_REFERENCE) return false;
    return cell->is_named || !(strstr(cell->name, "undefined") || strstr(cell->name, "null"));
}

Variable *cell_variable(JsCompiler *js, Cell *cell) {
    if (js->is_silent || cell->variable) return cell->variable;
    if (!is_for_users(cell)) return cell->variable = js_hidden_variable(js, cell->name, cell->all);
    cell->variable = ast_variable(js->ast, cell->name, cell->place);
    if (kinds_within(cell->all, FLOAT_KINDS))
        variable_holds_floats(js->ast, cell->variable);
    else
        variable_holds_js_values(js->ast, cell->variable);
    return cell->variable;
}

const Kinds *cell_kinds(const JsCompiler *js, const Cell *cell) {
    if (cell->run == js->at.run) return cell->now;
    return cell->role == CELL_LOCAL ? js->u->undefined->alone : cell->all;
}

void cell_assume(JsCompiler *js, Cell *cell, const Kinds *kinds) {
    if (cell->run == js->at.run && cell->now == kinds) return;
    Change undo = {cell, cell->now, cell->run};
    g_array_append_val(js->trail, undo);
    cell->now = kinds;
    cell->run = js->at.run;
}

const Kinds *cell_widened(JsCompiler *js, const Cell *cell, const Kinds *before, const Kinds *grown,
                          bool strings_too) {
    Universe *u = js->u;
    if (cell->role == CELL_LENGTH) {
        double least = grown->least, most = grown->greatest;
        return kinds_range(u, least < before->least ? 0 : (int)least,
                           most > before->greatest ? MAX((int)most, js->longest_array) : (int)most);
    }
    if (before->mask & MAY_BE_NUMBER &&
        kinds_only(u, grown, MAY_BE_NUMBER) != kinds_only(u, before, MAY_BE_NUMBER))
        grown = kinds_union(u, grown, u->any_number->alone);
    if (strings_too && kinds_only(u, grown, MAY_BE_STRING) != kinds_only(u, before, MAY_BE_STRING))
        grown = kinds_union(u, grown, u->any_string->alone);
    return grown;
}

void cell_admit(JsCompiler *js, Cell *cell, const Kinds *kinds) {
    if (js->is_settled) return;
    /* A local is never read by what it can ever hold, so only its sorts of value matter. */
    if (cell->role == CELL_LOCAL && kinds_within(kinds, cell->all->mask)) return;
    const Kinds *grown = kinds_union(js->u, cell->all, kinds);
    if (grown == cell->all) return;
    if (cell->grew_in != js->round) cell->growths++;
    cell->grew_in = js->round;
    if (cell->growths > LENGTH_GROWTHS)
        grown = cell_widened(js, cell, cell->all, grown, cell->growths > STRING_GROWTHS);
    if ((cell->role == CELL_QUALITY || cell->role == CELL_GLOBAL) &&
        !(cell->all->mask & MAY_BE_REFERENCE) && grown->mask & MAY_BE_REFERENCE)
        g_ptr_array_add(js->roots, cell);
    cell->all = grown;
    js->has_grown |= cell->role != CELL_LOCAL;
}

Term cell_read(JsCompiler *js, Cell *cell) {
    if (js->watch) js_note_cell(js, cell, false);
    const Kinds *kinds = cell_kinds(js, cell);
    if (!kinds->count) return js_fault(js, "this reads past the end of an array");
    /* The user can start a quality at any value, so none is a constant until it is written. */
    bool is_open = cell->role == CELL_QUALITY && cell->run != js->at.run;
    if (kinds->count == 1 && !(kinds->mask & MAY_BE_VAGUE) && !is_open)
        return js_term_of(kinds->atoms[0]);
    cell->is_loaded = true;
    cell->needs_reset |= cell->role == CELL_LOCAL && kinds->mask & MAY_BE_UNDEFINED;
    return (Term){.kinds = kinds, .expr = js_emit_read(js, cell_variable(js, cell)), .cell = cell};
}

/* Every write of a quality is emitted here. */
static void emit_quality_write(JsCompiler *js, Cell *quality, Term value) {
    Expr *stored = js_term_expr(js, value);
    js_emit_set(js, cell_variable(js, quality), stored);
    if (!js->at.is_dead) js_watch_for_nan(js, quality, value, stored);
}

static void store(JsCompiler *js, Cell *cell, Term value) {
    if (js->at.is_dead) return;
    if (js->watch) js_note_cell(js, cell, true);
    if (cell->role == CELL_QUALITY) js_add_quality(js, cell, value.kinds);
    cell_admit(js, cell, value.kinds);
    if (!js->is_silent && cell->role == CELL_QUALITY)
        emit_quality_write(js, cell, value);
    else if (!js->is_silent && cell->is_loaded)
        js_emit_set(js, cell_variable(js, cell), js_term_expr(js, value));
    cell_assume(js, cell, value.kinds);
}

static Term bounded(JsCompiler *js, Term value, const char *beyond, DryNumber bound) {
    if (!bound.is_given) return value;
    Term limit = js_term_number(js, bound.value);
    value = js_term_kept(js, value);
    return js_select(js, js_binary(js, beyond, value, limit), limit, value);
}

static void store_within_limits(JsCompiler *js, Cell *cell, Term value) {
    const DryQuality *file = cell->file;
    if (file) value = bounded(js, bounded(js, value, "<", file->min), ">", file->max);
    if (!file || !file->is_valid || cell->is_validating || js->at.is_dead) {
        store(js, cell, value);
        return;
    }
    Term before = js_term_kept(js, cell_read(js, cell));
    store(js, cell, value);
    cell->is_validating = true;
    Term is_valid = js_run(js, file->is_valid, true, false, js_term_boolean(js, true));
    cell->is_validating = false;
    Join kept = join_open(js);
    js_leave_if(js, is_valid, &kept);
    store(js, cell, before);
    join_close(js, &kept);
}

/* The engine keeps a quality's limits in a setter, which `delete` removes for good. */
void cell_write(JsCompiler *js, Cell *cell, Term value) {
    if (!cell->was_deleted || js->at.is_dead) {
        store_within_limits(js, cell, value);
        return;
    }
    value = js_term_kept(js, value);
    Join done = join_open(js), limited = join_open(js);
    js_leave_if(js, js_term_is_among(js, cell_read(js, cell->was_deleted), MAY_BE_UNDEFINED),
                &limited);
    store(js, cell, value);
    join_jump(js, &done);
    join_close(js, &limited);
    if (!js->at.is_dead) store_within_limits(js, cell, value);
    join_close(js, &done);
}
