/* Puts a compiled story into postfix form, leaving out what the compiler added, and compares that
 * with the form of its source. The story's form has every name in full, and the source's names are
 * resolved against those by ink's rules of scope. */
#include "scenes/languages/ink/match/postfix.h"

#include "model/limits.h"
#include "scenes/languages/ink/load/terms.h"
#include "scenes/languages/ink/match/full_names.h"

#include <string.h>

/* Takes the place of a token's tab where the compiler may have written it unasked. */
#define OPTIONAL '\v'

/* The inkVersion of ink 1.0. Earlier compilers wrote true and false as 1 and 0. */
enum { FIRST_WITH_TRUTHS = 20 };

typedef struct {
    const InkStory *story;
    const InkFullNames *names;
    bool *is_written; /* by container */
    GString *form;
    int menu_texts;  /* how many strings to come are a choice's text, and so prose */
    int open_values; /* how many string values have started and not ended */
    bool in_menu_text;
} Writer;

static void write_container(Writer *writer, const InkContainer *container, int depth);

static void write_text(Writer *writer, const char *text) {
    for (; *text; text++) postfix_character(writer->form, *text, writer->open_values > 0);
}

/* If the evaluation that begins at `start` is a choice's, its first strings are the menu's text. */
static void expect_menu_texts(Writer *writer, const InkObject *start) {
    const InkObject *object = start + 1, *end = ink_end(start->parent);
    for (int open = 1; open && object < end && open < LIMIT_INK_NESTING; object++)
        open += (object->kind == INK_EVAL_START) - (object->kind == INK_EVAL_END);
    if (object < end && object->kind == INK_CHOICE)
        writer->menu_texts =
            !!(object->flags & INK_HAS_START_TEXT) + !!(object->flags & INK_HAS_BRACKET_TEXT);
}

static void start_string(Writer *writer) {
    if (writer->menu_texts && !writer->in_menu_text) {
        writer->menu_texts--;
        writer->in_menu_text = true;
        return;
    }
    writer->open_values++;
    postfix_token(writer->form, POSTFIX_QUOTE);
}

static void end_string(Writer *writer) {
    if (!writer->open_values) {
        writer->in_menu_text = false;
        return;
    }
    writer->open_values--;
    postfix_token(writer->form, POSTFIX_QUOTE);
}

static void write_token(GString *form, const char *token, bool is_optional) {
    gsize start = form->len;
    postfix_token(form, token);
    if (is_optional) form->str[start] = OPTIONAL;
}

/* In full. NULL for a name that the compiler made up. */
static const char *authors_name(const Writer *writer, const InkObject *object) {
    if (object->kind == INK_VARIABLE && object->item && !object->global)
        return ink_full_item_name(writer->names, object->item);
    if (object->text) return *object->text == '$' ? NULL : object->text;
    const InkContainer *target = ink_target_container(object->target);
    return target ? ink_full_name(writer->names, target) : NULL;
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
    else if (authors_name(writer, divert))
        write_token(writer->form, authors_name(writer, divert), may_be_implied(writer, divert));
}

static const char *word_for(const Writer *writer, const InkObject *object) {
    switch (object->kind) {
    case INK_OPERATOR: return INK_OPERATOR_TOKENS[object->op];
    case INK_TARGET:
    case INK_POINTER:
    case INK_VARIABLE:
    case INK_COUNT:
    case INK_CALL:
    case INK_TUNNEL:
    case INK_EXTERNAL:
    case INK_ASSIGN: return authors_name(writer, object);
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
    const char *word = word_for(writer, object);
    if (word) postfix_token(form, word);
    switch (object->kind) {
    case INK_CONTAINER: write_container(writer, object->container, depth + 1); break;
    case INK_TEXT:
    case INK_TAG: write_text(writer, object->text); break;
    case INK_GLUE: write_text(writer, "<>"); break;
    case INK_EVAL_START: expect_menu_texts(writer, object); break;
    case INK_STRING_START: start_string(writer); break;
    case INK_STRING_END: end_string(writer); break;
    case INK_INT: postfix_number(form, object->integer, false); break;
    case INK_BOOL: postfix_truth(form, object->integer); break;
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
            postfix_token(form, ink_full_item_name(writer->names, object->list->items[i]));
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

/* Both start just past a token's tab. */
static bool tokens_agree(const InkFullNames *names, const char *scene, const char *story,
                         const char *source) {
    size_t length = strcspn(story, "\n");
    if (strncmp(story, source, length + 1) == 0) return true;
    g_autofree char *written = g_strndup(source, strcspn(source, "\n"));
    const char *meant = ink_name_meant(names, scene, written);
    return meant && strlen(meant) == length && strncmp(story, meant, length) == 0;
}

static bool forms_agree(const InkFullNames *names, const char *story, const PostfixPart *part) {
    const char *source = part->form->str;
    while (*story) {
        for (; *source == POSTFIX_SPACE_OR_NOT; source++) story += *story == ' ';
        if (!*story) break;
        if (*story != OPTIONAL && *story != '\t') {
            if (*story++ != *source++) return false;
            continue;
        }
        if (*source == '\t' && tokens_agree(names, part->name, story + 1, source + 1))
            source = strchr(source, '\n') + 1;
        else if (*story != OPTIONAL)
            return false;
        story = strchr(story, '\n') + 1;
    }
    return !*source;
}

static void form_free(gpointer form) { g_string_free(form, TRUE); }

Place ink_first_mismatch(const InkStory *story, const Sources *sources, int32_t main) {
    Arena *arena = arena_new();
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, form_free);
    g_autoptr(InkFullNames) names = ink_full_names_new(story);
    Writer writer = {.story = story,
                     .names = names,
                     .is_written = arena_alloc(arena, (size_t)story->container_count)};
    for (int32_t i = 0; i < story->container_count; i++) {
        const InkContainer *scene = story->containers[i];
        if (scene != story->root && scene->scene != scene) continue;
        begin_part(&writer, parts,
                   g_strdup(scene->scene ? ink_scene_name(story, scene) : POSTFIX_OPENING));
        write_inside(&writer, scene, 0);
    }
    write_globals(&writer, parts);

    GPtrArray *written =
        postfix_of_source(sources, main, story->version >= FIRST_WITH_TRUTHS, arena);
    Place place = NOWHERE;
    for (guint i = 0; i < written->len && place.file < 0; i++) {
        const PostfixPart *part = written->pdata[i];
        const GString *compiled = g_hash_table_lookup(parts, part->name);
        if (!compiled || !forms_agree(names, compiled->str, part)) place = part->place;
        g_hash_table_remove(parts, part->name);
    }
    if (place.file < 0 && g_hash_table_size(parts)) place = (Place){main, 0, 0};
    g_ptr_array_unref(written);
    arena_free(arena);
    return place;
}
