/* Lowers calls by inlining. The manifest's functions are written out where they are used, so they
 * need no call stack, and constant arguments fold into them. */
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_host_effects.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/misspellings.h"
#include "scenes/compiler/names.h"

bool formula_enter(Compiler *c, Formula *formula, Place use, Scope scope, Scope *outer) {
    if (formula->expanding) {
        diagnose_error(c->diagnostics, use, "\"%s\" is defined in terms of itself",
                       formula->name.text);
        return false;
    }
    compiler_set_place(c, use);
    if (c->at.expansions++ == 0) {
        c->at.call = use;
        c->work_before_call = c->work;
    }
    formula->expanding = true;
    *outer = c->at.scope;
    c->at.scope = scope;
    return true;
}

void formula_leave(Compiler *c, Formula *formula, const Scope *outer) {
    c->at.expansions--;
    formula->expanding = false;
    c->at.scope = *outer;
}

Slot lower_pure_formula(Compiler *c, Formula *formula, Place use, Scope scope, const char *what) {
    Scope outer;
    if (!formula_enter(c, formula, use, scope, &outer)) return compiler_zero(c);
    const char *pure_in = c->at.pure_in;
    if (!pure_in) c->at.pure_in = what;
    Slot value = lower_value(c, formula->gives);
    c->at.pure_in = pure_in;
    formula_leave(c, formula, &outer);
    return value;
}

static const Binding *bind(Compiler *c, Binding binding) {
    Binding *kept = ARENA_NEW(c->arena, Binding);
    *kept = binding;
    return kept;
}

static Slot lower_argument(Compiler *c, const Parameter *parameter, const Expr *argument) {
    guint mark = builder_mark(c->builder);
    Slot value = lower_value(c, argument);
    if (value < 0 ? !parameter->assigned : builder_is_scratch_since(c->builder, value, mark))
        return value;
    return builder_operate(c->builder, OP_MOVE, value, 0, mark);
}

static void report_arguments(Compiler *c, const Formula *formula, Name use, const char *problem) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Parameter *parameter = formula->parameters; parameter; parameter = parameter->next)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", parameter->name.text);
    diagnose_error(c->diagnostics, use.place, "%s arguments for %s(%s)", problem,
                   formula->name.text, names->str);
}

static void bind_parameter(Compiler *c, const Parameter *parameter, const Expr *value,
                           const Scope *of_value) {
    Scope inner = c->at.scope;
    Binding binding = {.key = parameter->name.key, .kind = ANY_KIND, .next = inner.bindings};
    if (parameter->only_prompt && value && value->kind == EXPR_STRING) {
        Scope *kept = ARENA_NEW(c->arena, Scope);
        *kept = *of_value;
        binding.prompt = value;
        binding.prompt_scope = kept;
    } else {
        c->at.scope = *of_value;
        binding.slot = lower_argument(c, parameter, value);
        c->at.scope = inner;
    }
    c->at.scope.bindings = bind(c, binding);
}

static void bind_letters(Compiler *c, const Formula *formula) {
    for (guint i = 0; i < formula->letters->len; i++) {
        Slot slot = compiler_copy(c, compiler_zero(c));
        c->at.scope.bindings = bind(c, (Binding){.key = formula->letters->pdata[i],
                                                 .slot = slot,
                                                 .kind = ANY_KIND,
                                                 .next = c->at.scope.bindings});
    }
}

Slot lower_formula(Compiler *c, Formula *formula, Name use, const Expr *arguments) {
    debug_info_note_call(c, use);
    guint mark = builder_mark(c->builder);
    Scope caller = c->at.scope, outer;
    const Parameter *parameter = formula->parameters;
    c->at.scope = (Scope){.own_letters = formula->has_statements};
    for (; parameter && arguments; parameter = parameter->next, arguments = arguments->next)
        bind_parameter(c, parameter, arguments, &caller);
    if (arguments) report_arguments(c, formula, use, "too many");

    Slot value = compiler_zero(c);
    Label past = {0};
    if (!c->at.pure_in) debug_info_doubt_call(c, use, &past);
    if (formula_enter(c, formula, use.place, c->at.scope, &outer)) {
        for (; parameter; parameter = parameter->next) {
            Scope so_far = c->at.scope;
            if (!parameter->fallback) report_arguments(c, formula, use, "too few");
            bind_parameter(c, parameter, parameter->fallback, &so_far);
        }
        bind_letters(c, formula);
        lower_statements(c, formula->statements);
        value = lower_value(c, formula->gives);
        formula_leave(c, formula, &outer);
    }
    builder_bind(c->builder, &past);
    c->at.scope = caller;
    compiler_set_place(c, use.place);
    return lower_keep_only(c, value, mark);
}

static Slot lower_builtin(Compiler *c, const Expr *call, const Builtin *builtin) {
    if (call->argument_count < builtin->fewest || call->argument_count > builtin->most) {
        diagnose_error(c->diagnostics, call->place, "too %s arguments for %s(%s)",
                       call->argument_count < builtin->fewest ? "few" : "many", builtin->name,
                       builtin->usage);
        return compiler_zero(c);
    }
    builtin_note_use(c, call, builtin);
    bool asks = builtin->flags & BUILTIN_ASKS;
    if (asks ? !compiler_may_perform(c, call->place, "asks the player")
             : builtin->flags & BUILTIN_CHANGES &&
                   !compiler_may_change(c, call->place, "changes the game"))
        return compiler_zero(c);
    guint mark = builder_mark(c->builder);
    int32_t recall = builtin->flags & BUILTIN_WALKS ? memo_begin(c) : -1;
    return lower_keep_only(c, memo_end(c, recall, builtin->lower(c, call, builtin)), mark);
}

/* A function that nothing defines belongs to the real game's engine, unless it looks like a slip.
 */
static Definition *unknown_function(Compiler *c, Name name) {
    if (misspellings_report_world_name(c, name)) return NULL;
    const char *meant = misspellings_nearest_name(c, name.text, true);
    if (!meant) return assumptions_add_function(c, name);
    diagnose_error(c->diagnostics, name.place, "no function named \"%s\"", name.text);
    diagnose_hint(c->diagnostics, "did you mean \"%s\"? If not, list it under assumptions", meant);
    return NULL;
}

Slot lower_call(Compiler *c, const Expr *call) {
    Slot of_host;
    if (lower_host_call(c, call, &of_host)) return of_host;
    const Builtin *builtin = builtin_of(c, call);
    const Expr *second = call->arguments ? call->arguments->next : NULL;
    if (second && second->member.text && !(builtin && builtin->flags & BUILTIN_WALKS)) {
        diagnose_error(c->diagnostics, second->member.place,
                       "%s does not go through a list, so it has no member to name",
                       call->name.text);
        return compiler_zero(c);
    }
    if (builtin) return lower_builtin(c, call, builtin);
    Definition *called = symbols_find_called(&c->symbols, call->name);
    Name trait;
    if (!called && !call->arguments && names_find_pattern(c, call->name, &trait))
        return lower_name(c, call->name);
    if (!called) called = unknown_function(c, call->name);
    if (!called) return compiler_zero(c);
    if (called->kind == NAME_FORMULA)
        return lower_formula(c, called->formula, call->name, call->arguments);
    if (called->kind != NAME_ASSUMPTION) {
        diagnose_error(c->diagnostics, call->place, "\"%s\" is %s, not a function", call->name.text,
                       called->what);
        return compiler_zero(c);
    }
    guint mark = builder_mark(c->builder);
    for (const Expr *argument = call->arguments; argument; argument = argument->next) {
        /* A bare word here means something to the real engine, so it is not taken as a variable. */
        if (argument->kind != EXPR_NAME) lower_value(c, argument);
        builder_release(c->builder, mark);
    }
    return lower_assumption(c, called, call->place);
}
