/* Watching changes no game, and what a watcher is told agrees with what a batch counts: in every
 * bundled game, story and sample. */
#include "scenes/compile.h"
#include "scenes/files/find_files.h"
#include "sim/batch/batch.h"
#include "sim/jit/jit.h"
#include "sim/players/career.h"
#include "sim/vm/machine.h"
#include "sim/vm/trace.h"
#include "tests/support/notes.h"
#include "tests/support/support.h"

#include <string.h>

typedef struct {
    const char *name;
    const Program *program;
    LinkWatcher *peeker;
    uint64_t *passes; /* by link */
    int8_t *verdicts; /* by condition: the latest */
    int faults;
} Audit;

static void expect(Audit *audit, bool holds, const char *what, const char *which) {
    if (!holds && !audit->faults++) print_error("%s: %s: %s\n", audit->name, what, which);
}

static Program *compile_at(const char *path, const Options *options, Purpose purpose) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(path, diagnostics);
    return compile_game(sources, options, purpose, diagnostics);
}

static Tally *tally_of(const Program *program, const Options *options) {
    g_autoptr(Chooser) chooser = chooser_new(program);
    return batch_play(&(Batch){program, options, chooser, .threads = 1});
}

static void compare_tallies(Audit *audit, const Tally *plain, const Tally *watched) {
    expect(audit, plain->counter_count == watched->counter_count, "other counters", "");
    expect(audit, plain->outcomes->len == watched->outcomes->len, "other outcomes", "");
    for (int g = 0; g < TALLY_GROUPS && !audit->faults; g++) {
        const Group *one = &plain->groups[g], *other = &watched->groups[g];
        expect(
            audit,
            one->choices == other->choices &&
                !memcmp(one->counts, other->counts, (size_t)plain->counter_count * sizeof(Count)),
            "other counts", "");
    }
    for (guint i = 0; i < plain->outcomes->len && !audit->faults; i++) {
        const Outcome *one = &g_array_index(plain->outcomes, Outcome, i);
        int32_t other =
            tally_find_outcome(watched, one->kind, one->name, one->scene, one->file, one->line);
        expect(audit,
               other >= 0 && outcome_games(one) ==
                                 outcome_games(&g_array_index(watched->outcomes, Outcome, other)),
               "another outcome", one->name);
    }
}

static bool hear_reading(void *context, Game *game, int32_t index, const PartReading *readings) {
    Audit *audit = context;
    const StoryGraph *story_graph = audit->program->story_graph;
    int32_t whole = story_graph->conditions[index].part;
    audit->verdicts[index] = (int8_t)readings[whole].held;
    const PartReading *peeked = watch_peek(audit->peeker, game, index, 1);
    /* A clause that cannot be peeked at may have changed what an earlier one read. */
    bool is_steady = true;
    for (int32_t i = whole; i < story_graph->parts[whole].end; i++)
        is_steady &= !part_is_clause(&story_graph->parts[i]) ||
                     (peeked[i].known && !story_graph->parts[i].rolls);
    for (int32_t i = whole; i < story_graph->parts[whole].end; i++) {
        const PartReading *reading = &readings[i];
        const char *text = story_graph->parts[i].text;
        expect(audit, *text, "a part has no words", "");
        expect(audit, reading->known || story_graph->conditions[index].skips, "not read", text);
        if (!reading->known) continue;
        expect(audit,
               (reading->to_hold == 0) == reading->held && (reading->to_fail > 0) == reading->held,
               "a distance is wrong", text);
        expect(audit,
               !is_steady ||
                   (peeked[i].held == reading->held && peeked[i].to_hold == reading->to_hold),
               "a peek differs", text);
    }
    return true;
}

static bool hear_link(void *context, Game *game G_GNUC_UNUSED, int32_t index) {
    Audit *audit = context;
    const StoryLink *link = &audit->program->story_graph->links[index];
    if (!audit->passes[index]++) {
        g_autofree char *words = link_describe(audit->program, link);
        expect(audit, !index || link->before.count, "nothing comes before", words);
    }
    if (link->kind == LINK_BRANCH)
        expect(audit, audit->verdicts[link->condition] == link->sense, "the wrong arm", "");
    return true;
}

static void play_watched(Game *game, Player *player) {
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;) {
        if (stop != STOP_MENU) continue;
        int32_t position = player_pick(player, game);
        player_note(player, game, position);
        machine_choose(game, position);
    }
}

static void compare_ends(Audit *audit, Game *plain, Game *watched) {
    const GameState *one = &plain->state, *other = &watched->state;
    expect(audit,
           g_str_equal(one->end.name, other->end.name) && one->choices == other->choices &&
               one->turns_begun == other->turns_begun && one->dice == other->dice,
           "a watched game ends otherwise", other->end.name);
    for (guint i = 0; i < audit->program->catalog->tracked->len; i++) {
        double ours = machine_read_tracked(plain, plain->program->tracked[i], i);
        double theirs = machine_read_tracked(watched, watched->program->tracked[i], i);
        expect(audit, ours == theirs || (isnan(ours) && isnan(theirs)), "another value", "");
    }
}

/* It stops at all that it is told, and peeks at every condition. */
static void watch_games(Audit *audit, const Program *plain, const Options *options) {
    g_autoptr(LinkWatcher) watcher = watcher_new(audit->program);
    watcher->read = hear_reading;
    watcher->passed = hear_link;
    watcher->context = audit;
    g_autoptr(Chooser) plain_chooser = chooser_new(plain);
    g_autoptr(Chooser) chooser = chooser_new(audit->program);
    g_autoptr(Jit) jit = jit_new(audit->program);
    g_autoptr(Game) unwatched = game_new(plain, options);
    g_autoptr(Game) game = game_new(audit->program, options);
    Career careers[2];
    career_init(&careers[0], plain_chooser, plain, options, NULL);
    career_init(&careers[1], chooser, audit->program, options, jit);
    game->jit = jit;
    game->watcher = watcher;
    for (int64_t number = 0; number < options->games; number++) {
        int32_t persona = career_persona(chooser, options, number);
        career_begin_game(&careers[0], unwatched, number, persona);
        career_finish_game(&careers[0], unwatched);
        career_begin_game(&careers[1], game, number, persona);
        play_watched(game, careers[1].player);
        career_judge_trap(&careers[1], game);
        compare_ends(audit, unwatched, game);
    }
    career_clear(&careers[0]);
    career_clear(&careers[1]);
}

static void compare_passes(Audit *audit, const Tally *tally, LinkKind by, ItemKind kind,
                           int offset) {
    const Catalog *catalog = audit->program->catalog;
    const StoryGraph *story_graph = audit->program->story_graph;
    g_autofree uint64_t *passes = g_new0(uint64_t, (gsize)catalog_count(catalog, kind) + 1);
    for (int32_t i = 0; i < story_graph->link_count; i++)
        if (story_graph->links[i].kind == by)
            passes[story_graph->links[i].item] += audit->passes[i];
    for (int32_t i = 0; i < catalog_count(catalog, kind); i++) {
        const Item *item = catalog_item(catalog, kind, i);
        expect(audit, passes[i] == tally_count(tally, item->counter + offset).times,
               "passed and counted differ", item->id);
    }
}

static void compare_links(Audit *audit, const StoryGraph *told) {
    const StoryGraph *story_graph = audit->program->story_graph;
    expect(audit,
           story_graph->link_count == told->link_count &&
               story_graph->part_count == told->part_count,
           "retelling has other links or parts", "");
    for (int32_t i = 0; i < story_graph->link_count && !audit->faults; i++) {
        const StoryLink *one = &story_graph->links[i], *other = &told->links[i];
        expect(audit,
               one->kind == other->kind && one->item == other->item &&
                   one->condition == other->condition,
               "retelling numbers its links otherwise", "");
    }
}

typedef struct {
    int played, failed;
} Score;

/* A game with errors is left out, provided that it has them however it is compiled. */
static void audit_game(const char *name, const char *path, int64_t games, Score *score) {
    g_autoptr(Options) options = options_new();
    options->games = games;
    options->max_choices = 100;
    g_autoptr(Program) plain = compile_at(path, options, FOR_COUNTING);
    g_autoptr(Program) program = compile_at(path, options, FOR_EXPLAINING);
    g_autoptr(Program) told = program ? compile_at(path, options, FOR_RETELLING) : NULL;
    Audit audit = {.name = name, .program = program};
    expect(&audit, !plain == !program && !program == !told, "only some purposes compile", "");
    if (plain && program && told) {
        assert_null(plain->story_graph);
        for (int32_t at = 0; at < plain->code_size; at++)
            assert_true(plain->code[at].op < OP_WATCH || plain->code[at].op > OP_SURVEY);
        g_autoptr(Tally) counted = tally_of(plain, options);
        g_autoptr(Tally) explained = tally_of(program, options);
        g_autoptr(LinkWatcher) peeker = audit.peeker = watcher_new(program);
        g_autofree uint64_t *passes = audit.passes =
            g_new0(uint64_t, program->story_graph->link_count);
        g_autofree int8_t *verdicts = audit.verdicts =
            g_new0(int8_t, program->story_graph->condition_count);
        compare_tallies(&audit, counted, explained);
        compare_links(&audit, told->story_graph);
        watch_games(&audit, plain, options);
        compare_passes(&audit, counted, LINK_SCENE, ITEM_SCENE, 0);
        compare_passes(&audit, counted, LINK_PASSAGE, ITEM_PASSAGE, 0);
        compare_passes(&audit, counted, LINK_RESPONSE, ITEM_RESPONSE, RESPONSE_CHOSEN);
        score->played++;
    }
    score->failed += audit.faults > 0;
}

static void audit_each(const char *folder, const char *inner, int64_t games, Score *score) {
    g_autoptr(GPtrArray) names = folder_names(folder);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], inner, NULL);
        audit_game(path, path, games, score);
    }
}

static void the_bundled_games(void **state G_GNUC_UNUSED) {
    Score score = {0};
    audit_each("scenes/games", NULL, 40, &score);
    audit_game("starter", "scenes/starter", 40, &score);
    assert_int_equal(score.failed, 0);
    assert_true(score.played >= 8);
}

static void audit_stories(const char *path, Score *score) {
    g_autoptr(GPtrArray) names = folder_names(path);
    bool is_area = names->len > 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        is_area &= g_file_test(inner, G_FILE_TEST_IS_DIR);
    }
    g_autofree char *parent = g_path_get_dirname(path);
    is_area |= g_str_equal(parent, "tests/stories");
    for (guint i = 0; is_area && i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        audit_stories(inner, score);
    }
    if (is_area) return;
    g_autoptr(Scratch) scratch = scratch_new();
    g_ptr_array_unref(notes_split(path, scratch));
    audit_game(path, scratch_path(scratch, "game"), 3, score);
}

static void the_stories(void **state G_GNUC_UNUSED) {
    Score score = {0};
    audit_stories("tests/stories", &score);
    assert_int_equal(score.failed, 0);
    assert_true(score.played >= 200);
}

static void other_peoples_games(void **state G_GNUC_UNUSED) {
    g_autofree char *samples = shared_or_skip("samples");
    static const char *const FOLDERS[][2] = {
        {"ink", "story.json"}, {"ink/proof"}, {"osl"}, {"conv"},
        {"speechless"},        {"jam"},       {"mud"}, {"."}};
    Score score = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++) {
        g_autofree char *folder = g_build_filename(samples, FOLDERS[i][0], NULL);
        audit_each(folder, FOLDERS[i][1], 10, &score);
    }
    assert_int_equal(score.failed, 0);
    assert_true(score.played >= 18);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bundled_games),
        cmocka_unit_test(the_stories),
        cmocka_unit_test(other_peoples_games),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
