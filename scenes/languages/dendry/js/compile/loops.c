/* Compiles loops. Rounds whose member or counter is known are unrolled, so that the keys built from
 * it are constants. The rest run as a loop in play, with a copy of the body for each string that
 * the member can be. A body too large to copy is left as one, and chooses its keys as it goes. */
#include "scenes/languages/dendry/js/compile/compiler.h"
#include "scenes/languages/dendry/js/passes.h"

#include <string.h>

enum {
    MOST_UNROLLED = 12000, /* nodes that one loop may grow to */
    MOST_STEPS = 20000,    /* terms that the copies of its body may then prove to take */
    USUAL_ROUNDS = 8,      /* that an inner loop is taken to have, in that count */
};

typedef struct Loop {
    const JsNode *node;
    const char *label;
    double weight; /* of one round, in nodes */
    Join after;
    Term keys;     /* the array that Object.keys fills, if there is no body */
    Cell *subject; /* holds the array, so that it stays the same and counts as reachable */
    Instance *object;
    const GArray *fields; /* of Key, in order as far as that is known */
    Cell *counter;
    const char *key; /* that is being visited, if it is present */
    KeyList *list;   /* of the qualities */
    Watch *watch;    /* of a pass over them */
    Cell *quality;   /* that is being visited */
    bool is_heavy, must_copy;
    int copies;    /* of the body, since the start or since the head of the loop in play */
    int64_t steps; /* that those took */
    int first_row; /* that is not unrolled; for an object, the count of its whole-number keys */
    int round;     /* among those that are unrolled, from 1; then 0 */
} Loop;

static double weight_of(const JsNode *node) {
    double weight = 0;
    for (; node; node = node->next) {
        bool is_loop = node->kind == JS_NODE_FOR || node->kind == JS_NODE_FOR_OF ||
                       node->kind == JS_NODE_FOR_IN;
        weight += 1 + weight_of(node->a) + weight_of(node->b) + weight_of(node->c) +
                  weight_of(node->list) + weight_of(node->d) * (is_loop ? USUAL_ROUNDS : 1);
    }
    return weight;
}

static bool can_copy(const Loop *loop, int copies) {
    return !loop->is_heavy && copies * loop->weight <= MOST_UNROLLED;
}

static Cell *own_cell(JsCompiler *js, const char *name) {
    g_autofree char *unique = g_strdup_printf("%s#loop%d", name, js->at.loop_depth);
    return cell_of_name(js, unique);
}

/* `round` tells this copy of the body from the others. */
static void run_body(JsCompiler *js, Loop *loop, int round) {
    /* The analysis has another round to come, in which there will be no copies. */
    if (!loop->is_heavy && g_hash_table_contains(js->heavy_loops, loop->node)) {
        js_note_use(js, loop->node, false);
        return;
    }
    int64_t work = js->work;
    guint heavy_loops = g_hash_table_size(js->heavy_loops);
    uint64_t context = js->at.context;
    js->at.context = mix(context ^ (uint64_t)round);
    Join next = join_open(js);
    Enclosing enclosing = {loop->label, &loop->after, &next, js->at.enclosing};
    js->at.enclosing = &enclosing;
    js_execute(js, loop->node->d);
    js->at.enclosing = enclosing.outer;
    js->at.context = context;
    join_close(js, &next);
    if (js->is_settled || heavy_loops != g_hash_table_size(js->heavy_loops)) return;
    loop->steps += js->work - work;
    if (++loop->copies > 1 && loop->steps > MOST_STEPS && !loop->is_heavy && !loop->must_copy)
        js->has_grown |= g_hash_table_add(js->heavy_loops, (gpointer)loop->node);
}

static void count_afresh(Loop *loop) {
    loop->copies = 0;
    loop->steps = 0;
}

static void counted_round(JsCompiler *js, void *context) {
    Loop *loop = context;
    if (!loop->round) count_afresh(loop);
    const JsNode *node = loop->node;
    if (node->b) js_leave_if(js, js_term_not(js, js_evaluate_truth(js, node->b)), &loop->after);
    if (!js->at.is_dead) run_body(js, loop, loop->round);
    if (node->c)
        js_execute(js,
                   &(JsNode){.kind = JS_NODE_EXPRESSION, .place = node->c->place, .a = node->c});
}

static void counted(JsCompiler *js, Loop *loop) {
    const JsNode *node = loop->node;
    js_execute(js, node->a);
    int temporaries = js->at.temporaries;
    bool unrolls = node->b && node->c && can_copy(loop, USUAL_ROUNDS);
    for (int round = 1; unrolls && !js->at.is_dead && can_copy(loop, round); round++) {
        if (!js_try_test(js, node->b, NULL, NULL)) break;
        loop->round = round;
        counted_round(js, loop);
        js->at.temporaries = temporaries;
    }
    loop->round = 0;
    js_repeat(js, counted_round, loop);
}

static Term visit(JsCompiler *js, Term member, void *context) {
    Loop *loop = context;
    if (js->at.is_dead) return js_term_undefined(js);
    if (loop->keys.kinds) {
        js_push(js, loop->keys, member);
    } else {
        js_assign(js, loop->node->a, member);
        if (!js->at.is_dead)
            run_body(js, loop, member.constant ? -member.constant->id : loop->round);
    }
    return js_term_undefined(js);
}

static void visit_any(JsCompiler *js, Loop *loop, Term member) {
    if (!loop->keys.kinds && kinds_within(member.kinds, 1 << ATOM_STRING) &&
        can_copy(loop, member.kinds->count))
        js_choose(js, member, visit, loop);
    else
        visit(js, member, loop);
}

static void count_on(JsCompiler *js, Cell *counter) {
    cell_write(js, counter, js_binary(js, "+", cell_read(js, counter), js_term_number(js, 1)));
}

static Term row(JsCompiler *js, const Loop *loop, Term index) {
    js->at.stays_within = true;
    Term member = js_get(js, cell_read(js, loop->subject), index);
    js->at.stays_within = false;
    return member;
}

static Term subject_length(JsCompiler *js, const Loop *loop) {
    return js_length(js, cell_read(js, loop->subject));
}

static void row_round(JsCompiler *js, void *context) {
    Loop *loop = context;
    count_afresh(loop);
    Term length = subject_length(js, loop), index = cell_read(js, loop->counter);
    js_leave_if(js, js_binary(js, ">=", index, length), &loop->after);
    int last = js->at.is_dead ? -1 : (int)length.kinds->greatest - 1;
    if (last < loop->first_row) join_jump(js, &loop->after);
    if (js->at.is_dead) return;
    if (!index.constant)
        index = last == loop->first_row
                    ? js_term_number(js, last)
                    : js_term_value(kinds_range(js->u, loop->first_row, last), index.expr);
    visit_any(js, loop, row(js, loop, index));
    count_on(js, loop->counter);
}

/* What that row of any of the arrays can hold. */
static const Kinds *row_kinds(JsCompiler *js, const Kinds *arrays, int index) {
    const Kinds *kinds = js->u->nothing;
    for (int i = 0; i < arrays->count; i++) {
        Instance *array = arrays->atoms[i]->instance;
        if (arrays->atoms[i]->kind == ATOM_ARRAY && index < cell_kinds(js, array->length)->greatest)
            kinds = kinds_union(js->u, kinds, cell_kinds(js, instance_row(js, array, index)));
    }
    return kinds;
}

/* The leading rows that are known, short of any tail in which all are the same. */
static int known_rows(JsCompiler *js, const Kinds *arrays, const Kinds *lengths) {
    int least = (int)lengths->least, most = (int)lengths->greatest, count = 0;
    for (; count < most; count++) {
        const Kinds *kinds = row_kinds(js, arrays, count);
        bool is_known = kinds->count == 1 && !(kinds->mask & MAY_BE_VAGUE);
        if (!is_known && least != most) break;
        if (count >= least && kinds == row_kinds(js, arrays, count + 1)) break;
    }
    return count;
}

static void over_members(JsCompiler *js, Loop *loop, Term subject) {
    if (subject.kinds->mask & (1 << ATOM_PART | MAY_BE_VAGUE_STRING))
        js_reject(js, "a loop over this");
    subject = js_term_required(js, subject, MAY_BE_ARRAY | MAY_BE_STRING);
    loop->subject = own_cell(js, "array");
    loop->counter = own_cell(js, "index");
    cell_write(js, loop->subject, subject);
    Term length = subject_length(js, loop);
    if (js->at.is_dead) return;
    int known = known_rows(js, subject.kinds, length.kinds), temporaries = js->at.temporaries;
    loop->first_row = can_copy(loop, known) ? known : 0;
    for (int i = 0; i < loop->first_row && !js->at.is_dead; i++) {
        Term index = js_term_number(js, i);
        js_leave_if(js, js_binary(js, ">=", index, subject_length(js, loop)), &loop->after);
        visit(js, row(js, loop, index), loop);
        js->at.temporaries = temporaries;
    }
    cell_write(js, loop->counter, js_term_number(js, loop->first_row));
    js_repeat(js, row_round, loop);
}

static Term present_arm(JsCompiler *js, Term is_present, void *context) {
    Loop *loop = context;
    if (is_present.constant != js->u->yes) return js_term_undefined(js);
    visit(js, js_term_string(js, loop->key), loop);
    return js_term_undefined(js);
}

static void visit_if(JsCompiler *js, Loop *loop, Term is_present, const char *key) {
    int temporaries = js->at.temporaries;
    loop->key = key;
    js_choose(js, is_present, present_arm, loop);
    js->at.temporaries = temporaries;
}

/* What only one round can read is forgotten after it, or it would gather each name in turn, in sets
 * whose total size is quadratic. */
static Term quality_arm(JsCompiler *js, Term is_taken, void *context) {
    Loop *loop = context;
    if (is_taken.constant != js->u->yes) return js_term_undefined(js);
    if (!js->is_settled) watch_round(js, loop->watch, loop->quality);
    visit(js, js_term_string(js, loop->quality->name), loop);
    if (!js->is_settled) watch_round_end(js, loop->watch);
    GHashTableIter names;
    g_hash_table_iter_init(&names, loop->watch->rounds->own_names);
    for (gpointer name; g_hash_table_iter_next(&names, &name, NULL);) {
        Cell *own = cells_find(strchr(name, '#') ? &js->at.piece->locals : &js->globals, name);
        if (own) cell_assume(js, own, js->u->undefined->alone);
    }
    return js_term_undefined(js);
}

/* No write of such a quality is left to show that it is there. */
static bool leaves_no_key(const JsCompiler *js, const Cell *quality) {
    return js_is_lost(js->game->lost_values, quality->name) && !quality->is_given_undefined;
}

/* Unlike a list from Object.keys, `for (key in Q)` passes over a key that has since been deleted.
 */
static Term is_taken(JsCompiler *js, const Loop *loop, bool in_order) {
    if (!g_hash_table_contains(loop->watch->rounds->busy, loop->quality) ||
        leaves_no_key(js, loop->quality))
        return js_term_test(js, js->blank);
    if (loop->node->kind == JS_NODE_FOR_OF)
        return (in_order ? key_list_is_next : key_list_has)(js, loop->list, loop->quality);
    Term is_there = js_has_quality(js, loop->quality);
    if (!in_order) return is_there;
    return js_term_test(js, js_emit_logic(js, EXPR_AND,
                                          key_list_is_next(js, loop->list, loop->quality).expr,
                                          js_term_bit(js, is_there)));
}

/* The analysis tries each quality that may yet prove busy. Only the busy ones are emitted. */
static void pass_over_qualities(JsCompiler *js, Loop *loop, bool in_order) {
    Rounds *rounds = rounds_of(js, loop->node);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint i = 0; i < js->qualities.list->len; i++) {
        Cell *cell = js->qualities.list->pdata[i];
        if (g_hash_table_contains(rounds->busy, cell) ||
            (!js->is_settled && !g_hash_table_contains(rounds->idle, cell)))
            g_ptr_array_add(keys, cell);
    }
    g_autoptr(GHashTable) uses = in_order ? NULL : g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Watch watch = {.rounds = rounds, .uses = uses};
    loop->watch = &watch;
    if (in_order) js_leave_if(js, key_list_skip_gap(js, loop->list, keys), &loop->after);
    for (guint i = 0; i < keys->len && !js->at.is_dead; i++) {
        int temporaries = js->at.temporaries;
        loop->quality = keys->pdata[i];
        if (js->is_settled && js_reject_if_lost(js, js->game->lost_keys, loop->quality->name))
            break;
        js_choose(js, is_taken(js, loop, in_order), quality_arm, loop);
        if (in_order) key_list_pass(js, loop->list, loop->quality);
        js->at.temporaries = temporaries;
    }
    for (guint i = 0; i < keys->len; i++)
        if (g_hash_table_contains(rounds->busy, keys->pdata[i]))
            key_list_needs(js, loop->list, keys->pdata[i], rounds->needs_order);
    loop->watch = NULL;
}

/* With a cell, each has a round, which shows whether the loop would do anything with it. */
static void add_lost_qualities(JsCompiler *js, const DryLost *lost) {
    for (; lost; lost = lost->next)
        if (lost->is_one_name) cell_of_quality(js, lost->pattern);
}

static void ordered_pass(JsCompiler *js, void *loop) { pass_over_qualities(js, loop, true); }

/* A key whose round surely leaves the loop hides those after it in the files, which may come before
 * it in play. So such a loop is also taken in order. */
static void over_qualities(JsCompiler *js, Loop *loop, KeyList *list) {
    Rounds *rounds = rounds_of(js, loop->node);
    if (js->at.is_dead) return;
    add_lost_qualities(js, js->game->lost_keys);
    add_lost_qualities(js, js->game->lost_values);
    loop->must_copy = true;
    loop->list = list;
    if (!rounds->needs_order) {
        pass_over_qualities(js, loop, false);
        if (js->at.is_dead && !js->is_settled) rounds->needs_order = js->has_grown = true;
        return;
    }
    if (loop->node->kind == JS_NODE_FOR_IN) key_list_fill(js, list);
    key_list_start(js, list);
    js_repeat(js, ordered_pass, loop);
}

typedef struct {
    double order; /* whole numbers come first, and then the other keys as they were added */
    Cell *field;
} Key;

static gint by_order(gconstpointer left, gconstpointer right) {
    double a = ((const Key *)left)->order, b = ((const Key *)right)->order;
    return (a > b) - (a < b);
}

/* The counter runs up to 0 through the keys that are whole numbers, and on through the ranks. */
static void rank_round(JsCompiler *js, void *context) {
    Loop *loop = context;
    count_afresh(loop);
    count_on(js, loop->counter);
    Term rank = cell_read(js, loop->counter);
    js_leave_if(js, js_binary(js, ">", rank, cell_read(js, loop->object->length)), &loop->after);
    if (js->at.is_dead) return;
    Cell *key = own_cell(js, "key");
    Join next = join_open(js), found = join_open(js);
    for (int i = 0; i < (int)loop->fields->len && !js->at.is_dead; i++) {
        Cell *field = g_array_index(loop->fields, Key, i).field;
        if (cell_kinds(js, field->rank) == atom_number(js->u, 0)->alone) continue;
        Join other = join_open(js);
        Term own = cell_read(js, field->rank);
        js_leave_if(js, js_term_not(js, js_term_truth(js, own)), &other);
        if (i < loop->first_row) own = js_term_number(js, i - loop->first_row);
        js_leave_if(js, js_binary(js, "!==", own, rank), &other);
        cell_write(js, key, js_term_string(js, field->name));
        join_jump(js, &found);
        join_close(js, &other);
    }
    join_jump(js, &next);
    join_close(js, &found);
    if (!js->at.is_dead) visit_any(js, loop, cell_read(js, key));
    join_close(js, &next);
}

static void over_fields(JsCompiler *js, Loop *loop, Instance *object) {
    instance_walked(js, object);
    loop->first_row = 0;
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(Key));
    bool is_ordered = can_copy(loop, (int)object->cells.list->len);
    for (guint i = 0; i < object->cells.list->len; i++) {
        Cell *field = object->cells.list->pdata[i];
        const Kinds *ranks = cell_kinds(js, field->rank);
        int index = js_index_of_key(field->name);
        Key key = {index >= 0 ? (double)index - G_MAXINT : MAX(0, ranks->greatest), field};
        if (index < 0 && (ranks->count != 1 || ranks->mask & MAY_BE_VAGUE)) is_ordered = false;
        loop->first_row += index >= 0;
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, by_order);
    for (guint i = 0; i < keys->len && is_ordered; i++) {
        Cell *field = g_array_index(keys, Key, i).field;
        visit_if(js, loop, js_term_truth(js, cell_read(js, field->rank)), field->name);
    }
    if (is_ordered) return;
    loop->object = object;
    loop->fields = keys;
    loop->counter = own_cell(js, "index");
    cell_write(js, loop->counter, js_term_number(js, -loop->first_row - 1));
    js_repeat(js, rank_round, loop);
}

static Term over_keys(JsCompiler *js, Term owner, void *context) {
    Loop *loop = context;
    const Atom *atom = owner.constant;
    if (!atom || !atom_is(atom, MAY_BE_REFERENCE)) return js_term_undefined(js);
    if (atom->kind == ATOM_OBJECT) {
        over_fields(js, loop, atom->instance);
    } else if (atom->kind == ATOM_ARRAY) {
        Cell *length = atom->instance->length;
        loop->must_copy = true;
        for (int i = 0, end = (int)MAX(0, cell_kinds(js, length)->greatest); i < end; i++) {
            Term index = js_term_number(js, i);
            visit_if(js, loop, js_binary(js, "<", index, cell_read(js, length)),
                     atom_as_string(js->u, index.constant)->text);
        }
    } else if (atom->kind == ATOM_PART && atom->part == PART_QUALITIES && !loop->keys.kinds) {
        over_qualities(js, loop, key_list_at(js, loop->node));
    } else {
        js_reject(js, "a list of these keys");
    }
    return js_term_undefined(js);
}

void js_loop(JsCompiler *js, const JsNode *node) {
    Loop loop = {.node = node,
                 .label = g_steal_pointer(&js->at.label),
                 .weight = 1 + weight_of(node->d),
                 .is_heavy = g_hash_table_contains(js->heavy_loops, node),
                 .after = join_open(js)};
    uint64_t context = js->at.context;
    js->at.context = mix(context ^ (uintptr_t)node);
    js->at.loop_depth++;
    if (node->kind == JS_NODE_FOR) {
        counted(js, &loop);
    } else {
        Term subject = js_evaluate(js, node->b);
        KeyList *list = key_list_of(js, node->b, subject);
        if (node->kind == JS_NODE_FOR_IN) {
            loop.subject = own_cell(js, "array");
            cell_write(js, loop.subject, subject);
            js_choose(js, cell_read(js, loop.subject), over_keys, &loop);
        } else if (list) {
            over_qualities(js, &loop, list);
        } else {
            over_members(js, &loop, subject);
        }
    }
    join_close(js, &loop.after);
    if (loop.subject) cell_assume(js, loop.subject, js->u->undefined->alone);
    js->at.loop_depth--;
    js->at.context = context;
}

Term js_keys(JsCompiler *js, const JsNode *call, Term owner) {
    if (owner.constant == js_part(js, PART_QUALITIES).constant) return js_list_qualities(js, call);
    owner = js_term_kept(js, js_term_required(js, owner, ~MAY_BE_NULLISH));
    Loop loop = {.weight = 1, .keys = js_allocate(js, call, ATOM_ARRAY, 0, NULL, NULL)};
    if (js->at.is_dead) return js_term_undefined(js);
    loop.after = join_open(js);
    uint64_t context = js->at.context;
    js->at.context = mix(context ^ (uintptr_t)call);
    js->at.loop_depth++;
    js_choose(js, owner, over_keys, &loop);
    js->at.context = context;
    js->at.loop_depth--;
    join_close(js, &loop.after);
    return loop.keys;
}
