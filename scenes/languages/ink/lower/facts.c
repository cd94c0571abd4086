/* The pass before symbolic execution. It collects what the tree shows without following any
 * path: the order of objects, the targets of diverts, the values of literals, and the call graph
 * with its recursive functions. */
#include "scenes/languages/ink/lower/steps.h"

#include <string.h>

const InkObject *ink_landing(InkTarget target) {
    const InkContainer *container = target.container;
    g_assert(container);
    return container->count ? &container->content[target.index] : container->object;
}

const InkObject *ink_parameters(const InkObject *landing) {
    while (landing->kind == INK_CONTAINER && landing->container->count)
        landing = landing->container->content;
    return landing;
}

int32_t ink_parameter_count(const InkObject *landing) {
    landing = ink_parameters(landing);
    int32_t count = 0;
    while (landing->index >= 0 && landing->index + count < landing->parent->count &&
           landing[count].kind == INK_ASSIGN)
        count++;
    return count;
}

static DivertValue *ink_destination(Lowering *l, InkTarget target) {
    const InkObject *named = ink_landing(target);
    if (target.is_whole) named = target.container->object;
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(l->places, named));
    if (!position) {
        ink_facts(l, ink_landing(target))->is_target = true;
        DivertValue destination = {
            target,
            ink_place(l->operations, l->destinations->len, ink_target_path(l->story, target)),
            false};
        position = g_array_append_val(l->destinations, destination)->len;
        g_hash_table_insert(l->places, (gpointer)named, GUINT_TO_POINTER(position));
    }
    return &g_array_index(l->destinations, DivertValue, position - 1);
}

static const char *full_name(Lowering *l, const InkItem *item) {
    return arena_printf(l->arena, "%s.%s", item->list->name, item->name);
}

static Value list_value(Lowering *l, const InkList *list) {
    g_autofree const char **items = g_new(const char *, (gsize)list->count + 1);
    g_autofree const char **origins = g_new(const char *, (gsize)list->origin_count + 1);
    for (int32_t i = 0; i < list->count; i++) items[i] = full_name(l, list->items[i]);
    for (int32_t i = 0; i < list->origin_count; i++) origins[i] = list->origins[i]->name;
    Value value = value_number(0);
    ink_list(l->operations, items, (size_t)list->count, origins, (size_t)list->origin_count,
             &value);
    return value;
}

bool ink_literal(Lowering *l, const InkObject *object, Value *value) {
    switch (object->kind) {
    case INK_TEXT: *value = builder_text(l->compiler->builder, object->text); return true;
    case INK_INT: *value = value_number(object->integer); return true;
    case INK_BOOL: *value = value_truth(object->integer); return true;
    case INK_FLOAT: *value = value_single(object->real); return true;
    case INK_VOID: *value = VALUE_VOID; return true;
    case INK_LIST: *value = list_value(l, object->list); return true;
    case INK_TARGET: *value = ink_destination(l, object->target)->value; return true;
    case INK_VARIABLE:
        return !object->global && object->item &&
               ink_item(l->operations, full_name(l, object->item), value);
    default: return false;
    }
}

const InkObject *ink_fixed_string(Lowering *l, const InkObject *start, Value *value) {
    if (start->kind != INK_STRING_START) return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const InkObject *at = start + 1; at < start->parent->content + start->parent->count;
         at++) {
        if (ink_facts(l, at)->is_target) return NULL;
        if (at->kind == INK_STRING_END) {
            *value = builder_text(l->compiler->builder, text->str);
            return at;
        }
        if (at->kind != INK_TEXT || strchr(at->text, '\n')) return NULL;
        g_string_append(text, at->text);
    }
    return NULL;
}

static void put_in_order(Lowering *l, const InkContainer *container, int32_t *order) {
    ink_facts(l, container->object)->order = (*order)++;
    for (const InkObject *at = container->content; at < container->content + container->count; at++)
        if (at->kind == INK_CONTAINER)
            put_in_order(l, at->container, order);
        else
            ink_facts(l, at)->order = (*order)++;
    for (int32_t i = 0; i < container->named_count; i++)
        put_in_order(l, container->named[i], order);
}

/* A choice's texts are the first strings of the evaluation that ends just before it. */
static void mark_labels(Lowering *l, const InkObject *choice) {
    const InkObject *first = choice->parent->content;
    if (choice == first || choice[-1].kind != INK_EVAL_END) return;
    const InkObject *at = choice - 1;
    for (int depth = 0; depth || at->kind != INK_EVAL_START; at--) {
        depth += (at->kind == INK_STRING_END) - (at->kind == INK_STRING_START);
        if (at == first || (!depth && at->kind == INK_CHOICE)) return;
    }
    int labels = !!(choice->flags & INK_HAS_START_TEXT) + !!(choice->flags & INK_HAS_BRACKET_TEXT);
    for (int depth = 0; labels && at < choice; at++) {
        if (at->kind == INK_STRING_START && !depth) {
            ink_facts(l, at)->is_label = true;
            labels--;
        }
        depth += (at->kind == INK_STRING_START) - (at->kind == INK_STRING_END);
    }
}

/* What a tunnel's return takes from the stack, if that is plain to see. */
static const InkObject *returned_by(const InkObject *object) {
    return object->index >= 2 && object[-1].kind == INK_EVAL_END ? object - 2 : object;
}

static bool sets_return_target(const InkObject *target) {
    const InkObject *end = target->parent->content + target->parent->count, *next = target + 1;
    if (next < end && next->kind == INK_EVAL_END) next++;
    return next < end && next->kind == INK_ASSIGN && g_str_equal(next->text, "$r");
}

static void note_object(Lowering *l, const InkObject *object, bool *any_onward) {
    ObjectFacts *facts = ink_facts(l, object);
    facts->response = facts->passage = facts->offer = facts->condition = -1;
    if (object->target.container && object->kind != INK_COUNT && object->kind != INK_CALL)
        ink_facts(l, ink_landing(object->target))->is_target = true;
    if (object->kind == INK_CHOICE) mark_labels(l, object);
    if (object->kind == INK_TARGET && !sets_return_target(object))
        ink_destination(l, object->target);
    l->reads_turns |= object->kind == INK_TURN || object->kind == INK_TURNS_SINCE;
    if (object->kind == INK_RANDOM || object->kind == INK_LIST_RANDOM ||
        object->kind == INK_SHUFFLE_INDEX) {
        g_autofree char *stem = g_strconcat(ink_where(l, object), "/dice", NULL);
        g_autofree char *name = builder_numbered_id(l->compiler->builder, stem);
        facts->dice = arena_strdup(l->arena, name);
    }
    if (object->kind != INK_TUNNEL_RETURN) return;
    const InkObject *returned = returned_by(object);
    l->has_onward |= returned->kind != INK_VOID;
    if (returned->kind == INK_TARGET)
        ink_destination(l, returned->target)->is_onward = true;
    else
        *any_onward |= returned->kind != INK_VOID;
}

static bool is_within(const InkContainer *inner, const InkContainer *outer) {
    while (inner && inner != outer) inner = inner->parent;
    return inner;
}

/* The file does not mark a function that is only called through a variable. */
static bool could_be_function(const InkContainer *container, const InkContainer *whole) {
    for (const InkObject *at = container->content; at < container->content + container->count;
         at++) {
        if (at->kind == INK_CHOICE || at->kind == INK_DONE || at->kind == INK_END ||
            at->kind == INK_TUNNEL || at->kind == INK_TUNNEL_RETURN ||
            (at->kind == INK_DIVERT && !is_within(at->target.container, whole)) ||
            (at->kind == INK_CONTAINER && !could_be_function(at->container, whole)))
            return false;
    }
    for (int32_t i = 0; i < container->named_count; i++)
        if (!could_be_function(container->named[i], whole)) return false;
    return true;
}

Body *ink_body(Lowering *l, const InkContainer *function) {
    Body **body = function ? &l->containers[function->id].body : &(Body *){NULL};
    if (*body) return *body;
    *body = ARENA_NEW(l->arena, Body);
    (*body)->callees = g_ptr_array_new();
    (*body)->homes = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(l->bodies, *body);
    return *body;
}

static const InkContainer *called_by(const Lowering *l, const InkObject *object) {
    if (object->kind == INK_EXTERNAL)
        return l->assumed[object->external->id] ? NULL : object->external->fallback;
    return object->kind == INK_CALL ? object->target.container : NULL;
}

static void note_calls(Lowering *l, const InkObject *object, Body *caller, GPtrArray *by_variable) {
    const InkContainer *called = called_by(l, object);
    caller->size++;
    if (called)
        g_ptr_array_add(caller->callees, ink_body(l, called));
    else if (object->kind == INK_CALL)
        g_ptr_array_extend(caller->callees, by_variable, NULL, NULL);
    caller->calls = caller->callees->len;
}

static bool calls_itself(const Body *body) {
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_copy(body->callees, NULL, NULL);
    while (waiting->len) {
        const Body *callee = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (callee == body) return true;
        if (g_hash_table_add(met, (gpointer)callee))
            g_ptr_array_extend(waiting, callee->callees, NULL, NULL);
    }
    return false;
}

static void find_functions(Lowering *l) {
    g_autoptr(GPtrArray) by_variable = g_ptr_array_new();
    for (guint i = 0; i < l->destinations->len; i++) {
        const InkContainer *named = g_array_index(l->destinations, DivertValue, i).target.container;
        if (named->role == INK_ROLE_FUNCTION ||
            (named->role == INK_ROLE_KNOT && could_be_function(named, named)))
            g_ptr_array_add(by_variable, ink_body(l, named));
    }
    INK_EACH_OBJECT(l->story, object) {
        if (called_by(l, object)) ink_body(l, called_by(l, object));
    }
    INK_EACH_OBJECT(l->story, object) {
        for (const InkContainer *around = object->parent; around; around = around->parent)
            if (l->containers[around->id].body)
                note_calls(l, object, l->containers[around->id].body, by_variable);
    }
    for (guint i = 0; i < l->bodies->len; i++)
        ((Body *)l->bodies->pdata[i])->is_recursive = calls_itself(l->bodies->pdata[i]);
}

void ink_gather_facts(Lowering *l) {
    int32_t order = 0;
    bool any_onward = false;
    put_in_order(l, l->story->root, &order);
    INK_EACH_OBJECT(l->story, object) { note_object(l, object, &any_onward); }
    for (int32_t i = 0; i < l->story->global_count; i++)
        if (l->settings[i] && l->settings[i]->kind == INK_TARGET)
            ink_destination(l, l->settings[i]->target);
    for (guint i = 0; i < l->destinations->len; i++)
        g_array_index(l->destinations, DivertValue, i).is_onward |= any_onward;
    find_functions(l);
}
