/* Decides whether a story's lists must keep their order, which costs time in play. Order shows in
 * LIST_RANDOM under a story's seed, and in LIST_MIN and LIST_MAX of a value that holds two items of
 * one number. Such values are found by abstract interpretation, without regard to control flow:
 * each variable has one summary of the LISTs that its items come from. */
#include "scenes/languages/ink/lower/list_order.h"

/* A LIST's id, if all items come from that one, or else one of these. */
typedef int32_t Origin;
enum { NO_LIST = -1, ANY_ONE_LIST = -2, MIXED_LISTS = -3 };

typedef struct {
    Origin held;
    Origin assigned; /* since its declaration, which a reference passes on to its variable */
} Summary;

typedef struct {
    Origin origin;
    Summary *within; /* a variable that has every item of this value, or NULL */
    bool is_reference;
} Stacked;

typedef struct {
    const Lowering *l;
    GHashTable *summaries; /* by scene and name */
    GArray *stack;         /* of Stacked */
    GArray *string_starts; /* the depth of the stack at each string that is open */
    Origin from_host;
    bool changed, may_tie;
} Mixing;

static Origin either(Origin one, Origin other) {
    if (one == NO_LIST || one == other) return other;
    return other == NO_LIST ? one : MIN(MIN(one, other), ANY_ONE_LIST);
}

static Origin both(Origin one, Origin other) {
    if (one == NO_LIST || other == NO_LIST) return either(one, other);
    return one == other && one >= 0 ? one : MIXED_LISTS;
}

static void widen(Mixing *m, Origin *origin, Origin more) {
    m->changed |= either(*origin, more) != *origin;
    *origin = either(*origin, more);
}

/* A function's result has the name "". Globals have no scene. */
static Summary *summary_of(Mixing *m, const InkContainer *scene, const char *name) {
    char *key = g_strdup_printf("%d %s", scene ? scene->id : -1, name);
    Summary *summary = g_hash_table_lookup(m->summaries, key);
    if (!summary) *(summary = ARENA_NEW(m->l->arena, Summary)) = (Summary){NO_LIST, NO_LIST};
    g_hash_table_insert(m->summaries, key, summary);
    return summary;
}

/* Temporaries outlive a divert, so those of one name share a summary, except in functions. */
static Summary *variable_of(Mixing *m, const InkObject *object) {
    const InkContainer *scene = object->parent->scene;
    bool is_own = !object->global && scene && scene->role == INK_ROLE_FUNCTION;
    return summary_of(m, is_own ? scene : NULL, object->text);
}

static void push(Mixing *m, Stacked value) { g_array_append_val(m->stack, value); }

static Stacked pop(Mixing *m) {
    if (!m->stack->len) return (Stacked){.origin = NO_LIST};
    Stacked top = g_array_index(m->stack, Stacked, m->stack->len - 1);
    g_array_set_size(m->stack, m->stack->len - 1);
    return top;
}

static void replace(Mixing *m, int32_t operands, Origin result) {
    for (int32_t i = 0; i < operands && m->stack->len; i++) pop(m);
    push(m, (Stacked){.origin = result});
}

static Origin origin_of(const InkList *list) {
    Origin origin = NO_LIST;
    for (int32_t i = 0; i < list->count; i++) origin = both(origin, list->items[i]->list->id);
    for (int32_t i = 0; i < list->origin_count; i++) origin = both(origin, list->origins[i]->id);
    return origin;
}

static void pick_one(Mixing *m, Stacked list) {
    if (list.origin == MIXED_LISTS) list.origin = ANY_ONE_LIST;
    push(m, list);
}

static void apply(Mixing *m, InkOperator op) {
    Stacked right = pop(m), left = INK_OPERATOR_OPERANDS[op] == 2 ? pop(m) : right;
    switch (op) {
    case INK_OP_ADD: replace(m, 0, both(left.origin, right.origin)); break;
    case INK_OP_SUBTRACT:
    case INK_OP_INTERSECT:
    case INK_OP_LIST_ALL:
    case INK_OP_LIST_INVERT: push(m, left); break;
    case INK_OP_LIST_MIN:
    case INK_OP_LIST_MAX:
        m->may_tie |= left.origin == MIXED_LISTS;
        pick_one(m, left);
        break;
    default: replace(m, 0, NO_LIST); break;
    }
}

static void assign(Mixing *m, Summary *variable, Origin origin) {
    widen(m, &variable->held, origin);
    widen(m, &variable->assigned, origin);
}

static int32_t parameter_count(InkTarget target) {
    return target.container ? ink_parameter_count(ink_landing(target)) : 0;
}

static void pass_arguments(Mixing *m, InkTarget target) {
    for (int32_t i = 0, count = parameter_count(target); i < count; i++) {
        Summary *parameter = variable_of(m, ink_parameters(ink_landing(target)) + i);
        Stacked argument = pop(m);
        widen(m, &parameter->held, argument.origin);
        if (argument.is_reference) assign(m, argument.within, parameter->assigned);
    }
}

static void call(Mixing *m, InkTarget target) {
    pass_arguments(m, target);
    replace(m, 0, summary_of(m, target.container->scene, "")->held);
}

static void follow_variable(Mixing *m, const InkObject *object) {
    Summary *variable = variable_of(m, object);
    if (object->kind != INK_ASSIGN) {
        Origin item = object->item && !object->global ? object->item->list->id : NO_LIST;
        push(m, (Stacked){either(variable->held, item), item == NO_LIST ? variable : NULL,
                          object->kind == INK_POINTER});
        return;
    }
    Stacked value = pop(m);
    if (value.within != variable) assign(m, variable, value.origin);
}

static void follow(Mixing *m, const InkObject *object) {
    switch (object->kind) {
    case INK_LIST: replace(m, 0, origin_of(object->list)); break;
    case INK_VARIABLE:
    case INK_POINTER:
    case INK_ASSIGN: follow_variable(m, object); break;
    case INK_OPERATOR: apply(m, object->op); break;
    case INK_LIST_RANDOM: pick_one(m, pop(m)); break;
    case INK_LIST_FROM_INT: replace(m, 2, ANY_ONE_LIST); break;
    case INK_LIST_RANGE:
        pop(m);
        pop(m);
        break;
    case INK_DIVERT:
    case INK_TUNNEL: pass_arguments(m, object->target); break;
    case INK_CALL:
        /* A call by a variable takes an unknown number of arguments. */
        m->may_tie |= !object->target.container;
        if (object->target.container) call(m, object->target);
        break;
    case INK_EXTERNAL:
        if (object->external->fallback)
            call(m, (InkTarget){object->external->fallback, 0, true});
        else
            replace(m, object->integer, NO_LIST);
        replace(m, 0, either(pop(m).origin, m->from_host));
        break;
    case INK_FUNCTION_RETURN:
        widen(m, &summary_of(m, object->parent->scene, "")->held, pop(m).origin);
        break;
    case INK_TARGET:
        for (int32_t i = 0, count = parameter_count(object->target); i < count; i++)
            assign(m, variable_of(m, ink_parameters(ink_landing(object->target)) + i), MIXED_LISTS);
        replace(m, 0, NO_LIST);
        break;
    case INK_STRING_START: g_array_append_val(m->string_starts, m->stack->len); break;
    case INK_STRING_END:
        if (m->string_starts->len) {
            guint depth = g_array_index(m->string_starts, guint, m->string_starts->len - 1);
            g_array_set_size(m->string_starts, m->string_starts->len - 1);
            g_array_set_size(m->stack, MIN(depth, m->stack->len));
        }
        replace(m, 0, NO_LIST);
        break;
    case INK_RANDOM: replace(m, 2, NO_LIST); break;
    case INK_SEED_RANDOM:
    case INK_TURNS_SINCE:
    case INK_READ_COUNT: replace(m, 1, NO_LIST); break;
    case INK_INT:
    case INK_BOOL:
    case INK_FLOAT:
    case INK_VOID:
    case INK_COUNT:
    case INK_TURN:
    case INK_CHOICE_COUNT: replace(m, 0, NO_LIST); break;
    default: break; /* An expression lies in one container, so what is left below does no harm. */
    }
}

bool ink_host_gives_values(const Manifest *manifest) {
    return manifest->assumptions || manifest->host.on || manifest->variables || manifest->scenes ||
           manifest->start.text || manifest->start_hooks || manifest->season_hooks ||
           manifest->year_hooks;
}

/* What the host gives is taken to be mixed, wherever the story has a list that it could go to. */
static void admit_host(Mixing *m) {
    const InkStory *story = m->l->story;
    for (int32_t i = 0; i < story->global_count; i++) {
        Summary *global = summary_of(m, NULL, story->globals[i]->name);
        const InkObject *setting = m->l->settings[i];
        if (setting && setting->kind == INK_LIST) assign(m, global, origin_of(setting->list));
        assign(m, global, m->from_host);
    }
    INK_EACH_OBJECT(story, object) {
        if (object->kind == INK_ASSIGN) assign(m, variable_of(m, object), m->from_host);
    }
}

static bool may_mix_lists(const Lowering *l) {
    g_autoptr(GHashTable) summaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Stacked));
    g_autoptr(GArray) string_starts = g_array_new(FALSE, FALSE, sizeof(guint));
    Mixing m = {.l = l,
                .summaries = summaries,
                .stack = stack,
                .string_starts = string_starts,
                .from_host = ink_host_gives_values(l->ast->manifest) ? MIXED_LISTS : NO_LIST};
    admit_host(&m);
    enum { MOST_PASSES = 32 };
    for (int pass = 0; pass < MOST_PASSES && !m.may_tie; pass++) {
        m.changed = false;
        INK_EACH_OBJECT(l->story, object) {
            if (object->index == 0) {
                g_array_set_size(stack, 0);
                g_array_set_size(string_starts, 0);
            }
            follow(&m, object);
        }
        if (!m.changed) return m.may_tie;
    }
    return true;
}

static bool may_tie(const Lowering *l) {
    g_autoptr(GHashTable) last_lists = g_hash_table_new(NULL, NULL); /* by number */
    bool is_shared = false;
    for (const InkItem *item = l->story->items; item < l->story->items + l->story->item_count;
         item++) {
        const InkListDefinition *last =
            g_hash_table_lookup(last_lists, GINT_TO_POINTER(item->value));
        if (last == item->list) return true;
        is_shared |= last != NULL;
        g_hash_table_insert(last_lists, GINT_TO_POINTER(item->value), (gpointer)item->list);
    }
    return is_shared && may_mix_lists(l);
}

bool ink_list_order_matters(const Lowering *l) {
    bool takes_an_end = false;
    INK_EACH_OBJECT(l->story, object) {
        if (object->kind == INK_LIST_RANDOM && l->story_seeds != SEEDS_NEVER) return true;
        takes_an_end |= object->kind == INK_OPERATOR &&
                        (object->op == INK_OP_LIST_MIN || object->op == INK_OP_LIST_MAX);
    }
    return takes_an_end && l->story->item_count && may_tie(l);
}
