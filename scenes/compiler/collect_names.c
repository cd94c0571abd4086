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
    bool measuring;      /* this only watches the game: --track, --given, a goal or a measure */
    GHashTable *used;    /* what anything else reads: keys of names, and of fields after a dot */
    GHashTable *cleared; /* keys, likewise, of what the game's own scripts set to 0 */
    GHashTable *tested;  /* keys, likewise, of what they read for its own value */
    GPtrArray *printed;  /* of Expr: the entities whose fields their text prints */
    const Expr *owner;   /* the expression being surveyed only for its field, or NULL */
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

static gpointer key_of(Surveyor *survey, const Expr *expr) {
    if (expr->kind != EXPR_PROPERTY) return (gpointer)expr->name.key;
    return arena_printf(survey->c->arena, ".%s", expr->name.key);
}

static void note_use(Surveyor *survey, const Expr *expr) {
    gpointer key = key_of(survey, expr);
    if (!survey->measuring) g_hash_table_add(survey->used, key);
    if (expr != survey->owner && !in_world(survey->c, expr->place))
        g_hash_table_add(survey->tested, key);
}

static bool is_named(const Expr *expr) {
    return expr && (expr->kind == EXPR_NAME || expr->kind == EXPR_PROPERTY);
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
    survey->owner = owner;
    survey_expr(survey, owner);
    return field;
}

static void survey_prose(Surveyor *survey, const Prose *prose) {
    for (const Piece *piece = prose ? prose->pieces : NULL; piece; piece = piece->next) {
        const Expr *value = piece->value;
        if (value && value->kind == EXPR_PROPERTY && is_named(value->left))
            g_ptr_array_add(survey->printed, value->left);
        survey_expr(survey, value);
        if (piece->kind == PIECE_GENDER) g_hash_table_add(survey->symbols, (gpointer) "sex");
        for (const Prose *arm = piece->arms; arm; arm = arm->next) survey_prose(survey, arm);
    }
}

static void survey_call(Surveyor *survey, const Expr *call) {
    const Expr *argument = call->arguments;
    if (argument && argument->kind == EXPR_NAME && is_declared(argument->name) &&
        g_str_equal(call->name.key, "seen"))
        diagnose_warning(survey->c->diagnostics, argument->place,
                         "\"%s\" is a variable and no scene, so it is never seen",
                         argument->name.text);
    if (argument && argument->kind == EXPR_NAME && g_str_has_prefix(call->name.key, "choose") &&
        builtin_of(survey->c, call) && parameter_named(survey, argument->name.key))
        argument = argument->next;
    for (; argument; argument = argument->next) survey_expr(survey, argument);
    note_read(survey, call->name);
}

static void survey_expr(Surveyor *survey, const Expr *expr) {
    if (!expr) return;
    if (is_named(expr) || expr->kind == EXPR_CALL) note_use(survey, expr);
    if (expr->kind == EXPR_SYMBOL && survey->measuring) check_symbol(survey->c, expr->name);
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
            g_hash_table_add(survey->used, (gpointer)stmt->name.key);
            g_hash_table_add(survey->symbols, (gpointer)stmt->against.key);
            note_assigned(survey, (Name){"q", "q", stmt->place});
            survey_expr(survey, stmt->target);
        } else if (stmt->target) {
            survey_target(survey, stmt->target);
            if (stmt->kind == STMT_ASSIGN && stmt->value && stmt->value->kind == EXPR_NUMBER &&
                stmt->value->number == 0 && !in_world(survey->c, stmt->place))
                g_hash_table_add(survey->cleared, key_of(survey, stmt->target));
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

static void survey_measure(Surveyor *survey, const Snippet *snippet) {
    survey->measuring = snippet->text && in_option(survey->c, snippet->place);
    survey_snippet(survey, snippet);
    survey->measuring = false;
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
        survey_measure(survey, &word->word);
    for (const SceneEntry *scene = manifest->scenes; scene; scene = scene->next) {
        survey_snippet(survey, &scene->when);
        survey_snippet(survey, &scene->weight);
    }
    survey_measure(survey, &manifest->given);
    survey_snippet(survey, &manifest->testers);
    survey_snippet(survey, &manifest->margin);
    survey_snippet(survey, &manifest->advisers);
    for (const Entry *goal = manifest->goals; goal; goal = goal->next)
        survey_measure(survey, &goal->name);
    for (const Word *word = manifest->gauges; word; word = word->next)
        survey_measure(survey, &word->word);
}

/* A --set of something that the game never mentions is a slip, and would silently do nothing. */
static void check_setting(Surveyor *survey, const Expr *target) {
    Compiler *c = survey->c;
    const Field *field = find_field(c, target->name.key);
    bool is_name = target->kind == EXPR_NAME;
    if (g_hash_table_contains(survey->used, key_of(survey, target)) ||
        (is_name ? find_name(c, target->name) != NULL
                 : field && (field_is_known(field) || (field->read && field->column))))
        return;
    diagnose_warning(c->diagnostics, target->place, "the game has no param or variable \"%.*s\"",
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

/* A thing exists by being named, but an option cannot add one to the game. */
static void check_owners(Surveyor *survey) {
    Compiler *c = survey->c;
    g_autoptr(GHashTable) of_game = g_hash_table_new(g_str_hash, g_str_equal);
    const Owned *all = (const Owned *)survey->owned->data;
    for (guint i = 0; i < survey->owned->len; i++)
        if (!in_option(c, all[i].owner.place))
            g_hash_table_add(of_game, (gpointer)all[i].owner.key);
    for (guint i = 0; i < survey->owned->len; i++) {
        Name name = all[i].owner;
        const Definition *owner = find_name(c, name);
        if (!owner || owner->kind != NAME_THING || g_hash_table_contains(of_game, name.key))
            continue;
        diagnose_warning(c->diagnostics, name.place, "the game has nothing named \"%s\"",
                         name.text);
        diagnose_suggest(c->diagnostics, nearest_name(c, name.text, false));
    }
}

/* Text is not put together in a batch, so no game would show that it prints 0 for a name. */
static void check_printed(Surveyor *survey) {
    for (guint i = 0; i < survey->printed->len; i++) {
        const Expr *who = survey->printed->pdata[i];
        gpointer key = key_of(survey, who);
        if (is_letter(key) || in_world(survey->c, who->place) ||
            !g_hash_table_contains(survey->cleared, key) ||
            g_hash_table_contains(survey->tested, key))
            continue;
        diagnose_warning(survey->c->diagnostics, who->place,
                         "this text can print nobody, as \"0\": a script sets %.*s to 0, and none "
                         "tests it",
                         who->source_length, who->source);
        diagnose_hint(survey->c->diagnostics, "add [Exists(%.*s)] to the scene or the line",
                      who->source_length, who->source);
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
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cleared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tested = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) printed = g_ptr_array_new();
    Surveyor survey = {c,     NULL, owned,   read,   read_keys, symbols,
                       false, used, cleared, tested, printed,   NULL};
    survey_manifest(&survey);
    for (guint i = 0; i < c->scripts->len; i++)
        survey_script(&survey, ((ScriptInfo *)c->scripts->pdata[i])->tree);
    for (const Variable *variable = c->draft->variables; variable; variable = variable->next)
        survey_expr(&survey, variable->start);
    survey_starting_values(&survey);
    for (const Word *word = chooser_expressions; word; word = word->next)
        survey_snippet(&survey, &word->word);
    settle_owners(&survey);
    check_owners(&survey);
    check_printed(&survey);
    settle_reads(&survey);
    give_slots(c);
}
