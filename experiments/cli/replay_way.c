/* Replays a saved route (a "way" to users). The route is first played without printing, so that one
 * which does not fit the present game is refused before any of its story is shown. */
#include "experiments/cli/replay_way.h"

#include "analysis/show/wording.h"
#include "experiments/cli/replay_json.h"
#include "experiments/cli/command.h"
#include "experiments/cli/transcript.h"
#include "experiments/reach/route_file.h"
#include "experiments/run/git.h"
#include "sim/search/goal.h"

typedef struct {
    const char *path, *game;
    const RouteFile *file;
    const Content *content;
    bool is_stale;       /* the game has changed since the way was saved */
    GoalTest *goal_test; /* during the silent first pass */
    bool arrived;
} Rehearsal;

static const char *destination_of(const RouteFile *file) {
    if (file->destination.fault) return file->destination.fault;
    return file->destination.until ? file->destination.until : file->destination.scene;
}

static void note_stop(void *context, Game *game) {
    Rehearsal *r = context;
    r->arrived |= goal_test_has_arrived(r->goal_test, game);
}

/* Gives the index of the first step that does not fit, or -1. */
static int64_t rehearse(Rehearsal *r, StoryTarget target, const SoughtFault *fault) {
    const Content *content = r->content;
    int32_t until = r->file->destination.until ? content->program->metrics[0].routine : NO_ROUTINE;
    g_autoptr(GoalTest) goal_test =
        goal_test_new(content->program, (SearchGoal){target, until, NO_ROUTINE, fault});
    RouteSearch quest = goal_test_route_search(goal_test, content->options, NULL);
    g_autoptr(Game) game = route_search_game(&quest);
    r->goal_test = goal_test;
    RouteNarration guide = {r->file->route, goal_test->watcher, note_stop, .context = r};
    game_begin(game, key_of_game(content->options->seed, guide.route->number));
    route_narration_begin(&guide, game);
    for (Stop stop; (stop = route_narration_run(&guide, game)) == STOP_TELL || stop == STOP_MENU;)
        if (stop == STOP_MENU) machine_choose(game, route_narration_pick(&guide, game));
    return route_narration_strayed_at(&guide);
}

/* Fails with the message in `fault`, which it frees. Line 0 stands for the whole file. */
static bool refuse(const Rehearsal *r, int32_t line, char *fault, GError **error) {
    g_autofree char *place = line ? g_strdup_printf("%s:%d", r->path, line) : g_strdup(r->path);
    if (r->is_stale)
        fail_input(error,
                   "%s: %s; %s has changed since the way was saved, so run `reach` again, or give "
                   "the old game with --git or --sources",
                   place, fault, r->game);
    else
        fail_input(error,
                   "%s: %s; the game has not changed, so this file has been altered: run `reach` "
                   "again",
                   place, fault);
    g_free(fault);
    return false;
}

static char *misfit_of(const RouteFile *file, guint index) {
    const char *id = file->ids->pdata[index];
    if (!id) return g_strdup("play never comes to the moment for this key");
    if (route_step(file->route, index)->choice.response == LOST_RESPONSE)
        return g_strdup_printf("the game has no response \"%s\"", id);
    return g_strdup_printf("\"%s\" is not offered at this point", id);
}

static bool check_way(Rehearsal *r, GError **error) {
    const RouteFile *file = r->file;
    Destination to = file->destination;
    StoryTarget target = {0};
    char *complaint = NULL;
    if (to.scene && !target_find(r->content->program->catalog, to.scene, &target, &complaint))
        return refuse(r, 0, complaint, error);
    g_autoptr(SoughtFault) fault =
        to.fault ? sought_fault_find(r->content->program, to.fault, &complaint) : NULL;
    if (complaint) return refuse(r, 0, complaint, error);
    int64_t strayed = rehearse(r, target, fault);
    if (strayed >= 0)
        return refuse(r, g_array_index(file->lines, int32_t, strayed),
                      misfit_of(file, (guint)strayed), error);
    if (!r->arrived && !to.missed)
        return refuse(r, 0, g_strdup_printf("the way does not lead to %s", destination_of(file)),
                      error);
    if (r->is_stale)
        print_safely(stderr, "sagasim: warning: %s has changed since %s was saved, but the way %s",
                     r->game, r->path, r->arrived ? "still arrives" : "can still be followed");
    return true;
}

static json_t *text_or_null(const char *text) { return text ? json_from_bytes(text) : json_null(); }

static void print_route_json(const Rehearsal *r, RouteNarration *guide) {
    Destination to = r->file->destination;
    json_t *answer = replay_json_of(r->content, guide->route->number, guide);
    json_object_set_new(answer, "chooser", json_null());
    json_object_set_new(answer, "way",
                        json_pack("{so so so sb sb}", "to", text_or_null(to.scene), "until",
                                  text_or_null(to.until), "fault", text_or_null(to.fault),
                                  "arrives", r->arrived, "game_changed", r->is_stale));
    print_answer(answer);
}

static void print_text(const Rehearsal *r, RouteNarration *guide) {
    const char *name = r->content->program->catalog->name;
    print_safely(stdout, "%s%s%s %s", name, *name ? ": " : "",
                 r->arrived ? "a way to" : "the nearest miss of", destination_of(r->file));
    transcript_print_way(r->content, guide);
}

/* The options borrow from `quoted`. */
static void add_condition(RouteFile *file, const char *path, Sources *quoted) {
    const char *until = file->destination.until;
    g_autofree char *name = g_strdup_printf("\"until\" of %s", path);
    int32_t index = sources_add(quoted, SOURCE_ARGUMENT, name, name, until);
    Metric metric = {until, true, AT_THE_END, sources_at(quoted, index), .place = {index, 1, 1}};
    g_array_append_val(file->options->metrics, metric);
}

bool replay_way(const Arguments *arguments, const char *game, const char *revision,
                GError **error) {
    const char *path = arguments_operand(arguments, 0);
    g_autoptr(Sources) quoted = sources_new();
    g_autoptr(RouteFile) file = route_file_read(path, error);
    if (!file) return false;
    if (!game && !revision && !g_file_test(file->game, G_FILE_TEST_EXISTS))
        return fail_input(error, "%s is a way through %s, which is not there; add --sources GAME",
                          path, file->game);
    if (!game) game = file->game;
    if (file->destination.until) add_condition(file, path, quoted);
    arguments_collect(arguments, &FLAG_TRACK, file->options->track);
    g_autoptr(Content) content =
        revision ? git_load_revision(revision, game, file->options, FOR_RETELLING, NULL, error)
                 : content_load(game, file->options, FOR_RETELLING, WITHOUT_WARNINGS, error);
    if (!content) return false;
    route_file_bind(file, content->program->catalog);
    g_autofree char *digest = sources_digest(content->sources);
    Rehearsal r = {path, game, file, content, .is_stale = g_ascii_strcasecmp(digest, file->digest)};
    if (!check_way(&r, error)) return false;
    RouteNarration guide = {.route = file->route};
    (arguments_have(arguments, &FLAG_JSON) ? print_route_json : print_text)(&r, &guide);
    return true;
}
