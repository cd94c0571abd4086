/* Nothing in OSL is declared, so a name is a variable if anything assigns it, and a thing if it
 * only ever has fields. This pass looks at every use, and then gives each its slot. */
#include "scenes/compiler/compiler.h"

typedef struct {
    Name owner;
    Field *field;
} Owned;

typedef struct {
    Compiler *c;
    Formula *formula; /* being surveyed, or NULL */
    GArray *owned;    /* fields whose owner is a bare name */
    GArray *read;     /* of Name, each once */
    GHashTable *read_keys;
    GHashTable *symbols; /* keys by which play can ask for a field of any entity */
} Surveyor;

static void survey_expr(Surveyor *survey, const Expr *expr);

static Parameter *parameter_named(const Surveyor *survey, const char *key) {
    Parameter *parameter = survey->formula ? survey->formula->parameters : NULL;
    while (parameter && !g_str_equal(parameter->name.key, key)) parameter = parameter->next;
    return parameter;
}

static bool is_local(const Surveyor *survey, const char *key) {
    return parameter_named(survey, key) || g_str_equal(key, "it") || g_str_equal(key, "tester");
}

static void note_read(Surveyor *survey, Name name) {
    Parameter *parameter = parameter_named(survey, name.key);
    if (parameter)
        parameter->only_prompt = false;
    else if (g_hash_table_add(survey->read_keys, (gpointer)name.key))
        g_array_append_val(survey->read, name);
}

static void note_assigned(Surveyor *survey, Name name) {
    Compiler *c = survey->c;
    Parameter *parameter = parameter_named(survey, name.key);
    if (parameter) {
        parameter->assigned = true;
        parameter->only_prompt = false;
    } else if (survey->formula && is_letter(name.key)) {
        GPtrArray *letters = survey->formula->letters;
        if (!g_ptr_array_find_with_equal_func(letters, name.key, g_str_equal, NULL))
            g_ptr_array_add(letters, (gpointer)name.key);
    } else {
        Definition *known = find_name(c, name);
        if (known) known->assigned = true;
        bool hides = known && known->kind != NAME_VARIABLE && in_world(c, known->name.place) &&
                     !in_world(c, name.place);
        if (hides || (!known && !g_str_equal(name.key, "thisscene")))
            define(c, NAME_VARIABLE, name, "a variable");
    }
}

static Field *survey_property(Surveyor *survey, const Expr *expr) {
    Field *field = field_named(survey->c, expr->name);
    const Expr *owner = expr->left;
    if (!owner) return field;
    if (owner->kind == EXPR_NAME && !is_local(survey, owner->name.key) &&
        !is_letter(owner->name.key)) {
        Owned owned = {owner->name, field};
        g_array_append_val(survey->owned, owned);
    } else {
        field->column = true;
    }
    survey_expr(survey, owner);
    return field;
}

static void survey_prose(Surveyor *survey, const Prose *prose) {
    for (const Piece *piece = prose ? prose->pieces : NULL; piece; piece = piece->next) {
        survey_expr(survey, piece->value);
        if (piece->kind == PIECE_GENDER) g_hash_table_add(survey->symbols, (gpointer) "sex");
        for (const Prose *arm = piece->arms; arm; arm = arm->next) survey_prose(survey, arm);
    }
}

static void survey_call(Surveyor *survey, const Expr *call) {
    const Expr *argument = call->arguments;
    if (argument && argument->kind == EXPR_NAME && g_str_has_prefix(call->name.key, "choose") &&
        builtin_of(survey->c, call) && parameter_named(survey, argument->name.key))
        argument = argument->next;
    for (; argument; argument = argument->next) survey_expr(survey, argument);
    note_read(survey, call->name);
}

static void survey_expr(Surveyor *survey, const Expr *expr) {
    if (!expr) return;
    switch (expr->kind) {
    case EXPR_NAME: note_read(survey, expr->name); break;
    case EXPR_SYMBOL: g_hash_table_add(survey->symbols, (gpointer)expr->name.key); break;
    case EXPR_STRING: survey_prose(survey, expr->prose); break;
    case EXPR_PROPERTY: survey_property(survey, expr)->read = true; break;
    case EXPR_CALL: survey_call(survey, expr); break;
    default: survey_expr(survey, expr->left); survey_expr(survey, expr->right);
    }
}

static void survey_target(Surveyor *survey, const Expr *target) {
    if (target->kind == EXPR_NAME)
        note_assigned(survey, target->name);
    else
        survey_property(survey, target)->assigned = true;
}

static void survey_statements(Surveyor *survey, const Stmt *stmt);

static void survey_responses(Surveyor *survey, const Response *response) {
    for (; response; response = response->next) {
        survey_expr(survey, response->guard);
        survey_prose(survey, response->label);
        survey_statements(survey, response->body);
    }
}

static void survey_statements(Surveyor *survey, const Stmt *stmt) {
    for (; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_TEST) {
            Field *skill = field_named(survey->c, stmt->name);
            skill->column = skill->read = true;
            note_read(survey, stmt->name);
            g_hash_table_add(survey->symbols, (gpointer)stmt->against.key);
            note_assigned(survey, (Name){"q", "q", stmt->place});
            survey_expr(survey, stmt->target);
        } else if (stmt->target) {
            survey_target(survey, stmt->target);
        }
        if (survey->formula && (stmt->kind == STMT_WIN || stmt->kind == STMT_LOSE))
            survey->c->verdicts_in_formulas = true;
        survey->c->has_runs |= stmt->kind == STMT_RUN;
        if (stmt->kind == STMT_FOREACH) note_assigned(survey, stmt->name);
        survey_expr(survey, stmt->value);
        survey_expr(survey, stmt->bonus);
        survey_prose(survey, stmt->prose);
        survey_statements(survey, stmt->body);
        survey_statements(survey, stmt->otherwise);
        survey_responses(survey, stmt->responses);
    }
}

static void survey_script(Surveyor *survey, const Script *script) {
    resolve_script(survey->c, script);
    survey_expr(survey, script->condition);
    survey_expr(survey, script->weight);
    survey_statements(survey, script->setup);
    survey_responses(survey, script->responses);
    for (const Advice *line = script->advice; line; line = line->next) {
        survey_expr(survey, line->condition);
        survey_prose(survey, line->prose);
    }
}

static void survey_snippet(Surveyor *survey, const Snippet *snippet) {
    survey_expr(survey, parsed(survey->c, snippet));
}

static void survey_values(Surveyor *survey, const Entry *entry) {
    for (; entry; entry = entry->next) survey_snippet(survey, &entry->value);
}

static void survey_symbols(Surveyor *survey, const Word *word) {
    for (; word; word = word->next)
        g_hash_table_add(survey->symbols, (gpointer)name_from(survey->c, word->word).key);
}

static void survey_manifest(Surveyor *survey) {
    Compiler *c = survey->c;
    const Manifest *manifest = c->manifest;
    for (guint i = 0; i < c->formulas->len; i++) {
        Formula *formula = survey->formula = c->formulas->pdata[i];
        for (const Parameter *parameter = formula->parameters; parameter;
             parameter = parameter->next)
            survey_expr(survey, parameter->fallback);
        survey_statements(survey, formula->statements);
        survey_expr(survey, formula->gives);
    }
    survey->formula = NULL;
    survey_values(survey, manifest->variables);
    survey_values(survey, manifest->tags);
    for (const KindEntry *kind = manifest->kinds; kind; kind = kind->next) {
        survey_values(survey, kind->fields);
        for (const Entry *trait = kind->traits; trait; trait = trait->next)
            survey_symbols(survey, trait->words);
    }
    survey_symbols(survey, manifest->seasons);
    for (const Word *word = manifest->track; word; word = word->next)
        survey_snippet(survey, &word->word);
    for (const SceneEntry *scene = manifest->scenes; scene; scene = scene->next) {
        survey_snippet(survey, &scene->when);
        survey_snippet(survey, &scene->weight);
    }
    survey_snippet(survey, &manifest->given);
    survey_snippet(survey, &manifest->testers);
    survey_snippet(survey, &manifest->margin);
    survey_snippet(survey, &manifest->advisers);
    for (const Entry *goal = manifest->goals; goal; goal = goal->next)
        survey_snippet(survey, &goal->name);
    for (const Word *word = manifest->gauges; word; word = word->next)
        survey_snippet(survey, &word->word);
}

/* A --set of something that the game never mentions is a slip, and would silently do nothing. */
static void check_setting(Surveyor *survey, const Expr *target) {
    Compiler *c = survey->c;
    const Field *field = find_field(c, target->name.key);
    bool is_name = target->kind == EXPR_NAME;
    if (is_name ? find_name(c, target->name) ||
                      g_hash_table_contains(survey->read_keys, target->name.key)
                : field && (field->read || field_is_known(field)))
        return;
    diagnose_error(c->diagnostics, target->place, "the game has no param or variable \"%.*s\"",
                   target->source_length, target->source);
    const char *meant =
        is_name ? nearest_name(c, target->name.text, false) : nearest_field(c, target->name.text);
    if (!meant && is_name && field) meant = arena_printf(c->arena, ".%s", field->name.text);
    diagnose_suggest(c->diagnostics, meant);
}

static void survey_starting_values(Surveyor *survey) {
    for (const Entry *entry = survey->c->manifest->variables; entry; entry = entry->next) {
        const Expr *target = variable_target(survey->c, entry);
        if (!target) continue;
        if (entry->from_option) check_setting(survey, target);
        if (target->kind == EXPR_NAME && is_letter(target->name.key)) {
            diagnose_warning(survey->c->diagnostics, target->place,
                             "\"%s\" goes back to 0 when a scene starts, as all one-letter "
                             "variables do",
                             target->name.text);
            diagnose_hint(survey->c->diagnostics, "give it a longer name");
        }
        survey_target(survey, target);
    }
}

static void settle_owners(Surveyor *survey) {
    Compiler *c = survey->c;
    for (guint i = 0; i < survey->owned->len; i++) {
        const Owned *owned = &g_array_index(survey->owned, Owned, i);
        const Definition *owner = find_name(c, owned->owner);
        Name trait;
        if (g_str_equal(owned->owner.key, "thisscene") && !owner)
            diagnose_error(c->diagnostics, owned->owner.place, "a script has no fields");
        else if (!owner && !find_pattern(c, owned->owner, &trait))
            owner = define(c, NAME_THING, owned->owner, "a thing with fields");
        if (!owner || (owner->kind != NAME_THING && !g_str_equal(owner->name.key, "ourclan")))
            owned->field->column = true;
    }
    for (guint i = 0; i < c->field_list->len; i++) {
        Field *field = c->field_list->pdata[i];
        bool named = g_hash_table_contains(survey->symbols, field->name.key);
        field->column |= named;
        field->read |= named;
    }
}

static void settle_reads(Surveyor *survey) {
    Compiler *c = survey->c;
    for (guint i = 0; i < survey->read->len; i++) {
        Name name = g_array_index(survey->read, Name, i), trait;
        Definition *definition = g_hash_table_lookup(c->names, name.key);
        Definition *shadow = g_hash_table_lookup(c->shadows, name.key);
        if (shadow) shadow->read = true;
        if (definition) {
            definition->read = true;
        } else if (find_pattern(c, name, &trait)) {
            Field *field = field_named(c, trait);
            field->column = field->read = true;
            if (!field_is_known(field)) assume_trait(c, trait);
        }
    }
}

/* Letters lie together, so that a scene clears them at one stroke. */
static void give_slots(Compiler *c) {
    Program *program = c->builder->program;
    program->first_letter = builder_slots(c->builder, 0);
    for (int letters = 1; letters >= 0; letters--) {
        for (guint i = 0; i < c->definitions->len; i++) {
            Definition *variable = c->definitions->pdata[i];
            if (variable->kind != NAME_VARIABLE || is_letter(variable->name.key) != letters)
                continue;
            variable->slot = builder_slots(c->builder, 1);
            program->letter_count += letters;
        }
        for (; program->letter_count % LETTER_BLOCK; program->letter_count++)
            builder_slots(c->builder, 1);
    }
}

void survey_game(Compiler *c, const Word *chooser_expressions) {
    g_autoptr(GArray) owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Name));
    g_autoptr(GHashTable) read_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    Surveyor survey = {c, NULL, owned, read, read_keys, symbols};
    survey_manifest(&survey);
    for (guint i = 0; i < c->scripts->len; i++)
        survey_script(&survey, ((ScriptInfo *)c->scripts->pdata[i])->tree);
    for (const Variable *variable = c->draft->variables; variable; variable = variable->next)
        survey_expr(&survey, variable->start);
    survey_starting_values(&survey);
    for (const Word *word = chooser_expressions; word; word = word->next)
        survey_snippet(&survey, &word->word);
    settle_owners(&survey);
    settle_reads(&survey);
    give_slots(c);
}
