/* `check`: compiles a game and reports every error and warning. */
#include "analysis/show/wording.h"
#include "experiments/cli/command.h"
#include "experiments/cli/expect.h"
#include "experiments/cli/newly_unreachable.h"
#include "experiments/run/content.h"
#include "model/program/disassemble.h"
#include "scenes/draft/draft.h"
#include "scenes/files/find_files.h"
#include "scenes/check/proof/proof.h"

#include <limits.h>
#include <string.h>

static const Flag FLAG_ASSUMPTIONS = {"assumptions", NULL,
                                      "Print manifest lines for the assumptions that are left out",
                                      .takes = TAKES_NOTHING};

static const Flag FLAG_DRAFT = {
    "draft", NULL, "Print a draft manifest for a story that a host drives", .takes = TAKES_NOTHING};

static const Flag FLAG_FAIL_ON_WARNINGS = {
    "fail-on-warnings", NULL, "Exit 1 if there is any warning", .takes = TAKES_NOTHING};
static const Flag FLAG_DISASSEMBLE = {
    "disassemble", NULL, "Print the instructions that a run would play", .takes = TAKES_NOTHING};

static const Flag FLAG_GIT = {
    "git", "REV", "Exit 1 if content is unreachable that was not so at REV", .takes = TAKES_TEXT};

static json_t *diagnostics_to_json(const Diagnostics *diagnostics, const Sources *sources,
                                   bool errors) {
    json_t *list = json_array();
    for (guint i = 0; i < diagnostics->list->len; i++) {
        const Diagnostic *one = &g_array_index(diagnostics->list, Diagnostic, i);
        if (one->is_error != errors) continue;
        const char *file = one->place.file < 0 ? "" : sources_at(sources, one->place.file)->path;
        json_array_append_new(list,
                              json_pack("{so si si so so}", "file", json_from_bytes(file), "line",
                                        one->place.line, "column", one->place.column, "message",
                                        json_from_bytes(one->message), "hint",
                                        one->hint ? json_from_bytes(one->hint) : json_null()));
    }
    return list;
}

/* Counts the items that the designer wrote, and that have all of these flags. */
static int count_own(const Catalog *catalog, ItemKind kind, int32_t flags) {
    int count = 0;
    for (int32_t i = 0; i < catalog_count(catalog, kind); i++)
        count += (catalog_item(catalog, kind, i)->flags & (flags | ITEM_BUILT_IN)) == flags;
    return count;
}

static void print_verdict(const Catalog *catalog, int warnings) {
    int scripts = count_own(catalog, ITEM_SCENE, 0);
    int responses = count_own(catalog, ITEM_RESPONSE, 0);
    print_safely(stdout, "%d script%s (%d in the deck) and %d response%s. A game lasts %s.",
                 scripts, plural(scripts), count_own(catalog, ITEM_SCENE, ITEM_IN_DECK), responses,
                 plural(responses), catalog->length);
    if (warnings)
        printf("No errors, %d warning%s.\n", warnings, plural(warnings));
    else
        puts("No errors or warnings.");
    if (!catalog->evident_clock) return;
    puts("To follow games by the story's own time, and not choice by choice, add to game.yaml:");
    print_safely(stdout, "  clock: %s", catalog->evident_clock);
    g_autofree char *setting = g_strconcat("clock=", catalog->evident_clock, NULL);
    g_autofree char *word = shell_word(setting);
    print_safely(stdout, "or give --set %s", word);
}

/* A JSON string is a YAML one too, and sends no control codes. */
static char *yaml_text(const char *text) {
    if (g_regex_match_simple("^[\\w(]([\\w()'./ -]*[\\w)])?\\z", text, 0, 0)) return g_strdup(text);
    json_t *string = json_from_bytes(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    return quoted;
}

static void print_left_out(const Catalog *catalog) {
    int count = 0;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_ASSUMPTION); i++) {
        const Item *item = catalog_item(catalog, ITEM_ASSUMPTION, i);
        if (!(item->flags & ITEM_DEFAULT)) continue;
        if (!count++) puts("assumptions:");
        bool is_chance = g_str_has_prefix(item->text, CHANCE_PREFIX),
             is_trait = g_str_equal(item->kind, "trait");
        g_autofree char *name = yaml_text(item->id);
        g_autofree char *value = yaml_text(item->text + (is_chance ? strlen(CHANCE_PREFIX) : 0));
        print_safely(stdout, "  %s: {%s: %s%s%s}  # %s:%d", name,
                     is_chance  ? "chance"
                     : is_trait ? "trait"
                                : "value",
                     value, is_trait ? "" : ", per: ", is_trait ? "" : item->kind, item->file,
                     item->line);
    }
    if (!count) puts("# No assumption is left out.");
}

/* The diagnostics' places are in the arguments' sources, but the report quotes from the game's. */
static void take_over(Diagnostics *diagnostics, Sources *sources, const Diagnostics *others,
                      const Sources *theirs) {
    for (guint i = 0; i < others->list->len; i++) {
        const Diagnostic *one = &g_array_index(others->list, Diagnostic, i);
        const Source *source = sources_at(theirs, one->place.file);
        Place place = one->place;
        place.file =
            sources_add(sources, SOURCE_ARGUMENT, source->name, source->path, source->text);
        diagnose_error(diagnostics, place, "%s", one->message);
        if (one->hint) diagnose_hint(diagnostics, "%s", one->hint);
    }
}

static void print_code(Sources *sources, const Options *options) {
    g_autoptr(Diagnostics) said_already = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, options, FOR_COUNTING, said_already);
    g_autofree char *listing = program ? program_disassemble(program) : g_strdup("");
    char *rest = NULL;
    for (char *line = strtok_r(listing, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        print_safely(stdout, "%s", line);
}

/* The draft has escaped the story's names already. */
static void print_draft(Sources *sources, const Options *options, bool is_asked_for) {
    g_autofree char *draft = draft_manifest(sources, options, is_asked_for);
    if (!draft) return;
    if (!is_asked_for)
        puts("\nMuch of the story is out of reach. If your engine picks the scenes, start from "
             "this,\n"
             "which `check --draft` prints alone:\n");
    fputs(draft, stdout);
}

static bool check(const Arguments *arguments, GError **error) {
    if (!arguments_exclude(arguments, &FLAG_JSON, &FLAG_ASSUMPTIONS, error) ||
        !arguments_exclude(arguments, &FLAG_JSON, &FLAG_DRAFT, error) ||
        !arguments_exclude(arguments, &FLAG_GIT, &FLAG_DRAFT, error) ||
        !arguments_exclude(arguments, &FLAG_ASSUMPTIONS, &FLAG_DRAFT, error) ||
        !arguments_exclude(arguments, &FLAG_DISASSEMBLE, &FLAG_DRAFT, error) ||
        !arguments_exclude(arguments, &FLAG_JSON, &FLAG_DISASSEMBLE, error))
        return false;
    g_autoptr(Options) options = flags_options(arguments);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(arguments_operand(arguments, 0), diagnostics);
    g_autoptr(Diagnostics) in_expectations = diagnostics_new();
    g_autoptr(Expectations) expectations = expect_read(arguments, options, in_expectations);
    g_autoptr(Program) program = proofs_compile(sources, options, diagnostics);
    if (program) proofs_warn(program, sources, diagnostics);
    if (program) expectations_bind(expectations, program->catalog, in_expectations);
    take_over(diagnostics, sources, in_expectations, arguments->sources);

    const char *revision = arguments_text(arguments, &FLAG_GIT);
    g_autoptr(Table) lost = NULL;
    if (revision && program && !diagnostics->errors) {
        lost = newly_unreachable_find(program, arguments_operand(arguments, 0), revision, options,
                                      error);
        if (!lost) return false;
    }

    if (arguments_have(arguments, &FLAG_JSON)) {
        diagnostics_sort(diagnostics);
        print_answer(json_pack("{so so so*}", "errors",
                               diagnostics_to_json(diagnostics, sources, true), "warnings",
                               diagnostics_to_json(diagnostics, sources, false),
                               "newly_unreachable", lost ? table_to_json(lost) : NULL));
    } else {
        diagnostics_print(diagnostics, sources, INT_MAX, stderr);
        if (program && arguments_have(arguments, &FLAG_ASSUMPTIONS))
            print_left_out(program->catalog);
        else if (program && arguments_have(arguments, &FLAG_DISASSEMBLE))
            print_code(sources, options);
        else if (program && arguments_have(arguments, &FLAG_DRAFT))
            print_draft(sources, options, true);
        else if (program && !diagnostics->errors) {
            for (guint i = 0; i < diagnostics->notes->len; i++)
                print_safely(stdout, "%s", (const char *)diagnostics->notes->pdata[i]);
            print_verdict(program->catalog, diagnostics->warnings);
            print_draft(sources, options, false);
        }
        if (lost) newly_unreachable_print(lost, revision, stdout);
        if (program) content_note_world(sources);
    }
    bool warnings_fail = arguments_have(arguments, &FLAG_FAIL_ON_WARNINGS) && diagnostics->warnings;
    if (warnings_fail && !diagnostics->errors)
        fputs("sagasim: with --fail-on-warnings, warnings fail the check\n", stderr);
    return content_is_sound(diagnostics, error) && !warnings_fail && !(lost && table_rows(lost));
}

const Command COMMAND_CHECK = {
    .name = "check",
    .operands = {"GAME"},
    .summary = "Report errors and likely mistakes",
    .about = "Reads a game without playing it, and reports each error and likely mistake with\n"
             "its place. Errors give exit status 2; warnings give 0 unless you ask.\n" ABOUT_GAME,
    .examples = "  sagasim check ferry\n"
                "  sagasim check ferry --strict --fail-on-warnings\n"
                "  sagasim check ferry --git main\n",
    .flags = (const Flag *const[]){COMPILE_FLAGS, &FLAG_CHOOSER, &FLAG_EXPECT, &FLAG_ASSUMPTIONS,
                                   &FLAG_DRAFT, &FLAG_FAIL_ON_WARNINGS, &FLAG_DISASSEMBLE,
                                   &FLAG_GIT, &FLAG_JSON, NULL},
    .run = check,
};
