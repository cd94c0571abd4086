/* Decides which of a story's empty lists must be shared objects, which costs time in play.
 *
 * The analysis ignores control flow. Variables and values through which an assignment could change
 * one another's lists are put in one group, by union-find. Other ways in which a list is handed on
 * are edges, along which facts spread. Sharing shows only in a group that reaches LIST_ALL or
 * LIST_INVERT. Even there it does not if every value has the same origin, or if every assignment is
 * of a new object that OPERATOR_REPLACE deals with exactly. */
#include "scenes/languages/ink/lower/list_sharing.h"

#include "scenes/languages/ink/lower/list_order.h"

/* What is true of some value in a group. */
enum {
    IS_OBSERVED = 1 << 0,   /* LIST_ALL or LIST_INVERT is given it */
    IS_BARE = 1 << 1,       /* a variable may hold it with no origins */
    IS_CHANGED = 1 << 2,    /* it may be held elsewhere when an assignment changes it */
    IS_OVERRULED = 1 << 3,  /* it may be empty with origins of its own when it is assigned */
    IS_REDECLARED = 1 << 4, /* it may be empty when a declaration runs again */
    IS_SHARED = 1 << 5,     /* the verdict */
};

enum { NO_LIST = -1, MANY_LISTS = -2 };

typedef struct Group {
    struct Group *parent; /* NULL at the root, which alone has `facts` and `list` */
    unsigned facts;
    int32_t list; /* the id of the LIST that all its items come from */
    /* These are of the one variable or value, and not of its whole group. */
    bool is_declared, is_declared_again;
    bool is_assigned_on; /* the very object that it holds may go on to replace another */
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
    bool is_reference;
} Stacked;

/* How much is handed on. Each kind includes those before it. */
typedef enum { EDGE_ITEMS, EDGE_ORIGINS, EDGE_OBJECT } EdgeKind;

typedef struct {
    Group *from, *to;
    EdgeKind kind;
} Edge;

typedef struct {
    Lowering *l;
    GHashTable *variables; /* their groups, by scene and name */
    GArray *stack;         /* of Stacked */
    GArray *string_starts; /* the depth of the stack at each string that is open */
    GArray *edges;         /* of Edge */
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

static Stacked held_in(Group *place) { return (Stacked){.group = place, .kind = OBJECT_HELD}; }

static void push(Grouping *g, Stacked value) { g_array_append_val(g->stack, value); }

static void push_new(Grouping *g, ObjectKind kind, int32_t list) {
    push(g, (Stacked){.group = new_group(g, list), .kind = kind});
}

static Stacked pop(Grouping *g) {
    if (!g->stack->len) return held_in(g->unknown);
    Stacked top = g_array_index(g->stack, Stacked, g->stack->len - 1);
    g_array_set_size(g->stack, g->stack->len - 1);
    return top;
}

static void give_no_list(Grouping *g, int32_t operands) {
    for (int32_t i = 0; i < operands && g->stack->len; i++) pop(g);
    push_new(g, OBJECT_NO_LIST, NO_LIST);
}

static void add_edge(Grouping *g, Group *from, Group *to, EdgeKind kind) {
    Edge edge = {from, to, kind};
    g_array_append_val(g->edges, edge);
}

static bool may_be_bare(Stacked value) {
    return value.kind == OBJECT_BARE_LITERAL || value.kind >= OBJECT_EITHER;
}

/* Puts the value in a place that may have no list to take origins from. */
static void bind(Grouping *g, Group *place, Stacked value) {
    add_edge(g, value.group, place, EDGE_OBJECT);
    if (may_be_bare(value)) note(place, IS_BARE);
    if (value.is_reference) unite(place, value.group);
    if (!place->is_declared_again || value.kind == OBJECT_FULL) return;
    note(place, IS_REDECLARED);
    unite(place, value.group);
    value.group->is_assigned_on = true;
}

/* A new object, whose items come from the same lists as those of `source`. */
static void derive(Grouping *g, Stacked source, ObjectKind kind) {
    Group *group = new_group(g, NO_LIST);
    add_edge(g, source.group, group, EDGE_ITEMS);
    push(g, (Stacked){.group = group, .kind = kind});
}

/* The result is a copy of the left, unless a number shifts its items, which may drop them all. */
static void add_or_subtract(Grouping *g, const InkObject *object, Stacked left, Stacked right) {
    Group *result = g->groups[object->id] = new_group(g, NO_LIST);
    add_edge(g, left.group, result, EDGE_ORIGINS);
    if (object->op == INK_OP_ADD) add_edge(g, right.group, result, EDGE_ITEMS);
    if (may_be_bare(left)) note(result, IS_BARE);
    bool may_shift = right.kind == OBJECT_HELD || right.kind >= OBJECT_EITHER;
    push(g,
         (Stacked){result, may_shift ? OBJECT_EITHER : OBJECT_DERIVED, .variable = left.variable});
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
    ObjectKind empty = list->origin_count ? OBJECT_LITERAL : OBJECT_BARE_LITERAL;
    push(g, (Stacked){.group = group, .kind = list->count ? OBJECT_FULL : empty});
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
    push(g, (Stacked){variable, OBJECT_HELD, variable, object->kind == INK_POINTER});
}

static void assign(Grouping *g, const InkObject *object) {
    Group *variable = g->groups[object->id] = variable_of(g, object);
    /* A parameter finds nothing here: it is bound to its arguments where they are passed. */
    if (object->is_declaration && !g->stack->len) return;
    Stacked value = pop(g);
    if (object->is_declaration) {
        bind(g, variable, value);
        return;
    }
    unite(variable, value.group);
    value.group->is_assigned_on = true;
    if (value.kind == OBJECT_NO_LIST) note(variable, IS_BARE);
    if (value.kind <= OBJECT_BARE_LITERAL) note(variable, IS_CHANGED);
    bool may_have_origins = value.kind == OBJECT_DERIVED || value.kind == OBJECT_EITHER;
    if (may_have_origins && value.variable != variable) note(variable, IS_OVERRULED);
}

/* With `each` NULL the arguments are taken from the stack. */
static void pass_arguments(Grouping *g, InkTarget target, const Stacked *each) {
    const InkObject *parameters = ink_parameters(ink_landing(target));
    for (int32_t i = 0, count = ink_parameter_count(parameters); i < count; i++)
        bind(g, variable_of(g, parameters + i), each ? *each : pop(g));
}

/* Nothing says how many arguments are taken, so all that is on the stack may be one. */
static void lose_track(Grouping *g) {
    while (g->stack->len) bind(g, g->unknown, pop(g));
}

static void call(Grouping *g, InkTarget target) {
    pass_arguments(g, target, NULL);
    push(g, held_in(result_of(g, target.container)));
}

static void follow_flow(Grouping *g, const InkObject *object) {
    if (object->is_conditional) pop(g);
    if (!object->target.container) {
        lose_track(g);
        if (object->kind == INK_CALL) push(g, held_in(g->unknown));
    } else if (object->kind == INK_CALL) {
        call(g, object->target);
    } else {
        pass_arguments(g, object->target, NULL);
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
    case INK_FUNCTION_RETURN: bind(g, result_of(g, object->parent), pop(g)); break;
    case INK_TARGET:
        pass_arguments(g, object->target,
                       &(Stacked){.group = g->unknown, .kind = OBJECT_HELD, .is_reference = true});
        bind(g, g->unknown, held_in(result_of(g, object->target.container)));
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

/* Outside functions, any declaration is taken to be run more than once in a frame. */
static void find_repeated_declarations(Grouping *g) {
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    INK_EACH_OBJECT(g->l->story, object) {
        if (object->kind == INK_DIVERT &&
            (!object->target.container ||
             ink_facts(g->l, ink_landing(object->target))->order <= ink_facts(g->l, object)->order))
            g_hash_table_add(loops, object->parent->scene);
    }
    INK_EACH_OBJECT(g->l->story, object) {
        if (object->kind != INK_ASSIGN || !object->is_temporary || !object->is_declaration)
            continue;
        Group *variable = variable_of(g, object);
        variable->is_declared_again |= variable->is_declared || !is_in_function(object) ||
                                       g_hash_table_contains(loops, object->parent->scene);
        variable->is_declared = true;
    }
}

/* Applies the rule to every edge, until it reports no change. */
static void spread(Grouping *g, bool (*rule)(const Edge *)) {
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < g->edges->len; i++)
            changed |= rule(&g_array_index(g->edges, Edge, i));
    }
}

static bool spread_assignments(const Edge *edge) {
    if (edge->kind != EDGE_OBJECT || !edge->to->is_assigned_on) return false;
    bool is_new = !edge->from->is_assigned_on;
    edge->from->is_assigned_on = true;
    unite(edge->from, edge->to);
    return is_new;
}

static bool hand_on(const Group *from, Group *to, unsigned facts) {
    bool is_new = from->facts & facts & ~to->facts;
    to->facts |= from->facts & facts;
    return is_new;
}

static bool spread_facts(const Edge *edge) {
    Group *from = root_of(edge->from), *to = root_of(edge->to);
    int32_t list = either(to->list, from->list);
    bool changed = list != to->list;
    to->list = list;
    if (edge->kind == EDGE_ITEMS) return changed;
    changed |= hand_on(from, to, IS_BARE);
    return hand_on(to, from, IS_OBSERVED) || changed;
}

static bool spread_verdicts(const Edge *edge) {
    Group *to = root_of(edge->to);
    return edge->kind != EDGE_ITEMS && to->facts & IS_OBSERVED &&
           hand_on(root_of(edge->from), to, IS_SHARED);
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
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Stacked));
    g_autoptr(GArray) string_starts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autofree Group **groups = g_new0(Group *, (gsize)l->story->object_count);
    Grouping g = {l, variables, stack, string_starts, edges, groups, NULL};
    g.unknown = new_group(&g, NO_LIST);
    g.unknown->is_assigned_on = true;
    find_repeated_declarations(&g);
    if (l->start)
        pass_arguments(&g, (InkTarget){.container = (InkContainer *)l->start},
                       &(Stacked){.group = new_group(&g, NO_LIST), .kind = OBJECT_EITHER});
    INK_EACH_OBJECT(l->story, object) {
        if (object->index == 0) {
            g_array_set_size(stack, 0);
            g_array_set_size(string_starts, 0);
        }
        follow(&g, object);
    }
    spread(&g, spread_assignments);
    spread(&g, spread_facts);
    bool may_mix = host_may_mix(l);
    for (int32_t i = 0; i < l->story->object_count; i++)
        if (groups[i] && can_tell(root_of(groups[i]), may_mix)) note(groups[i], IS_SHARED);
    spread(&g, spread_verdicts);
    for (int32_t i = 0; i < l->story->object_count; i++) {
        l->objects[i].is_shared = groups[i] && root_of(groups[i])->facts & IS_SHARED;
        l->shares_lists |= l->objects[i].is_shared;
    }
    l->compiler->builder->program->needs_exact_ink |= l->shares_lists;
}
