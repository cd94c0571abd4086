/* Turns the events of one game into the text that `replay` and `play` print: headings, lines, menus
 * and tracked values. */
#include "experiments/cli/transcript.h"

#include "analysis/show/wording.h"
#include "experiments/cli/terminal.h"
#include "experiments/cli/trap_answer.h"
#include "model/util/text.h"

#include <math.h>

enum { FEW_VALUES = 3, CHOICES_TOLD_IN_A_TRAP = 6 };

typedef struct {
    const Catalog *catalog;
    Reader player;
    char *when;    /* "Year 3, Earth" */
    char *heading; /* of a hidden script, held back until it says or asks something */
    char *voice;   /* who says the next line */
    int32_t shown; /* the scene whose heading was printed last, or -1 */
    int32_t scene;
    double *values;          /* as last printed, or NULL */
    bool sampled;            /* the tracked values have been printed since the latest turn began */
    const TrapHistory *trap; /* NULL unless the game is to be trapped */
    int32_t choices;
} Transcript;

static bool is_deep_in_trap(const Transcript *transcript) {
    return transcript->trap &&
           transcript->choices - transcript->trap->choices >= CHOICES_TOLD_IN_A_TRAP;
}

static bool has_turns(const Transcript *transcript) {
    return !catalog_runs_by_choices(transcript->catalog);
}

static void set_text(char **place, char *text) {
    g_free(*place);
    *place = text;
}

static void append_number(GString *text, double value) {
    if (isnan(value))
        g_string_append(text, "(no number)");
    else if (fabs(value) >= 1000 && fabs(value) < 1e15)
        g_string_append_printf(text, "%.0f", value);
    else
        g_string_append_printf(text, "%.4g", value + 0.0); /* the sum is never -0 */
}

static bool same_value(double one, double other) {
    return one == other || (isnan(one) && isnan(other));
}

/* When tracked values are printed after every scene, a long list is cut down to those that
 * changed. */
static void print_values(Transcript *transcript, const char *when, const double *values) {
    const Catalog *catalog = transcript->catalog;
    guint count = catalog->tracked->len, printed = 0;
    const double *before = !catalog->seasons && count > FEW_VALUES ? transcript->values : NULL;
    g_autoptr(GString) line = g_string_new(when);
    for (guint i = 0; i < count; i++) {
        if (before && same_value(before[i], values[i])) continue;
        g_string_append_printf(line, "%s %s = ", printed++ ? "," : ":",
                               (char *)catalog->tracked->pdata[i]);
        append_number(line, values[i]);
    }
    if (!printed) return;
    g_free(transcript->values);
    transcript->values = g_memdup2(values, count * sizeof *values);
    putchar('\n');
    print_folded("-- ", "%s", line->str);
}

static void print_sample(Transcript *transcript, const StoryEvent *told) {
    const Catalog *catalog = transcript->catalog;
    if (told->item >= catalog->point_count) return;
    /* A story that sets its own starting values has none to tell before its first scene. */
    guint unset = 0;
    while (unset < catalog->tracked->len && isnan(told->values[unset])) unset++;
    if (told->item == 0 && unset == catalog->tracked->len && !has_turns(transcript)) return;
    int32_t passed = told->item * catalog->point_stride;
    g_autofree char *when =
        passed == 0 ? g_strdup("At the start")
                    : g_strdup_printf("After %d %s%s", passed, catalog->point_unit, plural(passed));
    print_values(transcript, when, told->values);
    transcript->sampled = true;
}

static void print_heading(Transcript *transcript) {
    if (!transcript->heading) return;
    putchar('\n');
    print_safely(stdout, "%s", transcript->heading);
    set_text(&transcript->heading, NULL);
    transcript->shown = transcript->scene;
}

static void begin_turn(Transcript *transcript, const StoryEvent *told) {
    transcript->sampled = false;
    set_text(&transcript->when, *told->text ? g_strdup_printf("Year %d, %s", told->year, told->text)
                                            : g_strdup_printf("Turn %d", told->turn + 1));
}

static void begin_scene(Transcript *transcript, const StoryEvent *told) {
    const Item *scene = catalog_item(transcript->catalog, ITEM_SCENE, told->item);
    set_text(&transcript->heading, has_turns(transcript)
                                       ? g_strdup_printf("%s: %s", transcript->when, scene->id)
                                       : g_strdup(scene->id));
    transcript->scene = told->item;
    if (!(scene->flags & ITEM_HIDDEN) && has_turns(transcript)) print_heading(transcript);
}

static void return_to_scene(Transcript *transcript, const StoryEvent *told) {
    const Item *scene = catalog_item(transcript->catalog, ITEM_SCENE, told->item);
    transcript->scene = told->item;
    set_text(&transcript->heading,
             transcript->shown == told->item ? NULL
             : !has_turns(transcript)
                 ? g_strdup_printf("back in %s", scene->id)
                 : g_strdup_printf("%s: back in %s", transcript->when, scene->id));
}

static void print_test(const Transcript *transcript, const StoryEvent *told) {
    if (transcript->heading) return;
    g_autoptr(GString) margin = g_string_new("");
    append_number(margin, fabs(told->values[0]));
    print_folded("  ", "(%s: %s by %s)",
                 catalog_item(transcript->catalog, ITEM_TEST, told->item)->text,
                 told->values[0] >= 0 ? "won" : "lost", margin->str);
}

static void say(Transcript *transcript, const char *before, const char *text, const char *after) {
    print_heading(transcript);
    print_folded("  ", "%s%s%s", before, text, after);
}

static void speak(Transcript *transcript, const char *text) {
    say(transcript, transcript->voice ? transcript->voice : "", text, "");
    set_text(&transcript->voice, NULL);
}

static char *with_tags(const char *text, const char *const *tags) {
    GString *line = g_string_new(text);
    for (; *tags; tags++) g_string_append_printf(line, "%s# %s", line->len ? " " : "", *tags);
    return g_string_free(line, FALSE);
}

static void say_woven(Transcript *transcript, const StoryEvent *told) {
    g_autofree char *text = g_strchomp(g_strdup(told->text));
    g_autofree char *tagged = with_tags(text, told->tags);
    g_auto(GStrv) lines = g_strsplit(tagged, "\n", -1);
    for (char **line = lines; *line; line++) say(transcript, "", *line, "");
}

static void tell(void *context, const StoryEvent *told) {
    Transcript *transcript = context;
    if (is_deep_in_trap(transcript)) return;
    switch (told->kind) {
    case EVENT_TURN: begin_turn(transcript, told); break;
    case EVENT_SCENE: begin_scene(transcript, told); break;
    case EVENT_RETURN: return_to_scene(transcript, told); break;
    case EVENT_VOICE:
        set_text(&transcript->voice, *told->text ? g_strconcat(told->text, ": ", NULL) : NULL);
        break;
    case EVENT_MARK:
    case EVENT_COMMAND: say(transcript, "[", told->text, "]"); break;
    case EVENT_TEXT: speak(transcript, told->text); break;
    case EVENT_LINE: say_woven(transcript, told); break;
    case EVENT_PROMPT: say(transcript, "", told->text, ""); break;
    case EVENT_SAGA: say(transcript, "Saga: ", told->text, ""); break;
    case EVENT_SPEAKER: say(transcript, "", told->text, " speaks:"); break;
    case EVENT_MUSIC:
        if (!transcript->heading) say(transcript, "(Music: ", told->text, ")");
        break;
    case EVENT_TEST: print_test(transcript, told); break;
    case EVENT_SAMPLE: print_sample(transcript, told); break;
    }
}

static int32_t decide(void *context, const ShownMenu *menu) {
    Transcript *transcript = context;
    if (is_deep_in_trap(transcript)) return menu->pick;
    print_heading(transcript);
    if (ferror(stdout)) return -1;
    if (transcript->trap && transcript->choices == transcript->trap->choices)
        print_folded("  ", "(From here there is no way out.)");
    transcript->choices++;
    if (menu->strayed)
        print_folded("  ",
                     "(The list of choices ran out or does not fit, and is followed no more.)");
    int32_t pick = transcript->player ? transcript->player(menu) : menu->pick;
    if (pick < 0) return pick;
    g_autofree char *label = with_tags(menu->offers[pick].label, menu->offers[pick].tags);
    print_folded("  > ", "%s", label);
    return pick;
}

static char *describe_outcome(const NarrationEnd *end) {
    if (end->kind == OUTCOME_TIME) return g_strdup("Time ran out");
    if (end->kind == OUTCOME_ENDING) return g_strdup_printf("Ending: %s", end->name);
    GString *text = g_string_new(end->kind == OUTCOME_FAULT ? "Fault: " : "Limit: ");
    g_string_append(text, end->name);
    if (end->scene && *end->scene) g_string_append_printf(text, ", in %s", end->scene);
    if (end->line > 0) g_string_append_printf(text, " at %s:%d", end->file, end->line);
    return g_string_free(text, FALSE);
}

static void print_end(Transcript *transcript, const NarrationEnd *end, bool guided) {
    if (end->abandoned && !guided) {
        puts("\nThe game was left unfinished.");
        return;
    }
    if (end->loop_was_cut || is_deep_in_trap(transcript)) {
        print_heading(transcript);
        print_folded("  ", "(Play goes round in a loop from here. Its repeats are left out.)");
    }
    if (!transcript->sampled) print_values(transcript, "At the end", end->finals);
    g_autofree char *outcome = end->abandoned ? g_strdup("The way ends") : describe_outcome(end);
    putchar('\n');
    g_autofree char *turns = has_turns(transcript)
                                 ? g_strdup_printf("%d turn%s and ", end->turns, plural(end->turns))
                                 : g_strdup("");
    print_safely(stdout, "%s (after %s%d choice%s)", outcome, turns, end->choices,
                 plural(end->choices));
    if (transcript->trap) trap_answer_print(transcript->catalog, transcript->trap, "  ", stdout);
}

static void print_saga(const Content *content, int64_t number, Reader player,
                       RouteNarration *guide) {
    Transcript transcript = {content->program->catalog, player, g_strdup("Start"), .shown = -1};
    g_autoptr(TrapHistory) trap =
        player || guide
            ? NULL
            : trap_history_of(content->program, content->options, content->chooser, number);
    transcript.trap = trap;
    Listener listener = {tell, decide, &transcript, guide};
    NarrationEnd end = narrate_game_briefly(content->program, content->options, content->chooser,
                                            number, &listener);
    print_end(&transcript, &end, guide);
    g_free(end.finals);
    g_free(transcript.when);
    g_free(transcript.heading);
    g_free(transcript.voice);
    g_free(transcript.values);
}

void transcript_print(const Content *content, int64_t number, Reader player) {
    const Catalog *catalog = content->program->catalog;
    print_safely(stdout, "%s%sgame %" G_GINT64_FORMAT " of seed %" G_GUINT64_FORMAT "%s%s",
                 catalog->name, *catalog->name ? ": " : "", number, content->options->seed,
                 player ? "" : ", chooser ", player ? "" : content->options->chooser);
    const char *persona =
        narrate_persona(content->program, content->options, content->chooser, number);
    if (persona) print_safely(stdout, "Persona: %s", persona);
    print_saga(content, number, player, NULL);
}

void transcript_print_way(const Content *content, RouteNarration *guide) {
    print_saga(content, guide->route->number, NULL, guide);
}

static void print_bare(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = text_printable(*line);
        printf("%s%s", line == lines ? "" : "\n", safe);
    }
}

static void tell_bare(void *context G_GNUC_UNUSED, const StoryEvent *told) {
    if (told->kind != EVENT_LINE) return;
    print_bare(told->text);
    if (!*told->tags) return;
    g_autofree char *tags = g_strjoinv(", ", (char **)told->tags);
    print_safely(stdout, "# tags: %s", tags);
}

static int32_t decide_bare(void *context, const ShownMenu *menu) {
    putchar('\n');
    for (int32_t i = 0; i < menu->offer_count; i++) {
        printf("%d: ", i + 1);
        print_bare(menu->offers[i].label);
        putchar('\n');
    }
    fputs("?> ", stdout);
    return ferror(stdout) ? -1 : (*(Reader *)context)(menu);
}

void transcript_print_bare(const Content *content, int64_t number, Reader player) {
    Listener listener = {tell_bare, decide_bare, &player, NULL};
    NarrationEnd end = narrate_game_briefly(content->program, content->options, content->chooser,
                                            number, &listener);
    g_free(end.finals);
    if (end.abandoned || (end.kind != OUTCOME_FAULT && end.kind != OUTCOME_LIMIT)) return;
    g_autofree char *outcome = describe_outcome(&end);
    fflush(stdout);
    print_safely(stderr, "%s", outcome);
}
