/* Enters in the symbol table what the manifest names: params, starting values, lists, functions and
 * patterns. */
#include "scenes/compiler/declare.h"

#include "model/limits.h"
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"

#include <string.h>

Definition *declare_name(Compiler *c, NameKind kind, Name name, const char *what) {
    Definition *earlier = g_hash_table_lookup(c->symbols.names, name.key);
    Definition *definition = ARENA_NEW(c->arena, Definition);
    *definition = (Definition){.kind = kind, .name = name, .what = what, .ready = true};
    g_ptr_array_add(c->symbols.definitions, definition);
    if (!earlier) {
        g_hash_table_insert(c->symbols.names, (gpointer)name.key, definition);
        return definition;
    }
    /* A game should not have to know every name that its world uses. */
    bool ours_is_built_in = compiler_in_world(c, name.place);
    if (earlier->name.place.file >= 0 &&
        ours_is_built_in != compiler_in_world(c, earlier->name.place)) {
        Definition *games = ours_is_built_in ? earlier : definition;
        Definition *worlds = ours_is_built_in ? definition : earlier;
        g_hash_table_insert(c->symbols.names, (gpointer)name.key, worlds);
        g_hash_table_insert(c->symbols.shadows, (gpointer)name.key, games);
        diagnose_warning(c->diagnostics, games->name.place,
                         "\"%s\" is %s of the %s world, which will not see this one", name.text,
                         worlds->what, c->manifest->world ? c->manifest->world : "built-in");
        return definition;
    }
    diagnose_error(c->diagnostics, name.place, "\"%s\" is already %s", name.text, earlier->what);
    return definition;
}

static void define_given(Compiler *c, const char *text, Slot slot) {
    Name name = compiler_name(c, (Snippet){text, NOWHERE});
    declare_name(c, NAME_READ_ONLY, name, "a built-in name")->slot = slot;
}

/* The name that a manifest's key gives; NULL, with an error, if it is something else. */
static const Name *plain_name(Compiler *c, const Snippet *key) {
    const Expr *expr = resolve_snippet(c, key);
    if (expr && expr->kind == EXPR_NAME) return &expr->name;
    if (expr) diagnose_error(c->diagnostics, key->place, "\"%s\" cannot be a name", key->text);
    return NULL;
}

Expr *declare_target(Compiler *c, const Entry *entry) {
    Expr *target = resolve_snippet(c, &entry->name);
    if (!target || target->kind == EXPR_NAME || target->kind == EXPR_PROPERTY) return target;
    diagnose_error(c->diagnostics, entry->name.place, "\"%s\" is not a variable or a field",
                   entry->name.text);
    return NULL;
}

Formula *declare_formula(Compiler *c, Name name, const Snippet *gives) {
    Formula *formula = ARENA_NEW(c->arena, Formula);
    *formula =
        (Formula){.name = name, .gives = resolve_snippet(c, gives), .letters = g_ptr_array_new()};
    g_ptr_array_add(c->symbols.formulas, formula);
    return formula;
}

static Value member_of(Compiler *c, const Word *word) {
    if (!word->is_number) return builder_text(c->builder, word->word.text);
    char *end = NULL;
    double number = g_ascii_strtod(word->word.text, &end);
    if (isfinite(number)) return value_number(number / (*end == '%' ? 100 : 1) + 0.0);
    diagnose_error(c->diagnostics, word->word.place, "this number is too large");
    return value_number(0);
}

static void declare_list(Compiler *c, const Entry *entry) {
    const Name *name = plain_name(c, &entry->name);
    if (!name) return;
    if (entry->value.text) {
        declare_name(c, NAME_FORMULA, *name, "a list")->formula =
            declare_formula(c, *name, &entry->value);
        return;
    }
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Value));
    for (const Word *word = entry->words; word; word = word->next) {
        Value member = member_of(c, word);
        g_array_append_val(members, member);
    }
    if (members->len > LIMIT_LIST_LENGTH)
        diagnose_error(c->diagnostics, name->place, "a list can have at most %d members",
                       LIMIT_LIST_LENGTH);
    declare_name(c, NAME_READ_ONLY, *name, "a list")->slot =
        builder_constant(c->builder, builder_fixed_list(c->builder, members));
}

/* parameter = NAME [ "=" expr ] */
Parameter *declare_parameters(Compiler *c, Expr *argument) {
    Parameter *first = NULL, **last = &first;
    for (; argument; argument = argument->next) {
        bool has_fallback = argument->kind == EXPR_EQUAL;
        const Expr *name = has_fallback ? argument->left : argument;
        if (name->kind != EXPR_NAME) {
            diagnose_error(c->diagnostics, argument->place, "a name is needed for this argument");
            continue;
        }
        for (const Parameter *other = first; other; other = other->next)
            if (g_str_equal(other->name.key, name->name.key))
                diagnose_error(c->diagnostics, name->place, "two arguments are named \"%s\"",
                               name->name.text);
        *last = ARENA_NEW(c->arena, Parameter);
        **last = (Parameter){name->name, has_fallback ? argument->right : NULL, false, true, NULL};
        last = &(*last)->next;
    }
    return first;
}

static void declare_function(Compiler *c, const FunctionEntry *entry) {
    Expr *signature = resolve_snippet(c, &entry->signature);
    if (!signature) return;
    if (signature->kind != EXPR_NAME && signature->kind != EXPR_CALL) {
        diagnose_error(c->diagnostics, entry->signature.place,
                       "a function is declared as Name or Name(arguments)");
        return;
    }
    Formula *formula = declare_formula(c, signature->name, &entry->gives);
    formula->parameters = declare_parameters(c, signature->arguments);
    formula->has_statements = entry->statements.text != NULL;
    if (formula->has_statements)
        formula->statements = parse_statements(entry->statements, c->arena, c->diagnostics);
    resolve_statements(c, formula->statements);
    declare_name(c, NAME_FORMULA, signature->name, "a function")->formula = formula;
}

static void declare_pattern(Compiler *c, const Entry *entry) {
    static const char hole[] = "<trait>";
    Name name = compiler_name(c, entry->name);
    const char *at = strstr(name.key, hole);
    if (!at) return;
    Pattern *pattern = ARENA_NEW(c->arena, Pattern);
    *pattern = (Pattern){arena_strndup(c->arena, name.key, (size_t)(at - name.key)),
                         arena_strdup(c->arena, at + strlen(hole)),
                         declare_formula(c, name, &entry->value)};
    g_ptr_array_add(c->symbols.patterns, pattern);
}

static void declare_variable(Compiler *c, const Entry *entry) {
    const Expr *target = declare_target(c, entry);
    if (!target || entry->from_option || name_is_declared(target->name)) return;
    if (target->kind == EXPR_NAME)
        declare_name(c, NAME_VARIABLE, target->name, "a variable")->declared = true;
    else
        declare_field(c, target->name)->started = true;
}

void declare_manifest(Compiler *c) {
    const Manifest *manifest = c->manifest;
    define_given(c, "year", SLOT_YEAR);
    define_given(c, "turn", SLOT_TURN);
    define_given(c, "season", SLOT_SEASON);
    define_given(c, OSL_NAMES.player, builder_constant(c->builder, value_entity(PLAYER_ROW, 0)));
    declare_variables(c);
    int params = 0;
    for (const Entry *entry = manifest->params; entry; entry = entry->next) {
        if (params++ == LIMIT_PARAMS)
            diagnose_error(c->diagnostics, entry->name.place, "a game can have at most %d params",
                           LIMIT_PARAMS);
        const Name *name = plain_name(c, &entry->name);
        if (name) declare_name(c, NAME_READ_ONLY, *name, "a param")->ready = false;
    }
    declare_kinds(c);
    declare_tables(c);
    for (const Entry *entry = manifest->variables; entry; entry = entry->next)
        declare_variable(c, entry);
    for (const Entry *entry = manifest->lists; entry; entry = entry->next) declare_list(c, entry);
    for (const FunctionEntry *entry = manifest->functions; entry; entry = entry->next)
        declare_function(c, entry);
    for (const Entry *entry = manifest->patterns; entry; entry = entry->next)
        declare_pattern(c, entry);
    declare_assumptions(c);
}

void declare_params(Compiler *c) {
    for (const Entry *entry = c->manifest->params; entry; entry = entry->next) {
        const Name *name = plain_name(c, &entry->name);
        Definition *param = name ? symbols_find(&c->symbols, *name) : NULL;
        if (!param || param->ready) continue;
        Value value;
        lower_constant(c, resolve_snippet(c, &entry->value), "a param", &value);
        param->slot = builder_constant(c->builder, value);
        param->ready = param->is_param = true;
    }
}
