/* Reads a whole game in three passes over its files: the first gives every scene its id, the second
 * reads what they say, and the third checks what one scene needs of another. */
#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/languages/dendry/read/reader.h"

#include <string.h>

typedef enum { SCENE_FILE, QUALITY_FILE, DISPLAY_FILE, INFO_FILE, OTHER_FILE } FileKind;

static const char *const ENDINGS[] = {".scene.dry", ".quality.dry", ".qdisplay.dry"};

static const char *base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static FileKind kind_of(const Source *source) {
    for (FileKind kind = SCENE_FILE; kind < INFO_FILE; kind++)
        if (g_str_has_suffix(source->name, ENDINGS[kind])) return kind;
    return g_str_equal(base_name(source->name), "info.dry") ? INFO_FILE : OTHER_FILE;
}

/* ---- the files ---- */

/* That of source/, or else the first of those nearest the top; -1 if there is none. */
static int32_t find_info(const Ast *ast) {
    int32_t best = -1;
    int best_depth = INT_MAX;
    for (int i = 0; i < ast->file_count; i++) {
        const Source *source = sources_at(ast->sources, ast->files[i]);
        if (kind_of(source) != INFO_FILE) continue;
        if (g_str_equal(source->name, "source/info.dry")) return ast->files[i];
        int depth = 0;
        for (const char *at = source->name; *at; at++) depth += *at == '/';
        if (depth < best_depth) best = ast->files[i];
        best_depth = MIN(depth, best_depth);
    }
    return best;
}

/* Says why not, if it is not. */
static bool is_in_game(const Ast *ast, int32_t file, int32_t info) {
    const Source *source = sources_at(ast->sources, file), *top = sources_at(ast->sources, info);
    Place place = {file, 0, 0};
    if (strncmp(source->name, top->name, (size_t)(base_name(top->name) - top->name)) != 0) {
        diagnose_warning(ast->diagnostics, place,
                         "this file is left out, since it is outside the folder of \"%s\"",
                         top->path);
    } else if (kind_of(source) == INFO_FILE && file != info) {
        diagnose_error(ast->diagnostics, place, "the game already has \"%s\"", top->path);
    } else if (kind_of(source) == OTHER_FILE) {
        diagnose_warning(ast->diagnostics, place,
                         "Dendry leaves this file out, and so does this run");
        diagnose_hint(ast->diagnostics,
                      "a file's name must end in .scene.dry, .quality.dry or .qdisplay.dry");
    } else {
        return true;
    }
    return false;
}

static bool is_within_limits(DryReader *reader, const Source *source, DrySlice id, Place place) {
    int lines = 0;
    for (const char *at = source->text; *at; at++) lines += *at == '\n';
    if (lines > LIMIT_FILE_LINES) {
        diagnose_error(reader->diagnostics, place, "this file has more than the limit of %d lines",
                       LIMIT_FILE_LINES);
        return false;
    }
    if (dry_is_id(id)) return true;
    diagnose_error(reader->diagnostics, place, "\"%.*s\" cannot be an id", DRY_QUOTE(id));
    diagnose_hint(reader->diagnostics, "name the file with only letters, digits, _ and -");
    return false;
}

/* NULL if it cannot be read at all. */
static DryFile *open_file(DryReader *reader, const Source *source, int32_t index) {
    FileKind kind = kind_of(source);
    const char *name = base_name(source->name);
    DrySlice id = {name, name + strlen(name) - strlen(kind < INFO_FILE ? ENDINGS[kind] : ".dry")};
    if (!is_within_limits(reader, source, id, (Place){index, 0, 0})) return NULL;
    reader->file = ARENA_NEW(reader->arena, DryFile);
    *reader->file = (DryFile){.index = index,
                              .id = dry_copy(reader, id),
                              .text = arena_strdup(reader->arena, source->text),
                              .original = source->text,
                              .known = source->text,
                              .known_place = {index, 1, 1}};
    dry_split_file(reader);
    return reader->file;
}

/* ---- the scenes' ids ---- */

static void add_scene(DryReader *reader, GPtrArray *scenes, DrySection *section) {
    const DryFile *file = reader->file;
    DrySlice id = section->id;
    Place place = dry_place(reader, id.start ? id.start - 1 : file->text);
    if (scenes->len == LIMIT_SCENES || id.end - id.start > LIMIT_DRY_ID_BYTES) {
        if (scenes->len == LIMIT_SCENES)
            diagnose_error(reader->diagnostics, place, "this is past the limit of %d scenes",
                           LIMIT_SCENES);
        else
            diagnose_error(reader->diagnostics, place,
                           "this id is longer than the limit of %d letters", LIMIT_DRY_ID_BYTES);
        return;
    }
    DryScene *scene = section->scene = ARENA_NEW(reader->arena, DryScene);
    scene->id =
        id.start ? arena_printf(reader->arena, "%s.%s", file->id, dry_copy(reader, id)) : file->id;
    scene->index = (int)scenes->len;
    scene->place = place;
    g_ptr_array_add(scenes, scene);
    if (dry_built_in(scene->id) != DRY_TO_SCENE)
        diagnose_error(reader->diagnostics, place, "Dendry has a scene \"%s\" of its own",
                       scene->id);
}

/* The engine loads a file's sections before its own scene. */
static void add_scenes(DryReader *reader, GPtrArray *scenes) {
    DrySection *top = reader->file->sections;
    for (DrySection *section = top->next; section && !diagnostics_hopeless(reader->diagnostics);
         section = section->next)
        add_scene(reader, scenes, section);
    add_scene(reader, scenes, top);
}

static DryScene **copy_scenes(Arena *arena, const GPtrArray *scenes) {
    DryScene **copy = (DryScene **)arena_alloc(arena, (scenes->len + 1) * sizeof(DryScene *));
    for (guint i = 0; i < scenes->len; i++) copy[i] = scenes->pdata[i];
    return copy;
}

static gint by_id(gconstpointer left, gconstpointer right) {
    return strcmp((*(DryScene *const *)left)->id, (*(DryScene *const *)right)->id);
}

static void index_scenes(const Ast *ast, DryGame *game, GPtrArray *scenes) {
    game->scene_count = (int)scenes->len;
    game->scenes = copy_scenes(ast->arena, scenes);
    g_ptr_array_sort(scenes, by_id);
    game->scenes_by_id = copy_scenes(ast->arena, scenes);
    for (int i = 1; i < game->scene_count; i++) {
        const DryScene *earlier = game->scenes_by_id[i - 1], *scene = game->scenes_by_id[i];
        if (!g_str_equal(earlier->id, scene->id)) continue;
        diagnose_error(ast->diagnostics, scene->place, "there is already a scene \"%s\"",
                       scene->id);
        diagnose_hint(ast->diagnostics, "it is at %s:%d",
                      sources_at(ast->sources, earlier->place.file)->path, earlier->place.line);
    }
}

/* ---- what they say ---- */

/* Of two qualities or qdisplays with one id, the later stands. */
static bool is_replaced(const Ast *ast, GHashTable *last_by_name, const DryFile *file) {
    const DryFile *last =
        g_hash_table_lookup(last_by_name, base_name(sources_at(ast->sources, file->index)->name));
    if (last != file)
        diagnose_warning(ast->diagnostics, (Place){file->index, 0, 0},
                         "this file does nothing, since \"%s\" takes its place",
                         sources_at(ast->sources, last->index)->path);
    return last != file;
}

static void read_files(DryReader *reader, const Ast *ast, const GPtrArray *files) {
    g_autoptr(GHashTable) last_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < files->len; i++) {
        const DryFile *file = files->pdata[i];
        g_hash_table_insert(last_by_name,
                            (gpointer)base_name(sources_at(ast->sources, file->index)->name),
                            files->pdata[i]);
    }
    DryQuality **quality = &reader->game->qualities;
    DryDisplay **display = &reader->game->displays;
    for (guint i = 0; i < files->len && !diagnostics_hopeless(reader->diagnostics); i++) {
        const DryFile *file = reader->file = files->pdata[i];
        FileKind kind = kind_of(sources_at(ast->sources, file->index));
        if (kind == INFO_FILE) {
            dry_read_info(reader);
        } else if (kind == SCENE_FILE) {
            for (const DrySection *section = file->sections; section; section = section->next)
                if (section->scene) dry_read_scene(reader, section);
        } else if (is_replaced(ast, last_by_name, file)) {
            continue;
        } else if (kind == QUALITY_FILE) {
            *quality = dry_read_quality(reader);
            quality = &(*quality)->next;
        } else {
            *display = dry_read_display(reader);
            display = &(*display)->next;
        }
    }
}

/* ---- what they need of each other ---- */

/* Where the engine does not resolve an @id it does not check it either, and the count stays 0. */
static void check_visits(DryReader *reader) {
    for (guint i = 0; i < reader->visits->len; i++) {
        DryVisitsRead read = g_array_index(reader->visits, DryVisitsRead, i);
        JsNode *node = read.node;
        const DryScene *scene = dry_find_scene(reader->game, node->text);
        if (scene && scene->count_visits_max.is_given) continue;
        if (read.is_relative)
            diagnose_error(reader->diagnostics, node->place, "the visits to \"%s\" are not counted",
                           node->text);
        else
            diagnose_warning(reader->diagnostics, node->place, "@%s is always 0 here", node->text);
        diagnose_hint(reader->diagnostics, "%s",
                      scene || read.is_relative ? "give that scene a \"count-visits-max\""
                                                : "this property needs a scene's full id");
        node->kind = JS_NODE_NUMBER;
    }
}

static void check_tag(DryReader *reader, const DryOption *option, GHashTable *untitled_by_tag) {
    gpointer found;
    if (g_hash_table_lookup_extended(untitled_by_tag, option->tag, NULL, &found)) {
        const DryScene *untitled = found;
        if (untitled)
            diagnose_error(reader->diagnostics, untitled->place,
                           "\"%s\" needs a title, since #%s puts it in a menu", untitled->id,
                           option->tag);
        return;
    }
    diagnose_error(reader->diagnostics, option->place, "no scene has the tag \"%s\"", option->tag);
    g_autofree const char **tags =
        (const char **)g_hash_table_get_keys_as_array(untitled_by_tag, NULL);
    diagnose_suggest(reader->diagnostics, spelling_nearest(option->tag, tags));
}

static void check_title(DryReader *reader, const DryOption *option) {
    const DryTarget *target = option->target;
    if (option->entry.title || target->kind == DRY_TO_PREVIOUS ||
        (target->scene && target->scene->entry.title))
        return;
    diagnose_error(reader->diagnostics, option->place,
                   "neither this option nor the scene \"%s\" has a title", target->name);
    diagnose_hint(reader->diagnostics, "add one after a colon");
}

static void check_options(DryReader *reader) {
    const DryGame *game = reader->game;
    g_autoptr(GHashTable) untitled_by_tag = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < game->scene_count; i++) {
        DryScene *scene = game->scenes[i];
        for (const char **tag = scene->tags; *tag; tag++)
            if (!g_hash_table_lookup(untitled_by_tag, *tag))
                g_hash_table_insert(untitled_by_tag, (gpointer)*tag,
                                    scene->entry.title ? NULL : scene);
    }
    for (int i = 0; i < game->scene_count; i++)
        for (const DryOption *option = game->scenes[i]->options;
             option && !diagnostics_hopeless(reader->diagnostics); option = option->next) {
            if (option->tag) check_tag(reader, option, untitled_by_tag);
            if (option->target) check_title(reader, option);
        }
}

DryGame *dry_read_game(Ast *ast) {
    int32_t info = find_info(ast);
    if (info < 0) {
        diagnose_error(ast->diagnostics, NOWHERE,
                       "a Dendry game needs an info.dry, and none was found");
        diagnose_hint(ast->diagnostics, "name the game's whole folder, with source/info.dry in it");
        return NULL;
    }
    int errors = ast->diagnostics->errors;
    DryGame *game = ARENA_NEW(ast->arena, DryGame);
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(DryVisitsRead));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) scenes = g_ptr_array_new();
    DryReader reader = {ast->arena, ast->diagnostics, game, &game->code, .visits = visits};
    for (int i = 0; i < ast->file_count; i++) {
        const Source *source = sources_at(ast->sources, ast->files[i]);
        if (!is_in_game(ast, ast->files[i], info) || !open_file(&reader, source, ast->files[i]))
            continue;
        g_ptr_array_add(files, reader.file);
        if (kind_of(source) == SCENE_FILE) add_scenes(&reader, scenes);
    }
    index_scenes(ast, game, scenes);
    read_files(&reader, ast, files);
    /* A scene that was misread may seem to lack what it has. */
    if (ast->diagnostics->errors != errors || diagnostics_hopeless(ast->diagnostics)) return NULL;
    check_visits(&reader);
    check_options(&reader);
    return ast->diagnostics->errors == errors ? game : NULL;
}
