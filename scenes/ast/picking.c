/* Expands the manifest's wildcards and tags into plain entries, by glob matching and by putting
 * each scene's name into the text of `when` and `weight`. Later passes see only plain entries. */
#include "scenes/ast/picking.h"

#include "model/util/text.h"

#include <string.h>

#define PLACEHOLDER "NAME"

/* With `next` and no deck, a game lasts until the story names no scene, or for this long. */
enum { TURNS_WITHOUT_A_DECK = 1000 };

bool picking_applies(const Ast *ast) { return sources_mark(ast->sources, "manifest:host"); }

const AssumptionEntry *picking_written(const Ast *ast, const char *variable) {
    if (!ast->manifest->assumptions) return NULL;
    g_autofree char *key = assumption_key(variable);
    const AssumptionEntry *entry = g_hash_table_lookup(ast->assumption_names, key);
    if (!entry || entry->is_declared || entry->trait.text) return NULL;
    /* Letter case matters only where two variables differ in nothing else. */
    bool is_anothers =
        !g_str_equal(entry->name.text, variable) && ast_find_variable(ast, entry->name.text);
    return !is_anothers && picking_applies(ast) ? entry : NULL;
}

int32_t picking_visit_count(const Ast *ast, const Entry *visit) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(visit->value.text, 10, 0, INT32_MAX / 2, &count, NULL))
        diagnose_error(ast->diagnostics, visit->value.place,
                       "a count of visits is a whole number, 0 or more");
    return (int32_t)count;
}

/* A tag without its sign, letter case or spacing. The caller frees it. */
static char *tag_key(const char *tag) { return text_fold_tight(tag + strspn(tag, "#@ ")); }

/* "#place" also matches "#place: inn", though not "#place: false". */
static bool has_tag(const PickableScene *scene, const char *pattern) {
    g_autofree char *wanted = tag_key(pattern);
    for (const Tag *tag = scene->tags; tag; tag = tag->next) {
        g_autofree char *key = tag_key(tag->name.text);
        if (g_pattern_match_simple(wanted, key)) return true;
        if (g_str_has_suffix(key, ":false")) continue;
        key[strcspn(key, ":")] = '\0';
        if (g_str_equal(wanted, key)) return true;
    }
    return false;
}

static bool is_tag(const char *key) { return *key == '#' || *key == '@'; }

bool picking_matches(const PickableScene *scene, const char *pattern) {
    if (is_tag(pattern)) return has_tag(scene, pattern);
    if (scene->is_within && !strchr(pattern, '.')) return false;
    g_autofree char *wanted = text_fold(pattern), *name = text_fold(scene->name);
    return g_pattern_match_simple(wanted, name);
}

typedef struct {
    Ast *ast;
    GHashTable *functions; /* the story's, or NULL */
    GHashTable *entries;   /* the plain ones, by folded name */
    SceneEntry **tail;
    GRegex *placeholders;
    const char *scene;
    bool is_pattern;
    int calls, calls_found; /* that have the placeholder in their function's name */
} Expansion;

static bool has_function(const Expansion *x, const char *name) {
    if (x->functions && g_hash_table_contains(x->functions, name)) return true;
    g_autofree char *key = assumption_key(name);
    for (const FunctionEntry *own = x->ast->manifest->functions; own; own = own->next) {
        g_autofree char *bare = g_strndup(own->signature.text, strcspn(own->signature.text, "("));
        if (text_same_name(g_strstrip(bare), name)) return true;
    }
    return g_hash_table_contains(x->ast->assumption_names, key);
}

/* A call of a function that this scene lacks is 1, which leaves it eligible at the usual weight. */
static gboolean fill_placeholder(const GMatchInfo *match, GString *text, gpointer context) {
    Expansion *x = context;
    g_autofree char *whole = g_match_info_fetch(match, 0), *word = g_match_info_fetch(match, 1);
    const char *arguments = whole + strlen(word);
    bool is_call = *arguments;
    if (is_call ? has_function(x, word) || !picking_applies(x->ast) : !x->is_pattern) {
        g_string_append(text, whole);
        return FALSE;
    }
    g_autofree char *scene = g_strdup(x->scene);
    if (is_call) g_strdelimit(scene, ".- ", '_');
    g_autoptr(GString) name = g_string_new(word);
    g_autoptr(GString) rest = g_string_new(arguments);
    g_string_replace(name, PLACEHOLDER, scene, 0);
    g_string_replace(rest, PLACEHOLDER, x->scene, 0);
    bool is_missing = is_call && !has_function(x, name->str);
    x->calls += is_call;
    x->calls_found += is_call && !is_missing;
    g_string_append(text, is_missing ? "1" : g_string_append(name, rest->str)->str);
    return FALSE;
}

static Snippet filled(Expansion *x, Snippet snippet) {
    if (!snippet.text || !strstr(snippet.text, PLACEHOLDER)) return snippet;
    g_autofree char *text =
        g_regex_replace_eval(x->placeholders, snippet.text, -1, 0, 0, fill_placeholder, x, NULL);
    return (Snippet){arena_strdup(x->ast->arena, text), snippet.place};
}

static void report_missing_functions(Expansion *x, const SceneEntry *entry) {
    if (x->calls && !x->calls_found)
        diagnose_warning(x->ast->diagnostics, entry->name.place,
                         "no scene of \"%s\" has a function of that name, so each call gives 1",
                         entry->name.text);
    x->calls = x->calls_found = 0;
}

static SceneEntry *entry_for(Expansion *x, const char *scene, Place place) {
    char *key = text_fold(scene);
    SceneEntry *entry = g_hash_table_lookup(x->entries, key);
    if (!entry) {
        entry = *x->tail = ARENA_NEW(x->ast->arena, SceneEntry);
        entry->name = (Snippet){scene, place};
        x->tail = &entry->next;
    }
    g_hash_table_insert(x->entries, key, entry);
    return entry;
}

/* It gives each scene that it names whatever that scene still lacks. */
static void apply_pattern(Expansion *x, const SceneEntry *pattern, const GArray *scenes) {
    bool any = false;
    for (guint i = 0; i < scenes->len; i++) {
        const PickableScene *scene = &g_array_index(scenes, PickableScene, i);
        if (!picking_matches(scene, pattern->name.text)) continue;
        any = true;
        SceneEntry *entry = entry_for(x, x->scene = scene->name, pattern->name.place);
        if (!entry->when.text) entry->when = filled(x, pattern->when);
        if (!entry->weight.text) entry->weight = filled(x, pattern->weight);
        if (entry->repeats == UNSTATED) entry->repeats = pattern->repeats;
        if (entry->in_deck == UNSTATED) entry->in_deck = pattern->in_deck;
    }
    if (!any)
        diagnose_error(x->ast->diagnostics, pattern->name.place, "no scene %s \"%s\"",
                       is_tag(pattern->name.text) ? "has the tag" : "matches", pattern->name.text);
    report_missing_functions(x, pattern);
}

/* Scenes from `first_script` on may be in the deck though the manifest does not list them. */
static void apply_once(Expansion *x, const GArray *scenes, guint first_script) {
    Snippet tag = x->ast->manifest->host.once;
    bool any = false;
    for (guint i = 0; i < scenes->len; i++) {
        const PickableScene *scene = &g_array_index(scenes, PickableScene, i);
        g_autofree char *key = text_fold(scene->name);
        bool once = has_tag(scene, tag.text);
        any |= once;
        if (i < first_script && !g_hash_table_contains(x->entries, key)) continue;
        SceneEntry *entry = entry_for(x, scene->name, tag.place);
        if (entry->repeats == UNSTATED) entry->repeats = once ? STATED_NO : STATED_YES;
    }
    if (!any)
        diagnose_warning(x->ast->diagnostics, tag.place,
                         "no scene has the tag \"%s\", so all of them repeat", tag.text);
}

static bool is_pattern(const char *key, const GArray *scenes) {
    if (!is_tag(key) && !strpbrk(key, "*?")) return false;
    for (guint i = 0; i < scenes->len; i++)
        if (text_same_name(g_array_index(scenes, PickableScene, i).name, key)) return false;
    return true;
}

void picking_expand_scenes(Ast *ast, const GArray *scenes, GHashTable *functions) {
    if (ast->scenes_are_expanded || !(ast->manifest->scenes || ast->manifest->host.once.text))
        return;
    ast->scenes_are_expanded = true;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(PickableScene));
    if (scenes) g_array_append_vals(all, scenes->data, scenes->len);
    for (const Script *script = ast->scripts; script; script = script->next) {
        PickableScene scene = {script->name.text, script->tags, false};
        if (script->kind != SCRIPT_CODE) g_array_append_val(all, scene);
    }
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) placeholders =
        g_regex_new("(\\w*" PLACEHOLDER "\\w*)(\\s*\\((?:[^()]|(?2))*\\))?", 0, 0, NULL);
    Expansion x = {ast, functions, entries, &ast->manifest->scenes, .placeholders = placeholders};
    /* The latest pattern comes first, since the first to give a value wins. */
    g_autoptr(GSList) patterns = NULL;
    for (SceneEntry *entry; (entry = *x.tail);) {
        if (is_pattern(entry->name.text, all)) {
            patterns = g_slist_prepend(patterns, entry);
            *x.tail = entry->next;
            continue;
        }
        x.scene = entry->name.text;
        entry->when = filled(&x, entry->when);
        entry->weight = filled(&x, entry->weight);
        report_missing_functions(&x, entry);
        g_hash_table_insert(entries, text_fold(entry->name.text), entry);
        x.tail = &entry->next;
    }
    x.is_pattern = true;
    for (const GSList *at = patterns; at; at = at->next) apply_pattern(&x, at->data, all);
    if (ast->manifest->host.once.text) apply_once(&x, all, scenes ? scenes->len : 0);
}

/* `start` is then only the first scene, and leaves the deck as it is. */
static void start_by_hook(Ast *ast) {
    Word **last = &ast->manifest->start_hooks;
    while (*last) last = &(*last)->next;
    *last = ARENA_NEW(ast->arena, Word);
    (*last)->word = ast->manifest->start;
    ast->manifest->start = (Snippet){0};
}

void picking_declare(Ast *ast) {
    const HostEntry *host = &ast->manifest->host;
    picking_expand_scenes(ast, NULL, NULL);
    bool has_deck = false;
    for (const Script *script = ast->scripts; script; script = script->next)
        has_deck |= script->role == ROLE_ENTRY || script->in_deck;
    if (host->next.text && !has_deck && !ast->turns) ast->turns = TURNS_WITHOUT_A_DECK;
    if (host->next.text && ast->manifest->start.text) start_by_hook(ast);
    if (!host->hand.text) return;
    if (ast->runs_by_choices) {
        diagnose_error(ast->diagnostics, host->hand.place, "a hand needs a deck to be dealt from");
        diagnose_hint(ast->diagnostics, "list the deck under `scenes:`");
    }
    ast->hand = ast_script(ast, "(hand)", ROLE_HIDDEN, host->hand.place);
    ast->hand->noun = "hand";
    ast->hand->has_own_code = ast->hand->reach_is_checked = true;
}
