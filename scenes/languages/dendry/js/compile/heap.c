/* Gives arrays and objects their cells, by allocation site. A site reuses an instance that nothing
 * can still reach. Where that cannot be told beforehand, the site has a pool with one instance more
 * than there are cells to hold one, and play searches it for an instance that none of them holds.
 */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "model/limits.h"

/* Rows that even the longest literal has to spare. */
enum { SPARE_ROWS = 16 };

typedef struct {
    int first_id; /* its instances' ids follow one another */
    GPtrArray *instances;
    bool is_pooled;
    Variable *cursor; /* the instance that was last taken from the pool */
} Site;

typedef struct {
    AtomKind kind;
    int count;
    const Term *keys, *values;
} Contents;

Cell *instance_row(JsCompiler *js, Instance *array, int index) {
    while ((int)array->cells.list->len <= index)
        g_ptr_array_add(array->cells.list, cell_new(js, CELL_MEMBER, "member", js->u->nothing));
    return array->cells.list->pdata[index];
}

Cell *instance_field(JsCompiler *js, Instance *object, const char *key) {
    Cell *field = cells_get(js, &object->cells, CELL_MEMBER, key);
    if (!field->rank) field->rank = cell_new(js, CELL_MEMBER, "rank", atom_number(js->u, 0)->alone);
    return field;
}

void instance_put(JsCompiler *js, Instance *object, const char *key, Term value) {
    Cell *field = instance_field(js, object, key);
    cell_write(js, field, value);
    if (js->at.is_dead || !object->is_walked) return;
    Join present = join_open(js);
    js_leave_if(js, js_term_truth(js, cell_read(js, field->rank)), &present);
    Term rank = js_binary(js, "+", cell_read(js, object->length), js_term_number(js, 1));
    cell_write(js, field->rank, rank);
    cell_write(js, object->length, rank);
    join_close(js, &present);
}

void instance_walked(JsCompiler *js, Instance *object) {
    js->has_grown |= !object->is_walked;
    object->is_walked = true;
}

static Instance *add_instance(JsCompiler *js, Site *site, const Contents *contents) {
    Instance *instance = ARENA_NEW(js->u->arena, Instance);
    int id = site->first_id + (int)site->instances->len;
    instance->atom =
        atom_like(js->u, (Atom){.kind = contents->kind, .id = id, .instance = instance});
    instance->length = cell_new(js, contents->kind == ATOM_ARRAY ? CELL_LENGTH : CELL_MEMBER,
                                "length", js->u->nothing);
    instance->capacity = MAX(contents->count + SPARE_ROWS, js->longest_array);
    cells_init(js, &instance->cells);
    /* A field that the literal sets is never unset, unless something makes it so. */
    for (int i = 0; contents->kind == ATOM_OBJECT && i < contents->count; i++) {
        const Atom *key = contents->keys[i].constant;
        if (!key || key->kind != ATOM_STRING) continue;
        Cell *field = instance_field(js, instance, key->text);
        field->all = field->rank->all = js->u->nothing;
    }
    g_ptr_array_add(site->instances, instance);
    return instance;
}

static void fill_array(JsCompiler *js, Instance *array, const Contents *contents) {
    for (int i = 0; i < contents->count; i++)
        cell_write(js, instance_row(js, array, i), contents->values[i]);
    for (guint i = (guint)contents->count; i < array->cells.list->len; i++)
        cell_assume(js, array->cells.list->pdata[i], js->u->nothing);
    cell_write(js, array->length, js_term_number(js, contents->count));
}

static void fill_object(JsCompiler *js, Instance *object, const Contents *contents) {
    GPtrArray *fields = object->cells.list;
    int64_t stamp = ++js->stamps;
    int ranks = 0, known = 0;
    for (; known < contents->count; known++) {
        const Atom *key = contents->keys[known].constant;
        if (!key || key->kind != ATOM_STRING) break;
        Cell *field = instance_field(js, object, key->text);
        cell_write(js, field, contents->values[known]);
        if (field->filled != stamp) cell_write(js, field->rank, js_term_number(js, ++ranks));
        field->filled = stamp;
    }
    for (guint i = 0; i < fields->len; i++) {
        Cell *field = fields->pdata[i];
        if (field->filled == stamp) continue;
        cell_write(js, field, js_term_undefined(js));
        cell_write(js, field->rank, js_term_number(js, 0));
    }
    cell_write(js, object->length, js_term_number(js, ranks));
    for (; known < contents->count; known++)
        js_put(js, js_term_of(object->atom), contents->keys[known], contents->values[known]);
}

static Term fill(JsCompiler *js, Term one, void *context) {
    Instance *instance = one.constant->instance;
    instance->made_in = js->at.run;
    if (one.constant->kind == ATOM_ARRAY)
        fill_array(js, instance, context);
    else
        fill_object(js, instance, context);
    return js_term_undefined(js);
}

/* Stamps the instances that may be reachable, and lists the cells that may hold one of a site's. */
static GPtrArray *find_holders(JsCompiler *js, const Site *site, int64_t stamp) {
    GPtrArray *holders = g_ptr_array_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, js->roots);
    g_ptr_array_add(waiting, js->at.piece->locals.list);
    for (guint next = 0; next < waiting->len; next++) {
        const GPtrArray *cells = waiting->pdata[next];
        for (guint i = 0; i < cells->len; i++) {
            Cell *cell = cells->pdata[i];
            const Kinds *kinds = cell_kinds(js, cell);
            if (!(kinds->mask & (MAY_BE_INSTANCE | 1 << ATOM_PART)) || cell == js->at.overwritten)
                continue;
            bool holds = false;
            for (int k = 0; k < kinds->count; k++) {
                Instance *instance = kinds->atoms[k]->instance;
                if (!instance) continue;
                holds |= (guint)(instance->atom->id - site->first_id) < site->instances->len;
                if (instance->stamp != stamp) g_ptr_array_add(waiting, instance->cells.list);
                instance->stamp = stamp;
            }
            if (holds) g_ptr_array_add(holders, cell);
        }
    }
    return holders;
}

static void emit_search(JsCompiler *js, Site *site, const GPtrArray *holders, const Kinds *pool) {
    if (!js->is_silent && !site->cursor) site->cursor = js_hidden_variable(js, "newest", pool);
    Term cursor = js_term_value(pool, js_emit_read(js, site->cursor));
    GPtrArray *tests = g_ptr_array_new();
    for (guint i = 0; i < holders->len; i++)
        g_ptr_array_add(
            tests, js_term_bit(js, js_binary(js, "===", cell_read(js, holders->pdata[i]), cursor)));
    Expr *is_held = js_emit_any(js, tests);
    const Variable *tries = js_temporary(js, js->at.temporaries++);
    if (js->is_silent) return;
    Ast *ast = js->ast;
    Place place = js->at.place;
    const char *again = js_new_label(js);
    js_emit_set(js, tries, js_emit_number(js, 0));
    tree_label(ast, js->at.block, again, place);
    Expr *last = js_emit_atom(js, pool->atoms[pool->count - 1]);
    Expr *next = js_emit_float(js, FLOAT_ADD, cursor.expr, js_emit_number(js, REFERENCE_STEP));
    js_emit_set(js, site->cursor,
                js_emit_either(js, js_emit_logic(js, EXPR_LESS, cursor.expr, last), next,
                               js_emit_atom(js, pool->atoms[0])));
    StmtList held = {0}, retry = {0};
    Expr *tried = js_emit_read(js, tries);
    tree_set(ast, &held, tries, js_emit_float(js, FLOAT_ADD, tried, js_emit_number(js, 1)), place);
    tree_jump(ast, &retry, NULL, again, place);
    tree_if(ast, &held, js_emit_logic(js, EXPR_LESS, tried, js_emit_number(js, pool->count)),
            retry.first, NULL, place);
    g_autofree char *message = g_strdup_printf(
        "more than %d of the arrays or objects made here are in use at once", LIMIT_JS_INSTANCES);
    tree_fault(ast, &held, message, place);
    tree_if(ast, js->at.block, is_held, held.first, NULL, place);
}

static Term take_from_pool(JsCompiler *js, Site *site, const GPtrArray *holders,
                           const Contents *contents) {
    while (!js->is_settled && site->instances->len < MIN(holders->len + 1, LIMIT_JS_INSTANCES))
        add_instance(js, site, contents);
    GPtrArray *atoms = g_ptr_array_new();
    for (guint i = 0; i < site->instances->len; i++) {
        const Instance *instance = site->instances->pdata[i];
        g_assert(instance);
        g_ptr_array_add(atoms, (gpointer)instance->atom);
    }
    const Kinds *pool = kinds_of(js->u, atoms);
    emit_search(js, site, holders, pool);
    return js_term_value(pool, js_emit_read(js, site->cursor));
}

/* NULL if play must find one. */
static Instance *take_known(JsCompiler *js, Site *site, int64_t stamp, const Contents *contents) {
    if (site->is_pooled) return NULL;
    bool all_are_new = !js->at.open_loops && site->instances->len < LIMIT_JS_INSTANCES;
    for (guint i = 0; i < site->instances->len; i++) {
        Instance *instance = site->instances->pdata[i];
        if (instance->stamp != stamp) return instance;
        all_are_new &= instance->made_in == js->at.run;
    }
    if (all_are_new) return add_instance(js, site, contents);
    site->is_pooled = js->has_grown = true;
    return NULL;
}

Term js_allocate(JsCompiler *js, const JsNode *node, AtomKind kind, int count, const Term *keys,
                 const Term *values) {
    if (js->at.is_dead) return js_term_undefined(js);
    Contents contents = {kind, count, keys, values};
    Site *site = g_hash_table_lookup(js->sites, node);
    if (!site) {
        site = ARENA_NEW(js->u->arena, Site);
        *site = (Site){.first_id = js->u->next_id, .instances = g_ptr_array_new()};
        js->u->next_id += LIMIT_JS_INSTANCES;
        g_ptr_array_add(js->owned_lists, site->instances);
        g_hash_table_insert(js->sites, (gpointer)node, site);
        add_instance(js, site, &contents);
    }
    int64_t stamp = ++js->stamps;
    g_autoptr(GPtrArray) holders = find_holders(js, site, stamp);
    const Instance *known =
        holders->len ? take_known(js, site, stamp, &contents) : site->instances->pdata[0];
    Term made = known ? js_term_of(known->atom) : take_from_pool(js, site, holders, &contents);
    js->at.is_filling = true;
    js_choose(js, made, fill, &contents);
    js->at.is_filling = false;
    return made;
}
