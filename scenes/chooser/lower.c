/* Compiles a chooser. Scenes, tags and labels are matched here, once, so that in play a rule is a
 * bit for each response and a routine. */
#include "model/util/text.h"
#include "scenes/chooser/plan.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"

#include <string.h>

static const ChooserCode *lower_plan(Compiler *c, const ChooserPart *plan);

static Catalog *catalog_of(const Compiler *c) { return c->builder->program->catalog; }

/* A slip in a name would make another player than was meant. Stored games replay as they were. */
static void harden(Compiler *c, guint first, Place place) {
    if (!c->options->were_stored && !chooser_is_built_in(c->sources, place))
        diagnostics_harden(c->diagnostics, first, place.file);
}

static int32_t lower_routine(Compiler *c, const Snippet *snippet) {
    const Expr *expr = snippet ? resolve_snippet(c, snippet) : NULL;
    if (!expr) return NO_ROUTINE;
    guint said = c->diagnostics->list->len;
    PureRoutine pure = pure_routine_begin(c, "a chooser", false);
    int32_t routine = pure_routine_end(c, &pure, lower_quantity(c, expr));
    harden(c, said, snippet->place);
    return routine;
}

/* A misspelt aim would make a random player, so what is a warning elsewhere is an error here. */
static int32_t lower_aim(Compiler *c, const Snippet *aim) {
    if (!aim) return NO_ROUTINE;
    guint said = c->diagnostics->list->len;
    c->at.game_is_over = true; /* as it may be in a game that the chooser forks */
    int32_t routine = lower_routine(c, aim);
    c->at.game_is_over = false;
    diagnostics_harden(c->diagnostics, said, aim->place.file);
    return routine;
}

static int32_t add_item(Compiler *c, Place place, const char *kind, const char *wording) {
    g_autofree char *id = g_strdup_printf("%d", catalog_count(catalog_of(c), ITEM_RULE) + 1);
    Item item = {.id = id,
                 .kind = kind,
                 .text = wording,
                 .file = sources_at(c->sources, place.file)->path,
                 .line = place.line,
                 .scene = -1,
                 .parent = -1,
                 .flags = chooser_is_built_in(c->sources, place) ? ITEM_BUILT_IN : 0};
    return catalog_add(catalog_of(c), ITEM_RULE, item);
}

/* Built-in personas are written for many games, so much that they name is missing from any one. */
static void warn_unmatched(Compiler *c, Snippet word, const char *what, const char *meant) {
    if (chooser_is_built_in(c->sources, word.place)) return;
    diagnose_warning(c->diagnostics, word.place, "no %s \"%s\"", what, word.text);
    diagnose_suggest(c->diagnostics, meant);
}

static bool glob_fits(const char *glob, const char *name) {
    g_autofree char *folded_glob = text_fold(glob), *folded = text_fold(name);
    return g_pattern_match_simple(folded_glob, folded);
}

static void mark_named(Compiler *c, Snippet glob, bool *marked) {
    Spelling spelling = spelling_of(glob.text);
    bool found = false;
    for (int32_t i = 0; i < catalog_count(catalog_of(c), ITEM_SCENE); i++) {
        const char *name = catalog_item(catalog_of(c), ITEM_SCENE, i)->id;
        if (glob_fits(glob.text, name)) found = marked[i] = true;
        if (!found) spelling_offer(&spelling, name);
    }
    if (!found) warn_unmatched(c, glob, "scene is named", spelling.best);
}

static void mark_tagged(Compiler *c, Snippet glob, bool *marked) {
    const char *wanted = glob.text + (*glob.text == '@');
    Spelling spelling = spelling_of(wanted);
    bool found = false;
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        for (const Tag *tag = script->tree->tags; tag; tag = tag->next) {
            if (glob_fits(wanted, tag->name.text)) found = marked[script->index] = true;
            if (!found) spelling_offer(&spelling, tag->name.text);
        }
    }
    if (!found) warn_unmatched(c, glob, "scene has the tag", spelling.best);
}

/* A flag for each scene, which the caller frees. */
static bool *scenes_of(Compiler *c, const RulePlan *rule) {
    gsize count = (gsize)catalog_count(catalog_of(c), ITEM_SCENE);
    bool *named = g_new0(bool, count + 1);
    g_autofree bool *tagged = g_new0(bool, count + 1);
    for (const Word *word = rule->scenes; word; word = word->next) mark_named(c, word->word, named);
    for (const Word *word = rule->tags; word; word = word->next) mark_tagged(c, word->word, tagged);
    for (gsize i = 0; i < count; i++)
        named[i] = (named[i] || !rule->scenes) && (tagged[i] || !rule->tags);
    return named;
}

/* Japanese and Chinese put no spaces between words, so there a word may end anywhere. */
#define UNSPACED "\\p{Han}\\p{Hiragana}\\p{Katakana}\\x{30FC}"
#define UNSPACED_LETTER "[" UNSPACED "]"
#define SPACED_LETTER "[^\\W" UNSPACED "]"

/* Finds whole words anywhere in a folded label, so that "raid" does not find "afraid". NULL if the
 * pattern is too long to compile. */
static GRegex *label_pattern(const char *words) {
    g_autofree char *folded = text_fold(words);
    g_autofree char *escaped = g_regex_escape_string(folded, -1);
    g_autoptr(GString) pattern = g_string_new(escaped);
    g_string_replace(pattern, "\\*", ".*", 0);
    g_string_prepend(pattern, "(?:(?<!" SPACED_LETTER ")|(?=" UNSPACED_LETTER "))");
    g_string_append(pattern, "(?:(?!" SPACED_LETTER ")|(?<=" UNSPACED_LETTER "))");
    return g_regex_new(pattern->str, 0, 0, NULL);
}

static bool label_fits(const GRegex *pattern, const char *label) {
    g_autofree char *folded = text_fold(label);
    return pattern && g_regex_match(pattern, folded, 0, NULL);
}

static void offer_words(Compiler *c, Spelling *spelling, const char *label) {
    g_auto(GStrv) words = g_strsplit_set(label, " ,.;:!?\"", -1);
    spelling_offer(spelling, label);
    for (char **word = words; *word; word++) {
        spelling_offer(spelling, *word);
        if (spelling->best == *word) spelling->best = arena_strdup(c->arena, *word);
    }
}

/* With no word, every response of those scenes. */
static void mark_responses(Compiler *c, const Word *word, const bool *scenes, uint8_t *bits) {
    const char *text = word ? word->word.text : "";
    gint64 number = 0;
    bool by_number = g_ascii_string_to_signed(text, 10, 0, INT32_MAX, &number, NULL);
    g_autoptr(GRegex) pattern = word && !by_number ? label_pattern(text) : NULL;
    Spelling spelling = spelling_of(text);
    bool found = false;
    for (guint i = 0; i < c->builder->offer_notes->len; i++) {
        const OfferNote *note = &g_array_index(c->builder->offer_notes, OfferNote, i);
        const Item *response = catalog_item(catalog_of(c), ITEM_RESPONSE, note->response);
        if (response->scene < 0 || !scenes[response->scene]) continue;
        if (!word || g_str_equal(text, response->id) ||
            (by_number ? note->number == number : label_fits(pattern, response->text))) {
            bits[note->response / 8] |= (uint8_t)(1U << note->response % 8);
            found = true;
        }
        if (!found && !by_number) offer_words(c, &spelling, response->text);
    }
    if (word && !found)
        warn_unmatched(c, word->word, "response in this rule's scenes matches", spelling.best);
}

static const uint8_t *responses_of(Compiler *c, const RulePlan *rule) {
    size_t bytes = (size_t)catalog_count(catalog_of(c), ITEM_RESPONSE) / 8 + 1;
    uint8_t *bits = program_alloc(c->builder->program, bytes, 1);
    guint said = c->diagnostics->list->len;
    g_autofree bool *scenes = scenes_of(c, rule);
    harden(c, said, rule->place);
    bool any_scene = memchr(scenes, true, (size_t)catalog_count(catalog_of(c), ITEM_SCENE));
    if (!any_scene && said != c->diagnostics->list->len) return bits;
    if (!rule->responses) mark_responses(c, NULL, scenes, bits);
    for (const Word *word = rule->responses; word; word = word->next)
        mark_responses(c, word, scenes, bits);
    /* A rule's labels are alternatives, and a player written for many games lists spare ones. */
    bool any_response = false;
    for (size_t i = 0; i < bytes; i++) any_response |= bits[i] != 0;
    if (!any_response) harden(c, said, rule->place);
    return bits;
}

static void lower_rules(Compiler *c, const RulePlan *plan, ChooserCode *script) {
    static const char *const KINDS[] = {"pick", "ban", "weight", "use"};
    for (const RulePlan *each = plan; each; each = each->next) script->rule_count++;
    Rule *rule = program_alloc(c->builder->program, (size_t)script->rule_count + 1, sizeof(Rule));
    for (script->rules = rule; plan; plan = plan->next, rule++) {
        rule->action = plan->action;
        rule->weight = plan->weight;
        rule->item = add_item(c, plan->place, KINDS[plan->action], plan->wording);
        rule->responses = responses_of(c, plan);
        rule->condition = lower_routine(c, plan->when);
        g_ptr_array_add(c->builder->program->chooser_routines, &rule->condition);
        if (plan->use) rule->use = lower_plan(c, plan->use);
    }
}

/* "2" is the second offer; "ID" is that response; "ID+1" is its second offer in one menu. */
static ListedChoice lower_choice(Compiler *c, Snippet text, GHashTable *responses) {
    gint64 number = 0;
    if (g_ascii_string_to_signed(text.text, 10, 1, LIMIT_OFFERS, &number, NULL))
        return (ListedChoice){ANY_RESPONSE, (int32_t)number - 1};
    g_autofree char *id = text_fold(text.text);
    char *plus = strrchr(id, '+');
    if (plus && g_ascii_string_to_signed(plus + 1, 10, 0, LIMIT_OFFERS, &number, NULL))
        *plus = '\0';
    const Item *response = g_hash_table_lookup(responses, id);
    const Catalog *catalog = catalog_of(c);
    if (response)
        return (ListedChoice){(int32_t)(response - catalog_item(catalog, ITEM_RESPONSE, 0)),
                              (int32_t)number};
    Spelling spelling = spelling_of(text.text);
    bool suggests = c->suggestions_left-- > 0;
    for (int32_t i = 0; suggests && i < catalog_count(catalog, ITEM_RESPONSE); i++)
        spelling_offer(&spelling, catalog_item(catalog, ITEM_RESPONSE, i)->id);
    guint said = c->diagnostics->list->len;
    warn_unmatched(c, text, "response has the id", spelling.best);
    harden(c, said, text.place);
    return (ListedChoice){LOST_RESPONSE, 0};
}

/* From folded ids to items. */
static GHashTable *responses_by_id(const Compiler *c) {
    GHashTable *responses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t i = 0; i < catalog_count(catalog_of(c), ITEM_RESPONSE); i++) {
        Item *response = catalog_item(catalog_of(c), ITEM_RESPONSE, i);
        g_hash_table_insert(responses, text_fold(response->id), response);
    }
    return responses;
}

/* Fitted odds should outlast an edit that removes a response, so an unknown id is only a warning,
 * unless no id is known. */
static const double *lower_odds(Compiler *c, const OddsPlan *plan) {
    const Catalog *catalog = catalog_of(c);
    int32_t count = catalog_count(catalog, ITEM_RESPONSE);
    double *odds = program_alloc(c->builder->program, (size_t)count + 1, sizeof(double));
    for (int32_t i = 0; i < count; i++) odds[i] = 1;
    g_autoptr(GHashTable) responses = responses_by_id(c);
    guint said = c->diagnostics->list->len;
    bool any_known = false;
    for (const OddsPlan *each = plan; each; each = each->next) {
        g_autofree char *id = text_fold(each->id.text);
        const Item *response = g_hash_table_lookup(responses, id);
        any_known |= response != NULL;
        if (response)
            odds[response - catalog_item(catalog, ITEM_RESPONSE, 0)] = each->weight;
        else
            warn_unmatched(c, each->id, "response has the id", NULL);
    }
    if (!any_known) harden(c, said, plan->id.place);
    return odds;
}

static void lower_choices(Compiler *c, const Word *word, ChooserCode *script) {
    g_autoptr(GHashTable) responses = responses_by_id(c);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(ListedChoice));
    for (const Word *each = word; each; each = each->next) {
        ListedChoice choice = lower_choice(c, each->word, responses);
        g_array_append_val(choices, choice);
    }
    script->choices = program_keep(c->builder->program, choices);
    script->choice_count = (int32_t)choices->len;
    script->list_item = add_item(c, word->word.place, "choices",
                                 arena_printf(c->arena, "a list of choices (%u)", choices->len));
}

static void settle_greedy(Compiler *c, ChooserCode *greedy) {
    enum { ROLLOUTS_AT_A_DEPTH = 8 };
    if (greedy->depth == GREEDY_TO_THE_END && c->options->greedy_is_near_sighted) greedy->depth = 0;
    if (greedy->depth == GREEDY_TO_THE_END)
        c->builder->program->strategies.looks_to_the_end = true;
    else if (greedy->rollouts == GREEDY_WITHIN_BUDGET)
        greedy->rollouts = ROLLOUTS_AT_A_DEPTH;
}

static const ChooserCode *lower_plan(Compiler *c, const ChooserPart *plan) {
    Program *program = c->builder->program;
    ChooserCode *strategy = program_alloc(program, 1, sizeof(ChooserCode));
    *strategy = (ChooserCode){.kind = plan->kind,
                              .aim = lower_aim(c, plan->aim),
                              .depth = plan->depth,
                              .rollouts = plan->rollouts,
                              .mistakes = plan->mistakes};
    g_ptr_array_add(program->chooser_routines, &strategy->aim);
    program->strategies.forks |= plan->kind == CHOOSER_GREEDY;
    program->strategies.remembers |=
        plan->kind == CHOOSER_CURIOUS || plan->kind == CHOOSER_EXPLORER;
    program->strategies.explores |= plan->kind == CHOOSER_EXPLORER;
    if (plan->kind == CHOOSER_GREEDY) settle_greedy(c, strategy);
    if (plan->kind != CHOOSER_SCRIPTED) return strategy;
    strategy->number = program->strategies.scripted_count++;
    if (plan->choices) lower_choices(c, plan->choices, strategy);
    if (plan->odds) strategy->odds = lower_odds(c, plan->odds);
    lower_rules(c, plan->rules, strategy);
    strategy->fallback = lower_plan(c, plan->fallback);
    return strategy;
}

static void add_fields(const Compiler *c, GArray *variables, const char *owner, int32_t row) {
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        const Field *field = c->symbols.field_list->pdata[i];
        Slot slot = field->column ? field->first + row : 0;
        if (field->scalars)
            slot = GPOINTER_TO_INT(g_hash_table_lookup(field->scalars, GINT_TO_POINTER(row)));
        NamedSlot named = {mix(mix_name(owner)) + mix_name(field->name.key), slot};
        if (slot > 0 && field->assigned) g_array_append_val(variables, named);
    }
}

/* Lists the variables in which the explorer looks for something new: the author's own, and the
 * fields of the player and of named things. The machine's own slots, such as counts of visits, are
 * left out, since they change at every step and differ from one engine to another. */
static void list_variables(Compiler *c) {
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(NamedSlot));
    add_fields(c, variables, "", PLAYER_ROW);
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *definition = c->symbols.definitions->pdata[i];
        NamedSlot named = {mix_name(definition->name.key), definition->slot};
        Value thing;
        if (definition->kind == NAME_THING && builder_known(c->builder, definition->slot, &thing))
            add_fields(c, variables, definition->name.key, value_row(thing));
        else if (definition->kind == NAME_VARIABLE && definition->slot >= SLOTS_FIXED)
            g_array_append_val(variables, named);
    }
    Program *program = c->builder->program;
    program->strategies.variable_count = (int32_t)variables->len;
    program->strategies.variables = program_keep(program, variables);
}

void chooser_lower(Compiler *c, const ChooserPlan *plan) {
    Program *program = c->builder->program;
    Catalog *catalog = program->catalog;
    g_autofree char *digest = sources_chooser_digest(c->sources);
    catalog->chooser_digest = arena_strdup(catalog->arena, digest);
    PureRoutine halt = pure_routine_begin(c, "a chooser", false); /* returning pauses the machine */
    program->halt = pure_routine_end(c, &halt, compiler_zero(c));
    program->strategies.personas =
        (const ChooserCode **)program_alloc(program, (size_t)plan->count, sizeof(ChooserCode *));
    for (int32_t i = 0; i < plan->count; i++) {
        program->strategies.personas[i] = lower_plan(c, plan->personas[i].plan);
        Persona persona = {arena_strdup(catalog->arena, plan->personas[i].name),
                           plan->personas[i].share};
        if (plan->is_population) g_array_append_val(catalog->personas, persona);
    }
    if (program->strategies.explores) list_variables(c);
    /* It comes last, so that the designer's own rules are numbered from 1. */
    if (program->strategies.looks_to_the_end)
        program->strategies.greedy_item =
            add_item(c, plan->expressions->word.place, GREEDY_RULE_KIND,
                     "greedy's menus; set aside where it could not tell");
}
