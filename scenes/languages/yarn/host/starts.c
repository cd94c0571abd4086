/* Chooses where a Yarn game's conversations start: at the manifest's start, in its deck, at
 * `Start`, or in a deck of the nodes that nothing jumps to. It names the nodes that these cannot
 * lead to. */
#include "model/util/line_set.h"
#include "model/util/text.h"
#include "scenes/ast/picking.h"
#include "scenes/languages/yarn/host/titles.h"
#include "scenes/languages/yarn/lower/lower.h"

#include <string.h>

enum { MOST_NAMED = 12 };

typedef struct {
    YarnLowering *y;
    Ast *ast;
    YarnTitles *titles;
    GHashTable *by_key; /* the first title of each folded name */
    int cards;          /* counting each member of a group */
    bool is_dealt;      /* from a deck, even if that has one card */
} Starts;

/* Letter case matters only where two titles differ in nothing else. */
static YarnTitle *title_named(const Starts *s, const char *name) {
    YarnTitle *exact = g_hash_table_lookup(s->titles->by_text, name);
    g_autofree char *key = text_fold(name);
    return exact ? exact : g_hash_table_lookup(s->by_key, key);
}

static Place place_of(const YarnTitle *title) {
    return ((const YarnNode *)title->nodes->pdata[0])->place;
}

static void make_entry(Starts *s, YarnTitle *title) {
    Script *script = yarn_script_of(s->y, title->text);
    if (!script || script->role == ROLE_ENTRY) return;
    script->role = ROLE_ENTRY;
    s->cards += (int)title->nodes->len;
    yarn_title_reach(title);
}

/* `host.once` gives an entry to every scene, which lists none of them. */
static bool lists_scene(const Ast *ast, const SceneEntry *entry) {
    Snippet once = ast->manifest->host.once;
    Place place = entry->name.place;
    bool is_onces = once.text && place.file == once.place.file && place.line == once.place.line &&
                    place.column == once.place.column;
    return !is_onces && entry->in_deck != STATED_NO;
}

/* The group, if the name is that of a member, as Inn#2 or Inn.rain. */
static const YarnTitle *group_of(const Starts *s, const char *name) {
    if (title_named(s, name) || strpbrk(name, "*?")) return NULL;
    g_autofree char *stem = g_strndup(name, strcspn(name, ".#"));
    const YarnTitle *group = title_named(s, stem);
    return group && ((const YarnNode *)group->nodes->pdata[0])->when ? group : NULL;
}

/* Only its group can pick a member, so a wildcard passes over members and a name is an error. */
static void refuse_members(const Starts *s) {
    for (const SceneEntry *entry = s->ast->manifest->scenes; entry; entry = entry->next) {
        const YarnTitle *group = group_of(s, entry->name.text);
        if (!group) continue;
        diagnose_error(s->ast->diagnostics, entry->name.place,
                       "a member of a group cannot be dealt by itself");
        diagnose_hint(s->ast->diagnostics, "list its group, \"%s\"", group->text);
    }
}

static void deal_listed(Starts *s) {
    refuse_members(s);
    picking_expand_scenes(s->ast, NULL, NULL);
    for (SceneEntry *entry = s->ast->manifest->scenes; entry; entry = entry->next) {
        YarnTitle *title = title_named(s, entry->name.text);
        if (group_of(s, entry->name.text)) entry->in_deck = UNSTATED;
        if (!title || !lists_scene(s->ast, entry)) continue;
        s->is_dealt = true;
        if (!s->ast->manifest->start.text || s->ast->manifest->host.next.text) make_entry(s, title);
    }
}

/* Nodes that lead only to one another are entered at the first of them. */
static void deal_unled(Starts *s) {
    for (int pass = 0; pass < 2; pass++)
        for (guint i = 0; i < s->titles->all->len; i++) {
            YarnTitle *title = s->titles->all->pdata[i];
            bool is_entry = pass ? !title->is_reached && title->leads_to->len : !title->is_led_to;
            if (is_entry && title->has_content) make_entry(s, title);
        }
    s->is_dealt = s->cards > 1;
    if (s->is_dealt)
        diagnose_note(s->ast->diagnostics,
                      "No node is titled " YARN_USUAL_START
                      ", so each turn starts at one of those that nothing jumps to.");
}

static void choose_entries(Starts *s) {
    Manifest *manifest = s->ast->manifest;
    YarnTitle *bare = g_hash_table_lookup(s->titles->by_text, YARN_USUAL_START);
    YarnTitle *usual = bare && bare->has_content ? bare : NULL;
    deal_listed(s);
    if (!manifest->start.text && !s->is_dealt && usual && manifest->host.next.text)
        manifest->start = (Snippet){usual->text, place_of(usual)};
    if (manifest->start.text) {
        YarnTitle *given = title_named(s, manifest->start.text);
        if (given && manifest->host.next.text)
            yarn_title_reach(given);
        else if (given)
            make_entry(s, given);
        s->is_dealt = false;
    } else if (!s->is_dealt && usual) {
        make_entry(s, usual);
    } else if (!s->is_dealt && !manifest->host.next.text) {
        deal_unled(s);
        if (!s->cards && bare) make_entry(s, bare);
    }
}

static void reach_hooks(const Starts *s, const Word *hook) {
    for (; hook; hook = hook->next) {
        YarnTitle *title = title_named(s, hook->word.text);
        if (title) yarn_title_reach(title);
    }
}

/* Whether something other than a jump or a detour can start any node. */
static bool host_may_lead_anywhere(const Ast *ast) {
    for (const Script *script = ast->scripts; script; script = script->next)
        if (script->role == ROLE_BY_NAME) return true;
    return ast->effects_lead || ast->manifest->host.next.text;
}

/* One warning names them all, so the shared check of each scene is turned off for them. */
static void report_unreached(const Starts *s) {
    Ast *ast = s->ast;
    g_autoptr(GHashTable) lines = line_set_new();
    g_autoptr(GString) names = g_string_new(NULL);
    const YarnTitle *first = NULL;
    int count = 0;
    for (guint i = 0; i < s->titles->all->len; i++) {
        const YarnTitle *title = s->titles->all->pdata[i];
        if (title->is_reached) continue;
        for (guint j = 0; j < title->nodes->len; j++)
            g_hash_table_add(lines, line_set_key(((YarnNode *)title->nodes->pdata[j])->place));
        if (!title->has_content) continue;
        if (!first) first = title;
        if (++count <= MOST_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", title->text);
    }
    for (Script *script = ast->scripts; script; script = script->next)
        script->reach_is_checked |= g_hash_table_contains(lines, line_set_key(script->name.place));
    if (!first || !s->cards || ast->options->start || host_may_lead_anywhere(ast)) return;
    if (count > MOST_NAMED) g_string_append_printf(names, " and %d more", count - MOST_NAMED);
    const char *start = ast->manifest->start.text ? ast->manifest->start.text : YARN_USUAL_START;
    diagnose_warning(ast->diagnostics, place_of(first), "%s cannot lead to %d node%s: %s",
                     s->is_dealt ? "the deck" : start, count, plural(count), names->str);
    diagnose_hint(ast->diagnostics, "if your game starts conversations there, list them under "
                                    "`scenes:` in game.yaml; `check --draft` writes the list");
}

/* A node that only declares, and that nothing leads to, is no scene for players to miss. */
static void hide_declarations(const Starts *s) {
    for (guint i = 0; i < s->titles->all->len; i++) {
        const YarnTitle *title = s->titles->all->pdata[i];
        Script *script = yarn_script_of(s->y, title->text);
        if (!script || title->has_content || title->is_reached || title->is_led_to) continue;
        script->kind = SCRIPT_CODE;
        script->role = ROLE_HIDDEN;
    }
}

/* A game of one conversation is timed by its choices, and is over when the conversation is. */
static void settle_length(const Starts *s) {
    Ast *ast = s->ast;
    const Manifest *manifest = ast->manifest;
    if (manifest->turns_low.text || manifest->years_low.text || manifest->host.next.text) return;
    if (s->is_dealt && s->cards > 1) ast->turns = 2 * s->cards;
    if (s->is_dealt || !s->cards || manifest->year_hooks) return;
    for (const Script *script = ast->scripts; script; script = script->next)
        if (script->in_deck && !manifest->start.text) return;
    ast->runs_by_choices = true;
    StmtList last = {0};
    tree_end(ast, &last, "end of dialogue", NOWHERE);
    ast_script(ast, "(end of dialogue)", ROLE_TURN_END, NOWHERE)->setup = last.first;
}

void yarn_host_finish(YarnLowering *y) {
    g_autoptr(YarnTitles) titles = yarn_titles_new(y->ast, y->project);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Starts s = {.y = y, .ast = y->ast, .titles = titles, .by_key = by_key};
    for (guint i = titles->all->len; i-- > 0;) {
        YarnTitle *title = titles->all->pdata[i];
        Script *script = yarn_script_of(y, title->text);
        if (script) script->tags = title->tags;
        g_hash_table_insert(by_key, text_fold(title->text), title);
    }
    choose_entries(&s);
    reach_hooks(&s, y->ast->manifest->start_hooks);
    reach_hooks(&s, y->ast->manifest->season_hooks);
    reach_hooks(&s, y->ast->manifest->year_hooks);
    report_unreached(&s);
    hide_declarations(&s);
    settle_length(&s);
}
