/* Enters what the manifest names: params, starting values, lists, functions and patterns. */
#include "scenes/compiler/compiler.h"

#include "model/limits.h"

#include <string.h>

Definition *define(Compiler *c, NameKind kind, Name name, const char *what) {
    Definition *earlier = g_hash_table_lookup(c->names, name.key);
    Definition *definition = ARENA_NEW(c->arena, Definition);
    *definition = (Definition){.kind = kind, .name = name, .what = what, .ready = true};
    g_ptr_array_add(c->definitions, definition);
    if (!earlier) {
        g_hash_table_insert(c->names, (gpointer)name.key, definition);
        return definition;
    }
    /* A game should not have to know every name that its world uses. */
    bool ours_is_built_in = in_world(c, name.place);
    if (earlier->name.place.file >= 0 && ours_is_built_in != in_world(c, earlier->name.place)) {
        Definition *games = ours_is_built_in ? earlier : definition;
        Definition *worlds = ours_is_built_in ? definition : earlier;
        g_hash_table_insert(c->names, (gpointer)name.key, worlds);
        g_hash_table_insert(c->shadows, (gpointer)name.key, games);
        diagnose_warning(c->diagnostics, games->name.place,
                         "\"%s\" is %s of the clan world, which will not see this one", name.text,
                         worlds->what);
        return definition;
    }
    diagnose_error(c->diagnostics, name.place, "\"%s\" is already %s", name.text, earlier->what);
    return definition;
}

static void define_given(Compiler *c, const char *text, Slot slot) {
    Name name = name_from(c, (Snippet){text, NOWHERE});
    define(c, NAME_READ_ONLY, name, "a built-in name")->slot = slot;
}

/* The name that a manifest's key gives; NULL, with an error, if it is something else. */
static const Name *plain_name(Compiler *c, const Snippet *key) {
    const Expr *expr = parsed(c, key);
    if (expr && expr->kind == EXPR_NAME) return &expr->name;
    if (expr) diagnose_error(c->diagnostics, key->place, "\"%s\" cannot be a name", key->text);
    return NULL;
}

Expr *variable_target(Compiler *c, const Entry *entry) {
    Expr *target = parsed(c, &entry->name);
    if (!target || target->kind == EXPR_NAME || target->kind == EXPR_PROPERTY) return target;
    diagnose_error(c->diagnostics, entry->name.place, "\"%s\" is not a variable or a field",
                   entry->name.text);
    return NULL;
}

Formula *formula_new(Compiler *c, Name name, const Snippet *gives) {
    Formula *formula = ARENA_NEW(c->arena, Formula);
    *formula = (Formula){.name = name, .gives = parsed(c, gives), .letters = g_ptr_array_new()};
    g_ptr_array_add(c->formulas, formula);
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
        define(c, NAME_FORMULA, *name, "a list")->formula = formula_new(c, *name, &entry->value);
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
    define(c, NAME_READ_ONLY, *name, "a list")->slot =
        builder_constant(c->builder, builder_fixed_list(c->builder, members));
}

/* parameter = NAME [ "=" expr ] */
static Parameter *read_parameters(Compiler *c, Expr *argument) {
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
    Expr *signature = parsed(c, &entry->signature);
    if (!signature) return;
    if (signature->kind != EXPR_NAME && signature->kind != EXPR_CALL) {
        diagnose_error(c->diagnostics, entry->signature.place,
                       "a function is declared as Name or Name(arguments)");
        return;
    }
    Formula *formula = formula_new(c, signature->name, &entry->gives);
    formula->parameters = read_parameters(c, signature->arguments);
    formula->has_statements = entry->statements.text != NULL;
    if (formula->has_statements)
        formula->statements = parse_statements(entry->statements, c->arena, c->diagnostics);
    resolve_statements(c, formula->statements);
    define(c, NAME_FORMULA, signature->name, "a function")->formula = formula;
}

static void declare_pattern(Compiler *c, const Entry *entry) {
    static const char hole[] = "<trait>";
    Name name = name_from(c, entry->name);
    const char *at = strstr(name.key, hole);
    if (!at) return;
    Pattern *pattern = ARENA_NEW(c->arena, Pattern);
    *pattern =
        (Pattern){arena_strndup(c->arena, name.key, (size_t)(at - name.key)),
                  arena_strdup(c->arena, at + strlen(hole)), formula_new(c, name, &entry->value)};
    g_ptr_array_add(c->patterns, pattern);
}

static void declare_variable(Compiler *c, const Entry *entry) {
    const Expr *target = variable_target(c, entry);
    if (!target || entry->from_option || is_declared(target->name)) return;
    if (target->kind == EXPR_NAME)
        define(c, NAME_VARIABLE, target->name, "a variable")->declared = true;
    else
        field_named(c, target->name)->started = true;
}

void declare_manifest(Compiler *c) {
    const Manifest *manifest = c->manifest;
    define_given(c, "year", SLOT_YEAR);
    define_given(c, "turn", SLOT_TURN);
    define_given(c, "season", SLOT_SEASON);
    define_given(c, "ourClan", builder_constant(c->builder, value_entity(PLAYER_ROW, 0)));
    declare_variables(c);
    int params = 0;
    for (const Entry *entry = manifest->params; entry; entry = entry->next) {
        if (params++ == LIMIT_PARAMS)
            diagnose_error(c->diagnostics, entry->name.place, "a game can have at most %d params",
                           LIMIT_PARAMS);
        const Name *name = plain_name(c, &entry->name);
        if (name) define(c, NAME_READ_ONLY, *name, "a param")->ready = false;
    }
    declare_kinds(c);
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
        Definition *param = name ? find_name(c, *name) : NULL;
        if (!param || param->ready) continue;
        Value value;
        lower_constant(c, parsed(c, &entry->value), "a param", &value);
        param->slot = builder_constant(c->builder, value);
        param->ready = param->is_param = true;
    }
}
