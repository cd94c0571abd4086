#include "tests/fuzz/targets.h"

#include "analysis/fit/playtest_log.h"
#include "model/util/csv.h"
#include "scenes/compile.h"
#include "scenes/languages/language.h"

#include <string.h>

#define MANIFEST "game.yaml"
#define CHOOSER "chooser:"

enum { GAMES = 3, TURNS = 4, MOST_CHOICES = 24, REPLAYS = 1 };

static char *cell_fault(const Sources *sources, const CsvCell *cell) {
    if (!g_utf8_validate(cell->text, -1, NULL)) return g_strdup("a cell is not UTF-8");
    if (!*cell->text) return NULL;
    g_autofree char *line = sources_line(sources, cell->place);
    bool is_there = line && cell->place.column <= g_utf8_strlen(line, -1) + 1;
    return is_there ? NULL : g_strdup_printf("\"%s\" has a place outside its file", cell->text);
}

/* Reads it as any table, and then as a playtest log. */
static char *table_fault(const Sources *sources, int32_t file, Totals *totals) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LogRow));
    Arena *arena = arena_new();
    const Csv *csv = csv_read(sources, file, NULL, arena, diagnostics);
    char *fault = !csv == !diagnostics->errors ? g_strdup("a table or an error, not both") : NULL;
    for (int32_t i = 0; csv && !fault && i < csv->row_count * csv->column_count; i++)
        fault = cell_fault(sources, &csv->cells[i]);
    totals->accepted += csv != NULL;
    playtest_log_read(sources, file, rows, arena, diagnostics);
    arena_free(arena);
    return fault;
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"osl", "story.osl", {".osl"}, NULL},
    {"conv", "story.conv.txt", {".conv.txt"}, NULL},
    {"speechless", "story.spess", {".spess", ".lisp"}, NULL},
    {"mud", "story.xml", {".xml"}, NULL},
    {"jam", "story.narrative.txt", {".narrative.txt", ".asset", ".meta"}, NULL},
    {"ink", "story.ink.json", {".json", ".ink"}, NULL},
    {"dendry", "root.scene.dry", {".dry"}, NULL},
    {"yarn", "story.yarn", {".yarn", ".yarnproject"}, NULL},
    {"javascript", "block.js", {".js", ".scene.dry"}, javascript_fault},
    {"manifest", MANIFEST, {MANIFEST}, NULL},
    {"chooser", "player.yaml", {".yaml"}, NULL},
    {"csv", "table.csv", {".csv", ".jsonl"}, table_fault},
    {0},
};

/* What a manifest or a chooser is tried on, where the input has no script. */
static const char FORD[] = "scene: scene_1Ford\nart, left, mayRepeat\n@river\ntext: The ford.\n"
                           "gold += d3\nresponse 1: Pay the toll.\n  gold -= 2\n"
                           "[gold > 2] response 2: Wade.\n  [d6 = 1] End(\"Drowned\")\n"
                           "response 3: Raid the ferry.\n  gold += d6\n"
                           "scene: scene_2Mill\ntext: The mill.\n";

const FuzzTarget *fuzz_target(const char *name) {
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++)
        if (!g_strcmp0(target->name, name)) return target;
    return NULL;
}

static bool is_chooser(const char *name) {
    return g_str_has_suffix(name, ".yaml") && !g_str_equal(name, MANIFEST);
}

bool fuzz_is_own_file(const FuzzTarget *target, const char *name) {
    if (is_chooser(target->file)) return is_chooser(name);
    for (const char *const *ending = target->endings; *ending; ending++)
        if (g_str_has_suffix(name, *ending)) return true;
    return false;
}

static bool takes(const FuzzTarget *target, const char *name) {
    bool needs_scripts = !language_of(target->file, NULL);
    return fuzz_is_own_file(target, name) || g_str_equal(name, MANIFEST) ||
           (needs_scripts && g_str_has_suffix(name, ".osl"));
}

static void add_file(const FuzzTarget *target, Sources *sources, const char *name, char *text) {
    if (g_str_has_prefix(text, "\xEF\xBB\xBF")) text += 3;
    bool chooses = is_chooser(name);
    g_autofree char *stored = g_strconcat(chooses ? CHOOSER : "", name, NULL);
    if (!takes(target, name) || sources_find(sources, stored) >= 0) return;
    /* So that a chooser cannot name a file in some folder of the disk. */
    if (chooses) g_strdelimit(text, "/\\", '*');
    const Language *language = language_of(name, NULL);
    /* The answer does not matter, since a file that the user names is read whatever it is. */
    if (language && language->claims) language->claims(name, text);
    sources_add(sources, chooses ? SOURCE_CHOOSER : SOURCE_GAME, stored, name, text);
}

static Sources *sources_of(const FuzzTarget *target, const char *bytes, size_t size) {
    Sources *sources = sources_new();
    /* Readers are promised UTF-8 with plain line ends. */
    g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", (gssize)size);
    g_autofree char *text = g_strconcat("\n", g_strdelimit(valid, "\r", '\n'), NULL);
    g_auto(GStrv) parts = g_strsplit(text, "\n==> ", -1);
    if (*parts[0]) add_file(target, sources, target->file, parts[0] + 1);
    for (char **part = parts + 1; *part; part++) {
        char *end = strstr(*part, " <==\n");
        if (!end || memchr(*part, '\n', (size_t)(end - *part))) continue;
        *end = '\0';
        add_file(target, sources, *part, end + strlen(" <==\n"));
    }
    return sources;
}

/* In any folder. */
static bool has_file(const Sources *sources, const char *name) {
    for (int32_t file = 0; file < sources_count(sources); file++)
        if (g_str_has_suffix(sources_at(sources, file)->name, name)) return true;
    return false;
}

/* False if there is nothing for the target to read. */
static bool complete(const FuzzTarget *target, Sources *sources, Options *options) {
    bool has_script = false, has_chooser = false;
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        has_script = has_script || language_of(source->name, NULL);
        if (source->kind != SOURCE_CHOOSER || has_chooser) continue;
        has_chooser = true;
        g_free(options->chooser);
        options->chooser = g_strcanon(g_strdup(source->path), G_CSET_a_2_z "._", '_');
    }
    if (!has_script && language_of(target->file, NULL)) return false;
    if (!has_script) sources_add(sources, SOURCE_GAME, "ford.osl", "ford.osl", FORD);
    if (g_str_equal(target->name, "dendry") && !has_file(sources, "info.dry"))
        sources_add(sources, SOURCE_GAME, "info.dry", "info.dry", "title: Fuzz\nauthor: Fuzz\n");
    /* The clan world is slow to compile, so a game has it only by asking. */
    if (sources_find(sources, MANIFEST) < 0 && languages_world(sources))
        sources_add(sources, SOURCE_GAME, MANIFEST, MANIFEST, "name: Fuzz\n");
    return true;
}

char *fuzz_fault(const FuzzTarget *target, const char *bytes, size_t size, Totals *totals) {
    g_autoptr(Sources) sources = sources_of(target, bytes, size);
    g_autoptr(Options) options = options_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    for (int32_t file = 0; target->check && file < sources_count(sources); file++) {
        if (!fuzz_is_own_file(target, sources_at(sources, file)->name)) continue;
        char *fault = target->check(sources, file, totals);
        if (fault) return fault;
    }
    if (target->check || !complete(target, sources, options)) return NULL;
    options->games = GAMES;
    options->turns = TURNS;
    options->max_choices = MOST_CHOICES;
    /* What follows the games costs more than they do, so one input in three has it. */
    bool is_brief = size % 3 != 0;
    Scrutiny scrutiny = {1, REPLAYS, is_brief};
    char *fault = agreement_fault(sources, options, scrutiny, diagnostics, totals);
    if (fault || diagnostics->errors || is_brief) return fault;
    /* With the game's own calendar, which may be too long to play, and as `why` compiles it. */
    options->turns = 0;
    Program *explained = compile_game(sources, options, FOR_RETELLING, diagnostics);
    g_clear_pointer(&explained, program_free);
    return NULL;
}
