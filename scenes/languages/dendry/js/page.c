/* Reads the JavaScript that a game's page runs before play. Most of such a script is for the page
 * itself, so only the definitions that the game names are taken, and those that they name in turn.
 */
#include "scenes/languages/dendry/js/page.h"

#include "model/util/path.h"
#include "model/util/textfile.h"
#include "scenes/files/omissions.h"
#include "scenes/languages/dendry/js/nodes.h"

#include <string.h>

/* `javascript` is one entry or a list of them. */
static const YamlNode *next_entry(const YamlNode *section, const YamlNode *entry) {
    const YamlNode *all = yaml_member(section, "javascript");
    if (!all || all->kind == NODE_EMPTY) return NULL;
    if (all->kind != NODE_LIST) return entry ? NULL : all;
    return entry ? entry->next : all->first;
}

static bool names_file(const YamlNode *entry) {
    return entry->kind == NODE_TEXT &&
           g_regex_match_simple("\\A[^\\n=;]*\\.js\\z", entry->text, G_REGEX_CASELESS, 0);
}

/* It must not end in .js, or the file would be taken for a compiled ink story. */
static char *stored_name(const YamlNode *entry) {
    return g_strconcat(entry->text, " (the page)", NULL);
}

void js_gather_page(const YamlNode *section, const char *folder, Sources *sources,
                    Diagnostics *diagnostics) {
    for (const YamlNode *entry = NULL; (entry = next_entry(section, entry));) {
        if (!names_file(entry)) continue;
        g_autofree char *name = stored_name(entry);
        g_autofree char *relative = path_from_text(entry->text),
                        *path = path_join(folder, relative);
        /* Results and reports quote a game's files, so it must not be able to name private ones. */
        g_autofree char *outside = name_outside(folder, path);
        if (outside || path_is_rooted(entry->text)) {
            diagnose_error(diagnostics, entry->place, "\"%s\" is outside the game's folder",
                           entry->text);
            diagnose_hint(diagnostics,
                          "put game.yaml in the folder that holds both source and out");
        } else if (sources_find(sources, name) < 0 && g_file_test(path, G_FILE_TEST_EXISTS)) {
            textfile_read(sources, name, path, diagnostics);
        }
    }
}

/* These are the engine's names for the state, and for the call that starts a scene. */
static bool reaches_into_game(const char *script) {
    return strstr(script, "qualities") || strstr(script, "goToScene");
}

static JsNode *parse_entry(Ast *ast, const YamlNode *entry) {
    if (!yaml_expect(entry, NODE_TEXT, "JavaScript, or the name of a .js file", ast->diagnostics))
        return NULL;
    const char *text = entry->text;
    Place place = entry->place;
    if (names_file(entry)) {
        g_autofree char *name = stored_name(entry);
        int32_t file = sources_find(ast->sources, name);
        if (file < 0) {
            diagnose_error(ast->diagnostics, place, "the game's folder has no file \"%s\"", text);
            return NULL;
        }
        text = sources_at(ast->sources, file)->text;
        place = (Place){file, 1, 1};
    }
    ast->has_host |= reaches_into_game(text);
    return js_parse(text, strlen(text), place, ast->arena, ast->diagnostics);
}

static JsNode *statement_of(Arena *arena, JsNode *expression) {
    return js_node_pair(arena, JS_NODE_EXPRESSION, NULL, expression, NULL);
}

/* Lists the script's outermost statements, looking inside the (function () {...})() that is usually
 * around them. Each declaration among them becomes an assignment to `window`. */
static void flatten(Arena *arena, JsNode *block, GPtrArray *statements) {
    for (JsNode *node = block->list; node; node = node->next) {
        const JsNode *call = node->kind == JS_NODE_EXPRESSION ? node->a : NULL;
        if (node->kind == JS_NODE_BLOCK && node->number != 0) {
            flatten(arena, node, statements);
        } else if (call && call->kind == JS_NODE_CALL && call->a->kind == JS_NODE_FUNCTION &&
                   !call->a->list) {
            flatten(arena, call->a->a, statements);
        } else if (node->kind != JS_NODE_DECLARE || node->a->kind != JS_NODE_NAME) {
            g_ptr_array_add(statements, node);
        } else {
            JsNode *window = js_node_text(arena, JS_NODE_NAME, "window", node);
            JsNode *global = js_node_member(arena, window, node->a->text);
            /* With no value yet, it is only mentioned, which marks it as the page's to set. */
            if (node->b) global = js_node_pair(arena, JS_NODE_ASSIGN, "=", global, node->b);
            g_ptr_array_add(statements, statement_of(arena, global));
        }
    }
}

/* The global that a statement sets, or sets a part of; or NULL. */
static const char *defined_by(const JsNode *statement) {
    if (statement->kind != JS_NODE_EXPRESSION || statement->a->kind != JS_NODE_ASSIGN) return NULL;
    const JsNode *target = statement->a->a;
    while (!js_global_named(target) && target->kind == JS_NODE_MEMBER) target = target->a;
    return js_global_named(target);
}

static bool note_name(JsNode *node, void *names) {
    if (js_global_named(node)) g_hash_table_add(names, (gpointer)js_global_named(node));
    return true;
}

static JsNode *used_part(const DryGame *game, const GPtrArray *statements) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (DryCode *code = game->code; code; code = code->next_in_game)
        if (!code->is_logic) js_walk(code->body, note_name, names);
    for (guint known = G_MAXUINT; known != g_hash_table_size(used);) {
        known = g_hash_table_size(used);
        for (guint i = 0; i < statements->len; i++) {
            JsNode *statement = statements->pdata[i];
            const char *name = defined_by(statement);
            if ((!name || g_hash_table_contains(names, name)) && g_hash_table_add(used, statement))
                js_walk(statement, note_name, names);
        }
    }
    JsList list = {0};
    for (guint i = 0; i < statements->len; i++)
        if (g_hash_table_contains(used, statements->pdata[i]))
            js_append(&list, statements->pdata[i]);
    return list.first;
}

/* ---- the usual page ---- */

/* The script that Dendry puts beside a game's page, to be freed; or NULL. The game's folder may be
 * the project or its `source`. */
static char *usual_script(const Ast *ast) {
    const Source *source = sources_at(ast->sources, ast->files[0]);
    if (ast->sources->closed || !g_str_has_suffix(source->path, source->name)) return NULL;
    g_autofree char *folder = g_strndup(source->path, strlen(source->path) - strlen(source->name));
    for (int up = 0; up <= 1; up++) {
        g_autofree char *path = g_strconcat(folder, up ? "../" : "", "out/html/game.js", NULL);
        g_autofree char *script = NULL;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(path, &script, NULL, NULL))
            return g_utf8_make_valid(script, -1);
    }
    return NULL;
}

static bool is_qualities(const JsNode *node, GHashTable *aliases) {
    if (node->kind == JS_NODE_CONDITION || node->kind == JS_NODE_BINARY)
        return is_qualities(node->b, aliases) || is_qualities(node->c ? node->c : node->a, aliases);
    return node->kind == JS_NODE_NAME ? g_hash_table_contains(aliases, node->text)
                                      : !g_strcmp0(js_member_name(node), "qualities");
}

static bool note_alias(JsNode *node, void *aliases) {
    if ((node->kind == JS_NODE_DECLARE || js_is(node, JS_NODE_ASSIGN, "=")) && node->b &&
        node->a->kind == JS_NODE_NAME && is_qualities(node->b, aliases))
        g_hash_table_add(aliases, (gpointer)node->a->text);
    return true;
}

/* Whether the code writes a quality, starts a scene, or calls one of `writers`. A scene that a
 * callback starts is taken to wait for one of the page's buttons. */
static bool changes_game(const JsNode *node, GHashTable *aliases, GHashTable *writers,
                         bool is_callback) {
    if (node->kind == JS_NODE_CALL &&
        ((!is_callback && !g_strcmp0(js_member_name(node->a), "goToScene")) ||
         (js_global_named(node->a) && g_hash_table_contains(writers, js_global_named(node->a)))))
        return true;
    bool writes = node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE ||
                  js_is(node, JS_NODE_UNARY, "delete");
    for (const JsNode *target = node->a; writes && target->kind == JS_NODE_MEMBER;
         target = target->a)
        if (is_qualities(target->a, aliases)) return true;
    JS_EACH_CHILD(child, node) {
        bool is_given =
            node->kind == JS_NODE_CALL && child != node->a && child->kind == JS_NODE_FUNCTION;
        if (changes_game(child, aliases, writers, is_callback || is_given)) return true;
    }
    return false;
}

/* The script is no part of the game, so its mistakes are not reported. */
static JsNode *parse_usual(Ast *ast, const char *script) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    return js_parse(script, strlen(script), (Place){ast->files[0], 1, 1}, ast->arena, unheard);
}

static const char *const *find_writers(Ast *ast, const GPtrArray *statements, GHashTable *aliases) {
    g_autoptr(GHashTable) writers = g_hash_table_new(g_str_hash, g_str_equal);
    const char **names = arena_alloc(ast->arena, (statements->len + 1) * sizeof(char *));
    for (int count = 0, known = -1; known != count;) {
        known = count;
        for (guint i = 0; i < statements->len; i++) {
            const JsNode *statement = statements->pdata[i];
            const char *name = defined_by(statement);
            if (name && changes_game(statement->a->b, aliases, writers, false) &&
                g_hash_table_add(writers, (gpointer)name))
                names[count++] = name;
        }
    }
    return names;
}

/* ---- hooks ---- */

/* The functions that the engine calls if the page has them, and the browser's own on loading. */
static const char *const HOOKS[] = {"onNewPage",          "onDisplayContent", "handleSignal",
                                    "displayText",        "displayHand",      "displayDecks",
                                    "displayPinnedCards", "setSprites",       "setSprite",
                                    "setSpriteStyle",     "dendryModifyUI",   "onload"};

typedef struct {
    Arena *arena;
    DryGame *game;
    const GPtrArray *statements; /* the usual script's, and then the manifest's */
    guint usual_count;
    GHashTable *aliases;
    GHashTable *seen; /* the names that have been followed */
    GQueue waiting;   /* the positions of the statements that are yet to be searched */
    DryHookWrite at;  /* the hook, and the script that the search is in */
} HookSearch;

/* The position of the last statement that gives a global a value, or -1. */
static int last_setting(const HookSearch *search, const char *name) {
    for (int i = (int)search->statements->len; name && i-- > 0;) {
        const JsNode *statement = search->statements->pdata[i];
        if (defined_by(statement) && !g_strcmp0(js_global_named(statement->a->a), name)) return i;
    }
    return -1;
}

/* Adds to the search the last function that is given to a global. */
static void follow(HookSearch *search, const char *name) {
    if (!name || !g_hash_table_add(search->seen, (gpointer)name)) return;
    int position = last_setting(search, name);
    if (position >= 0) g_queue_push_tail(&search->waiting, GINT_TO_POINTER(position));
}

static void note_hook_write(HookSearch *search, const JsNode *node, const char *quality) {
    DryHookWrite *write = ARENA_NEW(search->arena, DryHookWrite);
    *write = search->at;
    write->quality = quality;
    write->starts_scene = node->kind == JS_NODE_CALL;
    write->place = node->place;
    write->next = search->game->hook_writes;
    search->game->hook_writes = write;
}

/* Whether it hands the page a function that waits for the player. */
static bool sets_handler(const JsNode *node) {
    static const char *const METHODS[] = {"addEventListener", "on", "click", NULL};
    const char *name = node->a ? js_member_name(node->a) : NULL;
    if (node->kind == JS_NODE_CALL) return name && g_strv_contains(METHODS, name);
    return node->kind == JS_NODE_ASSIGN && node->b->kind == JS_NODE_FUNCTION && name &&
           g_str_has_prefix(name, "on");
}

static bool search_hook(JsNode *node, void *context) {
    static const char *const CHANGERS[] = {"push", "pop",     "shift", "unshift", "splice",
                                           "sort", "reverse", "fill",  NULL};
    HookSearch *search = context;
    if (sets_handler(node)) return false;
    const char *method = node->kind == JS_NODE_CALL ? js_member_name(node->a) : NULL;
    /* Going to the first scene as the page loads is how play starts anyway. */
    bool starts_play = g_str_equal(search->at.hook, "onload") &&
                       js_is(node->list, JS_NODE_STRING, search->game->first->id);
    if (!g_strcmp0(method, "goToScene") && !starts_play) note_hook_write(search, node, NULL);
    if (node->kind == JS_NODE_CALL) {
        JS_EACH_CHILD(child, node) follow(search, js_global_named(child));
    }
    bool writes = node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE ||
                  js_is(node, JS_NODE_UNARY, "delete") ||
                  (method && g_strv_contains(CHANGERS, method));
    for (const JsNode *target = node->a; writes && target->kind == JS_NODE_MEMBER;
         target = target->a)
        if (is_qualities(target->a, search->aliases))
            note_hook_write(search, target, js_member_name(target));
    return true;
}

/* Notes the scene in `game.scenes.status` or `game.scenes[window.statusTab]`. Only a button changes
 * the tab. A key that cannot be worked out is taken for Dendry's usual one. */
static bool note_sidebar(JsNode *node, void *context) {
    HookSearch *search = context;
    if (node->kind != JS_NODE_MEMBER || g_strcmp0(js_member_name(node->a), "scenes")) return true;
    int position = last_setting(search, js_global_named(node->b));
    const JsNode *key =
        position < 0 ? node->b : ((const JsNode *)search->statements->pdata[position])->a->b;
    const char *id = key->kind == JS_NODE_STRING ? key->text : "status";
    for (int i = 0; i < search->game->scene_count; i++) {
        if (!g_str_equal(search->game->scenes[i]->id, id)) continue;
        note_hook_write(search, node, NULL);
        search->game->hook_writes->sidebar = search->game->scenes[i];
    }
    return true;
}

static bool find_arrival(JsNode *node, void *is_found) {
    *(bool *)is_found |= !g_strcmp0(js_member_name(node), "onArrival");
    return !sets_handler(node);
}

static void find_hook_writes(HookSearch *search) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    search->seen = seen;
    for (size_t i = 0; i < G_N_ELEMENTS(HOOKS); i++) {
        search->at.hook = HOOKS[i];
        follow(search, HOOKS[i]);
        while (search->waiting.length) {
            guint position = GPOINTER_TO_UINT(g_queue_pop_head(&search->waiting));
            JsNode *value = ((const JsNode *)search->statements->pdata[position])->a->b;
            search->at.is_in_usual_script = position < search->usual_count;
            follow(search, js_global_named(value));
            js_walk(value, search_hook, search);
            bool runs_arrival = false;
            js_walk(value, find_arrival, &runs_arrival);
            if (runs_arrival) js_walk(value, note_sidebar, search);
        }
    }
}

/* Whether the game's own HTML has an attribute such as onclick. */
static bool has_handlers(const Ast *ast) {
    g_autoptr(GRegex) handler =
        g_regex_new("<[^<>]*\\son[a-z]+\\s*=", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    for (int i = 0; i < ast->file_count; i++)
        if (g_regex_match(handler, sources_at(ast->sources, ast->files[i])->text, 0, NULL))
            return true;
    return false;
}

void js_read_page(Ast *ast, DryGame *game) {
    g_autofree char *usual = usual_script(ast);
    JsNode *usual_body = usual ? parse_usual(ast, usual) : NULL;
    g_autoptr(GHashTable) aliases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_hash_table_add(aliases, (gpointer) "Q");
    if (usual_body) {
        js_walk(usual_body, note_alias, aliases);
        flatten(ast->arena, usual_body, all);
        game->page_writers = find_writers(ast, all, aliases);
    }
    /* Stored results keep no such script, so there it is taken to reach into the game. */
    ast->has_host |=
        ast->sources->closed || (usual && reaches_into_game(usual)) || has_handlers(ast);
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    JsNode *body = NULL;
    for (const YamlNode *entry = NULL; (entry = next_entry(ast->section, entry));) {
        JsNode *script = parse_entry(ast, entry);
        js_walk(script, note_alias, aliases);
        if (script) flatten(ast->arena, script, statements);
        if (!body) body = script;
    }
    HookSearch search = {ast->arena, game, all, all->len, .aliases = aliases};
    g_ptr_array_extend(all, statements, NULL, NULL);
    find_hook_writes(&search);
    if (!body) return;
    body->list = used_part(game, statements);
    game->page = ARENA_NEW(ast->arena, DryCode);
    *game->page =
        (DryCode){body, .source = "javascript", .place = body->place, .next_in_game = game->code};
    game->code = game->page;
}
