/* Narrates the first game that met each fault or limit, and keeps its last steps in a queue of
 * bounded length. A trapped game is told up to its first menu with no way out, and then once round
 * its cycle. */
#include "experiments/cli/excerpts.h"

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "experiments/cli/trap_answer.h"
#include "model/program/scheme.h"
#include "model/tally/trapped.h"
#include "scenes/compile.h"
#include "sim/players/narrate.h"

#include <string.h>

/* Each fault costs one game. A trap also costs a search for the last way out. */
enum { MOST_GAMES = 200, MOST_TRAPS = 20 };
enum { MOST_STEPS = 14, MOST_CHOICES_IN_A_TRAP = 6, LINE_WIDTH = 240 };

typedef struct {
    int32_t scene; /* or -1 */
    char text[];
} ExcerptStep;

typedef struct {
    const Catalog *catalog;
    const TrapHistory *trap; /* or NULL */
    GQueue steps;
    bool was_cut;
    int32_t choices;
    int32_t scene; /* that is playing, or -1 */
    char *voice;   /* who says the next line, or NULL */
} Telling;

static bool has_gone_round(const Telling *telling) {
    const TrapHistory *trap = telling->trap;
    return trap && telling->choices - trap->choices >=
                       CLAMP((int32_t)trap->responses->len, 2, MOST_CHOICES_IN_A_TRAP);
}

static void add_step(Telling *telling, const char *before, const char *text, const char *after) {
    if (has_gone_round(telling)) return;
    g_autofree char *fitted = text_fitted(text, LINE_WIDTH);
    size_t size = strlen(before) + strlen(fitted) + strlen(after) + 1;
    ExcerptStep *step = g_malloc(sizeof *step + size);
    step->scene = telling->scene;
    g_snprintf(step->text, (gulong)size, "%s%s%s", before, fitted, after);
    g_queue_push_tail(&telling->steps, step);
    /* The way into a trap is kept as well as its cycle. */
    bool is_inside = telling->trap && telling->choices >= telling->trap->choices;
    if (telling->steps.length <= (is_inside ? 3 * MOST_STEPS : MOST_STEPS)) return;
    g_free(g_queue_pop_head(&telling->steps));
    telling->was_cut = true;
}

static void add_line(Telling *telling, const char *text) {
    g_autofree char *voice = g_steal_pointer(&telling->voice);
    g_autofree char *line = g_strstrip(g_strconcat(voice ? voice : "", text, NULL));
    if (*line) add_step(telling, "", line, "");
}

static void tell(void *context, const StoryEvent *told) {
    Telling *telling = context;
    switch (told->kind) {
    case EVENT_SCENE:
    case EVENT_RETURN: telling->scene = told->item; break;
    case EVENT_VOICE:
        g_free(telling->voice);
        telling->voice = *told->text ? g_strconcat(told->text, ": ", NULL) : NULL;
        break;
    case EVENT_TEXT:
    case EVENT_LINE:
    case EVENT_PROMPT:
    case EVENT_SAGA: add_line(telling, told->text); break;
    case EVENT_TEST:
        add_step(telling, "(", catalog_item(telling->catalog, ITEM_TEST, told->item)->text,
                 told->values[0] >= 0 ? ": won)" : ": lost)");
        break;
    default: break;
    }
}

static int32_t decide(void *context, const ShownMenu *menu) {
    Telling *telling = context;
    if (has_gone_round(telling)) return -1;
    if (telling->trap && telling->choices == telling->trap->choices)
        add_step(telling, "(", "From here there is no way out.", ")");
    add_step(telling, "> ", menu->offers[menu->pick].label, "");
    telling->choices++;
    return menu->pick;
}

/* The steps under the names of their scenes, and then how the game stopped. */
static char *transcript_of(const Telling *telling, const NarrationEnd *end) {
    GString *text = g_string_new(telling->was_cut ? "…\n" : "");
    int32_t named = -1;
    for (const GList *link = telling->steps.head; link; link = link->next) {
        const ExcerptStep *step = link->data;
        if (step->scene != named && step->scene >= 0)
            g_string_append_printf(text, "%s\n",
                                   catalog_item(telling->catalog, ITEM_SCENE, step->scene)->id);
        named = step->scene;
        g_string_append_printf(text, "  %s\n", step->text);
    }
    if (telling->trap || end->loop_was_cut)
        g_string_append(text, "  (Play goes round in a loop from here.)\n");
    if (telling->trap) return g_string_free(g_string_truncate(text, text->len - 1), FALSE);
    g_string_append_printf(text, "Stopped%s%s after %s choice%s: %s", *end->scene ? " in " : "",
                           end->scene, say_count(end->choices).text, plural(end->choices),
                           end->name);
    return g_string_free(text, FALSE);
}

static bool is_trap(const Table *stops, int row) {
    return g_str_equal(table_text(stops, row, "name"), OUTCOME_TRAPPED);
}

static bool ends_as_stored(const NarrationEnd *end, const Table *stops, int row) {
    /* The row for the cap on choices joins many places, so only a fault's line has to agree. */
    return !end->abandoned && g_str_equal(end->name, table_text(stops, row, "name")) &&
           (end->kind != OUTCOME_FAULT || end->line == table_number(stops, row, "line"));
}

/* Adds nothing if the game does not end as that row says. */
static void add_excerpt(GArray *excerpts, const Program *program, const Options *options,
                        const Chooser *chooser, const Table *stops, int row) {
    int64_t game = (int64_t)table_number(stops, row, "first_game");
    g_autoptr(TrapHistory) trap =
        is_trap(stops, row) ? trap_history_of(program, options, chooser, game) : NULL;
    Telling telling = {program->catalog, trap, G_QUEUE_INIT, .scene = -1};
    Listener listener = {tell, decide, &telling, NULL};
    NarrationEnd end = narrate_game_briefly(program, options, chooser, game, &listener);
    if (trap || ends_as_stored(&end, stops, row)) {
        Excerpt excerpt = {game, transcript_of(&telling, &end),
                           trap ? trap_answer_describe(program->catalog, trap) : NULL};
        g_array_append_val(excerpts, excerpt);
    }
    g_free(end.finals);
    g_free(telling.voice);
    g_queue_clear_full(&telling.steps, g_free);
}

static void excerpt_clear(gpointer excerpt) {
    g_free(((Excerpt *)excerpt)->transcript);
    g_free(((Excerpt *)excerpt)->trap);
}

GArray *excerpts_of_stops(const Results *results) {
    GArray *excerpts = g_array_new(FALSE, FALSE, sizeof(Excerpt));
    g_array_set_clear_func(excerpts, excerpt_clear);
    g_autoptr(Table) stops = stops_outcomes(results);
    stops_keep(stops);
    Options options = *results->options;
    if (!table_rows(stops) || !results->sources || !scheme_adopt(&options, results->random_scheme))
        return excerpts;
    options.traps_from = tally_first_trapped(results->tally);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program =
        compile_game(results->sources, &options, FOR_NARRATING, diagnostics);
    if (!program) return excerpts;
    g_autoptr(Chooser) chooser = chooser_new(program);
    table_sort(stops, "-games", NULL);
    int traps = 0;
    for (int row = 0; row < MIN(table_rows(stops), MOST_GAMES); row++)
        if (!is_trap(stops, row) || ++traps <= MOST_TRAPS)
            add_excerpt(excerpts, program, &options, chooser, stops, row);
    return excerpts;
}
