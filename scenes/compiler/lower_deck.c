/* Makes a card of each scene in the deck: its condition, weight and cooldown. The leading
 * comparisons of a condition become clauses, which the machine tests without running code; the rest
 * becomes a routine. */
#include "scenes/compiler/schedule.h"

#include "model/limits.h"
#include "scenes/check/story_graph/conditions.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/emit/draw_table.h"
#include "scenes/emit/peephole.h"

enum { USUAL_COOLDOWN_YEARS = 5 };

typedef struct {
    DeckEntry entry;
    int clauses;
    int32_t rest; /* where the part of the condition that is in no clause begins, once it has */
    Label fails;
} CardPlan;

/* Only clauses at the front go on the card, so the rest runs just when it would have anyway. */
static void lower_conjunct(Compiler *c, CardPlan *plan, const Expr *expr) {
    Builder *builder = c->builder;
    if (!expr) return;
    if (expr->kind == EXPR_AND) {
        lower_conjunct(c, plan, expr->left);
        lower_conjunct(c, plan, expr->right);
        return;
    }
    int32_t start = builder_landing(builder);
    guint mark = builder_mark(builder);
    Slot holds = lower_quantity(c, expr);
    Value known;
    if (builder_known(builder, holds, &known) && value_is_true(known) &&
        start == builder_here(builder))
        return;
    Clause clause;
    if (plan->rest == NO_ROUTINE && plan->clauses < CARD_CLAUSES &&
        fuse_clause(builder, start, holds, &clause)) {
        plan->entry.card.low[plan->clauses] = clause.low;
        plan->entry.card.span[plan->clauses] = clause.span;
        plan->entry.card.slot[plan->clauses++] = clause.slot;
    } else if (plan->rest == NO_ROUTINE) {
        plan->rest = start;
    }
    builder_branch(builder, holds, false, &plan->fails, mark);
    builder_release(builder, mark);
}

/* Whether the code from that address on could divide by zero, or take a power or logarithm that
 * does not exist. Such a card is watched, so that the fault comes at the first draw that would meet
 * it. */
static bool may_divide_by_zero(const Builder *builder, int32_t address) {
    for (; address < builder_here(builder); address++) {
        const Instruction *step = builder_at(builder, address);
        Value divisor;
        if (step->op == OP_LOG || step->op == OP_LOG_TO_BASE || step->op == OP_POW) return true;
        if ((step->op == OP_DIVIDE || step->op == OP_MOD) &&
            !(builder_known(builder, step->c, &divisor) && value_is_true(divisor)))
            return true;
    }
    return false;
}

static void note_counting(const Builder *builder, int32_t address) {
    for (; address < builder_here(builder); address++)
        builder->program->deck.counts_reads |= builder_at(builder, address)->op == OP_COUNT;
}

static void lower_condition(Compiler *c, CardPlan *plan, const ScriptInfo *script) {
    Builder *builder = c->builder;
    PureRoutine pure = pure_routine_begin(c, "a scene's condition", true);
    lower_conjunct(c, plan, script->tree->condition);
    if (script->entry) lower_conjunct(c, plan, resolve_snippet(c, &script->entry->when));
    if (builder_here(builder) == pure.routine.address) {
        pure_routine_drop(c, &pure);
        return;
    }
    builder_emit(builder, OP_RETURN, builder_number(builder, 1), 0, 0);
    builder_bind(builder, &plan->fails);
    int32_t routine = pure_routine_end(c, &pure, compiler_zero(c));
    g_array_index(builder->scripts, ScriptCode, script->index).condition = routine;
    plan->entry.rule.condition = plan->rest;
    plan->entry.rule.watched = may_divide_by_zero(builder, routine);
    note_counting(builder, routine);
    if (c->notes) watch_scene_condition(c, script);
}

/* A factor below 0 counts as 0. `most` is multiplied by the most that it can be. */
static Slot lower_factor(Compiler *c, const Expr *expr, double *most) {
    guint mark = builder_mark(c->builder);
    Slot factor = lower_quantity(c, expr);
    Value known;
    bool fixed = builder_known(c->builder, factor, &known);
    if (fixed && !(known.number >= 0))
        diagnose_error(c->diagnostics, expr->place, "a weight must be a number, 0 or more");
    *most = CLAMP(fixed ? known.number : expr_upper_bound(c, expr), 0, HEAVIEST);
    return builder_operate(c->builder, OP_MAX, factor, compiler_zero(c), mark);
}

static Slot lower_tag_factor(Compiler *c, const TagState *tag, const Expr *expr, double *most) {
    Builder *builder = c->builder;
    if (!tag->changes) return lower_factor(c, expr, most);
    Slot factor = compiler_copy(c, builder_number(builder, 1));
    guint mark = builder_mark(builder);
    Label untagged = {0};
    builder_branch(builder, lower_has_tag(c, tag), false, &untagged, mark);
    builder_move(builder, factor, lower_factor(c, expr, most), mark);
    builder_bind(builder, &untagged);
    *most = MAX(*most, 1);
    return factor;
}

/* Sets the rule's `weight`, and adds each factor's expression to `factors` if that is given. */
static Slot lower_product(Compiler *c, CardRule *rule, const ScriptInfo *script, GHashTable *tags,
                          GPtrArray *factors) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    const Expr *own = script->entry ? resolve_snippet(c, &script->entry->weight) : NULL;
    if (!own) own = script->tree->weight;
    if (own && factors) g_ptr_array_add(factors, (gpointer)own);
    rule->weight = 1;
    Slot weight = own ? lower_factor(c, own, &rule->weight) : builder_number(builder, 1);
    for (guint i = 0; i < script->tags->len; i++) {
        const TagState *tag = script->tags->pdata[i];
        const Expr *expr = g_hash_table_lookup(tags, tag->key);
        if (!expr || !(tag->written || tag->changes)) continue;
        if (factors) g_ptr_array_add(factors, (gpointer)expr);
        double most;
        weight = builder_operate(builder, OP_MULTIPLY, weight,
                                 lower_tag_factor(c, tag, expr, &most), mark);
        bool unbounded = rule->weight == HEAVIEST || most == HEAVIEST;
        rule->weight = unbounded ? HEAVIEST : MIN(rule->weight * most, HEAVIEST);
    }
    return weight;
}

static void lower_watched_weight(Compiler *c, const ScriptInfo *script, GHashTable *tags) {
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    PureRoutine pure = pure_routine_begin(c, "a weight", false);
    watch_weight(c, &pure, lower_product(c, &(CardRule){0}, script, tags, factors), factors);
}

static void lower_weight(Compiler *c, CardRule *rule, const ScriptInfo *script, GHashTable *tags) {
    Builder *builder = c->builder;
    PureRoutine pure = pure_routine_begin(c, "a weight", true);
    guint mark = builder_mark(builder);
    Slot weight = lower_product(c, rule, script, tags, NULL);
    Value fixed;
    if (builder_known(builder, weight, &fixed)) {
        rule->weight = MIN(fixed.number, HEAVIEST);
        pure_routine_drop(c, &pure);
        return;
    }
    weight = builder_operate(builder, OP_MIN, weight, builder_number(builder, HEAVIEST), mark);
    rule->weigh = pure_routine_end(c, &pure, weight);
    rule->watched |= may_divide_by_zero(builder, rule->weigh);
    note_counting(builder, rule->weigh);
}

const Expr *schedule_varying_cooldown(Compiler *c) {
    const Manifest *manifest = c->manifest;
    return lower_if_varying(
        c, manifest->cooldown_turns.text ? &manifest->cooldown_turns : &manifest->cooldown_years,
        "a cooldown");
}

int32_t schedule_cooldown_turns(Compiler *c) {
    const Manifest *manifest = c->manifest;
    if (schedule_varying_cooldown(c)) return 0;
    if (manifest->cooldown_turns.text)
        return lower_setting(c, &manifest->cooldown_turns, "cooldown_turns", 0, LIMIT_TURNS, 0);
    Value years = value_number(manifest->seasons ? USUAL_COOLDOWN_YEARS : 0);
    const Expr *given = resolve_snippet(c, &manifest->cooldown_years);
    if (given && lower_constant(c, given, "cooldown_years", &years) && !(years.number >= 0))
        diagnose_error(c->diagnostics, given->place, "cooldown_years must be a number, 0 or more");
    return cooldown_in_whole_turns(years.number * c->builder->program->calendar.seasons);
}

/* The manifest's expression for each tag, by its key. */
static GHashTable *tag_factors(Compiler *c) {
    GHashTable *tags = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Entry *tag = c->manifest->tags; tag; tag = tag->next)
        g_hash_table_insert(tags, (gpointer)compiler_name(c, tag->name).key,
                            resolve_snippet(c, &tag->value));
    return tags;
}

Slot schedule_weight(Compiler *c, const ScriptInfo *script) {
    g_autoptr(GHashTable) tags = tag_factors(c);
    guint mark = builder_mark(c->builder);
    Slot weight = lower_product(c, &(CardRule){0}, script, tags, NULL);
    return builder_operate(c->builder, OP_MIN, weight, builder_number(c->builder, HEAVIEST), mark);
}

int32_t schedule_deck(Compiler *c) {
    Program *program = c->builder->program;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(DeckEntry));
    g_autoptr(GHashTable) tags = tag_factors(c);
    int32_t cooldown = schedule_cooldown_turns(c);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        int32_t flags = catalog_item(program->catalog, ITEM_SCENE, script->index)->flags;
        CardPlan plan = {.entry = {.name_hash = mix_name(script->tree->name.key),
                                   .card = {.span = {UINT64_MAX, UINT64_MAX, UINT64_MAX}},
                                   .script = script->index,
                                   .rule = {.weigh = NO_ROUTINE,
                                            .condition = NO_ROUTINE,
                                            .cooldown = flags & ITEM_REPEATS ? cooldown : NEVER}},
                         .rest = NO_ROUTINE};
        lower_enter_script(c, script);
        lower_condition(c, &plan, script);
        lower_weight(c, &plan.entry.rule, script, tags);
        if (c->notes && flags & ITEM_IN_DECK) lower_watched_weight(c, script, tags);
        if (flags & ITEM_IN_DECK) g_array_append_val(entries, plan.entry);
    }
    lower_enter_script(c, NULL);
    if (!c->diagnostics->errors)
        draw_table_build(program, (int32_t)c->symbols.scripts->len, entries);
    return (int32_t)entries->len;
}
