/* Finds a story's responses, passages and variants, and gives each a label and a stable id. The id
 * is made from its words and from the choices and labels that it is written under, because the
 * names and numbers that ink's compiler gives change with every edit. */
#include "scenes/languages/ink/load/terms.h"

#include "model/util/words.h"
#include "scenes/compiler/line_ids.h"

#include <string.h>

typedef struct {
    const InkStory *story;
    Arena *scratch;
    InkNames names;
    bool *has_lines;            /* by container: it holds a line's end or a choice, at any depth */
    const InkResponse **chosen; /* by container: the response whose body it is */
    GHashTable *taken;          /* how often each scene has used each id */
} Namer;

/* What a container is written under. */
typedef struct {
    const InkResponse *response;
    const char *label;
    const char *line_id; /* of the line that it is part of, or NULL */
} Context;

/* Conditions are left out, so that an id is the same with the source and without it. */
static const char *new_id(Namer *namer, const InkObject *object, Context context, char kind,
                          const char *text) {
    g_autoptr(GString) key = g_string_new("");
    g_string_printf(key, "%s/%s/", context.response ? context.response->id : "", context.label);
    for (const char *at = text; *at; at++) {
        size_t code = *at == '{' ? strcspn(at + 1, ":|{}") : 0;
        g_string_append_c(key, *at);
        if (code && at[code + 1] == ':') at += code;
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, key->str, -1);
    const InkContainer *scene = object->parent->scene;
    char *slot = arena_printf(namer->scratch, "%d%c%.6s", scene ? scene->id : -1, kind, digest);
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(namer->taken, slot)) + 1;
    g_hash_table_insert(namer->taken, slot, GINT_TO_POINTER(uses));
    return uses == 1 ? arena_strndup(namer->story->arena, digest, 6)
                     : arena_printf(namer->story->arena, "%.6s~%d", digest, uses);
}

/* Alternatives count as their average, and a computed value as one word. */
static double count_words(const char **at, int depth) {
    double words = 0;
    int arms = 1;
    for (bool in_word = false; **at && !(depth && **at == '}');) {
        gunichar c = g_utf8_get_char(*at);
        *at = g_utf8_next_char(*at);
        if (c == '{' && depth < 16) {
            size_t code = strcspn(*at, ":|{}");
            bool is_value = (*at)[code] == '}';
            *at += is_value ? code : (*at)[code] == ':' ? code + 1 : 0;
            words += count_words(at, depth + 1) + is_value;
            if (**at) ++*at;
            in_word = true;
        } else {
            bool parts_arms = depth && c == '|';
            arms += parts_arms;
            words += words_added_by(parts_arms ? ' ' : c, &in_word);
        }
    }
    return words / arms;
}

/* A call in braces may print nothing, or lines that are its function's own. */
static bool surely_prints(InkTerm term) {
    if (term.kind == TERM_WORDS) return term.text[strspn(term.text, " \t")] != '\0';
    if (term.kind != TERM_VALUE || term.last - term.first < 2) return false;
    return term.last[-2].kind != INK_CALL && term.last[-2].kind != INK_EXTERNAL;
}

/* The first line id among the objects' own tags, up to a line's end; or NULL. */
static const char *line_id_in(const Namer *namer, InkObject *first, const InkObject *end) {
    for (InkObject *at = first; at < end; at++) {
        if (at->kind == INK_TEXT && g_str_equal(at->text, "\n")) break;
        if (at->kind != INK_TAG && at->kind != INK_TAG_START) continue;
        const char *id =
            line_id_in_tag(namer->story->arena, ink_term(namer->scratch, at, end).text);
        if (id) return id;
    }
    return NULL;
}

/* ---- variants ---- */

/* The passage or label whose variants are being found. */
typedef struct {
    InkPassage line;
    int count;
    const InkVariant *found;
} VariantOwner;

static void find_variants(Namer *namer, VariantOwner *owner, InkObject *first,
                          const InkObject *end);

static void add_variant(Namer *namer, VariantOwner *owner, const InkContainer *arm) {
    Arena *arena = namer->story->arena;
    INK_EACH_TERM(namer->scratch, arm, term) {
        if (!surely_prints(term)) continue;
        InkVariant *variant = ARENA_NEW(arena, InkVariant);
        const char *text = ink_tidy(arena, ink_spell(namer->scratch, arm->content, ink_end(arm)));
        *variant = (InkVariant){owner->line, owner->found};
        variant->line.first = term.first;
        variant->line.text = text;
        variant->line.id = arena_printf(arena, "%s|%d", owner->line.id, ++owner->count);
        variant->line.words = count_words(&text, 0);
        variant->line.line_id = line_id_in(namer, arm->content, ink_end(arm));
        if (!variant->line.line_id) variant->line.line_id = owner->line.line_id;
        namer->names.variants[term.first->id] = owner->found = variant;
        return;
    }
}

static void find_variants_in(Namer *namer, VariantOwner *owner, const InkContainer *container) {
    find_variants(namer, owner, container->content, ink_end(container));
    if (!ink_arm_of(container) && !ink_is_sequence(container)) return;
    for (int32_t i = 0; i < container->named_count; i++) {
        add_variant(namer, owner, container->named[i]);
        find_variants_in(namer, owner, container->named[i]);
    }
}

/* What varies within a tag is for the host, and no player reads it. */
static void find_variants(Namer *namer, VariantOwner *owner, InkObject *first,
                          const InkObject *end) {
    int tags = 0;
    for (const InkObject *at = first; at < end; at++) {
        tags += (at->kind == INK_TAG_START) - (at->kind == INK_TAG_END);
        if (!tags && at->kind == INK_CONTAINER) find_variants_in(namer, owner, at->container);
    }
}

/* ---- responses ---- */

/* A choice's tag may be in its start text, in its brackets or after them. */
static void describe_label(Namer *namer, InkResponse *response, InkTerm term) {
    const InkContainer *holder = term.last->parent, *body = term.last->target.container;
    const InkContainer *start =
        holder->named_count == 1 && ink_is_start_text(holder->named[0]) ? holder->named[0] : NULL;
    const char *id = start ? line_id_in(namer, start->content, ink_end(start)) : NULL;
    if (!id) id = line_id_in(namer, term.first, term.last);
    response->line_id = id ? id : line_id_in(namer, body->content, ink_end(body));
    VariantOwner owner = {.line = {.parent = response->parent,
                                   .place = term.last->place,
                                   .id = response->id,
                                   .line_id = response->line_id}};
    if (start) find_variants_in(namer, &owner, start);
    find_variants(namer, &owner, term.first, term.last);
    response->variants = owner.found;
}

static void add_response(Namer *namer, InkTerm term, Context context) {
    Arena *arena = namer->story->arena;
    const char *label = *term.text                           ? arena_strdup(arena, term.text)
                        : term.last->flags & INK_IS_FALLBACK ? "(fallback)"
                                                             : "(no text)";
    InkResponse *response = ARENA_NEW(arena, InkResponse);
    *response = (InkResponse){term.last, context.response, label,
                              new_id(namer, term.last, context, '/', label),
                              .words = count_words(&term.text, 0)};
    describe_label(namer, response, term);
    namer->names.responses[term.last->id] = response;
    namer->chosen[term.last->target.container->id] = response;
}

/* ---- lines ---- */

typedef struct {
    InkObject *start;          /* NULL while the line is empty */
    const InkContainer *opens; /* a choice's start text, which comes before the rest */
    const InkObject *sure;     /* the first thing in it that prints whenever it is reached */
} Line;

static void name_container(Namer *namer, const InkContainer *container, Context context);

static void add_passage(Namer *namer, Line line, const InkObject *end, Context context) {
    Arena *arena = namer->story->arena, *scratch = namer->scratch;
    const char *opening =
        line.opens ? ink_spell(scratch, line.opens->content, ink_end(line.opens)) : "";
    const char *text = ink_tidy(
        arena, arena_printf(scratch, "%s%s", opening, ink_spell(scratch, line.start, end)));
    if (!*text) return;
    InkPassage *passage = ARENA_NEW(arena, InkPassage);
    *passage = (InkPassage){line.sure,
                            context.response,
                            line.sure->place,
                            text,
                            new_id(namer, line.sure, context, '#', text),
                            .line_id = line_id_in(namer, line.start, end)};
    if (!passage->line_id && line.opens)
        passage->line_id = line_id_in(namer, line.opens->content, ink_end(line.opens));
    if (!passage->line_id) passage->line_id = context.line_id;
    passage->words = count_words(&text, 0);
    namer->names.passages[line.sure->id] = passage;
    find_variants(namer, &(VariantOwner){.line = *passage}, line.start, end);
}

/* A line of nothing but alternatives may print nothing, so each of those is a passage instead. */
static void end_line(Namer *namer, Line *line, const InkObject *end, Context context) {
    if (line->sure) {
        add_passage(namer, *line, end, context);
    } else if (line->start) {
        const char *line_id = line_id_in(namer, line->start, end);
        if (line_id) context.line_id = line_id;
        INK_EACH_TERM_IN(namer->scratch, line->start, end, term) {
            if (term.kind == TERM_NESTED) name_container(namer, term.first->container, context);
        }
    }
    *line = (Line){0};
}

static bool is_inline(const Namer *namer, const InkContainer *container) {
    return !namer->has_lines[container->id] &&
           (ink_arm_of(container) || ink_is_sequence(container) || !container->count);
}

static bool ends_line(const Namer *namer, InkTerm term) {
    return term.kind == TERM_LINE_END || term.kind == TERM_CHOICE || term.kind == TERM_DIVERT ||
           (term.kind == TERM_NESTED && !is_inline(namer, term.first->container));
}

static const InkContainer *start_text_printed(const Namer *namer, const InkObject *object) {
    const InkContainer *start = ink_start_text_of(object);
    const InkResponse *response = namer->chosen[object->parent->id];
    return start && response && object->index == START_TEXT_INDEX &&
                   response->choice->parent == start->parent
               ? start
               : NULL;
}

static void name_container(Namer *namer, const InkContainer *container, Context context) {
    if (container->role == INK_ROLE_DECLARATIONS || ink_is_start_text(container)) return;
    if (container->scene == container) context = (Context){.label = ""};
    if (container->role == INK_ROLE_LABEL) context.label = container->name;
    if (namer->chosen[container->id])
        context = (Context){namer->chosen[container->id], .label = ""};
    Line line = {0};
    INK_EACH_TERM(namer->scratch, container, term) {
        const InkContainer *start = start_text_printed(namer, term.last);
        if (ends_line(namer, term)) {
            end_line(namer, &line, term.first, context);
            if (start) line = (Line){term.last + 1, start, term.last};
            if (term.kind == TERM_CHOICE) add_response(namer, term, context);
            if (term.kind == TERM_NESTED) name_container(namer, term.first->container, context);
            continue;
        }
        if (!line.start) line.start = term.first;
        if (!line.sure && surely_prints(term)) line.sure = term.first;
    }
    end_line(namer, &line, ink_end(container), context);
    for (int32_t i = 0; i < container->named_count; i++)
        name_container(namer, container->named[i], context);
}

static void find_lines(Namer *namer) {
    const InkStory *story = namer->story;
    INK_EACH_OBJECT(story, object) {
        if (object->kind == INK_CHOICE ||
            (object->kind == INK_TEXT && g_str_equal(object->text, "\n")))
            namer->has_lines[object->parent->id] = true;
    }
    for (int32_t i = story->container_count - 1; i > 0; i--)
        namer->has_lines[story->containers[i]->parent->id] |= namer->has_lines[i];
}

InkNames ink_names(const InkStory *story) {
    size_t size = (size_t)story->object_count * sizeof(void *),
           count = (size_t)story->container_count;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    Arena *scratch = arena_new();
    Namer namer = {story,
                   scratch,
                   {(const InkResponse **)arena_alloc(story->arena, size),
                    (const InkPassage **)arena_alloc(story->arena, size),
                    (const InkVariant **)arena_alloc(story->arena, size)},
                   arena_alloc(scratch, count * sizeof(bool)),
                   (const InkResponse **)arena_alloc(scratch, count * sizeof(void *)),
                   taken};
    find_lines(&namer);
    name_container(&namer, story->root, (Context){.label = ""});
    /* No compiler puts a choice inside an expression, but a file may. */
    INK_EACH_OBJECT(story, object) {
        if (object->kind == INK_CHOICE && !namer.names.responses[object->id])
            add_response(&namer, (InkTerm){TERM_CHOICE, object, object, "", ""},
                         (Context){.label = ""});
    }
    arena_free(scratch);
    return namer.names;
}
