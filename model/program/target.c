/* Finds a target by the user's word for it, and puts targets and links into words. */
#include "model/program/target.h"

#include "model/program/signal_names.h"
#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

#define ENDING_PREFIX "ending:"

static const ItemKind ITEMS_OF[] = {[TARGET_SCENE] = ITEM_SCENE,
                                    [TARGET_PASSAGE] = ITEM_PASSAGE,
                                    [TARGET_RESPONSE] = ITEM_RESPONSE,
                                    [TARGET_SIGNAL] = ITEM_SIGNAL};

static int32_t count_of(const Catalog *catalog, TargetKind kind) {
    return kind == TARGET_ENDING ? (int32_t)catalog->endings->len
                                 : catalog_count(catalog, ITEMS_OF[kind]);
}

const Item *target_item(const Catalog *catalog, StoryTarget target) {
    return catalog_item(catalog, ITEMS_OF[target.kind], target.item);
}

const char *target_name(const Catalog *catalog, StoryTarget target) {
    if (target.kind == TARGET_ENDING) return catalog->endings->pdata[target.item];
    return target_item(catalog, target)->id;
}

const char *target_noun(StoryTarget target) {
    static const char *const nouns[] = {"scene", "passage", "response", "ending", "signal"};
    return nouns[target.kind];
}

bool target_is_at(StoryTarget target, const StoryLink *link) {
    static const LinkKind kinds[] = {LINK_SCENE, LINK_PASSAGE, LINK_RESPONSE, LINK_ENDING,
                                     LINK_SIGNAL};
    return link->kind == kinds[target.kind] && link->item == target.item;
}

/* Letter case is used only to tell apart names that are otherwise the same. */
static bool find_by_name(const Catalog *catalog, TargetKind first, const char *name,
                         StoryTarget *target, Spelling *spelling) {
    for (int exact = 1; exact >= 0; exact--) {
        for (target->kind = first; target->kind <= TARGET_ENDING; target->kind++) {
            for (target->item = 0; target->item < count_of(catalog, target->kind); target->item++) {
                const char *own = target_name(catalog, *target);
                if (exact ? g_str_equal(own, name) : text_same_name(own, name)) return true;
                if (!exact) spelling_offer(spelling, own);
            }
        }
    }
    return false;
}

/* Whether the longer of two paths ends in the shorter. */
static bool same_file(const char *one, const char *other) {
    return path_ends_in(one, other) || path_ends_in(other, one);
}

/* Of several on one line, a scene comes first and then a response, whose passages follow from it.
 */
static char *find_by_line(const Catalog *catalog, const char *file, int64_t line,
                          StoryTarget *target) {
    static const TargetKind kinds[] = {TARGET_SCENE, TARGET_RESPONSE, TARGET_PASSAGE};
    const Item *nearest = NULL;
    Spelling spelling = spelling_of(file);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        for (int32_t i = 0; i < count_of(catalog, kinds[k]); i++) {
            const Item *item = catalog_item(catalog, ITEMS_OF[kinds[k]], i);
            if (!same_file(item->file, file)) {
                if (kinds[k] == TARGET_SCENE) spelling_offer(&spelling, item->file);
                continue;
            }
            if (nearest && !g_str_equal(nearest->file, item->file))
                return g_strdup_printf("\"%s\" could be %s or %s", file, nearest->file, item->file);
            if (nearest && ABS(nearest->line - line) <= ABS(item->line - line)) continue;
            nearest = item;
            *target = (StoryTarget){kinds[k], i};
        }
    }
    if (nearest && nearest->line == line) return NULL;
    if (nearest)
        return g_strdup_printf("no scene, response or passage begins at %s:%" G_GINT64_FORMAT
                               "; did you mean %s:%d?",
                               file, line, nearest->file, nearest->line);
    if (!spelling.best) return g_strdup_printf("the game has no script \"%s\"", file);
    return g_strdup_printf("the game has no script \"%s\"; did you mean \"%s\"?", file,
                           spelling.best);
}

bool target_find(const Catalog *catalog, const char *word, StoryTarget *target, char **complaint) {
    bool is_ending = g_str_has_prefix(word, ENDING_PREFIX);
    const char *name = is_ending ? word + strlen(ENDING_PREFIX) : word, *colon = strrchr(word, ':');
    Spelling spelling = spelling_of(name);
    if (find_by_name(catalog, is_ending ? TARGET_ENDING : TARGET_SCENE, name, target, &spelling))
        return true;
    char *ambiguity = NULL;
    *target = (StoryTarget){TARGET_SIGNAL, signal_find(catalog, word, &ambiguity)};
    if (ambiguity) *complaint = ambiguity;
    if (ambiguity || target->item >= 0) return !ambiguity;
    bool has_signals = !is_ending && catalog_count(catalog, ITEM_SIGNAL);
    if (has_signals && !spelling.best) spelling.best = signal_nearest(catalog, word);
    gint64 line;
    if (!is_ending && colon && g_ascii_string_to_signed(colon + 1, 10, 0, INT32_MAX, &line, NULL)) {
        g_autofree char *file = g_strndup(word, (gsize)(colon - word));
        *complaint = find_by_line(catalog, file, line, target);
        return !*complaint;
    }
    const char *nouns = is_ending     ? "ending"
                        : has_signals ? "scene, passage, response, ending or signal"
                                      : "scene, passage, response or ending";
    *complaint = spelling.best ? g_strdup_printf("no %s named \"%s\"; did you mean \"%s\"?", nouns,
                                                 name, spelling.best)
                               : g_strdup_printf("no %s named \"%s\"", nouns, name);
    return false;
}

static const Item *item_of(const Program *program, ItemKind kind, const StoryLink *link) {
    return catalog_item(program->catalog, kind, link->item);
}

static char *of_scene(const Program *program, const char *doing, const StoryLink *link) {
    return g_strdup_printf("%s %s", doing, item_of(program, ITEM_SCENE, link)->id);
}

char *link_describe(const Program *program, const StoryLink *link) {
    const StoryGraph *story_graph = program->story_graph;
    switch (link->kind) {
    case LINK_START: return g_strdup("the start of the game");
    case LINK_DRAW:
        return of_scene(program, program->runs_by_choices ? "beginning at" : "drawing", link);
    case LINK_HOOK: return of_scene(program, "running the hook", link);
    case LINK_TRIGGER: return of_scene(program, "triggering", link);
    case LINK_DUE: return of_scene(program, "running the triggered", link);
    case LINK_JUMP:
        return link->item < 0 ? g_strdup("taking the fallback choice")
                              : of_scene(program, "going to", link);
    case LINK_CALL: return of_scene(program, "calling", link);
    case LINK_RESPONSE:
        return g_strdup_printf("choosing \"%s\"", item_of(program, ITEM_RESPONSE, link)->text);
    case LINK_TEST:
        return g_strdup_printf("%s the test%s%s", link->sense ? "winning" : "losing",
                               link->item < 0 ? "" : " of ",
                               link->item < 0 ? "" : item_of(program, ITEM_TEST, link)->text);
    case LINK_BRANCH:
        return g_strdup_printf(
            "finding %s: %s", link->sense ? "true" : "false",
            story_graph->parts[story_graph->conditions[link->condition].part].text);
    case LINK_SCENE: return of_scene(program, "entering", link);
    case LINK_SIGNAL:
        return g_strdup_printf("coming to the %s %s", item_of(program, ITEM_SIGNAL, link)->kind,
                               item_of(program, ITEM_SIGNAL, link)->text);
    case LINK_PASSAGE:
        return g_strdup_printf("reading \"%s\"", item_of(program, ITEM_PASSAGE, link)->text);
    default:
        return g_strdup_printf("ending as %s",
                               (const char *)program->catalog->endings->pdata[link->item]);
    }
}
