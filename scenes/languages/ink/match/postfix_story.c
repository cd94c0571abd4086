/* Puts a compiled story into postfix form, leaving out what the compiler added, and compares that
 * with the form of its source. */
#include "scenes/languages/ink/match/postfix.h"

#include "model/limits.h"
#include "scenes/languages/ink/load/terms.h"

#include <string.h>

/* Takes the place of a token's tab where the compiler may have written it unasked. */
#define OPTIONAL '\v'

typedef struct {
    const InkStory *story;
    bool *is_written; /* by container */
    GString *form;
} Writer;

static void write_container(Writer *writer, const InkContainer *container, int depth);

static void write_prose(GString *form, const char *text) {
    for (; *text; text++)
        if (!g_ascii_isspace(*text)) g_string_append_c(form, *text);
}

static void write_token(GString *form, const char *token, bool is_optional) {
    gsize start = form->len;
    postfix_token(form, token);
    if (is_optional) form->str[start] = OPTIONAL;
}

/* NULL for a name that the compiler made up. */
static const char *authors_name(const InkObject *object) {
    if (object->text) {
        const char *dot = strrchr(object->text, '.');
        return *object->text == '$' ? NULL : dot ? dot + 1 : object->text;
    }
    const InkContainer *target = ink_target_container(object->target);
    if (!target) return NULL;
    return target->label ? target->label : target->role != INK_ROLE_PLAIN ? target->name : NULL;
}

static void write_block(Writer *writer, const InkContainer *block, int depth) {
    write_container(writer, block, depth + 1);
    postfix_token(writer->form, POSTFIX_BLOCK_END);
}

/* The compiler leads a loose end on to the next gather, and an empty knot to its first stitch. */
static bool may_be_implied(const Writer *writer, const InkObject *divert) {
    const InkContainer *target = ink_target_container(divert->target);
    if (!target || divert + 1 != ink_end(divert->parent)) return false;
    return target->role == INK_ROLE_LABEL
               ? !writer->is_written[target->id]
               : target->role == INK_ROLE_STITCH && target->parent == divert->parent;
}

static void write_divert(Writer *writer, const InkObject *divert, int depth) {
    const InkContainer *target = divert->target.is_whole ? divert->target.container : NULL;
    if (target && ink_is_start_text(target))
        write_container(writer, target, depth + 1);
    else if (target && ink_is_branch(target))
        write_block(writer, target, depth);
    else if (authors_name(divert))
        write_token(writer->form, authors_name(divert), may_be_implied(writer, divert));
}

static const char *word_for(const InkObject *object) {
    switch (object->kind) {
    case INK_OPERATOR: return INK_OPERATOR_TOKENS[object->op];
    case INK_TARGET:
    case INK_POINTER:
    case INK_VARIABLE:
    case INK_COUNT:
    case INK_CALL:
    case INK_TUNNEL:
    case INK_EXTERNAL:
    case INK_ASSIGN: return authors_name(object);
    case INK_CHOICE: return object->flags & INK_IS_ONCE_ONLY ? "once" : "sticky";
    case INK_TUNNEL_RETURN: return "->->";
    case INK_FUNCTION_RETURN: return "return";
    case INK_CHOICE_COUNT: return "CHOICE_COUNT";
    case INK_TURN: return "TURNS";
    case INK_TURNS_SINCE: return "TURNS_SINCE";
    case INK_READ_COUNT: return "READ_COUNT";
    case INK_RANDOM: return "RANDOM";
    case INK_SEED_RANDOM: return "SEED_RANDOM";
    case INK_LIST_RANGE: return "LIST_RANGE";
    case INK_LIST_RANDOM: return "LIST_RANDOM";
    case INK_THREAD: return "<-";
    case INK_END: return "END";
    default: return NULL;
    }
}

static void write_object(Writer *writer, const InkObject *object, int depth) {
    GString *form = writer->form;
    const char *word = word_for(object);
    if (word) postfix_token(form, word);
    switch (object->kind) {
    case INK_CONTAINER: write_container(writer, object->container, depth + 1); break;
    case INK_TEXT:
    case INK_TAG: write_prose(form, object->text); break;
    case INK_GLUE: write_prose(form, "<>"); break;
    case INK_INT:
    case INK_BOOL: postfix_number(form, object->integer, false); break;
    case INK_FLOAT: postfix_number(form, (double)object->real, true); break;
    case INK_DIVERT: write_divert(writer, object, depth); break;
    case INK_TUNNEL: postfix_token(form, POSTFIX_TUNNEL); break;
    case INK_CHOICE: write_block(writer, object->target.container, depth); break;
    case INK_DONE: /* The compiler ends the opening with one or two of its own. */
        write_token(form, "DONE", !object->parent->scene);
        break;
    case INK_ASSIGN:
        if (word) postfix_token(form, POSTFIX_ASSIGN);
        break;
    case INK_LIST:
        for (int32_t i = 0; i < object->list->count; i++)
            postfix_token(form, object->list->items[i]->name);
        break;
    default: break;
    }
}

static void write_sequence(Writer *writer, const InkContainer *sequence, int depth) {
    for (const InkObject *object = sequence->content; object < ink_end(sequence); object++) {
        if (object->kind != INK_OPERATOR && object->kind != INK_SHUFFLE_INDEX) continue;
        if (object->kind == INK_SHUFFLE_INDEX)
            postfix_token(writer->form, "shuffle");
        else if (object->op == INK_OP_REMAINDER)
            postfix_token(writer->form, "cycle");
    }
    for (int32_t i = 0; i < sequence->named_count; i++)
        write_block(writer, sequence->named[i], depth);
}

static void write_inside(Writer *writer, const InkContainer *container, int depth) {
    if (ink_is_sequence(container)) {
        write_sequence(writer, container, depth);
        return;
    }
    for (const InkObject *object = container->content; object < ink_end(container); object++)
        write_object(writer, object, depth);
    for (int32_t i = 0; i < container->named_count; i++)
        write_container(writer, container->named[i], depth + 1);
}

static void write_container(Writer *writer, const InkContainer *container, int depth) {
    if (depth > 4 * LIMIT_INK_NESTING || writer->is_written[container->id] ||
        container->scene == container || container == writer->story->declarations)
        return;
    writer->is_written[container->id] = true;
    write_inside(writer, container, depth);
}

static void begin_part(Writer *writer, GHashTable *parts, char *name) {
    writer->form = g_string_new("");
    g_hash_table_insert(parts, name, writer->form);
}

static void write_items(const InkStory *story, const char *name, GString *form) {
    for (const InkListDefinition *list = story->lists; list < story->lists + story->list_count;
         list++)
        for (int32_t i = 0; i < list->count && g_str_equal(list->name, name); i++) {
            postfix_token(form, list->items[i].name);
            postfix_number(form, list->items[i].value, false);
        }
}

static void write_globals(Writer *writer, GHashTable *parts) {
    const InkContainer *all = writer->story->declarations;
    for (int32_t i = 0, first = 0; all && i < all->count; i++) {
        const InkObject *object = &all->content[i];
        if (object->kind != INK_ASSIGN) continue;
        begin_part(writer, parts, g_strdup_printf(POSTFIX_GLOBAL, object->text));
        write_items(writer->story, object->text, writer->form);
        for (; first < i; first++) write_object(writer, &all->content[first], 0);
        first++;
    }
}

static bool forms_agree(const char *story, const char *source) {
    while (*story) {
        if (*story == OPTIONAL) {
            size_t length = strcspn(story, "\n");
            if (*source == '\t' && strncmp(story + 1, source + 1, length) == 0)
                source += length + 1;
            story += length + 1;
        } else if (*story++ != *source++) {
            return false;
        }
    }
    return !*source;
}

static void form_free(gpointer form) { g_string_free(form, TRUE); }

Place ink_first_mismatch(const InkStory *story, const Sources *sources, int32_t main) {
    Arena *arena = arena_new();
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, form_free);
    Writer writer = {story, arena_alloc(arena, (size_t)story->container_count), NULL};
    for (int32_t i = 0; i < story->container_count; i++) {
        const InkContainer *scene = story->containers[i];
        if (scene != story->root && scene->scene != scene) continue;
        begin_part(&writer, parts,
                   g_strdup(scene->scene ? ink_scene_name(story, scene) : POSTFIX_OPENING));
        write_inside(&writer, scene, 0);
    }
    write_globals(&writer, parts);

    GPtrArray *written = postfix_of_source(sources, main, arena);
    Place place = NOWHERE;
    for (guint i = 0; i < written->len && place.file < 0; i++) {
        const PostfixPart *part = written->pdata[i];
        const GString *compiled = g_hash_table_lookup(parts, part->name);
        if (!compiled || !forms_agree(compiled->str, part->form->str)) place = part->place;
        g_hash_table_remove(parts, part->name);
    }
    if (place.file < 0 && g_hash_table_size(parts)) place = (Place){main, 0, 0};
    g_ptr_array_unref(written);
    arena_free(arena);
    return place;
}
