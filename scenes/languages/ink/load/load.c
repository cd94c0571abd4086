/* Reads a compiled story's JSON into the tree of story.h, by recursive descent over the JSON
 * values. The first error stops the reading: a compiler wrote the file, so its author has
 * nothing to mend line by line. */
#include "scenes/languages/ink/load/load.h"

#include "model/limits.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

enum { OLDEST_VERSION = 19, NEWEST_VERSION = 21 };

#define COMPILE_AGAIN "compile the story again, or export it from Inky with \"Export to JSON\""

bool ink_refuse(Loader *loader, const InkObject *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Place whole = {loader->story->file, 0, 0};
    if (at)
        diagnose_error(loader->diagnostics, whole, "this ink story is damaged at %.200s: %s",
                       at->parent ? ink_path(loader->story, at) : "its root", what);
    else
        diagnose_error(loader->diagnostics, whole, "this ink story is damaged: %s", what);
    diagnose_hint(loader->diagnostics, COMPILE_AGAIN);
    return false;
}

static bool refuse_nesting(Loader *loader) {
    diagnose_error(loader->diagnostics, (Place){loader->story->file, 0, 0},
                   "this story is nested deeper than the limit of %d containers",
                   LIMIT_INK_NESTING);
    return false;
}

static const char *kept(Loader *loader, const char *text) {
    return arena_strdup(loader->story->arena, text);
}

static void *array_of(Loader *loader, size_t count, size_t size) {
    return arena_alloc(loader->story->arena, count * size);
}

static bool is_int32(const json_t *json) {
    return json_is_integer(json) && json_integer_value(json) >= INT32_MIN &&
           json_integer_value(json) <= INT32_MAX;
}

/* A key that is absent leaves the number as it is. */
static bool read_number(Loader *loader, const InkObject *at, const json_t *json, const char *key,
                        int32_t low, int32_t high, int32_t *number) {
    const json_t *value = json_object_get(json, key);
    if (!value) return true;
    if (!is_int32(value) || json_integer_value(value) < low || json_integer_value(value) > high)
        return ink_refuse(loader, at, "\"%s\" must be a whole number from %d to %d", key, low,
                          high);
    *number = (int32_t)json_integer_value(value);
    return true;
}

/* ---- lists ---- */

static bool define_list(Loader *loader, const char *name, json_t *members) {
    InkStory *story = loader->story;
    InkListDefinition *list = &story->lists[story->list_count];
    *list = (InkListDefinition){kept(loader, name), story->list_count++,
                                story->items + story->item_count, 0};
    g_hash_table_insert(loader->lists, (gpointer)list->name, list);
    if (!json_is_object(members))
        return ink_refuse(loader, NULL, "the list %.80s has no table of items", name);
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(members, key, value) {
        if (!is_int32(value))
            return ink_refuse(loader, NULL, "the list item %.80s.%.80s has no whole number", name,
                              key);
        InkItem *item = &list->items[list->count++];
        *item = (InkItem){kept(loader, key), (int32_t)json_integer_value(value),
                          story->item_count++, list};
        g_hash_table_insert(loader->items, g_strdup(key), item);
        g_hash_table_insert(loader->items, g_strconcat(name, ".", key, NULL), item);
    }
    return true;
}

static bool is_short(Loader *loader, const InkObject *at, const char *name) {
    return strlen(name) <= LIMIT_INK_NAME_BYTES ||
           ink_refuse(loader, at, "a name is longer than the limit of %d bytes",
                      LIMIT_INK_NAME_BYTES);
}

static bool define_lists(Loader *loader, json_t *lists) {
    if (lists && !json_is_object(lists))
        return ink_refuse(loader, NULL, "\"listDefs\" is not a table of lists");
    const char *name = NULL;
    json_t *members = NULL;
    size_t items = 0;
    json_object_foreach(lists, name, members) items += json_object_size(members);
    loader->story->lists = array_of(loader, json_object_size(lists), sizeof(InkListDefinition));
    loader->story->items = array_of(loader, items, sizeof(InkItem));
    json_object_foreach(lists, name, members) {
        if (!is_short(loader, NULL, name) || !define_list(loader, name, members)) return false;
    }
    return true;
}

static bool read_list(Loader *loader, InkObject *object, json_t *members, const json_t *origins) {
    if (!json_is_object(members) || (origins && !json_is_array(origins)))
        return ink_refuse(loader, object, "this is not how a list is written");
    InkList *list = ARENA_NEW(loader->story->arena, InkList);
    object->kind = INK_LIST;
    object->list = list;
    list->items = (const InkItem **)array_of(loader, json_object_size(members), sizeof(void *));
    list->origins =
        (const InkListDefinition **)array_of(loader, json_array_size(origins), sizeof(void *));
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(members, name, value) {
        const InkItem *item = g_hash_table_lookup(loader->items, name);
        if (!item || !is_int32(value) || json_integer_value(value) != item->value)
            return ink_refuse(loader, object, "no list has the item \"%.80s\" with this number",
                              name);
        list->items[list->count++] = item;
    }
    for (size_t i = 0; i < json_array_size(origins); i++) {
        name = json_string_value(json_array_get(origins, i));
        const InkListDefinition *origin = name ? g_hash_table_lookup(loader->lists, name) : NULL;
        if (!origin)
            return ink_refuse(loader, object, "there is no list \"%.80s\"", name ? name : "");
        list->origins[list->origin_count++] = origin;
    }
    return true;
}

/* ---- objects ---- */

static bool read_token(Loader *loader, InkObject *object, const char *token) {
    static const struct {
        const char *token;
        InkKind kind;
    } COMMANDS[] = {
#define X(name, token) {token, INK_##name},
        INK_COMMANDS(X)
#undef X
    };
    if (*token == '^' || g_str_equal(token, "\n")) {
        object->kind = INK_TEXT;
        object->text = *token == '^' ? kept(loader, token + 1) : "\n";
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        object->kind = COMMANDS[i].kind;
        if (g_str_equal(token, COMMANDS[i].token)) return true;
    }
    object->kind = INK_OPERATOR;
    for (object->op = 0; object->op < INK_OPERATOR_COUNT; object->op++)
        if (g_str_equal(token, INK_OPERATOR_TOKENS[object->op])) return true;
    return ink_refuse(loader, object, "ink has no command \"%.80s\"", token);
}

/* The keys beside the one that tells the object's kind. */
static bool read_details(Loader *loader, InkObject *object, const json_t *json) {
    int32_t flags = 0;
    switch (object->kind) {
    case INK_EXTERNAL:
    case INK_DIVERT:
    case INK_CALL:
    case INK_TUNNEL:
        object->is_conditional = json_object_get(json, "c") != NULL;
        return read_number(loader, object, json, "exArgs", 0, LIMIT_INK_ARGUMENTS,
                           &object->integer);
    case INK_POINTER:
        object->integer = -1;
        return read_number(loader, object, json, "ci", -1, INT32_MAX, &object->integer);
    case INK_CHOICE:
        if (!read_number(loader, object, json, "flg", 0, 31, &flags)) return false;
        object->flags = (uint8_t)flags;
        return true;
    case INK_ASSIGN:
        object->is_temporary = !json_object_get(json, "VAR=");
        object->is_declaration = !json_object_get(json, "re");
        return true;
    default: return true;
    }
}

static bool read_keyed(Loader *loader, InkObject *object, json_t *json) {
    static const struct {
        const char *key;
        InkKind kind;
        enum { A_NAME, A_PATH, A_PATH_OR_VARIABLE } holds;
    } KEYS[] = {
        {"^->", INK_TARGET, A_PATH},
        {"^var", INK_POINTER, A_NAME},
        {"->", INK_DIVERT, A_PATH_OR_VARIABLE},
        {"f()", INK_CALL, A_PATH_OR_VARIABLE},
        {"->t->", INK_TUNNEL, A_PATH_OR_VARIABLE},
        {"x()", INK_EXTERNAL, A_NAME},
        {"*", INK_CHOICE, A_PATH},
        {"VAR?", INK_VARIABLE, A_NAME},
        {"CNT?", INK_COUNT, A_PATH},
        {"VAR=", INK_ASSIGN, A_NAME},
        {"temp=", INK_ASSIGN, A_NAME},
        {"#", INK_TAG, A_NAME},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        const json_t *value = json_object_get(json, KEYS[i].key);
        if (!value) continue;
        const char *text = json_string_value(value);
        if (!text) return ink_refuse(loader, object, "\"%s\" must hold a string", KEYS[i].key);
        object->kind = KEYS[i].kind;
        if (KEYS[i].holds == A_NAME ||
            (KEYS[i].holds == A_PATH_OR_VARIABLE && json_object_get(json, "var")))
            object->text = kept(loader, text);
        else
            g_array_append_vals(loader->paths, &(LoosePath){object, text}, 1);
        return read_details(loader, object, json);
    }
    json_t *members = json_object_get(json, "list");
    if (members) return read_list(loader, object, members, json_object_get(json, "origins"));
    const char *key = json_object_iter_key(json_object_iter(json));
    return ink_refuse(loader, object, "ink has no object with the key \"%.80s\"", key ? key : "");
}

static bool read_container(Loader *loader, InkObject *object, json_t *json, const char *name);

static bool read_object(Loader *loader, InkObject *object, json_t *json) {
    switch (json_typeof(json)) {
    case JSON_ARRAY: return read_container(loader, object, json, NULL);
    case JSON_OBJECT: return read_keyed(loader, object, json);
    case JSON_STRING: return read_token(loader, object, json_string_value(json));
    case JSON_INTEGER:
        object->kind = INK_INT;
        object->integer = (int32_t)json_integer_value(json);
        return is_int32(json) || ink_refuse(loader, object, "this number does not fit 32 bits");
    case JSON_REAL:
        object->kind = INK_FLOAT;
        object->real = (float)json_real_value(json);
        return isfinite(object->real) ||
               ink_refuse(loader, object, "this number does not fit 32 bits");
    case JSON_TRUE:
    case JSON_FALSE:
        object->kind = INK_BOOL;
        object->integer = json_is_true(json);
        return true;
    default: return ink_refuse(loader, object, "null can only close a container");
    }
}

/* ---- containers ---- */

/* NULL after an error. */
static InkObject *new_objects(Loader *loader, InkContainer *parent, size_t count) {
    InkStory *story = loader->story;
    Place whole = {story->file, 0, 0};
    if (count > (size_t)(LIMIT_INK_OBJECTS - story->object_count)) {
        diagnose_error(loader->diagnostics, whole,
                       "this story is larger than the limit of %d texts and commands",
                       LIMIT_INK_OBJECTS);
        return NULL;
    }
    InkObject *objects = array_of(loader, MAX(count, 1), sizeof(InkObject));
    for (size_t i = 0; i < count; i++)
        objects[i] = (InkObject){
            .id = story->object_count++, .parent = parent, .index = (int32_t)i, .place = whole};
    return objects;
}

static uint32_t utf16_sum(const char *text) {
    uint32_t sum = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        sum += c < 0x10000 ? c : 0xD800 + ((c - 0x10000) >> 10) + 0xDC00 + (c & 0x3FF);
    }
    return sum;
}

static int32_t path_sum(const InkContainer *container) {
    const InkContainer *parent = container->parent;
    if (!parent) return 0;
    char index[16];
    g_snprintf(index, sizeof index, "%d", container->object->index);
    return (int32_t)((uint32_t)parent->path_sum + (parent->parent ? '.' : 0) +
                     utf16_sum(container->name ? container->name : index));
}

static bool read_named(Loader *loader, InkContainer *container, json_t *closing) {
    container->named = (InkContainer **)array_of(loader, json_object_size(closing), sizeof(void *));
    const char *name = NULL;
    json_t *json = NULL;
    json_object_foreach(closing, name, json) {
        if (g_str_equal(name, "#f") || g_str_equal(name, "#n")) continue;
        if (!json_is_array(json) || !*name)
            return ink_refuse(loader, container->object, "\"%.80s\" is not a container", name);
        InkObject *object = new_objects(loader, container, 1);
        if (!object) return false;
        object->index = -1;
        if (!read_container(loader, object, json, name)) return false;
        container->named[container->named_count++] = object->container;
    }
    return true;
}

/* container: "[" object* (null | closing) "]", where closing holds flags and named containers. */
static bool read_container(Loader *loader, InkObject *object, json_t *json, const char *name) {
    size_t size = json_array_size(json);
    json_t *closing = size ? json_array_get(json, size - 1) : NULL;
    if (!name) name = json_string_value(json_object_get(closing, "#n"));
    if (name && !is_short(loader, object->parent ? object->parent->object : object, name))
        return false;
    InkContainer *container = ARENA_NEW(loader->story->arena, InkContainer);
    object->kind = INK_CONTAINER;
    object->container = container;
    *container = (InkContainer){.object = object,
                                .parent = object->parent,
                                .id = (int32_t)loader->containers->len,
                                .depth = object->parent ? object->parent->depth + 1 : 0,
                                .name = name && *name ? kept(loader, name) : NULL};
    container->path_sum = path_sum(container);
    g_ptr_array_add(loader->containers, container);
    if (container->depth > LIMIT_INK_NESTING) return refuse_nesting(loader);
    if (!json_is_null(closing) && !json_is_object(closing))
        return ink_refuse(loader, object, "a container must close with null or a table");
    int32_t flags = 0;
    if (!read_number(loader, object, closing, "#f", 0, 7, &flags)) return false;
    container->flags = (uint8_t)flags;
    container->content = new_objects(loader, container, size - 1);
    if (!container->content) return false;
    container->count = (int32_t)size - 1;
    for (size_t i = 0; i + 1 < size; i++)
        if (!read_object(loader, &container->content[i], json_array_get(json, i))) return false;
    return read_named(loader, container, closing);
}

/* ---- the file ---- */

/* ink 0.8.2 writes a tab in a string as it is, which JSON forbids. */
static char *with_tabs_escaped(const char *text) {
    GString *escaped = g_string_sized_new(strlen(text));
    for (bool in_string = false; *text; text++) {
        if (in_string && *text == '\t') {
            g_string_append(escaped, "\\t");
            continue;
        }
        in_string ^= *text == '"';
        if (*text == '\\' && text[1]) g_string_append_c(escaped, *text++);
        g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, FALSE);
}

static json_t *parse(Loader *loader, const char *written) {
    g_autofree char *text = with_tabs_escaped(written);
    json_error_t error;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (json) return json;
    if (json_error_code(&error) == json_error_stack_overflow) {
        refuse_nesting(loader);
        return NULL;
    }
    Place place = {loader->story->file, MAX(error.line, 0), MAX(error.column, 1)};
    if (!text[strspn(text, " \t\n")])
        diagnose_error(loader->diagnostics, (Place){place.file, 0, 0}, "this file is empty");
    else if (json_error_code(&error) == json_error_premature_end_of_input ||
             (json_error_code(&error) == json_error_invalid_syntax && !text[error.position] &&
              !strchr("}]\n", text[error.position - 1])))
        diagnose_error(loader->diagnostics, place, "this file is cut short");
    else
        diagnose_error(loader->diagnostics, place, "this file is not valid JSON: %s", error.text);
    diagnose_hint(loader->diagnostics, COMPILE_AGAIN);
    return NULL;
}

static bool read_version(Loader *loader, const json_t *json) {
    Place whole = {loader->story->file, 0, 0};
    const json_t *version = json_object_get(json, "inkVersion");
    if (!version) {
        diagnose_error(loader->diagnostics, whole, "this JSON is %s",
                       json_object_get(json, "inkSaveVersion")
                           ? "a saved game of an ink story, not the story itself"
                           : "not a compiled ink story: it has no \"inkVersion\"");
        return false;
    }
    if (!is_int32(version)) return ink_refuse(loader, NULL, "\"inkVersion\" is not a version");
    int number = loader->story->version = (int)json_integer_value(version);
    if (number >= OLDEST_VERSION && number <= NEWEST_VERSION) return true;
    diagnose_error(loader->diagnostics, whole,
                   "this story has inkVersion %d, and sagasim reads %d to %d", number,
                   OLDEST_VERSION, NEWEST_VERSION);
    diagnose_hint(loader->diagnostics, "compile it with a release of ink from 0.8.2 to 1.2");
    return false;
}

static bool read_story(Loader *loader, json_t *json) {
    InkStory *story = loader->story;
    if (!read_version(loader, json) || !define_lists(loader, json_object_get(json, "listDefs")))
        return false;
    json_t *root = json_object_get(json, "root");
    if (!json_is_array(root)) return ink_refuse(loader, NULL, "it has no \"root\" container");
    InkObject *object = new_objects(loader, NULL, 1);
    object->index = -1;
    if (!read_container(loader, object, root, NULL)) return false;
    story->root = object->container;
    story->container_count = (int32_t)loader->containers->len;
    story->containers = (InkContainer **)array_of(loader, loader->containers->len, sizeof(void *));
    for (guint i = 0; i < loader->containers->len; i++)
        story->containers[i] = loader->containers->pdata[i];
    return ink_link(loader);
}

InkStory *ink_load(const Sources *sources, int32_t file, Arena *arena, Diagnostics *diagnostics) {
    InkStory *story = ARENA_NEW(arena, InkStory);
    *story = (InkStory){.arena = arena, .file = file};
    g_autoptr(GPtrArray) containers = g_ptr_array_new();
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(LoosePath));
    g_autoptr(GHashTable) lists = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loader loader = {story, diagnostics, containers, paths, lists, items};
    json_t *json = parse(&loader, sources_at(sources, file)->text);
    bool is_sound = json && read_story(&loader, json);
    json_decref(json);
    return is_sound ? story : NULL;
}
