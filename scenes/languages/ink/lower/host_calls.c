/* Lets the manifest's deck call the story's functions. As a storylet engine does, the game calls
 * them all before each draw. The calls are written as ink's own stack code, in a knot that is added
 * to the story, so that the rest of the back end needs to know nothing of them. */
#include "scenes/languages/ink/lower/picking.h"

#include "model/util/text.h"
#include "scenes/ast/picking.h"
#include "scenes/languages/ink/load/terms.h"

#include <math.h>
#include <string.h>

Tag *ink_tags_of(Ast *ast, const InkContainer *top) {
    while (top->count && top->content[0].container) top = top->content[0].container;
    Tag *tags = NULL;
    INK_EACH_TERM(ast->arena, top, term) {
        if (term.kind == TERM_LINE_END) continue;
        if (term.kind != TERM_TAG) break;
        Tag *tag = ARENA_NEW(ast->arena, Tag);
        *tag = (Tag){ast_name(ast, term.text, term.first->place), tags};
        tags = tag;
    }
    return tags;
}

InkContainer *ink_counted_named(const InkStory *story, const char *name) {
    InkContainer *found = NULL;
    for (int32_t i = 0; i < story->container_count; i++) {
        InkContainer *container = story->containers[i];
        const char *label = container->role == INK_ROLE_LABEL ? container->name : container->label;
        if (!label && container->scene != container) continue;
        const char *scene = ink_scene_name(story, container);
        g_autofree char *full =
            label && scene ? g_strconcat(scene, ".", label, NULL) : g_strdup(label ? label : scene);
        if (g_strcmp0(full, name) == 0) return container;
        if (!found && text_same_name(full, name)) found = container;
    }
    return found;
}

static bool read_number(InkObject *object, const Expr *number, double sign, const char *text) {
    bool is_truth = g_ascii_isalpha(*text);
    if (number->kind != EXPR_NUMBER || number->number > INT32_MAX) return false;
    bool is_whole = number->number == floor(number->number) && !strchr(text, '.');
    object->kind = is_truth ? INK_BOOL : is_whole ? INK_INT : INK_FLOAT;
    object->integer = (int32_t)(sign * number->number);
    object->real = (float)(sign * number->number);
    return true;
}

/* A global, a list's item, or a knot as a divert target. */
static bool read_name(InkObject *object, const InkStory *story, const char *name) {
    object->kind = INK_VARIABLE;
    object->text = name;
    for (int32_t i = 0; i < story->global_count; i++)
        if (g_str_equal(story->globals[i]->name, name)) object->global = story->globals[i];
    for (const InkItem *item = story->items; item < story->items + story->item_count; item++) {
        g_autofree char *full = g_strconcat(item->list->name, ".", item->name, NULL);
        if (g_str_equal(name, item->name) || g_str_equal(name, full)) object->item = item;
    }
    if (object->global || object->item) return true;
    *object = (InkObject){.kind = INK_TARGET, .target = {ink_counted_named(story, name), 0, true}};
    return object->target.container;
}

InkObject *ink_argument(Ast *ast, const InkStory *story, const Expr *argument) {
    InkObject *object = ARENA_NEW(ast->arena, InkObject);
    const char *text = arena_strndup(ast->arena, argument->source, (size_t)argument->source_length);
    if (argument->kind == EXPR_STRING) {
        const Piece *words = argument->prose->pieces;
        object->kind = INK_TEXT;
        object->text = words ? words->words : "";
        if (!words || (words->kind == PIECE_WORDS && !words->next)) return object;
    } else if (argument->kind == EXPR_NEGATE   ? read_number(object, argument->left, -1, text)
               : argument->kind == EXPR_NUMBER ? read_number(object, argument, 1, text)
                                               : read_name(object, story, text)) {
        return object;
    }
    diagnose_error(ast->diagnostics, argument->place, "the story cannot be given %s", text);
    diagnose_hint(ast->diagnostics, "an argument is a number, true, false, a string in double "
                                    "quotes, or the name of a global, a list's item or a knot");
    return NULL;
}

typedef struct {
    Ast *ast;
    InkStory *story;
    GHashTable *functions; /* of InkContainer, by name */
    GHashTable *written;   /* the calls so far, as the manifest spells them */
    GArray *code;          /* of InkObject */
    Place place;
} CallWriter;

static void add(CallWriter *w, InkObject object) {
    object.place = w->place;
    g_array_append_val(w->code, object);
}

static void add_command(CallWriter *w, InkKind kind) { add(w, (InkObject){.kind = kind}); }

static void add_call(CallWriter *w, const Expr *call, InkContainer *function, const char *text) {
    int32_t wanted = function->count ? ink_parameter_count(function->content) : 0;
    if (call->argument_count != wanted) {
        diagnose_error(w->ast->diagnostics, call->place, "%s takes %d argument%s", function->name,
                       wanted, plural(wanted));
        return;
    }
    w->place = call->place;
    for (const Expr *argument = call->arguments; argument; argument = argument->next) {
        const InkObject *value = ink_argument(w->ast, w->story, argument);
        bool is_text = value && value->kind == INK_TEXT;
        if (is_text) add_command(w, INK_STRING_START);
        add(w, value ? *value : (InkObject){.kind = INK_INT});
        if (is_text) add_command(w, INK_STRING_END);
    }
    InkObject object = {.kind = INK_CALL, .target = {function, 0, true}};
    for (int32_t i = 0; i < w->story->external_count; i++)
        if (w->story->externals[i]->fallback == function)
            object = (InkObject){.kind = INK_EXTERNAL,
                                 .text = function->name,
                                 .integer = wanted,
                                 .external = w->story->externals[i]};
    add(w, object);
    add(w, (InkObject){.kind = INK_ASSIGN, .text = text});
}

/* What the manifest itself defines under that name stands in for the story's function. */
static bool is_manifests(const Ast *ast, const char *name) {
    g_autofree char *key = assumption_key(name);
    for (const FunctionEntry *own = ast->manifest->functions; own; own = own->next) {
        g_autofree char *bare = g_strndup(own->signature.text, strcspn(own->signature.text, "("));
        if (text_same_name(g_strstrip(bare), name)) return true;
    }
    return g_hash_table_contains(ast->assumption_names, key);
}

static void find_calls(CallWriter *w, const Expr *expr) {
    if (!expr) return;
    InkContainer *function =
        expr->kind == EXPR_CALL ? g_hash_table_lookup(w->functions, expr->name.text) : NULL;
    if (function && !is_manifests(w->ast, function->name) && picking_applies(w->ast)) {
        char *text = arena_strndup(w->ast->arena, expr->source, (size_t)expr->source_length);
        if (g_hash_table_add(w->written, text)) add_call(w, expr, function, text);
        return;
    }
    find_calls(w, expr->left);
    find_calls(w, expr->right);
    for (const Expr *argument = expr->arguments; argument; argument = argument->next)
        find_calls(w, argument);
}

/* The compiler parses it again, and reports its mistakes then. */
static void find_calls_in(CallWriter *w, Snippet snippet) {
    if (!snippet.text) return;
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    find_calls(w, parse_expression(snippet, w->ast->arena, unheard));
}

/* A copy of an array of pointers, with room for more. */
static void *grown(Arena *arena, const void *array, int32_t count, guint more) {
    void *copy = arena_alloc(arena, ((size_t)count + more) * sizeof(void *));
    if (count) memcpy(copy, array, (size_t)count * sizeof(void *));
    return copy;
}

static void add_knot(const CallWriter *w) {
    InkStory *story = w->story;
    Arena *arena = story->arena;
    InkContainer *root = story->root, *knot = ARENA_NEW(arena, InkContainer);
    *knot = (InkContainer){.object = ARENA_NEW(arena, InkObject),
                           .parent = root,
                           .id = story->container_count,
                           .depth = 1,
                           .name = INK_DECK_CALLS,
                           .role = INK_ROLE_KNOT,
                           .scene = knot,
                           .content = arena_alloc(arena, w->code->len * sizeof(InkObject)),
                           .count = (int32_t)w->code->len};
    *knot->object = (InkObject){.kind = INK_CONTAINER,
                                .id = story->object_count++,
                                .parent = root,
                                .index = -1,
                                .place = w->place,
                                .container = knot};
    root->named = (InkContainer **)grown(arena, (void *)root->named, root->named_count, 1);
    story->containers = (InkContainer **)grown(arena, (void *)story->containers, knot->id, 1);
    root->named[root->named_count++] = story->containers[story->container_count++] = knot;
    story->globals = (InkGlobal **)grown(arena, (void *)story->globals, story->global_count,
                                         g_hash_table_size(w->written));
    for (int32_t i = 0; i < knot->count; i++) {
        InkObject *object = &knot->content[i];
        *object = g_array_index(w->code, InkObject, i);
        object->id = story->object_count++;
        object->parent = knot;
        object->index = i;
        if (object->kind != INK_ASSIGN) continue;
        InkGlobal *result = ARENA_NEW(arena, InkGlobal);
        *result = (InkGlobal){object->text, story->global_count, object};
        object->global = story->globals[story->global_count++] = result;
    }
}

/* The calls are made inside a string that is thrown away, so that no player reads what they print.
 */
static void write_calls(Ast *ast, InkStory *story, GHashTable *functions) {
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(InkObject));
    CallWriter w = {ast, story, functions, written, code, ast->manifest->scenes->name.place};
    add_command(&w, INK_EVAL_START);
    add_command(&w, INK_STRING_START);
    add_command(&w, INK_EVAL_START);
    for (const SceneEntry *entry = ast->manifest->scenes; entry; entry = entry->next) {
        find_calls_in(&w, entry->when);
        find_calls_in(&w, entry->weight);
    }
    static const InkKind CLOSING[] = {INK_EVAL_END, INK_STRING_END, INK_POP, INK_EVAL_END,
                                      INK_DONE};
    for (size_t i = 0; i < G_N_ELEMENTS(CLOSING); i++) add_command(&w, CLOSING[i]);
    if (g_hash_table_size(written)) add_knot(&w);
}

void ink_take_deck(Ast *ast, InkStory *story) {
    if (!ast->manifest->scenes && !ast->manifest->host.once.text) return;
    g_autoptr(GArray) scenes = g_array_new(FALSE, FALSE, sizeof(PickableScene));
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < story->container_count; i++) {
        InkContainer *container = story->containers[i];
        if (container->role == INK_ROLE_FUNCTION)
            g_hash_table_insert(functions, (gpointer)container->name, container);
        if (container->role != INK_ROLE_KNOT && container->role != INK_ROLE_STITCH) continue;
        PickableScene scene = {ink_scene_name(story, container), ink_tags_of(ast, container),
                               container->role == INK_ROLE_STITCH};
        g_array_append_val(scenes, scene);
    }
    picking_expand_scenes(ast, scenes, functions);
    if (ast->manifest->scenes) write_calls(ast, story, functions);
}
