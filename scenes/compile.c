/* Runs the compiler's passes in order. The manifest and scripts are read into an AST, the symbol
 * table is filled, scripts and the calendar are lowered to instructions, and the program is
 * optimized and verified. */
#include "scenes/compile.h"

#include "model/program/verify.h"
#include "scenes/ast/picking.h"
#include "scenes/compiler/lower_picking.h"
#include "scenes/ast/host_effects.h"
#include "scenes/check/assumption_use/trace.h"
#include "scenes/check/flow/flow.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/chooser/plan.h"
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/clock.h"
#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/endings.h"
#include "scenes/compiler/generations.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_host_effects.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/misspellings.h"
#include "scenes/compiler/mistakes.h"
#include "scenes/compiler/overwritten.h"
#include "scenes/compiler/schedule.h"
#include "scenes/languages/language.h"
#include "scenes/optimize/optimize.h"

bool compile_knows_file(const char *name) { return language_of(name, NULL) != NULL; }

static void state_flag(Item *scene, int32_t flag, Stated stated) {
    if (stated != UNSTATED)
        scene->flags = (scene->flags & ~flag) | (stated == STATED_NO ? 0 : flag);
}

static void apply_scene_entries(Compiler *c) {
    Catalog *catalog = c->builder->program->catalog;
    for (const SceneEntry *entry = c->manifest->scenes; entry; entry = entry->next) {
        ScriptInfo *script = schedule_script(c, entry->name);
        if (!script) continue;
        script->entry = entry;
        Item *scene = catalog_item(catalog, ITEM_SCENE, script->index);
        state_flag(scene, ITEM_IN_DECK, entry->in_deck);
        state_flag(scene, ITEM_REPEATS, entry->repeats);
    }
    const ScriptInfo *only =
        c->manifest->start.text ? schedule_script(c, c->manifest->start) : NULL;
    for (int32_t i = 0; only && i < catalog_count(catalog, ITEM_SCENE); i++)
        state_flag(catalog_item(catalog, ITEM_SCENE, i), ITEM_IN_DECK,
                   i == only->index ? STATED_YES : STATED_NO);
}

static void settle_delays(Compiler *c) {
    const Expr *given = resolve_snippet(c, &c->manifest->turns_per_delay);
    Value turns = value_number(1);
    if (given && lower_constant(c, given, "turns_per_delay", &turns) && !(turns.number > 0))
        diagnose_error(c->diagnostics, given->place, "turns_per_delay must be a number above 0");
    c->turns_per_delay = turns.number > 0 ? turns.number : 1;
}

/* `chooser` is NULL if it had errors. */
static void lower_game(Compiler *c, const ChooserPlan *chooser) {
    Catalog *catalog = c->builder->program->catalog;
    catalog->name = arena_strdup(catalog->arena, c->manifest->name);
    const char *story = languages_story(c->ast->sources);
    if (story) catalog->story = arena_strdup(catalog->arena, story);
    if (c->manifest->text_language)
        catalog->text_language = arena_strdup(catalog->arena, c->manifest->text_language);
    catalog->test_formula = arena_strdup(catalog->arena, test_formula(c));
    schedule_seasons(c);
    declare_manifest(c);
    declare_host_effects(c);
    declare_tracked(c);
    collect_names(c, chooser ? chooser->expressions : NULL);
    declare_params(c);
    kinds_lay_out(c);
    if (c->exhausted) return;
    tables_fill(c);
    apply_scene_entries(c);
    picking_settle(c);
    settle_delays(c);
    generations_declare(c);
    endings_declare(c);
    if (c->ast->emit) c->ast->emit(c, c->ast->emit_context);
    for (guint i = 0; i < c->symbols.scripts->len; i++) {
        const ScriptInfo *script = c->symbols.scripts->pdata[i];
        if (!script->tree->has_own_code) lower_script(c, script);
    }
    lower_hand(c);
    lower_jump_targets(c);
    lower_advisers(c);
    schedule_calendar(c, schedule_deck(c));
    generations_settle_cards(c);
    lower_given_condition(c);
    if (chooser) chooser_lower(c, chooser);
    lower_metrics(c);
    lower_goals(c);
    lower_tag_clearings(c);
    notes_close(c);
    mistakes_declare(c);
    misspellings_report_unread(c);
    if (!c->diagnostics->errors) host_effects_report_unused(c->ast);
    if (chooser && !c->exhausted) assumptions_report(c);
    misspellings_make_errors(c);
}

/* This empty file is stored with a game that uses what the first OSL lacked. So a stored game
 * without it was played in the first OSL, or in a way that is no different. */
static const char LATER_OSL[] = "osl:second-edition";

Program *compile_game_from(void (*read)(Ast *ast), Sources *sources, const Options *options,
                           Purpose purpose, Diagnostics *diagnostics) {
    if (diagnostics->errors) return NULL;
    Arena *arena = arena_new();
    Manifest *manifest =
        manifest_read(sources, options, languages_world(sources), arena, diagnostics);
    bool manifest_is_sound = diagnostics->errors == 0;
    int errors = diagnostics->errors;
    const ChooserPlan *chooser = chooser_read(options, sources, arena, diagnostics);
    if (diagnostics->errors != errors) chooser = NULL;
    Ast *ast = ast_new(sources, options, manifest, arena, diagnostics);
    ast->is_narrating = purpose == FOR_NARRATING;
    ast->is_explaining = purpose >= FOR_EXPLAINING;
    ast->is_proving = purpose >= FOR_PROVING;
    ast->takes_first = chooser && chooser->takes_first;
    GivenStart *starts = given_starts(manifest, arena);
    host_effects_read(ast);
    errors = diagnostics->errors;
    read(ast);
    /* A reader that gives up leaves no scripts, so every name in the manifest would seem unknown.
     */
    bool was_read = ast->scripts || diagnostics->errors == errors;
    clock_take_setting(ast);
    picking_declare(ast);
    flow_check(ast);
    Compiler *c = compiler_new(ast, purpose != FOR_COUNTING && purpose != FOR_EXPLAINING);
    bool optimizing = purpose == FOR_COUNTING && options->engine == ENGINE_FAST;
    c->builder->optimizing = optimizing;
    c->next_start = starts;
    bool is_marked = sources_find(sources, LATER_OSL) >= 0;
    c->has_first_osl = sources->closed && !is_marked;
    if (purpose >= FOR_PROVING) debug_info_begin(c);
    if (purpose >= FOR_EXPLAINING) notes_begin(c);
    declare_scripts(c, ast->scripts);
    declare_follow_ups(c);
    /* With a broken manifest, most names would seem unknown. */
    if (manifest_is_sound && was_read && !c->exhausted && !diagnostics_hopeless(diagnostics))
        lower_game(c, chooser);
    if (!diagnostics->errors) locate_given_starts(c, starts);
    debug_info_finish(c);
    if (c->uses_later_osl && !is_marked && !sources->closed)
        sources_add(sources, SOURCE_WORLD, LATER_OSL, LATER_OSL, "");
    g_autofree int32_t *uses = c->notes ? NULL : assumptions_slot_uses(c);
    Program *program = compiler_finish(c);
    if (c->notes && !diagnostics->errors) notes_hand_over(c->notes, program);
    notes_free(c->notes);
    if (!diagnostics->errors) report_overwritten(program, starts, diagnostics);
    if (uses) trace_assumption_use(program, uses);
    if (optimizing && !diagnostics->errors) optimize_program(program);
    if (!diagnostics->errors) program_verify(program);
    ast_free(ast);
    arena_free(arena);
    if (diagnostics->errors) g_clear_pointer(&program, program_free);
    return program;
}

Program *compile_game(Sources *sources, const Options *options, Purpose purpose,
                      Diagnostics *diagnostics) {
    return compile_game_from(languages_read, sources, options, purpose, diagnostics);
}
