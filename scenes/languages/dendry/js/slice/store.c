/* The abstract store: the objects, cells and variables that a run reads and writes, and the edges
 * that each reading and writing adds to the graph. */
#include "scenes/languages/dendry/js/slice/definitions.h"
#include "scenes/languages/dendry/js/slice/slicer.h"

/* A cell whose strings have changed in this many runs is probably built up in a loop. */
enum { CHANGES_BEFORE_WIDENING = 5 };

Link *slicer_link(Slicer *s, void *item, Link *next) {
    Link *link = ARENA_NEW(s->arena, Link);
    *link = (Link){item, next};
    return link;
}

Vertex *slicer_vertex(Slicer *s) {
    Vertex *vertex = ARENA_NEW(s->arena, Vertex);
    g_ptr_array_add(s->vertices, vertex);
    return vertex;
}

void slicer_need(Slicer *s, Vertex *vertex, Vertex *needed) {
    if (!s->is_recording || !vertex || !needed) return;
    vertex->needs = slicer_link(s, needed, vertex->needs);
    needed->needed_by = slicer_link(s, vertex, needed->needed_by);
}

Possible slicer_either(Slicer *s, Possible one, Possible other) {
    return (Possible){one.flags | other.flags, strings_union(s->sets, one.strings, other.strings),
                      sets_union(s->sets, one.objects, other.objects)};
}

Possible slicer_string(Slicer *s, const char *pattern, int flags) {
    return (Possible){flags, strings_of(s->sets, pattern), 0};
}

Set slicer_as_strings(Slicer *s, Possible value) {
    if (value.objects || value.flags & MAY_BE_FOREIGN) return strings_of(s->sets, ANY_TEXT);
    static const struct {
        int flag;
        const char *text;
    } WORDS[] = {{MAY_BE_NUMBER, ANY_NUMBER},
                 {MAY_BE_BOOLEAN, "true"},
                 {MAY_BE_BOOLEAN, "false"},
                 {MAY_BE_NOTHING, "null"},
                 {MAY_BE_NOTHING, "undefined"}};
    Set strings = value.strings;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (value.flags & WORDS[i].flag)
            strings = strings_union(s->sets, strings, strings_of(s->sets, WORDS[i].text));
    /* What nothing sets is undefined. Earlier runs may just not have met the setting yet. */
    return strings || !s->has_settled ? strings : strings_of(s->sets, "undefined");
}

Possible slicer_foreign(Slicer *s, const JsNode *node) {
    if (s->user && !s->user->foreign) s->user->foreign = node;
    return (Possible){.flags = MAY_BE_FOREIGN};
}

/* ---- cells ---- */

static Cell *cell_new(Slicer *s, const char *key) {
    Cell *cell = ARENA_NEW(s->arena, Cell);
    cell->vertex = slicer_vertex(s);
    cell->key = key;
    return cell;
}

static void add_reader(Slicer *s, Link **readers) {
    if (!s->is_recording && (!*readers || (*readers)->item != s->code))
        *readers = slicer_link(s, s->code, *readers);
}

/* Each of them adds itself again when it runs. */
static void wake(Slicer *s, Link **readers) {
    for (; *readers; *readers = (*readers)->next) g_hash_table_add(s->stale, (*readers)->item);
}

static Vertex *presence_of(Slicer *s, Cell *cell) {
    if (!cell->presence) cell->presence = slicer_vertex(s);
    return cell->presence;
}

static Possible read_cell(Slicer *s, Cell *cell, Possible so_far) {
    add_reader(s, &cell->readers);
    slicer_need(s, s->user, s->reads_presence ? presence_of(s, cell) : cell->vertex);
    return slicer_either(s, so_far, cell->value);
}

/* True if its value has grown. */
static bool write_cell(Slicer *s, Cell *cell, Possible value) {
    slicer_need(s, cell->vertex, s->user);
    if (s->is_recording)
        slicer_need(s, presence_of(s, cell), s->is_setting && s->setter ? s->setter : s->user);
    cell->may_be_unset |=
        s->is_setting &&
        (s->sets_unset || (s->statement && !s->setter && value.flags & MAY_BE_NOTHING));
    cell->is_rewritten |= s->is_setting;
    if (s->hook && s->user) {
        SidebarWrite *write = ARENA_NEW(s->arena, SidebarWrite);
        *write = (SidebarWrite){s->hook, cell, s->place};
        s->sidebar_writes = slicer_link(s, write, s->sidebar_writes);
    }
    if (s->is_recording && (value.flags & (MAY_BE_BUILT | MAY_BE_NUMBER)) == MAY_BE_BUILT)
        cell->is_given_built_string = true;
    Possible old = cell->value, grown = slicer_either(s, old, value);
    if (grown.strings != old.strings && cell->last_change != s->run) {
        cell->last_change = s->run;
        if (++cell->changes > CHANGES_BEFORE_WIDENING)
            grown.strings = strings_of(s->sets, ANY_TEXT);
    }
    cell->value = grown;
    if (grown.flags == old.flags && grown.strings == old.strings && grown.objects == old.objects)
        return false;
    wake(s, &cell->readers);
    for (const Link *link = cell->overlapping; link; link = link->next)
        wake(s, &((Cell *)link->item)->readers);
    return true;
}

/* ---- objects ---- */

Possible slicer_object(Slicer *s, const JsNode *maker, bool is_array) {
    int32_t index = GPOINTER_TO_INT(g_hash_table_lookup(s->objects_by_node, maker));
    if (!index) {
        index = (int32_t)s->objects->len;
        Object *object = ARENA_NEW(s->arena, Object);
        *object = (Object){is_array, g_hash_table_new(NULL, NULL), .keys = slicer_vertex(s)};
        g_ptr_array_add(s->objects, object);
        if (maker) g_hash_table_insert(s->objects_by_node, (gpointer)maker, GINT_TO_POINTER(index));
    }
    return (Possible){.objects = sets_of(s->sets, index)};
}

/* The key is a member of a set of strings. */
static Cell *cell_at(Slicer *s, int32_t index, const char *key) {
    Object *object = s->objects->pdata[index];
    if (object->is_array && object->cells) return object->cells->item;
    Cell *cell = g_hash_table_lookup(object->cells_by_key, key);
    if (cell) return cell;
    cell = cell_new(s, key);
    if (index == QUALITIES) cell->vertex->quality = key;
    bool is_pattern = pattern_has_wildcard(key);
    for (Link *link = is_pattern ? object->cells : object->patterns; link; link = link->next) {
        Cell *other = link->item;
        if (!patterns_overlap(key, other->key)) continue;
        cell->overlapping = slicer_link(s, other, cell->overlapping);
        other->overlapping = slicer_link(s, cell, other->overlapping);
    }
    g_hash_table_insert(object->cells_by_key, (gpointer)key, cell);
    object->cells = slicer_link(s, cell, object->cells);
    if (is_pattern) object->patterns = slicer_link(s, cell, object->patterns);
    return cell;
}

Cell *slicer_cell(Slicer *s, int32_t object, const char *key) {
    return cell_at(s, object, strings_member(s->sets, strings_of(s->sets, key), 0));
}

static bool is_array(const Slicer *s, int32_t object) {
    return ((const Object *)s->objects->pdata[object])->is_array;
}

/* One key is as good as all for an array. */
static int count_keys(const Slicer *s, int32_t object, Set keys) {
    return is_array(s, object) ? keys != 0 : sets_size(s->sets, keys);
}

Possible slicer_read(Slicer *s, Set objects, Set keys) {
    Possible all = {0};
    for (int i = 0; i < sets_size(s->sets, objects); i++) {
        int32_t object = sets_member(s->sets, objects, i);
        Possible value = {0};
        for (int k = 0; k < count_keys(s, object, keys); k++) {
            Cell *cell = cell_at(s, object, strings_member(s->sets, keys, k));
            value = read_cell(s, cell, value);
            for (const Link *link = cell->overlapping; link; link = link->next)
                value = read_cell(s, link->item, value);
        }
        if (is_array(s, object) && keys == strings_of(s->sets, "length"))
            value = (Possible){.flags = MAY_BE_NUMBER};
        if (value.strings && object > GLOBALS) value.flags |= MAY_BE_LOOKED_UP;
        all = slicer_either(s, all, value);
    }
    return all;
}

static Possible read_if_kept(Slicer *s, Cell *cell, Possible so_far) {
    add_reader(s, &cell->readers);
    if (s->is_recording) {
        Vertex *optional = slicer_vertex(s);
        optional->is_optional = true;
        slicer_need(s, s->user, optional);
        slicer_need(s, optional, cell->vertex);
    }
    return slicer_either(s, so_far, cell->value);
}

Possible slicer_read_listed(Slicer *s, Set keys) {
    Possible value = {0};
    for (int k = 0; k < sets_size(s->sets, keys); k++) {
        Cell *cell = cell_at(s, QUALITIES, strings_member(s->sets, keys, k));
        value = read_if_kept(s, cell, value);
        for (const Link *link = cell->overlapping; link; link = link->next)
            value = read_if_kept(s, link->item, value);
    }
    return value;
}

void slicer_fill(Slicer *s, Set objects, Set keys, Possible value) {
    for (int i = 0; i < sets_size(s->sets, objects); i++) {
        int32_t object = sets_member(s->sets, objects, i);
        for (int k = 0; k < count_keys(s, object, keys); k++)
            if (write_cell(s, cell_at(s, object, strings_member(s->sets, keys, k)), value))
                wake(s, &((Object *)s->objects->pdata[object])->readers);
    }
}

void slicer_write(Slicer *s, Set objects, Set keys, Possible value) {
    slicer_fill(s, objects, keys, value);
    for (int i = 0; i < sets_size(s->sets, objects); i++) {
        int32_t object = sets_member(s->sets, objects, i);
        /* A walk over all the qualities meets only those that are kept for other reasons. */
        if (object != QUALITIES)
            slicer_need(s, ((Object *)s->objects->pdata[object])->keys, s->user);
    }
}

Possible slicer_read_elements(Slicer *s, Possible container) {
    Possible value = slicer_read(s, container.objects, strings_of(s->sets, ANY_TEXT));
    if (container.strings) value = slicer_either(s, value, slicer_string(s, ANY_TEXT, 0));
    if (container.flags & MAY_BE_ENGINE_PART)
        value = slicer_either(s, value, slicer_engine_part(s));
    value.flags |= container.flags & MAY_BE_FOREIGN;
    return value;
}

void slicer_write_elements(Slicer *s, Possible container, Possible value) {
    slicer_write(s, container.objects, strings_of(s->sets, ANY_TEXT), value);
}

void slicer_read_deeply(Slicer *s, Possible value) {
    for (Set seen = 0; value.objects != seen;) {
        seen = value.objects;
        value = slicer_either(s, value, slicer_read_elements(s, value));
    }
}

Possible slicer_read_keys(Slicer *s, Possible container) {
    Possible keys = {MAY_BE_LOOKED_UP | (container.flags & MAY_BE_FOREIGN), 0, 0};
    bool is_any = container.strings || container.flags & MAY_BE_ENGINE_PART;
    for (int i = 0; i < sets_size(s->sets, container.objects); i++) {
        int32_t index = sets_member(s->sets, container.objects, i);
        Object *object = s->objects->pdata[index];
        if (index != QUALITIES) add_reader(s, &object->readers);
        slicer_need(s, s->user, object->keys);
        is_any = is_any || index == QUALITIES;
        if (index == QUALITIES) keys.flags |= MAY_BE_LISTED;
        for (const Link *link = object->cells; link && !is_any; link = link->next) {
            const Cell *cell = link->item;
            if (!cell->value.flags && !cell->value.strings && !cell->value.objects) continue;
            Set key = strings_of(s->sets, object->is_array ? ANY_NUMBER : cell->key);
            keys.strings = strings_union(s->sets, keys.strings, key);
        }
    }
    if (is_any) keys.strings = strings_of(s->sets, ANY_TEXT);
    return keys;
}

/* ---- variables ---- */

static Cell *defined_at(Slicer *s, const JsNode *target) {
    Cell *cell = g_hash_table_lookup(s->variables, target);
    if (cell) return cell;
    cell = cell_new(s, target->text);
    g_hash_table_insert(s->variables, (gpointer)target, cell);
    return cell;
}

Possible slicer_read_variable(Slicer *s, const JsNode *name) {
    static const Definition FROM_BEFORE = {0};
    const Definition *definition = g_hash_table_lookup(s->reaching, name);
    Possible value = {0};
    for (definition = definition ? definition : &FROM_BEFORE; definition;
         definition = definition->next)
        value = read_cell(s,
                          definition->target ? defined_at(s, definition->target)
                                             : slicer_cell(s, GLOBALS, name->text),
                          value);
    return value;
}

void slicer_write_variable(Slicer *s, const JsNode *name, Possible value) {
    write_cell(s, defined_at(s, name), value);
    if (!js_name_is_local(name->text) || g_hash_table_contains(s->assigned, name->text))
        write_cell(s, slicer_cell(s, GLOBALS, name->text), value);
}
