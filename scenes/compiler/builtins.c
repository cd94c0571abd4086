/* The built-in functions of numbers, dice, entities and the game, and how any built-in is found. */
#include "scenes/compiler/builtins.h"

#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/lower_picking.h"
#include "scenes/compiler/endings.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/compiler/signals.h"

const Builtin *const BUILTIN_TABLES[] = {CORE_BUILTINS, LIST_BUILTINS, INPUT_BUILTINS, TAG_BUILTINS,
                                         NULL};

static const Builtin *find_in(const Builtin *table, const Expr *call) {
    for (; table->name; table++)
        if (g_ascii_strcasecmp(table->name, call->name.key) == 0) return table;
    return NULL;
}

/* Whether the place is in a flag that cannot change how a game is played. */
static bool only_watches(const Compiler *c, Place place) {
    if (!compiler_in_option(c, place)) return false;
    const char *flag = sources_at(c->sources, place.file)->name;
    return g_str_has_prefix(flag, "--") && !g_str_equal(flag, "--set") &&
           !g_str_equal(flag, "--chooser");
}

/* Log("sailed") is meant for the game's own engine. */
static const Builtin *later_builtin_of(const Compiler *c, const Expr *call) {
    for (const Expr *argument = call->arguments; argument; argument = argument->next)
        if (argument->kind == EXPR_STRING || argument->kind == EXPR_SYMBOL) return NULL;
    return c->has_first_osl && !only_watches(c, call->place) ? NULL : find_in(LATER_BUILTINS, call);
}

void builtin_note_use(Compiler *c, const Expr *call, const Builtin *builtin) {
    c->uses_later_osl |= builtin->flags & BUILTIN_LATER && !only_watches(c, call->place);
}

const Builtin *builtin_of(const Compiler *c, const Expr *call) {
    if (call->kind != EXPR_CALL) return NULL;
    const Definition *own = symbols_find(&c->symbols, call->name);
    /* A game's own Min must not change what its world means by Min. */
    if (own && (own->kind == NAME_FORMULA || own->kind == NAME_ASSUMPTION) &&
        (compiler_in_world(c, own->name.place) || !compiler_in_world(c, call->place)))
        return NULL;
    for (const Builtin *const *table = BUILTIN_TABLES; *table; table++) {
        const Builtin *builtin = find_in(*table, call);
        if (builtin) return builtin;
    }
    return later_builtin_of(c, call);
}

bool builtin_is(const Compiler *c, const Expr *expr, const char *name) {
    const Builtin *builtin = builtin_of(c, expr);
    return builtin && g_str_equal(builtin->name, name) && expr->argument_count >= builtin->fewest &&
           expr->argument_count <= builtin->most;
}

void lower_key(Compiler *c, const char *key) {
    /* The key is hashed once more than a script's name is, since the two may be the same word. */
    uint64_t hash = mix(mix_name(key));
    builder_emit(c->builder, OP_KEY, 0, (int32_t)(uint32_t)(hash >> 32), (int32_t)(uint32_t)hash);
}

Slot lower_operation(Compiler *c, const Expr *call, const Builtin *builtin) {
    guint mark = builder_mark(c->builder);
    const Expr *argument = call->arguments;
    Slot value = lower_before(c, argument, argument->next);
    do {
        argument = argument->next;
        Slot other = argument ? lower_value(c, argument) : value;
        compiler_set_place(c, call->place);
        value = builder_operate(c->builder, (Op)builtin->variety, value, other, mark);
    } while (argument && argument->next);
    return value;
}

static Slot lower_clamp(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    guint mark = builder_mark(c->builder);
    const Expr *low = call->arguments->next;
    Slot value = lower_before(c, call->arguments, low);
    value = builder_operate(c->builder, OP_MAX, value, lower_value(c, low), mark);
    return builder_operate(c->builder, OP_MIN, value, lower_value(c, low->next), mark);
}

static Slot lower_if(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Builder *builder = c->builder;
    const Expr *yes = call->arguments->next, *no = yes->next;
    guint mark = builder_mark(builder);
    Slot condition = lower_quantity(c, call->arguments);
    Value known;
    if (builder_known(builder, condition, &known)) {
        lower_unreached(c, value_is_true(known) ? no : yes);
        return lower_value(c, value_is_true(known) ? yes : no);
    }
    Label otherwise = {0}, done = {0};
    builder_branch(builder, condition, false, &otherwise, mark);
    builder_release(builder, mark);
    Slot result = builder_scratch(builder);
    lower_into(c, result, yes);
    builder_jump(builder, OP_JUMP, 0, 0, &done);
    builder_bind(builder, &otherwise);
    lower_into(c, result, no);
    builder_bind(builder, &done);
    return result;
}

static Slot uniform(Compiler *c) {
    return builder_operate(c->builder, OP_UNIFORM, 0, 0, builder_mark(c->builder));
}

Slot lower_chance(Compiler *c, Slot share, guint mark) {
    return builder_operate(c->builder, OP_LESS, uniform(c), share, mark);
}

static Slot lower_chance_call(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    guint mark = builder_mark(c->builder);
    const Expr *share = call->arguments;
    if (share->kind == EXPR_NUMBER && share->number > 1) {
        diagnose_warning(c->diagnostics, share->place, "a chance above 1 always comes true");
        diagnose_hint(c->diagnostics, "write a share from 0 to 1: Chance(0.3) is 30%%");
    }
    return lower_chance(c, lower_value(c, share), mark);
}

static Slot lower_between(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot low = lower_before(c, call->arguments, call->arguments->next);
    guint above = builder_mark(builder);
    Slot span =
        builder_operate(builder, OP_SUBTRACT, lower_value(c, call->arguments->next), low, above);
    Slot part = builder_operate(builder, OP_MULTIPLY, span, uniform(c), above);
    return builder_operate(builder, OP_ADD, low, part, mark);
}

static Slot lower_log(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    return lower_operation(c, call,
                           &(Builtin){.variety = call->arguments->next ? OP_LOG_TO_BASE : OP_LOG});
}

static Slot lower_normal(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot mean = lower_before(c, call->arguments, call->arguments->next);
    guint above = builder_mark(builder);
    Slot spread = lower_value(c, call->arguments->next);
    compiler_set_place(c, call->place);
    Slot draw = builder_operate(builder, OP_NORMAL, 0, 0, builder_mark(builder));
    return builder_operate(builder, OP_ADD, mean,
                           builder_operate(builder, OP_MULTIPLY, spread, draw, above), mark);
}

static Slot lower_create_call(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    return lower_create(c, call);
}

static Slot lower_field_call(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    return lower_chosen_field(c, call);
}

static Slot lower_remove(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    builder_emit(c->builder, OP_REMOVE, lower_value(c, call->arguments), 0, 0);
    return compiler_zero(c);
}

const char *expr_literal_string(Compiler *c, const Expr *expr) {
    Value text;
    if (!builder_known(c->builder, lower_value(c, expr), &text) || !value_is(text, TAG_TEXT))
        return NULL;
    return g_array_index(c->builder->words, const char *, value_index(text));
}

static Slot lower_end(Compiler *c, const Expr *call, const Builtin *builtin G_GNUC_UNUSED) {
    const char *name = expr_literal_string(c, call->arguments);
    if (name && *name)
        endings_end_game(c, name);
    else
        diagnose_error(c->diagnostics, call->arguments->place,
                       "End needs the ending's name as a plain string, as in End(\"Starved\")");
    return compiler_zero(c);
}

/* Absent where the script is known only in play. */
static Name seen_name(Compiler *c, const Expr *script) {
    if (script->kind == EXPR_STRING) {
        const char *text = expr_literal_string(c, script);
        return compiler_name(c, (Snippet){text ? text : script->prose->source, script->place});
    }
    Name name = script->name;
    if (script->kind != EXPR_NAME || g_str_equal(name.key, "thisscene") ||
        names_find_binding(c, name.key) ||
        (!names_find_script(c, name, NULL) && symbols_find(&c->symbols, name)))
        return (Name){0};
    return name;
}

static Slot lower_seen(Compiler *c, const Expr *call, const Builtin *builtin) {
    Name name = seen_name(c, call->arguments);
    if (!name.text) return lower_operation(c, call, builtin);
    const ScriptInfo *named = names_find_script(c, name, NULL);
    if (!named) return signals_lower_seen(c, name);
    if (picking_was_visited(c, named)) {
        debug_info_note_visits(c, named->tree->name.text);
        return builder_number(c->builder, 1);
    }
    Slot value = builder_constant(c->builder, value_tagged(TAG_SCRIPT, (uint64_t)named->index));
    return builder_operate(c->builder, OP_SEEN, value, 0, builder_mark(c->builder));
}

const Builtin CORE_BUILTINS[] = {
    {"Min", "a, b, ...", 2, INT_MAX, lower_operation, OP_MIN, 0},
    {"Max", "a, b, ...", 2, INT_MAX, lower_operation, OP_MAX, 0},
    {"Mod", "a, b", 2, 2, lower_operation, OP_MOD, 0},
    {"Abs", "x", 1, 1, lower_operation, OP_ABS, 0},
    {"Floor", "x", 1, 1, lower_operation, OP_FLOOR, 0},
    {"Ceil", "x", 1, 1, lower_operation, OP_CEIL, 0},
    {"Round", "x", 1, 1, lower_operation, OP_ROUND, 0},
    {"Sqrt", "x", 1, 1, lower_operation, OP_SQRT, 0},
    {"Clamp", "x, low, high", 3, 3, lower_clamp, 0, 0},
    {"If", "condition, then, otherwise", 3, 3, lower_if, 0, 0},
    {"Roll", "sides", 1, 1, lower_operation, OP_ROLL, 0},
    {"Chance", "share", 1, 1, lower_chance_call, 0, BUILTIN_YES_OR_NO},
    {"Between", "low, high", 2, 2, lower_between, 0, 0},
    {"Create", "'kind", 1, 1, lower_create_call, 0, BUILTIN_CHANGES},
    {"Remove", "entity", 1, 1, lower_remove, 0, BUILTIN_CHANGES},
    {"Exists", "entity", 1, 1, lower_operation, OP_EXISTS, BUILTIN_YES_OR_NO},
    {"Field", "entity, 'name", 2, 2, lower_field_call, 0, 0},
    {"End", "\"name\"", 1, 1, lower_end, 0, BUILTIN_CHANGES},
    {"Ending", "\"name\"", 1, 1, lower_ending, 0, BUILTIN_YES_OR_NO},
    {"Seen", "script", 1, 1, lower_seen, OP_SEEN, BUILTIN_YES_OR_NO},
    {0},
};

const Builtin LATER_BUILTINS[] = {
    {"Pow", "x, power", 2, 2, lower_operation, OP_POW, BUILTIN_LATER},
    {"Exp", "x", 1, 1, lower_operation, OP_EXP, BUILTIN_LATER},
    {"Log", "x, base", 1, 2, lower_log, 0, BUILTIN_LATER},
    {"Normal", "mean, sd", 2, 2, lower_normal, 0, BUILTIN_LATER},
    {0},
};
