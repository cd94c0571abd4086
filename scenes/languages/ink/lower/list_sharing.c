/* Decides which of a story's empty lists must be shared objects, which costs time in play.
 *
 * Variables and values that can hold the same object, or a copy of it, are put in one group by
 * union-find, without regard to control flow (Steensgaard's analysis). Sharing shows only in a
 * group that reaches LIST_ALL or LIST_INVERT. Even there it does not if every value has the same
 * origin, or if every assignment is of a new object that OPERATOR_REPLACE deals with exactly. */
#include "scenes/languages/ink/lower/list_sharing.h"

#include "scenes/languages/ink/lower/list_order.h"

/* What is true of some value in a group. */
enum {
    IS_OBSERVED = 1 << 0,   /* LIST_ALL or LIST_INVERT is given it */
    IS_BARE = 1 << 1,       /* a variable may hold it with no origins */
    IS_CHANGED = 1 << 2,    /* it may be held elsewhere when an assignment changes it */
    IS_OVERRULED = 1 << 3,  /* it may be empty with origins of its own when it is assigned */
    IS_REDECLARED = 1 << 4, /* it may be empty when a declaration runs again */
};

enum { NO_LIST = -1, MANY_LISTS = -2 };

typedef struct Group {
    struct Group *parent; /* NULL at the root, which alone has the rest */
    unsigned facts;
    int32_t list; /* the id of the LIST that all its items come from */
} Group;

/* What kind of object a value on the stack is. */
typedef enum {
    OBJECT_HELD,         /* a variable or a function's result, which may be held elsewhere too */
    OBJECT_LITERAL,      /* an empty literal with origins */
    OBJECT_BARE_LITERAL, /* `()` */
    OBJECT_FULL,         /* a literal with items */
    OBJECT_DERIVED,      /* new, with the origins of the list that it was made from */
    OBJECT_EITHER,       /* new, and if it is empty it may have origins or none */
    OBJECT_BARE,         /* new, and if it is empty it has none */
    OBJECT_NO_LIST,
} ObjectKind;

typedef struct {
    Group *group;
    ObjectKind kind;
    const Group *variable; /* that it was read from, or is a sum or difference of; or NULL */
} Stacked;

typedef struct {
    Group *from, *to;
} ItemFlow;

typedef struct {
    Lowering *l;
    GHashTable *variables; /* their groups, by scene and name */
    GHashTable *declared;  /* the groups of temporaries whose declaration has been met */
    GHashTable *loops;     /* the scenes that have a divert backwards */
    GArray *stack;         /* of Stacked */
    GArray *string_starts; /* the depth of the stack at each string that is open */
    GArray *flows;         /* of ItemFlow */
    Group **groups;        /* by object: that of the list which it reads, copies or assigns */
    Group *unknown;        /* of all that passes through a divert or a call by a variable */
} Grouping;

static Group *new_group(Grouping *g, int32_t list) {
    Group *group = ARENA_NEW(g->l->arena, Group);
    group->list = list;
    return group;
}

static Group *root_of(Group *group) {
    for (; group->parent; group = group->parent)
        if (group->parent->parent) group->parent = group->parent->parent;
    return group;
}

static int32_t either(int32_t one, int32_t other) {
    return one == NO_LIST || one == other ? other : other == NO_LIST ? one : MANY_LISTS;
}

static void unite(Group *one, Group *other) {
    one = root_of(one);
    other = root_of(other);
    if (one == other) return;
    one->facts |= other->facts;
    one->list = either(one->list, other->list);
    other->parent = one;
}

static void note(Group *group, unsigned facts) { root_of(group)->facts |= facts; }

static Group *named(Grouping *g, const InkContainer *scene, const char *name) {
    char *key = g_strdup_printf("%d %s", scene ? scene->id : -1, name);
    Group *group = g_hash_table_lookup(g->variables, key);
    if (!group) group = new_group(g, NO_LIST);
    g_hash_table_insert(g->variables, key, group);
    return group;
}

static bool is_in_function(const InkObject *object) {
    return object->parent->scene && object->parent->scene->role == INK_ROLE_FUNCTION;
}

/* Temporaries outlive a divert, so those of one name are one variable, except in functions. */
static Group *variable_of(Grouping *g, const InkObject *object) {
    return named(g, !object->global && is_in_function(object) ? object->parent->scene : NULL,
                 object->text);
}

static Group *result_of(Grouping *g, const InkContainer *function) {
    return named(g, function->scene, "");
}

static void push(Grouping *g, Stacked value) { g_array_append_val(g->stack, value); }

static void push_new(Grouping *g, ObjectKind kind, int32_t list) {
    push(g, (Stacked){new_group(g, list), kind, NULL});
}

static Stacked pop(Grouping *g) {
    if (!g->stack->len) return (Stacked){g->unknown, OBJECT_HELD, NULL};
    Stacked top = g_array_index(g->stack, Stacked, g->stack->len - 1);
    g_array_set_size(g->stack, g->stack->len - 1);
    return top;
}

static void give_no_list(Grouping *g, int32_t operands) {
    for (int32_t i = 0; i < operands && g->stack->len; i++) pop(g);
    push_new(g, OBJECT_NO_LIST, NO_LIST);
}

/* Puts the value in a place that has no list to take origins from. */
static void bind(Group *place, Stacked value) {
    unite(place, value.group);
    if (value.kind == OBJECT_BARE_LITERAL || value.kind >= OBJECT_EITHER) note(place, IS_BARE);
}

static void add_flow(Grouping *g, Group *from, Group *to) {
    g_array_append_vals(g->flows, &(ItemFlow){from, to}, 1);
}

/* A new object, whose items come from the same lists as those of `source`. */
static void derive(Grouping *g, Stacked source, ObjectKind kind) {
    Group *group = new_group(g, NO_LIST);
    add_flow(g, source.group, group);
    push(g, (Stacked){group, kind, NULL});
}

/* The result is a copy of the left, unless a number shifts its items, which may drop them all. */
static void add_or_subtract(Grouping *g, const InkObject *object, Stacked left, Stacked right) {
    if (object->op == INK_OP_ADD) add_flow(g, right.group, left.group);
    g->groups[object->id] = left.group;
    bind(left.group, left);
    bool may_shift = right.kind == OBJECT_HELD || right.kind >= OBJECT_EITHER;
    push(g, (Stacked){left.group, may_shift ? OBJECT_EITHER : OBJECT_DERIVED, left.variable});
}

static void apply(Grouping *g, const InkObject *object) {
    Stacked right = pop(g), left = INK_OPERATOR_OPERANDS[object->op] == 2 ? pop(g) : right;
    switch (object->op) {
    case INK_OP_ADD:
    case INK_OP_SUBTRACT: add_or_subtract(g, object, left, right); break;
    case INK_OP_LIST_ALL:
    case INK_OP_LIST_INVERT:
        note(left.group, IS_OBSERVED);
        derive(g, left, OBJECT_BARE);
        break;
    case INK_OP_INTERSECT:
    case INK_OP_LIST_MIN:
    case INK_OP_LIST_MAX: derive(g, left, OBJECT_BARE); break;
    default: give_no_list(g, 0); break;
    }
}

static void push_literal(Grouping *g, const InkObject *object) {
    const InkList *list = object->list;
    Group *group = new_group(g, NO_LIST);
    for (int32_t i = 0; i < list->count; i++)
        group->list = either(group->list, list->items[i]->list->id);
    for (int32_t i = 0; i < list->origin_count; i++)
        group->list = either(group->list, list->origins[i]->id);
    if (!list->count) g->groups[object->id] = group;
    push(g, (Stacked){group,
                      list->count          ? OBJECT_FULL
                      : list->origin_count ? OBJECT_LITERAL
                                           : OBJECT_BARE_LITERAL,
                      NULL});
}

/* `Colours(2)` has the list's name as a text, before the number. */
static void push_text(Grouping *g, const InkObject *object) {
    const InkStory *story = g->l->story;
    int32_t list = NO_LIST;
    bool is_operand = object->index + 1 < object->parent->count && object[1].kind != INK_STRING_END;
    for (int32_t i = 0; is_operand && i < story->list_count; i++)
        if (g_str_equal(story->lists[i].name, object->text)) list = i;
    push_new(g, OBJECT_NO_LIST, list);
}

static void read_variable(Grouping *g, const InkObject *object) {
    if (object->item && !object->global) {
        push_new(g, OBJECT_FULL, object->item->list->id);
        return;
    }
    Group *variable = g->groups[object->id] = variable_of(g, object);
    push(g, (Stacked){variable, OBJECT_HELD, variable});
}

static bool may_run_again(Grouping *g, const InkObject *declaration, Group *variable) {
    bool is_second = !g_hash_table_add(g->declared, variable);
    return is_second || !is_in_function(declaration) ||
           g_hash_table_contains(g->loops, declaration->parent->scene);
}

static void assign(Grouping *g, const InkObject *object) {
    Group *variable = g->groups[object->id] = variable_of(g, object);
    /* A parameter finds nothing here: it is bound to its arguments where they are passed. */
    Stacked value = g->stack->len ? pop(g) : (Stacked){variable, OBJECT_HELD, NULL};
    if (object->is_declaration) {
        bind(variable, value);
        if (object->is_temporary && may_run_again(g, object, variable) && value.kind != OBJECT_FULL)
            note(variable, IS_REDECLARED);
        return;
    }
    unite(variable, value.group);
    if (value.kind == OBJECT_NO_LIST) note(variable, IS_BARE);
    if (value.kind <= OBJECT_BARE_LITERAL) note(variable, IS_CHANGED);
    bool may_have_origins = value.kind == OBJECT_DERIVED || value.kind == OBJECT_EITHER;
    if (may_have_origins && value.variable != variable) note(variable, IS_OVERRULED);
}

static void pass_arguments(Grouping *g, InkTarget target, bool are_unknown) {
    const InkObject *parameters = ink_parameters(ink_landing(target));
    for (int32_t i = 0, count = ink_parameter_count(parameters); i < count; i++)
        bind(variable_of(g, parameters + i),
             are_unknown ? (Stacked){g->unknown, OBJECT_HELD, NULL} : pop(g));
}

/* Nothing says how many arguments are taken, so all that is on the stack may be one. */
static void lose_track(Grouping *g) {
    while (g->stack->len) bind(g->unknown, pop(g));
}

static void call(Grouping *g, InkTarget target) {
    pass_arguments(g, target, false);
    push(g, (Stacked){result_of(g, target.container), OBJECT_HELD, NULL});
}

static void follow_flow(Grouping *g, const InkObject *object) {
    if (object->is_conditional) pop(g);
    if (!object->target.container) {
        lose_track(g);
        if (object->kind == INK_CALL) push(g, (Stacked){g->unknown, OBJECT_HELD, NULL});
    } else if (object->kind == INK_CALL) {
        call(g, object->target);
    } else {
        pass_arguments(g, object->target, false);
    }
}

static void close_string(Grouping *g) {
    if (g->string_starts->len) {
        guint depth = g_array_index(g->string_starts, guint, g->string_starts->len - 1);
        g_array_set_size(g->string_starts, g->string_starts->len - 1);
        g_array_set_size(g->stack, MIN(depth, g->stack->len));
    }
    give_no_list(g, 0);
}

static void follow(Grouping *g, const InkObject *object) {
    switch (object->kind) {
    case INK_LIST: push_literal(g, object); break;
    case INK_TEXT: push_text(g, object); break;
    case INK_VARIABLE:
    case INK_POINTER: read_variable(g, object); break;
    case INK_ASSIGN: assign(g, object); break;
    case INK_OPERATOR: apply(g, object); break;
    case INK_LIST_FROM_INT: pop(g); G_GNUC_FALLTHROUGH;
    case INK_LIST_RANDOM: derive(g, pop(g), OBJECT_BARE); break;
    case INK_LIST_RANGE:
        pop(g);
        pop(g);
        derive(g, pop(g), OBJECT_EITHER);
        break;
    case INK_DIVERT:
    case INK_TUNNEL:
    case INK_CALL: follow_flow(g, object); break;
    case INK_TUNNEL_RETURN: lose_track(g); break;
    case INK_EXTERNAL:
        if (object->external->fallback)
            call(g, (InkTarget){object->external->fallback, 0, true});
        else
            give_no_list(g, object->integer);
        break;
    case INK_FUNCTION_RETURN: bind(result_of(g, object->parent), pop(g)); break;
    case INK_TARGET:
        pass_arguments(g, object->target, true);
        unite(g->unknown, result_of(g, object->target.container));
        give_no_list(g, 0);
        break;
    case INK_STRING_START: g_array_append_val(g->string_starts, g->stack->len); break;
    case INK_STRING_END: close_string(g); break;
    case INK_OUTPUT:
    case INK_POP: pop(g); break;
    case INK_RANDOM: give_no_list(g, 2); break;
    case INK_SEED_RANDOM:
    case INK_TURNS_SINCE:
    case INK_READ_COUNT: give_no_list(g, 1); break;
    case INK_INT:
    case INK_BOOL:
    case INK_FLOAT:
    case INK_VOID:
    case INK_COUNT:
    case INK_TURN:
    case INK_CHOICE_COUNT: give_no_list(g, 0); break;
    default: break; /* An expression lies in one container, so what is left below does no harm. */
    }
}

static void find_loops(Grouping *g) {
    INK_EACH_OBJECT(g->l->story, object) {
        if (object->kind == INK_DIVERT &&
            (!object->target.container ||
             ink_facts(g->l, ink_landing(object->target))->order <= ink_facts(g->l, object)->order))
            g_hash_table_add(g->loops, object->parent->scene);
    }
}

static void spread_lists(Grouping *g) {
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < g->flows->len; i++) {
            const ItemFlow *flow = &g_array_index(g->flows, ItemFlow, i);
            Group *to = root_of(flow->to);
            int32_t list = either(to->list, root_of(flow->from)->list);
            changed |= list != to->list;
            to->list = list;
        }
    }
}

static bool can_tell(const Group *group, bool host_may_mix) {
    if (!(group->facts & IS_OBSERVED)) return false;
    if (group->facts & IS_BARE) return group->facts & (IS_CHANGED | IS_OVERRULED | IS_REDECLARED);
    return (group->list == MANY_LISTS || host_may_mix) &&
           group->facts & (IS_CHANGED | IS_REDECLARED);
}

static bool host_may_mix(const Lowering *l) {
    bool gives = ink_host_gives_values(l->ast->manifest);
    for (int32_t i = 0; i < l->story->global_count; i++)
        gives |= l->settings[i] && l->settings[i]->kind == INK_LIST;
    return gives && l->story->list_count > 1;
}

void ink_find_shared_lists(Lowering *l) {
    if (!l->story->list_count || l->ast->options->plays_simpler_ink) return;
    g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Stacked));
    g_autoptr(GArray) string_starts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(ItemFlow));
    g_autofree Group **groups = g_new0(Group *, (gsize)l->story->object_count);
    Grouping g = {l, variables, declared, loops, stack, string_starts, flows, groups, NULL};
    g.unknown = new_group(&g, NO_LIST);
    find_loops(&g);
    INK_EACH_OBJECT(l->story, object) {
        if (object->index == 0) {
            g_array_set_size(stack, 0);
            g_array_set_size(string_starts, 0);
        }
        follow(&g, object);
    }
    spread_lists(&g);
    bool may_mix = host_may_mix(l);
    INK_EACH_OBJECT(l->story, object) {
        bool is_shared = groups[object->id] && can_tell(root_of(groups[object->id]), may_mix);
        ink_facts(l, object)->is_shared = is_shared;
        l->shares_lists |= is_shared;
    }
    l->compiler->builder->program->shares_lists = l->shares_lists;
    l->compiler->builder->program->needs_exact_ink |= l->shares_lists;
}
