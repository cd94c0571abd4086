/* Reads and checks a .way file, which holds a route through a game, and finds its responses in the
 * game's catalog. */
#include "experiments/run/failure.h"
#include "experiments/reach/route_file.h"
#include "model/program/scheme.h"
#include "model/util/path.h"
#include "model/util/textfile.h"
#include "model/util/yaml.h"

#include <string.h>

typedef struct {
    RouteFile *file;
    Diagnostics *diagnostics;
    int32_t turn;
} Reader;

static void check_keys(Reader *reader, const YamlNode *map, const char *const *known) {
    for (const YamlNode *member = map->first; member; member = member->next)
        if (!g_strv_contains(known, member->folded_key))
            yaml_report_key(member, known, reader->diagnostics);
}

static const YamlNode *needed(Reader *reader, const YamlNode *map, const char *key) {
    const YamlNode *member = yaml_member(map, key);
    if (!member) diagnose_error(reader->diagnostics, map->place, "\"%s\" is missing", key);
    return member;
}

/* These two pass over a node that is NULL. */

static const char *text_of(Reader *reader, const YamlNode *node) {
    return node && yaml_expect(node, NODE_TEXT, "text", reader->diagnostics) ? node->text : NULL;
}

static uint64_t number_of(Reader *reader, const YamlNode *node, uint64_t most) {
    guint64 number = 0;
    if (node && (node->kind != NODE_TEXT ||
                 !g_ascii_string_to_unsigned(node->text, 10, 0, most, &number, NULL)))
        diagnose_error(reader->diagnostics, node->place,
                       "expected a whole number from 0 to %" G_GUINT64_FORMAT, most);
    return number;
}

static void read_options(Reader *reader, const YamlNode *root) {
    Options *options = reader->file->options;
    const YamlNode *set = yaml_member(root, "set"), *engine = yaml_member(root, "engine");
    const YamlNode *max_choices = yaml_member(root, "max_choices");
    if (set && yaml_expect(set, NODE_LIST, "a list of settings", reader->diagnostics))
        for (const YamlNode *each = set->first; each; each = each->next)
            if (text_of(reader, each)) g_ptr_array_add(options->set, g_strdup(each->text));
    options->start = g_strdup(text_of(reader, yaml_member(root, "start")));
    options->turns = (int32_t)number_of(reader, yaml_member(root, "turns"), LIMIT_TURNS);
    options->seed = number_of(reader, needed(reader, root, "seed"), UINT64_MAX);
    if (max_choices) options->max_choices = (int32_t)number_of(reader, max_choices, INT32_MAX);
    int chosen = engine ? yaml_choice(engine, ENGINE_NAMES, reader->diagnostics) : -1;
    if (chosen >= 0) options->engine = (Engine)chosen;
}

static void read_destination(Reader *reader, const YamlNode *root) {
    const YamlNode *to = yaml_member(root, "to"), *until = yaml_member(root, "until");
    const YamlNode *arrives = yaml_member(root, "arrives");
    const YamlNode *fault = yaml_member(root, "fault");
    bool truth = true;
    if (fault && (to || until))
        diagnose_error(reader->diagnostics, fault->place,
                       "a way to a fault has no \"to\" or \"until\"");
    if (!fault && !to == !until)
        diagnose_error(reader->diagnostics, root->place, "a way has either \"to\" or \"until\"");
    if (arrives) yaml_truth(arrives, &truth, reader->diagnostics);
    reader->file->destination =
        (Destination){text_of(reader, to), text_of(reader, until), !truth, text_of(reader, fault)};
}

static Step read_key(Reader *reader, const YamlNode *node) {
    enum { DIGITS = 16 };
    Step step = {.kind = STEP_KEY_AT_ROLL};
    guint64 bits = 0, rolls = 0;
    check_keys(reader, node, (const char *const[]){"key", "at", NULL});
    const YamlNode *key = yaml_member(node, "key"), *at = needed(reader, node, "at");
    if (text_of(reader, key) &&
        (strlen(key->text) != DIGITS ||
         !g_ascii_string_to_unsigned(key->text, 16, 0, UINT64_MAX, &bits, NULL)))
        diagnose_error(reader->diagnostics, key->place, "a key is %d hexadecimal digits", DIGITS);
    if (!text_of(reader, at)) return step;
    if (!g_ascii_strcasecmp(at->text, "start"))
        step.kind = STEP_KEY_AT_START;
    else if (!g_ascii_strcasecmp(at->text, "menu"))
        step.kind = STEP_KEY_AT_MENU;
    else if (!g_ascii_string_to_unsigned(at->text, 10, 0, INT32_MAX, &rolls, NULL))
        diagnose_error(reader->diagnostics, at->place, "expected start, menu or a number of rolls");
    step.key = bits;
    step.rolls = (int32_t)rolls;
    return step;
}

static void read_turn(Reader *reader, const YamlNode *turn) {
    int errors = reader->diagnostics->errors;
    int32_t number = (int32_t)number_of(reader, turn, NEVER);
    if (number <= reader->turn && errors == reader->diagnostics->errors)
        diagnose_error(reader->diagnostics, turn->place, "turn %d cannot follow turn %d", number,
                       reader->turn);
    reader->turn = number;
}

static void read_step(Reader *reader, const YamlNode *node) {
    RouteFile *file = reader->file;
    const YamlNode *turn = yaml_member(node, "turn"), *choose = yaml_member(node, "choose");
    bool is_key = yaml_member(node, "key");
    if (!is_key && (!(turn || choose) || node->first->next)) {
        diagnose_error(reader->diagnostics, node->place,
                       "a step is one of \"turn\", \"choose\" and \"key\"");
        return;
    }
    if (!is_key && turn) {
        read_turn(reader, turn);
        return;
    }
    Step step = is_key ? read_key(reader, node) : (Step){.kind = STEP_CHOICE};
    step.turn = reader->turn;
    file->route->choices += !is_key;
    g_array_append_val(file->route->steps, step);
    g_ptr_array_add(file->ids, (gpointer)text_of(reader, choose));
    g_array_append_val(file->lines, node->place.line);
}

/* It comes last and counts the rest, so that a file which has lost lines is known. */
static void read_end(Reader *reader, const YamlNode *end) {
    Route *route = reader->file->route;
    if (!yaml_expect(end, NODE_MAP, "{turns: N, choices: N}", reader->diagnostics)) return;
    check_keys(reader, end, (const char *const[]){"turns", "choices", NULL});
    route->turns = (int32_t)number_of(reader, needed(reader, end, "turns"), NEVER);
    int32_t choices = (int32_t)number_of(reader, needed(reader, end, "choices"), INT32_MAX);
    if (reader->diagnostics->errors) return;
    if (choices != route->choices)
        diagnose_error(reader->diagnostics, end->place,
                       "the end counts %d choices, but the steps have %d", choices, route->choices);
    if (route->turns < reader->turn)
        diagnose_error(reader->diagnostics, end->place,
                       "the end counts %d turns, but the steps go on to turn %d", route->turns,
                       reader->turn);
}

/* Anything else in a file of another kind or version could mean anything. */
static bool check_stamp(Reader *reader, const YamlNode *root, Place whole) {
    Diagnostics *diagnostics = reader->diagnostics;
    const YamlNode *version = yaml_member(root, "sagasim_way");
    const YamlNode *scheme = yaml_member(root, "random_scheme");
    if (!version)
        diagnose_error(diagnostics, whole, "this is not a way that `sagasim reach` wrote");
    else if (number_of(reader, version, INT32_MAX) != ROUTE_FILE_VERSION && !diagnostics->errors)
        diagnose_error(diagnostics, version->place,
                       "this way's format is version %s, and this sagasim reads version %d",
                       version->text, ROUTE_FILE_VERSION);
    else if (!yaml_member(root, "end"))
        diagnose_error(diagnostics, whole,
                       "the file is cut short: its last line should be \"end\"");
    else if (text_of(reader, scheme) && !scheme_adopt(reader->file->options, scheme->text))
        diagnose_error(diagnostics, scheme->place,
                       "this sagasim has the random scheme \"" RANDOM_SCHEME
                       "\", so it would tell another game; run `reach` again");
    return !diagnostics->errors;
}

static void read_way(Reader *reader, const YamlNode *root, const char *path) {
    static const char *const KEYS[] = {
        "sagasim_way", "game",  "to",          "until",  "arrives", "content", "random_scheme",
        "set",         "start", "max_choices", "engine", "turns",   "seed",    "number",
        "lasts",       "steps", "end",         "fault",  NULL};
    RouteFile *file = reader->file;
    check_keys(reader, root, KEYS);
    needed(reader, root, "random_scheme");
    const char *game = text_of(reader, needed(reader, root, "game"));
    g_autofree char *folder = path_folder(path);
    if (game && path_is_on_other_share(folder, game))
        diagnose_error(reader->diagnostics, yaml_member(root, "game")->place,
                       "\"%s\" " PATH_OTHER_SHARE, game);
    g_autofree char *reached = game ? path_from_folder(folder, game) : NULL;
    file->game = reached ? arena_strdup(file->arena, reached) : NULL;
    file->digest = text_of(reader, needed(reader, root, "content"));
    read_destination(reader, root);
    read_options(reader, root);
    file->route->number =
        (int64_t)number_of(reader, needed(reader, root, "number"), LIMIT_GAMES - 1);
    file->route->length = (int32_t)number_of(reader, yaml_member(root, "lasts"), NEVER);
    const YamlNode *steps = needed(reader, root, "steps");
    if (steps && yaml_expect(steps, NODE_LIST, "a list of steps", reader->diagnostics))
        for (const YamlNode *step = steps->first; step; step = step->next) read_step(reader, step);
    read_end(reader, yaml_member(root, "end"));
}

RouteFile *route_file_read(const char *path, GError **error) {
    g_autoptr(RouteFile) file = g_new(RouteFile, 1);
    *file =
        (RouteFile){arena_new(), .options = options_new(), .route = route_new(0),
                    .ids = g_ptr_array_new(), .lines = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Reader reader = {file, diagnostics, 0};
    int32_t index = textfile_read(sources, path, path, diagnostics);
    const YamlNode *root = index < 0 ? NULL
                                     : yaml_read(sources_at(sources, index)->text,
                                                 (Place){index, 1, 1}, file->arena, diagnostics);
    if (root && check_stamp(&reader, root, (Place){index, 0, 0})) read_way(&reader, root, path);
    diagnostics_print(diagnostics, sources, 0, stderr);
    if (!diagnostics->errors) return g_steal_pointer(&file);
    fail_input(error, "cannot read the way in %s", path);
    return NULL;
}

void route_file_free(RouteFile *file) {
    arena_free(file->arena);
    options_free(file->options);
    route_free(file->route);
    g_ptr_array_unref(file->ids);
    g_array_unref(file->lines);
    g_free(file);
}

/* As in a chooser's list, "ID+1" is the second offer of one response in a menu. */
static ListedChoice find_choice(const Catalog *catalog, GHashTable *responses, const char *name) {
    g_autofree char *id = g_strdup(name);
    const Item *response = g_hash_table_lookup(responses, id);
    char *plus = strrchr(id, '+');
    gint64 skip = 0;
    if (!response && plus && g_ascii_string_to_signed(plus + 1, 10, 0, LIMIT_OFFERS, &skip, NULL)) {
        *plus = '\0';
        response = g_hash_table_lookup(responses, id);
    }
    if (!response) return (ListedChoice){LOST_RESPONSE, 0};
    return (ListedChoice){(int32_t)(response - catalog_item(catalog, ITEM_RESPONSE, 0)),
                          (int32_t)skip};
}

void route_file_bind(RouteFile *file, const Catalog *catalog) {
    g_autoptr(GHashTable) responses = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        Item *response = catalog_item(catalog, ITEM_RESPONSE, i);
        g_hash_table_insert(responses, (gpointer)response->id, response);
    }
    for (guint i = 0; i < file->ids->len; i++)
        if (file->ids->pdata[i])
            route_step(file->route, i)->choice =
                find_choice(catalog, responses, file->ids->pdata[i]);
}
