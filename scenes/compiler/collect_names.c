/* Infers declarations, in one walk over the AST before any code is emitted. Nothing in OSL is
 * declared, so a name is a variable if anything assigns it, and a thing (a single named entity) if
 * it only ever has fields. Once every use has been seen, each name gets its slot. */
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/carried.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/misspellings.h"
#include "scenes/compiler/names.h"

typedef struct {
    Name owner;
    Field *field;
} Owned;

typedef struct {
    Compiler *c;
    Formula *formula; /* being walked, or NULL */
    GArray *owned;    /* fields whose owner is a bare name */
    GArray *read;     /* of Name, each once */
    GHashTable *read_keys;
    GHashTable *symbols; /* keys by which play can ask for a field of any entity */
    bool measuring;      /* this only watches the game: --track, --given, a goal or a measure */
    GHashTable *used;    /* what anything else reads: keys of names, and of fields after a dot */
    GHashTable *cleared; /* keys, likewise, of what the game's own scripts set to 0 */
    GHashTable *tested;  /* keys, likewise, of what they read for its own value */
    GPtrArray *printed;  /* of Expr: the entities whose fields their text prints */
    const Expr *owner;   /* the expression being walked only for its field, or NULL */
    GPtrArray *members;  /* keys: what the list functions around here call their members */
    GPtrArray *triggers; /* of Stmt: those that carry values */
} Collector;

static void collect_expr(Collector *collect, const Expr *expr);

static Parameter *parameter_named(const Collector *collect, const char *key) {
    Parameter *parameter = collect->formula ? collect->formula->parameters : NULL;
    while (parameter && !g_str_equal(parameter->name.key, key)) parameter = parameter->next;
    return parameter;
}

static bool is_member(const Collector *collect, const char *key) {
    return g_ptr_array_find_with_equal_func(collect->members, key, g_str_equal, NULL);
}

static bool is_local(const Collector *collect, const char *key) {
    return is_member(collect, key) || parameter_named(collect, key) || g_str_equal(key, "it") ||
           g_str_equal(key, "tester");
}

static gpointer key_of(Collector *collect, const Expr *expr) {
    if (expr->kind != EXPR_PROPERTY) return (gpointer)expr->name.key;
    return arena_printf(collect->c->arena, ".%s", expr->name.key);
}

static void note_use(Collector *collect, const Expr *expr) {
    gpointer key = key_of(collect, expr);
    if (!collect->measuring) g_hash_table_add(collect->used, key);
    if (expr != collect->owner && !compiler_in_world(collect->c, expr->place))
        g_hash_table_add(collect->tested, key);
}

static bool is_named(const Expr *expr) {
    return expr && (expr->kind == EXPR_NAME || expr->kind == EXPR_PROPERTY);
}

static void note_read(Collector *collect, Name name) {
    Parameter *parameter = parameter_named(collect, name.key);
    if (parameter)
        parameter->only_prompt = false;
    else if (g_hash_table_add(collect->read_keys, (gpointer)name.key))
        g_array_append_val(collect->read, name);
}

static void note_assigned(Collector *collect, Name name) {
    Compiler *c = collect->c;
    Parameter *parameter = parameter_named(collect, name.key);
    if (parameter) {
        parameter->assigned = true;
        parameter->only_prompt = false;
    } else if (collect->formula && key_is_letter(name.key)) {
        GPtrArray *letters = collect->formula->letters;
        if (!g_ptr_array_find_with_equal_func(letters, name.key, g_str_equal, NULL))
            g_ptr_array_add(letters, (gpointer)name.key);
    } else {
        Definition *known = symbols_find(&c->symbols, name);
        if (known) known->assigned = true;
        bool hides = known && known->kind != NAME_VARIABLE &&
                     compiler_in_world(c, known->name.place) && !compiler_in_world(c, name.place);
        if (hides || (!known && !g_str_equal(name.key, "thisscene")))
            declare_name(c, NAME_VARIABLE, name, "a variable");
    }
}

static Field *collect_property(Collector *collect, const Expr *expr) {
    Field *field = declare_field(collect->c, expr->name);
    const Expr *owner = expr->left;
    if (!owner) return field;
    if (owner->kind == EXPR_NAME && !is_local(collect, owner->name.key) &&
        !key_is_letter(owner->name.key)) {
        Owned owned = {owner->name, field};
        g_array_append_val(collect->owned, owned);
    } else {
        field->column = true;
    }
    collect->owner = owner;
    collect_expr(collect, owner);
    return field;
}

static void collect_prose(Collector *collect, const Prose *prose) {
    for (const Piece *piece = prose ? prose->pieces : NULL; piece; piece = piece->next) {
        const Expr *value = piece->value;
        if (value && value->kind == EXPR_PROPERTY && is_named(value->left))
            g_ptr_array_add(collect->printed, value->left);
        collect_expr(collect, value);
        if (piece->kind == PIECE_GENDER)
            g_hash_table_add(collect->symbols, (gpointer)OSL_NAMES.gender_field);
        for (const Prose *arm = piece->arms; arm; arm = arm->next) collect_prose(collect, arm);
    }
}

static void collect_call(Collector *collect, const Expr *call) {
    const Expr *argument = call->arguments;
    if (argument && argument->kind == EXPR_NAME && name_is_declared(argument->name) &&
        g_str_equal(call->name.key, "seen"))
        diagnose_warning(collect->c->diagnostics, argument->place,
                         "\"%s\" is a variable and no scene, so it is never seen",
                         argument->name.text);
    if (argument && argument->kind == EXPR_NAME && g_str_has_prefix(call->name.key, "choose") &&
        builtin_of(collect->c, call) && parameter_named(collect, argument->name.key))
        argument = argument->next;
    for (; argument; argument = argument->next) {
        if (argument->member.text)
            g_ptr_array_add(collect->members, (gpointer)argument->member.key);
        collect_expr(collect, argument);
        if (argument->member.text)
            g_ptr_array_remove_index(collect->members, collect->members->len - 1);
    }
    note_read(collect, call->name);
}

static void collect_expr(Collector *collect, const Expr *expr) {
    if (!expr || (expr->kind == EXPR_NAME && is_member(collect, expr->name.key))) return;
    if (is_named(expr) || expr->kind == EXPR_CALL) note_use(collect, expr);
    if (expr->kind == EXPR_SYMBOL && collect->measuring)
        misspellings_check_symbol(collect->c, expr->name);
    switch (expr->kind) {
    case EXPR_NAME: note_read(collect, expr->name); break;
    case EXPR_SYMBOL: g_hash_table_add(collect->symbols, (gpointer)expr->name.key); break;
    case EXPR_STRING: collect_prose(collect, expr->prose); break;
    case EXPR_PROPERTY: collect_property(collect, expr)->read = true; break;
    case EXPR_CALL: collect_call(collect, expr); break;
    default: collect_expr(collect, expr->left); collect_expr(collect, expr->right);
    }
}

static void collect_target(Collector *collect, const Expr *target) {
    if (target->kind == EXPR_NAME)
        note_assigned(collect, target->name);
    else
        collect_property(collect, target)->assigned = true;
}

static void collect_trigger(Collector *collect, const Stmt *trigger) {
    const Stmt *each = carried_by(collect->c, trigger);
    if (each) g_ptr_array_add(collect->triggers, (gpointer)trigger);
    for (; each; each = each->next) {
        collect_expr(collect, each->value);
        /* The variable is the script's, even where a function has one of that name. */
        Formula *formula = g_steal_pointer(&collect->formula);
        note_assigned(collect, each->target->name);
        collect->formula = formula;
    }
    collect_expr(collect, carried_delay(collect->c, trigger));
}

static void collect_statements(Collector *collect, const Stmt *stmt);

static void collect_responses(Collector *collect, const Response *response) {
    for (; response; response = response->next) {
        collect_expr(collect, response->guard);
        collect_prose(collect, response->label);
        collect_statements(collect, response->body);
    }
}

static void collect_statements(Collector *collect, const Stmt *stmt) {
    for (; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_TEST) {
            Field *skill = declare_field(collect->c, stmt->name);
            skill->column = skill->read = true;
            note_read(collect, stmt->name);
            g_hash_table_add(collect->used, (gpointer)stmt->name.key);
            g_hash_table_add(collect->symbols, (gpointer)stmt->against.key);
            note_assigned(collect, (Name){"q", "q", stmt->place});
            collect_expr(collect, stmt->target);
        } else if (stmt->target) {
            collect_target(collect, stmt->target);
            if (stmt->kind == STMT_ASSIGN && stmt->value && stmt->value->kind == EXPR_NUMBER &&
                stmt->value->number == 0 && !compiler_in_world(collect->c, stmt->place))
                g_hash_table_add(collect->cleared, key_of(collect, stmt->target));
        }
        if (collect->formula && (stmt->kind == STMT_WIN || stmt->kind == STMT_LOSE))
            collect->c->verdicts_in_formulas = true;
        collect->c->has_runs |= stmt->kind == STMT_RUN;
        if (stmt->kind == STMT_FOREACH) note_assigned(collect, stmt->name);
        if (stmt->kind == STMT_TRIGGER)
            collect_trigger(collect, stmt);
        else
            collect_expr(collect, stmt->value);
        collect_expr(collect, stmt->bonus);
        collect_prose(collect, stmt->prose);
        collect_statements(collect, stmt->body);
        collect_statements(collect, stmt->otherwise);
        collect_responses(collect, stmt->responses);
    }
}

static void collect_script(Collector *collect, const Script *script) {
    resolve_script(collect->c, script);
    collect_expr(collect, script->condition);
    collect_expr(collect, script->weight);
    collect_statements(collect, script->setup);
    collect_responses(collect, script->responses);
    for (const Advice *line = script->advice; line; line = line->next) {
        collect_expr(collect, line->condition);
        collect_prose(collect, line->prose);
    }
}

static void collect_snippet(Collector *collect, const Snippet *snippet) {
    collect_expr(collect, resolve_snippet(collect->c, snippet));
}

static void collect_measure(Collector *collect, const Snippet *snippet) {
    collect->measuring = snippet->text && compiler_in_option(collect->c, snippet->place);
    collect_snippet(collect, snippet);
    collect->measuring = false;
}

static void collect_values(Collector *collect, const Entry *entry) {
    for (; entry; entry = entry->next) collect_snippet(collect, &entry->value);
}

static void collect_symbols(Collector *collect, const Word *word) {
    for (; word; word = word->next)
        g_hash_table_add(collect->symbols, (gpointer)compiler_name(collect->c, word->word).key);
}

static void collect_manifest(Collector *collect) {
    Compiler *c = collect->c;
    const Manifest *manifest = c->manifest;
    for (guint i = 0; i < c->symbols.formulas->len; i++) {
        Formula *formula = collect->formula = c->symbols.formulas->pdata[i];
        for (const Parameter *parameter = formula->parameters; parameter;
             parameter = parameter->next)
            collect_expr(collect, parameter->fallback);
        collect_statements(collect, formula->statements);
        collect_expr(collect, formula->gives);
    }
    collect->formula = NULL;
    collect_values(collect, manifest->variables);
    collect_values(collect, manifest->tags);
    for (const KindEntry *kind = manifest->kinds; kind; kind = kind->next) {
        collect_values(collect, kind->fields);
        for (const Entry *trait = kind->traits; trait; trait = trait->next)
            collect_symbols(collect, trait->words);
    }
    collect_symbols(collect, manifest->seasons);
    for (const Word *word = manifest->track; word; word = word->next)
        collect_measure(collect, &word->word);
    for (const SceneEntry *scene = manifest->scenes; scene; scene = scene->next) {
        collect_snippet(collect, &scene->when);
        collect_snippet(collect, &scene->weight);
    }
    collect_measure(collect, &manifest->given);
    collect_measure(collect, &manifest->generation);
    collect_snippet(collect, &manifest->draws_per_season);
    collect_snippet(collect, &manifest->cooldown_turns);
    collect_snippet(collect, &manifest->cooldown_years);
    collect_snippet(collect, &manifest->testers);
    collect_snippet(collect, &manifest->margin);
    collect_snippet(collect, &manifest->advisers);
    for (const Entry *goal = manifest->goals; goal; goal = goal->next)
        collect_measure(collect, &goal->name);
    for (const Word *word = manifest->metrics; word; word = word->next)
        collect_measure(collect, &word->word);
}

/* A --set of something that the game never mentions is a slip, and would silently do nothing. */
static void check_setting(Collector *collect, const Expr *target) {
    Compiler *c = collect->c;
    const Field *field = symbols_find_field(&c->symbols, target->name.key);
    bool is_name = target->kind == EXPR_NAME;
    if (g_hash_table_contains(collect->used, key_of(collect, target)) ||
        (is_name ? symbols_find(&c->symbols, target->name) != NULL
                 : field && (field_is_known(field) || (field->read && field->column))))
        return;
    diagnose_warning(c->diagnostics, target->place, "the game has no param or variable \"%.*s\"",
                     target->source_length, target->source);
    const char *meant = is_name ? misspellings_nearest_name(c, target->name.text, false)
                                : misspellings_nearest_field(c, target->name.text);
    if (!meant && is_name && field) meant = arena_printf(c->arena, ".%s", field->name.text);
    diagnose_suggest(c->diagnostics, meant);
}

static void collect_starting_values(Collector *collect) {
    for (const Entry *entry = collect->c->manifest->variables; entry; entry = entry->next) {
        const Expr *target = declare_target(collect->c, entry);
        if (!target) continue;
        if (entry->from_option) check_setting(collect, target);
        if (target->kind == EXPR_NAME && key_is_letter(target->name.key)) {
            diagnose_warning(collect->c->diagnostics, target->place,
                             "\"%s\" goes back to 0 when a scene starts, as all one-letter "
                             "variables do",
                             target->name.text);
            diagnose_hint(collect->c->diagnostics, "give it a longer name");
        }
        collect_target(collect, target);
    }
}

static void settle_owners(Collector *collect) {
    Compiler *c = collect->c;
    for (guint i = 0; i < collect->owned->len; i++) {
        const Owned *owned = &g_array_index(collect->owned, Owned, i);
        const Definition *owner = symbols_find(&c->symbols, owned->owner);
        if (!owner) owner = tables_claim_row(c, owned->owner);
        Name trait;
        if (g_str_equal(owned->owner.key, "thisscene") && !owner)
            diagnose_error(c->diagnostics, owned->owner.place, "a script has no fields");
        else if (!owner && !names_find_pattern(c, owned->owner, &trait))
            owner = declare_name(c, NAME_THING, owned->owner, "a thing with fields");
        if (!owner ||
            (owner->kind != NAME_THING && !g_str_equal(owner->name.key, OSL_NAMES.player_key)))
            owned->field->column = true;
    }
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        Field *field = c->symbols.field_list->pdata[i];
        bool named = g_hash_table_contains(collect->symbols, field->name.key);
        field->column |= named;
        field->read |= named;
    }
}

/* A thing exists by being named, but an option cannot add one to the game. */
static void check_owners(Collector *collect) {
    Compiler *c = collect->c;
    g_autoptr(GHashTable) of_game = g_hash_table_new(g_str_hash, g_str_equal);
    const Owned *all = (const Owned *)collect->owned->data;
    for (guint i = 0; i < collect->owned->len; i++)
        if (!compiler_in_option(c, all[i].owner.place))
            g_hash_table_add(of_game, (gpointer)all[i].owner.key);
    for (guint i = 0; i < collect->owned->len; i++) {
        Name name = all[i].owner;
        const Definition *owner = symbols_find(&c->symbols, name);
        if (!owner || owner->kind != NAME_THING || owner->declared ||
            g_hash_table_contains(of_game, name.key))
            continue;
        diagnose_warning(c->diagnostics, name.place, "the game has nothing named \"%s\"",
                         name.text);
        diagnose_suggest(c->diagnostics, misspellings_nearest_name(c, name.text, false));
    }
}

/* Text is not put together in a batch, so no game would show that it prints 0 for a name. */
static void check_printed(Collector *collect) {
    for (guint i = 0; i < collect->printed->len; i++) {
        const Expr *who = collect->printed->pdata[i];
        gpointer key = key_of(collect, who);
        if (key_is_letter(key) || compiler_in_world(collect->c, who->place) ||
            !g_hash_table_contains(collect->cleared, key) ||
            g_hash_table_contains(collect->tested, key))
            continue;
        diagnose_warning(collect->c->diagnostics, who->place,
                         "this text can print nobody, as \"0\": a script sets %.*s to 0, and none "
                         "tests it",
                         who->source_length, who->source);
        diagnose_hint(collect->c->diagnostics, "add [Exists(%.*s)] to the scene or the line",
                      who->source_length, who->source);
    }
}

static void settle_reads(Collector *collect) {
    Compiler *c = collect->c;
    for (guint i = 0; i < collect->read->len; i++) {
        Name name = g_array_index(collect->read, Name, i), trait;
        Definition *definition = g_hash_table_lookup(c->symbols.names, name.key);
        Definition *shadow = g_hash_table_lookup(c->symbols.shadows, name.key);
        if (shadow) shadow->read = true;
        if (!definition) definition = tables_claim_row(c, name);
        if (definition) {
            definition->read = true;
        } else if (names_find_pattern(c, name, &trait)) {
            Field *field = declare_field(c, trait);
            field->column = field->read = true;
            if (!field_is_known(field)) assumptions_add_trait(c, trait);
        }
    }
}

/* One-letter variables get adjacent slots, so that a scene can clear them all at once. */
static void give_slots(Compiler *c) {
    Program *program = c->builder->program;
    program->first_letter = builder_slots(c->builder, 0);
    for (int letters = 1; letters >= 0; letters--) {
        for (guint i = 0; i < c->symbols.definitions->len; i++) {
            Definition *variable = c->symbols.definitions->pdata[i];
            if (variable->kind != NAME_VARIABLE || key_is_letter(variable->name.key) != letters)
                continue;
            variable->slot = builder_slots(c->builder, 1);
            program->letter_count += letters;
        }
        for (; program->letter_count % LETTER_BLOCK; program->letter_count++)
            builder_slots(c->builder, 1);
    }
}

void collect_names(Compiler *c, const Word *chooser_expressions) {
    g_autoptr(GArray) owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Name));
    g_autoptr(GHashTable) read_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) cleared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tested = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) printed = g_ptr_array_new();
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GPtrArray) triggers = g_ptr_array_new();
    Collector collect = {c,    NULL,    owned,  read,    read_keys, symbols, false,
                         used, cleared, tested, printed, NULL,      members, triggers};
    collect_manifest(&collect);
    for (guint i = 0; i < c->symbols.scripts->len; i++)
        collect_script(&collect, ((ScriptInfo *)c->symbols.scripts->pdata[i])->tree);
    for (const Variable *variable = c->ast->variables; variable; variable = variable->next)
        collect_expr(&collect, variable->start);
    collect_starting_values(&collect);
    for (const Word *word = chooser_expressions; word; word = word->next)
        collect_snippet(&collect, &word->word);
    settle_owners(&collect);
    check_owners(&collect);
    check_printed(&collect);
    settle_reads(&collect);
    give_slots(c);
    carried_lay_out(c, triggers);
}
