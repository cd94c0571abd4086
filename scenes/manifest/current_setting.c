/* Looks a setting up by name, in the manifest and among what the game's readers declare, to find
 * its present value and how a manifest would give it another. */
#include "scenes/manifest/current_setting.h"

#include "model/util/text.h"
#include "scenes/languages/language.h"
#include "scenes/manifest/manifest.h"

#include <math.h>
#include <string.h>

static bool same_name(const char *one, const char *other) {
    g_autofree char *folded = text_fold(one), *other_folded = text_fold(other);
    return g_str_equal(osl_without_player(folded), osl_without_player(other_folded));
}

/* The rest of a name that starts with this section and a dot; otherwise all of it. */
static const char *past(const char *name, const char *section) {
    size_t length = strlen(section);
    return g_ascii_strncasecmp(name, section, length) == 0 && name[length] == '.'
               ? name + length + 1
               : name;
}

static bool find_entry(CurrentSetting *standing, const Entry *entry, const char *section,
                       const char *name) {
    while (entry && !same_name(entry->name.text, name)) entry = entry->next;
    if (entry) *standing = (CurrentSetting){{section, entry->name.text}, .text = entry->value.text};
    return entry;
}

/* In a manifest a bare number would turn a chance into a value, so its form is spelt out. */
static bool find_assumption(CurrentSetting *standing, const AssumptionEntry *entry,
                            const char *name) {
    static const char *const PERS[] = {NULL, "turn", "read"};
    for (; entry; entry = entry->next) {
        const char *form = entry->chance.text ? "chance" : entry->trait.text ? "trait" : "value";
        g_autofree char *bare = assumption_key(entry->name.text);
        g_autofree char *asked = assumption_key(name);
        g_autofree char *full = g_strconcat(entry->name.text, ".", form, NULL);
        if (!g_str_equal(bare, asked) && !same_name(full, name)) continue;
        const char *text = entry->chance.text ? entry->chance.text : entry->trait.text;
        *standing = (CurrentSetting){{"assumptions", entry->name.text, form},
                                     .text = text ? text : entry->value.text,
                                     .per = PERS[entry->per]};
        return true;
    }
    return false;
}

/* NULL where it is not a number or in OSL, and so cannot be written in a manifest. */
static const char *own_weight(const char *scene, const Ast *ast) {
    for (const Script *one = ast->scripts; one; one = one->next) {
        if (!same_name(one->name.text, scene)) continue;
        const Expr *weight = one->weight;
        if (!weight) return "1";
        if (one->role == ROLE_BY_NAME)
            return arena_strndup(ast->arena, weight->source, (size_t)weight->source_length);
        return weight->kind == EXPR_NUMBER ? arena_printf(ast->arena, "%g", weight->number) : NULL;
    }
    return NULL;
}

static bool find_weight(CurrentSetting *standing, const SceneEntry *entry, const char *name,
                        const Ast *ast) {
    g_auto(GStrv) parts = g_regex_split_simple("^(?|weight\\.\\s*(.+)|scenes\\.(.+)\\.weight)$",
                                               name, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) < 2) return false;
    const char *scene = arena_strdup(ast->arena, parts[1]);
    while (entry && !same_name(entry->name.text, scene)) entry = entry->next;
    *standing = (CurrentSetting){{"scenes", entry ? entry->name.text : scene, "weight"},
                                 .text = entry && entry->weight.text ? entry->weight.text
                                                                     : own_weight(scene, ast),
                                 .is_weight = true};
    return true;
}

static bool find_key(CurrentSetting *standing, const Manifest *manifest, const char *name,
                     Arena *arena) {
    if (!g_regex_match_simple("^(calendar|deck|tags|kinds|test|assumptions|functions)\\.", name,
                              G_REGEX_CASELESS, 0))
        return false;
    g_auto(GStrv) keys = g_strsplit(name, ".", MOST_STANDING_KEYS);
    for (int i = 0; keys[i]; i++)
        standing->keys[i] = arena_strdup(arena, i ? g_strstrip(keys[i]) : keys[i]);
    const char *draws = manifest->draws_per_season.text;
    const char *const known[][2] = {
        {"calendar.years", manifest->years_low.text},
        {"calendar.turns", manifest->turns_low.text},
        {"deck.draws_per_season", draws ? draws : "1"},
        {"deck.draws_per_turn", draws ? draws : "1"},
        {"deck.cooldown_years", manifest->cooldown_years.text},
        {"deck.cooldown_turns", manifest->cooldown_turns.text},
        {"deck.turns_per_delay", manifest->turns_per_delay.text},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (same_name(known[i][0], name)) standing->text = known[i][1];
    if (past(name, "tags") != name)
        find_entry(standing, manifest->tags, "tags", past(name, "tags"));
    return true;
}

/* Letter case matters only where two names differ in nothing else. */
static const Variable *find_declared(const Ast *ast, const char *name) {
    const Variable *found = ast_find_variable(ast, name);
    for (const Variable *one = ast->variables; one && !found; one = one->next)
        if (same_name(one->name.text, name)) found = one;
    for (const Variable *one = ast->constants; one && !found; one = one->next)
        if (same_name(one->name.text, name)) found = one;
    return found;
}

/* Finds `NAME = VALUE` on the line that declares it. */
static void find_line(CurrentSetting *standing, const Variable *declared, const Ast *ast) {
    Place place = declared->name.place;
    g_autofree char *line = place.file >= 0 ? sources_line(ast->sources, place) : NULL;
    g_autofree char *name = g_regex_escape_string(declared->name.text, -1);
    g_autofree char *pattern = g_strdup_printf("^(.*?\\b%s\\h*=\\h*)-?[\\w.]+(.*)$", name);
    g_auto(GStrv) parts = line ? g_regex_split_simple(pattern, line, 0, 0) : NULL;
    if (!parts || g_strv_length(parts) < 3) return;
    standing->file = arena_strdup(ast->arena, sources_at(ast->sources, place.file)->path);
    standing->line = place.line;
    standing->before = arena_strdup(ast->arena, g_strchug(parts[1]));
    standing->after = arena_strdup(ast->arena, parts[2]);
    standing->needs_point = declared->is_fractional;
}

static void take_declaration(CurrentSetting *standing, const Variable *declared, const Ast *ast) {
    const char *own = declared->own_start;
    if (own) standing->is_whole = !declared->is_fractional;
    if (!own && (!declared->start || declared->start->kind == EXPR_NUMBER)) {
        double number = declared->start ? declared->start->number : 0;
        own = arena_printf(ast->arena, "%.15g", number);
        standing->is_whole =
            number == floor(number) && !(standing->text && strchr(standing->text, '.'));
    }
    if (standing->text) return;
    standing->text = own;
    if (declared->own_start) find_line(standing, declared, ast);
}

CurrentSetting current_setting_of(const char *name, Sources *sources, const Options *options,
                                  Arena *arena) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    Manifest *manifest = manifest_read(sources, options, languages_world(sources), arena, unheard);
    Ast *ast = ast_new(sources, options, manifest, arena, unheard);
    CurrentSetting standing = {0};
    /* A reader may take a starting value out of the manifest. */
    bool is_given =
        find_entry(&standing, manifest->params, "params", past(name, "params")) ||
        find_entry(&standing, manifest->variables, "variables", past(name, "variables"));
    languages_read(ast);
    if (!is_given &&
        !find_assumption(&standing, manifest->assumptions, past(name, "assumptions")) &&
        !find_weight(&standing, manifest->scenes, name, ast) &&
        !find_key(&standing, manifest, name, arena))
        standing = (CurrentSetting){.keys = {"variables", past(name, "variables")}};
    const Variable *declared = g_str_equal(standing.keys[0], "variables")
                                   ? find_declared(ast, past(name, "variables"))
                                   : NULL;
    if (declared) take_declaration(&standing, declared, ast);
    if (sources_find(sources, "game.yaml") < 0) standing.world = languages_world(sources);
    ast_free(ast);
    char *end = NULL;
    standing.number = standing.text ? g_ascii_strtod(standing.text, &end) : NAN;
    if (end == standing.text || *end || !isfinite(standing.number)) standing.number = NAN;
    return standing;
}
