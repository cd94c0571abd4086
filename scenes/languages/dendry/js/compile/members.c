/* Reads, writes, tests and deletes members: of Q, arrays, objects and strings. An access becomes a
 * choice of owner and then a choice of key, so that each arm deals with one fixed cell. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

/* A choice among this many keys is hardly longer than the code that would run a shared one. */
enum { FEW_KEYS = 16 };

typedef enum { ACCESS_GET, ACCESS_PUT, ACCESS_HAS, ACCESS_DELETE } AccessKind;

typedef struct {
    AccessKind kind;
    Term key, value;
    const Atom *owner;
    int index;
} Access;

int js_index_of_key(const char *key) {
    size_t length = strlen(key);
    if (!length || length > 9 || strspn(key, G_CSET_DIGITS) != length || (*key == '0' && key[1]))
        return -1;
    return (int)g_ascii_strtoll(key, NULL, 10);
}

static bool is_qualities(const Atom *atom) {
    return atom->kind == ATOM_PART && atom->part == PART_QUALITIES;
}

static Term access_quality(JsCompiler *js, const Access *access, const char *key) {
    Cell *cell = access->kind == ACCESS_PUT && !js->at.keeps_keys ? cell_of_quality(js, key)
                                                                  : cells_find(&js->qualities, key);
    Term nothing = js_term_undefined(js);
    switch (access->kind) {
    case ACCESS_GET:
        if (js_reject_if_lost(js, js->game->lost_values, key)) return nothing;
        return cell ? cell_read(js, cell) : nothing;
    case ACCESS_HAS: return cell ? js_has_quality(js, cell) : js_term_boolean(js, false);
    case ACCESS_PUT:
        if (cell) cell_write(js, cell, access->value);
        break;
    case ACCESS_DELETE:
        if (cell) js_delete_quality(js, cell);
    }
    return nothing;
}

static Term access_field(JsCompiler *js, const Access *access, const char *key) {
    Instance *object = access->owner->instance;
    Cell *field = cells_find(&object->cells, key);
    switch (access->kind) {
    case ACCESS_GET: return field ? cell_read(js, field) : js_term_undefined(js);
    case ACCESS_PUT: instance_put(js, object, key, access->value); break;
    case ACCESS_HAS:
        instance_walked(js, object);
        return field ? js_term_truth(js, cell_read(js, field->rank)) : js_term_boolean(js, false);
    case ACCESS_DELETE:
        if (field) cell_write(js, field, js_term_undefined(js));
        if (field) cell_write(js, field->rank, js_term_number(js, 0));
    }
    return js_term_undefined(js);
}

static Term missing(JsCompiler *js, const Access *access) {
    if (access->kind == ACCESS_PUT)
        return js_fault(js, "this key is none of those that the game was found to build");
    return access->kind == ACCESS_HAS ? js_term_boolean(js, false) : js_term_undefined(js);
}

static Term named_arm(JsCompiler *js, Term key, void *context) {
    const Access *access = context;
    const Atom *name = key.constant ? atom_as_string(js->u, key.constant) : NULL;
    if (!name || name->kind != ATOM_STRING) return missing(js, access);
    if (access->owner->kind == ATOM_OBJECT) return access_field(js, access, name->text);
    if (is_qualities(access->owner)) return access_quality(js, access, name->text);
    bool writes = access->kind == ACCESS_PUT || access->kind == ACCESS_DELETE;
    js_note_use(js, js->engine, writes);
    if (writes) {
        js_engine_put(js, access->owner, name->text, access->value);
        return js_term_undefined(js);
    }
    Term value = js_engine_get(js, access->owner, name->text);
    return access->kind == ACCESS_HAS ? js_term_is_among(js, value, ~MAY_BE_UNDEFINED) : value;
}

static void add_numbered(JsCompiler *js, GPtrArray *keys, const char *pattern) {
    for (int number = 0; number < js->key_numbers; number++) {
        g_autoptr(GString) key = g_string_new(pattern);
        g_autofree char *digits = g_strdup_printf("%d", number);
        g_string_replace(key, WILDCARD, digits, 0);
        g_ptr_array_add(keys, (gpointer)atom_string(js->u, key->str));
    }
}

/* A vague key may be any that exists and fits it. A write may also make one with a small number. */
static Term spelt_out(JsCompiler *js, const Access *access) {
    Universe *u = js->u;
    Term key = access->key;
    const Atom *owner = access->owner;
    const GPtrArray *cells = owner->kind == ATOM_OBJECT ? owner->instance->cells.list
                             : is_qualities(owner)      ? js->qualities.list
                                                        : NULL;
    int existing = cells ? (int)cells->len : js->game->scene_count;
    GPtrArray *keys = g_ptr_array_new();
    for (int i = 0; i < key.kinds->count; i++) {
        const Atom *name = atom_as_string(u, key.kinds->atoms[i]);
        g_ptr_array_add(keys, (gpointer)name);
        if (name->kind == ATOM_STRING) continue;
        if (name->kind == ATOM_PATTERN && access->kind == ACCESS_PUT)
            add_numbered(js, keys, name->text);
        for (int k = 0; k < existing; k++) {
            const char *text = cells ? ((Cell *)cells->pdata[k])->name : js->game->scenes[k]->id;
            if (atom_matches(name, text)) g_ptr_array_add(keys, (gpointer)atom_string(u, text));
        }
    }
    Expr *text = js_term_expr(js, key);
    if (!kinds_within(key.kinds, MAY_BE_STRING)) text = js_emit_op(js, JS_TO_STRING, text, NULL);
    return js_term_kept(js, js_term_value(kinds_of(u, keys), text));
}

static Term row_arm(JsCompiler *js, Term is_within, void *context) {
    const Access *access = context;
    if (is_within.constant != js->u->yes) return js_term_undefined(js);
    return cell_read(js, instance_row(js, access->owner->instance, access->index));
}

/* Unsets the rows from the present length up to `index`. */
static Term resize_arm(JsCompiler *js, Term length, void *context) {
    const Access *access = context;
    Instance *array = access->owner->instance;
    int before = (int)length.constant->number;
    for (int gap = before; gap < access->index; gap++)
        cell_write(js, instance_row(js, array, gap), js_term_undefined(js));
    return js_term_undefined(js);
}

static Term set_length_arm(JsCompiler *js, Term length, void *context) {
    Access *access = context;
    Instance *array = access->owner->instance;
    if (!length.constant || length.constant->kind != ATOM_NUMBER || length.constant->number < 0 ||
        length.constant->number > array->capacity)
        return js_too_long(js, array);
    access->index = (int)length.constant->number;
    if (access->value.constant) js_choose(js, cell_read(js, array->length), resize_arm, access);
    cell_write(js, array->length, length);
    return js_term_undefined(js);
}

/* A number that is known only in play, as one of the whole numbers below `end`, or else vague. */
static Term as_index(JsCompiler *js, Term key, int end) {
    if (key.constant || !(key.kinds->mask & MAY_BE_VAGUE)) return key;
    GPtrArray *atoms = g_ptr_array_new();
    g_ptr_array_add(atoms, (gpointer)js->u->any_number);
    for (int i = 0; i < end; i++) g_ptr_array_add(atoms, (gpointer)atom_number(js->u, i));
    return js_term_kept(
        js, js_term_value(kinds_of(js->u, atoms), js_term_expr(js, js_term_numeric(js, key))));
}

static void put_row(JsCompiler *js, Access *access) {
    Instance *array = access->owner->instance;
    Term index = js_term_number(js, access->index);
    cell_write(js, instance_row(js, array, access->index), access->value);
    if (js->at.is_dead || js->at.stays_within) return;
    Join within = join_open(js);
    js_leave_if(js, js_binary(js, "<", index, cell_read(js, array->length)), &within);
    if (access->key.constant) {
        js_choose(js, cell_read(js, array->length), resize_arm, access);
    } else if (!js->at.is_dead) {
        Join next = join_open(js);
        js_leave_if(js, js_binary(js, "<=", index, cell_read(js, array->length)), &next);
        js_fault(js, "this leaves a gap in an array");
        join_close(js, &next);
    }
    cell_write(js, array->length, js_term_number(js, access->index + 1));
    join_close(js, &within);
}

static Term indexed_arm(JsCompiler *js, Term key, void *context) {
    Access access = *(Access *)context;
    Instance *array = access.owner->instance;
    const char *name = key.constant ? atom_as_string(js->u, key.constant)->text : NULL;
    if (!g_strcmp0(name, "length")) {
        if (access.kind == ACCESS_GET) return cell_read(js, array->length);
        if (access.kind != ACCESS_PUT) return js_term_boolean(js, access.kind == ACCESS_HAS);
        int end = (int)cell_kinds(js, array->length)->greatest + 1;
        return js_choose(js, as_index(js, access.value, end), set_length_arm, &access);
    }
    access.index = name ? js_index_of_key(name) : -1;
    if (access.index < 0)
        return access.kind == ACCESS_PUT ? js_fault(js, "this is no index within the array")
                                         : missing(js, &access);
    if (access.kind == ACCESS_PUT) {
        if (access.index >= array->capacity) return js_too_long(js, array);
        put_row(js, &access);
        return js_term_undefined(js);
    }
    if (access.kind == ACCESS_DELETE) return js_reject(js, "delete on an array");
    Term is_within =
        js_binary(js, "<", js_term_number(js, access.index), cell_read(js, array->length));
    if (access.kind == ACCESS_HAS) return is_within;
    return js->at.stays_within && is_within.constant != js->u->no
               ? cell_read(js, instance_row(js, array, access.index))
               : js_choose(js, is_within, row_arm, &access);
}

static Term character_arm(JsCompiler *js, Term key, void *context) {
    const char *text = ((const Access *)context)->owner->text;
    const char *name = key.constant ? atom_as_string(js->u, key.constant)->text : NULL;
    glong length = g_utf8_strlen(text, -1);
    if (!g_strcmp0(name, "length")) return js_term_number(js, (double)length);
    int index = name ? js_index_of_key(name) : -1;
    if (index < 0 || index >= length) return js_term_undefined(js);
    g_autofree char *character = g_utf8_substring(text, index, index + 1);
    return js_term_string(js, character);
}

/* Every write of a quality is emitted, so code that knows nothing of its caller can read one. That
 * is not so of the other cells, which a write can meet through `is-valid` or a deleted limit. */
static bool can_share(const JsCompiler *js, const Access *access, Term key) {
    if (js->is_silent || js->at.is_dead || js->at.is_optional || js->at.is_logic ||
        !is_qualities(access->owner) || key.kinds->count <= FEW_KEYS)
        return false;
    if (access->kind == ACCESS_GET || access->kind == ACCESS_HAS) return true;
    for (int i = 0; i < key.kinds->count; i++) {
        const Atom *name = atom_as_string(js->u, key.kinds->atoms[i]);
        const Cell *cell =
            name->kind == ATOM_STRING ? cells_find(&js->qualities, name->text) : NULL;
        if (cell && (cell->was_deleted || (cell->file && cell->file->is_valid))) return false;
    }
    return true;
}

static Term owner_arm(JsCompiler *js, Term owner, void *context) {
    Access access = *(Access *)context;
    const Atom *atom = access.owner = owner.constant;
    /* A member that has no cell yet may get one, so even finding none is a look at the owner. */
    if (js->watch && atom && atom_is(atom, MAY_BE_REFERENCE)) js_note_use(js, atom, false);
    if (atom && atom->kind == ATOM_ARRAY) {
        double most = cell_kinds(js, atom->instance->length)->greatest;
        bool may_extend = access.kind == ACCESS_PUT && !js->at.stays_within;
        int end = most < 0 ? 0 : (int)most + may_extend;
        Term index = as_index(js, access.key, end), member;
        if (access.kind == ACCESS_GET && js_search_row(js, atom->instance, index, &member))
            return member;
        return js_choose(js, index, indexed_arm, &access);
    }
    if (atom && atom_is(atom, MAY_BE_REFERENCE)) {
        Term key = access.key.kinds->mask & MAY_BE_VAGUE ? spelt_out(js, &access) : access.key;
        if (!can_share(js, &access, key)) return js_choose(js, key, named_arm, &access);
        bool writes = access.kind == ACCESS_PUT || access.kind == ACCESS_DELETE;
        return js_choose_or_share(js, &(WideChoice){key, named_arm, &access, (int)access.kind,
                                                    writes ? &access.value : NULL});
    }
    if (access.kind == ACCESS_HAS) return js_throw(js);
    if (access.kind != ACCESS_GET || !(owner.kinds->mask & MAY_BE_STRING))
        return js_term_undefined(js);
    if (!atom) return js_fault(js, "this looks into a string that is made in play");
    return js_choose(js, as_index(js, access.key, (int)strlen(atom->text)), character_arm, &access);
}

static Term access_member(JsCompiler *js, Term owner, Access access) {
    owner = js_term_required(js, owner, ~MAY_BE_NULLISH);
    access.key = js_term_primitive(js, access.key);
    if (!owner.constant && !access.key.table) access.key = js_term_kept(js, access.key);
    if (access.kind == ACCESS_PUT && !(owner.constant && access.key.constant))
        access.value = js_term_kept(js, access.value);
    return js_choose(js, owner, owner_arm, &access);
}

Term js_get(JsCompiler *js, Term owner, Term key) {
    return access_member(js, owner, (Access){.kind = ACCESS_GET, .key = key});
}

void js_put(JsCompiler *js, Term owner, Term key, Term value) {
    access_member(js, owner, (Access){.kind = ACCESS_PUT, .key = key, .value = value});
}

void js_delete(JsCompiler *js, Term owner, Term key) {
    access_member(js, owner,
                  (Access){.kind = ACCESS_DELETE, .key = key, .value = js_term_undefined(js)});
}

Term js_has(JsCompiler *js, Term owner, Term key) {
    return access_member(js, owner, (Access){.kind = ACCESS_HAS, .key = key});
}

Term js_length(JsCompiler *js, Term owner) {
    return js_get(js, owner, js_term_string(js, "length"));
}

static Term append_arm(JsCompiler *js, Term length, void *context) {
    const Access *access = context;
    Instance *array = access->owner->instance;
    int index = (int)length.constant->number;
    if (index >= array->capacity) return js_too_long(js, array);
    cell_write(js, instance_row(js, array, index), access->value);
    cell_write(js, array->length, js_term_number(js, index + 1));
    return js_term_undefined(js);
}

static Term push_arm(JsCompiler *js, Term array, void *context) {
    Access *access = context;
    access->owner = array.constant;
    if (js_search_end(js, array.constant->instance, access->value)) return js_term_undefined(js);
    return js_choose(js, cell_read(js, array.constant->instance->length), append_arm, access);
}

void js_push(JsCompiler *js, Term array, Term value) {
    js_choose(js, array, push_arm, &(Access){.value = js_term_kept(js, value)});
}
