/* Any name is a valid variable in OSL, so a slip of the finger would quietly read as 0. These
 * checks say so, and guess what was meant. */
#include "scenes/compiler/misspellings.h"

#include "model/util/text.h"
#include "scenes/compiler/builtins.h"
#include "scenes/manifest/worlds.h"

#include <string.h>

/* A built-in world that the game does not extend, read only for the names that it defines. */
typedef struct OtherWorld {
    Sources *sources;
    const Manifest *manifest;
    struct OtherWorld *next;
} OtherWorld;

/* plot1 and plot2 are near each other on purpose. */
static bool differ_only_in_digits(const char *a, const char *b) {
    for (;; a++, b++) {
        while (g_ascii_isdigit(*a)) a++;
        while (g_ascii_isdigit(*b)) b++;
        if (g_ascii_tolower(*a) != g_ascii_tolower(*b)) return false;
        if (!*a) return true;
    }
}

static void offer(Spelling *spelling, const char *candidate) {
    if (!differ_only_in_digits(spelling->word, candidate)) spelling_offer(spelling, candidate);
}

const char *misspellings_nearest_name(Compiler *c, const char *word, bool callable) {
    if (c->suggestions_left-- <= 0) return NULL;
    Spelling spelling = spelling_of(word);
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *known = c->symbols.definitions->pdata[i];
        bool can_call = known->kind == NAME_FORMULA || known->assumed;
        if (can_call || (!callable && known->kind != NAME_ASSUMPTION))
            offer(&spelling, known->name.text);
    }
    for (const Builtin *const *table = BUILTIN_TABLES; callable && *table; table++)
        for (const Builtin *builtin = *table; builtin->name; builtin++)
            offer(&spelling, builtin->name);
    for (guint i = 0; !callable && i < c->symbols.scripts->len; i++)
        offer(&spelling, ((ScriptInfo *)c->symbols.scripts->pdata[i])->tree->name.text);
    if (!callable) offer(&spelling, "ThisScene");
    return spelling.best;
}

const char *misspellings_nearest_field(Compiler *c, const char *word) {
    if (c->suggestions_left-- <= 0) return NULL;
    Spelling spelling = spelling_of(word);
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        const Field *field = c->symbols.field_list->pdata[i];
        if (field_is_known(field)) offer(&spelling, field->name.text);
    }
    return spelling.best;
}

static const Manifest *other_world(Compiler *c, const char *name) {
    for (const OtherWorld *known = c->other_worlds; known; known = known->next)
        if (g_str_equal(known->manifest->world, name)) return known->manifest;
    g_autoptr(Options) options = options_new();
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    OtherWorld *world = ARENA_NEW(c->arena, OtherWorld);
    world->sources = sources_new();
    world->manifest = manifest_read(world->sources, options, name, c->arena, ignored);
    world->next = c->other_worlds;
    c->other_worlds = world;
    return world->manifest;
}

void misspellings_clear(Compiler *c) {
    for (OtherWorld *world = c->other_worlds; world; world = world->next)
        sources_free(world->sources);
}

/* The key may go on with a function's arguments. */
static bool key_names(const char *key, const char *name) {
    size_t length = strlen(name);
    return key && g_ascii_strncasecmp(key, name, length) == 0 && strchr("( ", key[length]);
}

static bool world_defines(const Manifest *world, Name name) {
    for (const Entry *list = world->lists; list; list = list->next)
        if (key_names(list->name.text, name.key)) return true;
    for (const FunctionEntry *function = world->functions; function; function = function->next)
        if (key_names(function->signature.text, name.key)) return true;
    for (const KindEntry *kind = world->kinds; kind; kind = kind->next)
        if (key_names(kind->list.text, name.key)) return true;
    for (const Entry *pattern = world->patterns; pattern; pattern = pattern->next) {
        g_autofree char *folded = text_fold(pattern->name.text);
        g_auto(GStrv) around = g_strsplit(folded, "<trait>", 2);
        g_autofree char *glob = g_strjoinv("?*", around);
        if (g_pattern_match_simple(glob, name.key)) return true;
    }
    return false;
}

bool misspellings_report_world_name(Compiler *c, Name name) {
    for (const BuiltInWorld *world = WORLDS; world->name; world++) {
        if (g_strcmp0(c->manifest->world, world->name) == 0 ||
            !world_defines(other_world(c, world->name), name))
            continue;
        diagnose_error(c->diagnostics, name.place,
                       "\"%s\" belongs to the %s world, which this game does not use", name.text,
                       world->name);
        diagnose_hint(c->diagnostics, "add \"extends: %s\" to game.yaml, or define it there",
                      world->name);
        return true;
    }
    return false;
}

void misspellings_report_unassigned(Compiler *c, Name name) {
    if (g_str_equal(name.key, "it")) {
        diagnose_error(c->diagnostics, name.place, "\"it\" stands for nothing here");
        diagnose_hint(c->diagnostics, "use it in a list function, as in Filter(list, it.age > 50)");
        return;
    }
    if (compiler_in_world(c, name.place) || misspellings_report_world_name(c, name)) return;
    const char *meant = misspellings_nearest_name(c, name.text, false);
    if (c->at.scope.advising) {
        /* Advice may name any god or temper, so only a near miss is worth a word. */
        if (!meant) meant = misspellings_nearest_field(c, name.text);
        if (!meant) return;
    }
    diagnose_warning(c->diagnostics, name.place, "nothing assigns \"%s\", so it is always 0",
                     name.text);
    const Field *field = symbols_find_field(&c->symbols, name.key);
    if (field && (field->started || (!meant && field->assigned)))
        meant = arena_printf(c->arena, ".%s", field->name.text);
    diagnose_suggest(c->diagnostics, meant);
}

static void report_if_near(Compiler *c, Name name, const char *meant, const char *problem) {
    if (!meant || compiler_in_world(c, name.place)) return;
    diagnose_warning(c->diagnostics, name.place, "\"%s\" %s", name.text, problem);
    diagnose_suggest(c->diagnostics, meant);
}

/* Whether the game makes use of the field with a leading dot. */
static bool is_players(const Field *field) {
    return field->started || (field->read && field->scalars &&
                              g_hash_table_contains(field->scalars, GINT_TO_POINTER(PLAYER_ROW)));
}

void misspellings_report_unread(Compiler *c) {
    static const char unread[] = "is assigned but never read";
    for (guint i = 0; i < c->symbols.definitions->len; i++) {
        const Definition *named = c->symbols.definitions->pdata[i];
        if (named->kind == NAME_THING && !misspellings_report_world_name(c, named->name))
            report_if_near(c, named->name, misspellings_nearest_name(c, named->name.text, false),
                           "is never assigned, so it is taken for a thing of its own");
        if (named->kind != NAME_VARIABLE || named->read || named->declared) continue;
        const Field *dotted = symbols_find_field(&c->symbols, named->name.key);
        if (dotted && is_players(dotted) && !key_is_letter(named->name.key)) {
            report_if_near(c, named->name, arena_printf(c->arena, ".%s", dotted->name.text),
                           unread);
            continue;
        }
        const char *meant = misspellings_nearest_name(c, named->name.text, false);
        const Definition *other =
            meant ? symbols_find(&c->symbols, compiler_name(c, (Snippet){meant, NOWHERE})) : NULL;
        if (other && (other->read || other->declared))
            report_if_near(c, named->name, meant, unread);
    }
    for (guint i = 0; i < c->symbols.field_list->len; i++) {
        const Field *field = c->symbols.field_list->pdata[i];
        if (!field->assigned || field->read || field->declared || field->started) continue;
        const Definition *bare = symbols_find(&c->symbols, field->name);
        if (bare && bare->kind == NAME_VARIABLE && (bare->read || bare->declared)) {
            Name dotted = field->name;
            dotted.text = arena_printf(c->arena, ".%s", dotted.text);
            report_if_near(c, dotted, bare->name.text, unread);
            continue;
        }
        const char *meant = misspellings_nearest_field(c, field->name.text);
        const Field *other =
            meant ? symbols_find_field(&c->symbols, compiler_name(c, (Snippet){meant, NOWHERE}).key)
                  : NULL;
        if (other && (other->read || other->declared || other->started))
            report_if_near(c, field->name, meant, unread);
    }
}

static bool mentions(const char *text, const char *key) {
    g_autofree char *folded = text_fold(text);
    for (const char *at = strstr(folded, key); at; at = strstr(at + 1, key)) {
        char after = at[strlen(key)];
        if (!g_ascii_isalnum(after) && after != '_') return true;
    }
    return false;
}

/* Symbols come from scripts, traits, seasons, list items and strings, so the text is searched. */
void misspellings_check_symbol(Compiler *c, Name symbol) {
    for (guint i = 0; i < c->options->set->len; i++)
        if (mentions(c->options->set->pdata[i], symbol.key)) return;
    for (int32_t file = 0; file < sources_count(c->sources); file++) {
        const Source *source = sources_at(c->sources, file);
        if (source->kind <= SOURCE_WORLD && mentions(source->text, symbol.key)) return;
    }
    diagnose_warning(c->diagnostics, symbol.place, "the game has nothing named '%s", symbol.text);
}

static bool is_new_track(const Options *options, const Source *source) {
    for (guint i = options->stored_track_count; i < options->track->len; i++)
        if (g_str_equal(source->text, options->track->pdata[i])) return true;
    return false;
}

/* A script may be unfinished, but a slip in a question would be answered as if it were meant. */
void misspellings_make_errors(Compiler *c) {
    for (int32_t file = 0; file < sources_count(c->sources); file++) {
        const Source *source = sources_at(c->sources, file);
        if (source->kind == SOURCE_ARGUMENT &&
            (!c->options->were_stored || is_new_track(c->options, source)))
            diagnostics_harden(c->diagnostics, 0, file);
    }
}
