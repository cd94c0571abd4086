/* Writes a route through a game as a .way file, with each choice labelled as a player would read
 * it. */
#include "analysis/file/atomic_file.h"
#include "experiments/run/failure.h"
#include "experiments/reach/route_file.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/program/scheme.h"
#include "sim/players/narrate.h"
#include "model/util/os.h"

#include <string.h>

#define MARK "sagasim_way:"

bool route_file_is_at(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".way") && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool is_empty_or_a_way(const char *path) {
    char head[4096] = "";
    return output_peek(path, head, sizeof head) == 0 || g_str_has_prefix(head, MARK) ||
           strstr(head, "\n" MARK);
}

static bool is_place_for_a_way(const char *path, GError **error) {
    g_autofree char *folder = path_folder(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) return fail_input(error, "%s is a folder", path);
    if (!route_file_is_at(path))
        return fail_input(error, "the name of a way's file must end in .way, and %s does not",
                          path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_input(error, "cannot write %s: there is no folder %s", path, folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_empty_or_a_way(path))
        return fail_input(error, "%s exists and is not a way, so it is left alone", path);
    return true;
}

bool route_file_may_write(const char *path, GError **error) {
    return is_place_for_a_way(path, error) && output_claim(path, error);
}

/* Labels */

typedef struct {
    GPtrArray *labels;
    GArray *numbers; /* in their menus, from 1 */
} Taken;

static void tell(void *context G_GNUC_UNUSED, const StoryEvent *told G_GNUC_UNUSED) {}

static int32_t note_choice(void *context, const ShownMenu *menu) {
    Taken *taken = context;
    int32_t number = menu->pick + 1;
    g_ptr_array_add(taken->labels, g_utf8_make_valid(menu->offers[menu->pick].label, -1));
    if (taken->numbers) g_array_append_val(taken->numbers, number);
    return menu->pick;
}

/* Labels can have placeholders, so the route is narrated. NULL-terminated. */
static char **narrate_labels(const Content *content, const Route *route, GArray *numbers) {
    Taken taken = {g_ptr_array_new(), numbers};
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program =
        compile_game(content->sources, content->options, FOR_NARRATING, diagnostics);
    if (program) {
        g_autoptr(Chooser) chooser = chooser_new(program);
        RouteNarration guide = {.route = route};
        Listener listener = {tell, note_choice, &taken, &guide};
        g_free(narrate_game(program, content->options, chooser, route->number, &listener).finals);
    }
    /* Any that narration did not come to are given as they are written. */
    for (guint i = 0, choices = 0; i < route->steps->len; i++) {
        const Step *step = route_step(route, i);
        if (step->kind != STEP_CHOICE || choices++ < taken.labels->len) continue;
        const Catalog *catalog = content->program->catalog;
        g_ptr_array_add(
            taken.labels,
            g_strdup(catalog_item(catalog, ITEM_RESPONSE, step->choice.response)->text));
    }
    g_ptr_array_add(taken.labels, NULL);
    return (char **)g_ptr_array_free(taken.labels, FALSE);
}

char **route_labels(const Content *content, Destination destination G_GNUC_UNUSED,
                    const Route *route) {
    return narrate_labels(content, route, NULL);
}

/* The text */

static void append_entry(GString *out, const char *lead, const char *text) {
    if (!text) return;
    g_string_append(out, lead);
    text_append_quoted(out, text);
    g_string_append_c(out, '\n');
}

/* The folder just below the root that holds an absolute path. */
static char *top_folder(const char *path) {
    g_autofree char *above = path_folder(path);
    return path_is_root(above) ? g_strdup(path) : top_folder(above);
}

/* So that a way still finds its game when the two are moved or checked out together. */
static char *path_from_file(const char *file, const char *game) {
    g_autofree char *named = path_folder(file);
    g_autofree char *folder = os_real_path(named), *target = os_real_path(game);
    if (!folder || !target) return path_absolute(game);
    /* Two that share only the root are not likely to move together. */
    g_autofree char *top = top_folder(folder);
    return path_below(top, target) ? path_between(folder, target) : g_steal_pointer(&target);
}

static void append_options(GString *out, const Options *options) {
    g_autoptr(Options) usual = options_new();
    if (options->set->len) g_string_append(out, "set:\n");
    for (guint i = 0; i < options->set->len; i++) append_entry(out, "  - ", options->set->pdata[i]);
    append_entry(out, "start: ", options->start);
    if (options->turns) g_string_append_printf(out, "turns: %d\n", options->turns);
    if (options->max_choices != usual->max_choices)
        g_string_append_printf(out, "max_choices: %d\n", options->max_choices);
    if (options->engine != usual->engine)
        g_string_append_printf(out, "engine: %s\n", ENGINE_NAMES[options->engine]);
    g_string_append_printf(out, "seed: %" G_GUINT64_FORMAT "\n", options->seed);
}

static void append_key(GString *out, const Step *step) {
    g_string_append_printf(out, "  - {key: %016" G_GINT64_MODIFIER "x, at: ", step->key);
    if (step->kind == STEP_KEY_AT_ROLL)
        g_string_append_printf(out, "%d}\n", step->rolls);
    else
        g_string_append(out, step->kind == STEP_KEY_AT_MENU ? "menu}\n" : "start}\n");
}

static void append_choice(GString *out, const Catalog *catalog, ListedChoice choice, int32_t number,
                          const char *label) {
    const char *id = catalog_item(catalog, ITEM_RESPONSE, choice.response)->id;
    g_autofree char *name = choice.skip ? g_strdup_printf("%s+%d", id, choice.skip) : g_strdup(id);
    g_string_append(out, "  - choose: ");
    text_append_quoted(out, name);
    g_string_append(out, "  # ");
    if (number) g_string_append_printf(out, "%d) ", number);
    for (const char *at = label; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(out,
                                text_is_plain(g_utf8_get_char(at)) ? g_utf8_get_char(at) : ' ');
    g_string_append_c(out, '\n');
}

static void append_steps(GString *out, const Content *content, const Route *route) {
    g_autoptr(GArray) numbers = g_array_new(FALSE, TRUE, sizeof(int32_t));
    g_auto(GStrv) labels = narrate_labels(content, route, numbers);
    g_array_set_size(numbers, g_strv_length(labels));
    g_string_append(out, route->steps->len ? "steps:\n" : "steps: []\n");
    int32_t turn = 0;
    for (guint i = 0, choices = 0; i < route->steps->len; i++) {
        const Step *step = route_step(route, i);
        if (step->turn != turn) g_string_append_printf(out, "  - turn: %d\n", turn = step->turn);
        if (step->kind != STEP_CHOICE) {
            append_key(out, step);
            continue;
        }
        append_choice(out, content->program->catalog, step->choice,
                      g_array_index(numbers, int32_t, choices), labels[choices]);
        choices++;
    }
}

bool route_file_write(const char *path, const char *game, const Content *content,
                      Destination destination, const Route *route, GError **error) {
    if (!is_place_for_a_way(path, error)) return false;
    g_autofree char *digest = sources_digest(content->sources);
    g_autofree char *game_path = path_from_file(path, game);
    g_autoptr(GString) out = g_string_new("# A way through a game. `sagasim replay` tells it.\n");
    g_string_append_printf(out, MARK " %d\n", ROUTE_FILE_VERSION);
    append_entry(out, "game: ", game_path);
    append_entry(out, "to: ", destination.scene);
    append_entry(out, "until: ", destination.until);
    append_entry(out, "fault: ", destination.fault);
    if (destination.missed) g_string_append(out, "arrives: false\n");
    g_string_append_printf(out, "content: %s\nrandom_scheme: %s\n", digest,
                           scheme_of(content->program));
    append_options(out, content->options);
    g_string_append_printf(out, "number: %" G_GINT64_FORMAT "\n", route->number);
    if (route->length) g_string_append_printf(out, "lasts: %d\n", route->length);
    append_steps(out, content, route);
    g_string_append_printf(out, "end: {turns: %d, choices: %d}\n", route->turns, route->choices);
    return output_write(path, out->str, out->len, error);
}
