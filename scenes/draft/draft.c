/* Writes a draft manifest from a survey of the story. What the story proves is written as YAML, and
 * what only the designer can know is written as a comment, ready to be filled in. */
#include "scenes/draft/draft.h"

#include "model/util/text.h"
#include "scenes/draft/deck.h"
#include "scenes/languages/language.h"

#include <string.h>

#define EACH(Type, one, array)                                                                     \
    for (guint each = 0; each < (array)->len; each++)                                              \
        for (const Type *one = &g_array_index(array, Type, each); (one); (one) = NULL)

/* A story can have a different tag on every line. */
enum { MOST_TAGS = 20 };

static void write_guess(GString *out, const char *indent, const char *key, const char *value) {
    g_string_append_printf(out, "%s# ", indent);
    draft_append_name(out, key);
    g_string_append_printf(out, ": %s\n", value);
}

static void write_section(GString *out, const char *heading, const GString *body) {
    if (body->len) g_string_append_printf(out, "%s\n%s", heading, body->str);
}

/* A string keeps its double quotes only inside YAML's single ones. */
static const char *guessed_value(Arena *arena, const char *value, const char *per) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (*value == '"' && strchr(value, '\''))
        text_append_quoted(text, value);
    else
        g_string_printf(text, *value == '"' ? "'%s'" : "%s", value);
    return arena_printf(arena, "{value: %s, per: %s}", text->str, per);
}

static void write_assumptions(GString *out, const HostSurvey *survey, Arena *arena) {
    g_autoptr(GString) unset = g_string_new(NULL);
    g_autoptr(GString) answers = g_string_new(NULL);
    EACH(SurveyedVariable, variable, survey->variables) {
        if (!variable->is_read || variable->is_set) continue;
        const char *start = variable->start ? variable->start : "...";
        write_guess(unset, "  ", variable->name,
                    variable->is_truth ? "{chance: 0.5, per: turn}"
                                       : guessed_value(arena, start, "turn"));
    }
    EACH(SurveyedCall, call, survey->calls) {
        if (call->needs_answer)
            write_guess(answers, "  ", call->name,
                        call->is_test
                            ? "{chance: 0.5, per: read}"
                            : guessed_value(arena, call->usual ? call->usual : "0..1", "read"));
    }
    if (unset->len || answers->len) g_string_append(out, "assumptions:\n");
    write_section(out, "  # The story reads these and never sets them. Does the host?", unset);
    write_section(out, "  # The story uses what the host answers to these.", answers);
}

static void write_calls(GString *out, const HostSurvey *survey) {
    EACH(SurveyedCall, call, survey->calls) {
        g_autoptr(GString) key = g_string_new(call->name);
        for (int i = 0; i < call->argument_count; i++)
            g_string_append_printf(key, "%sarg%d", i ? ", " : "(", i + 1);
        if (call->argument_count) g_string_append_c(key, ')');
        write_guess(out, "    ", key->str, "{}");
    }
}

static void write_tags(GString *out, const HostSurvey *survey, Arena *arena) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < survey->tags->len; i++) {
        const char *tag = survey->tags->pdata[i];
        tag += strspn(tag, " \t");
        size_t length = strcspn(tag, ":= \t");
        const char *word = arena_strndup(arena, tag, length);
        if (!length || g_strv_contains((const char *[]){"line", "title", "once", NULL}, word))
            continue;
        if (!g_hash_table_add(seen, text_fold(word)) || g_hash_table_size(seen) > MOST_TAGS)
            continue;
        bool has_value = tag[length] == ':' || tag[length + strspn(tag + length, " \t")];
        write_guess(out, "    ", arena_printf(arena, "#%s%s", word, has_value ? ": value" : ""),
                    "{}");
    }
    if (g_hash_table_size(seen) > MOST_TAGS)
        g_string_append_printf(out, "    # And %u more.\n", g_hash_table_size(seen) - MOST_TAGS);
}

static void write_host(GString *out, const HostSurvey *survey, DraftDeck deck, Arena *arena) {
    g_autoptr(GString) host = g_string_new(deck.has_once ? "  once: \"#once\"\n" : "");
    EACH(SurveyedVariable, variable, survey->variables) {
        if (!variable->holds_scene || variable->is_read) continue;
        g_string_append(host, "  # next: ");
        draft_append_name(host, variable->name);
        g_string_append(host, "  # It holds a scene, and the story never reads it.\n");
    }
    g_autoptr(GString) calls = g_string_new(NULL);
    g_autoptr(GString) tags = g_string_new(NULL);
    g_autoptr(GString) effects = g_string_new(NULL);
    write_calls(calls, survey);
    write_tags(tags, survey, arena);
    write_section(effects, "    # Calls. Where the host acts on one, put its effect for the {}.",
                  calls);
    write_section(effects, "    # Tags. Most need no effect.", tags);
    if (deck.ends_game)
        g_string_append(effects, "    # If the host plays on after the story's end:\n"
                                 "    # \"-> END\": {}\n");
    write_section(host, "  on:", effects);
    write_section(out, "host:", host);
}

static bool describes_host(const Manifest *manifest) {
    return manifest->scenes || manifest->start.text || manifest->host.next.text ||
           manifest->host.on || manifest->start_hooks || manifest->season_hooks ||
           manifest->year_hooks;
}

static char *draft_from(Ast *ast, bool is_asked_for) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(SurveyedPart));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(SurveyedLink));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(SurveyedCall));
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(SurveyedVariable));
    g_autoptr(GPtrArray) tags = g_ptr_array_new();
    HostSurvey survey = {
        .parts = parts, .links = links, .calls = calls, .variables = variables, .tags = tags};
    if (!languages_survey(ast, &survey) && !is_asked_for) return NULL;
    if (!parts->len) return g_strdup("# There is no draft for this game's language.\n");
    g_autoptr(GString) body = g_string_new(NULL);
    DraftDeck deck = draft_deck(body, &survey, ast->arena);
    if (!is_asked_for &&
        (survey.deals_itself || deck.cards < 2 || deck.unreached * 2 < deck.scenes))
        return NULL;
    if (deck.cards && survey.has_opening)
        g_string_append_printf(body, "%shooks: {start: [\"%s\"]}  # Plays the opening first%s.\n",
                               deck.opening_ends_game ? "# " : "", deck.opening,
                               deck.opening_ends_game ? ", which can end the game" : "");
    if (deck.cards)
        g_string_append_printf(body, "# calendar: {turns: %d}  # How long is a game?\n",
                               deck.cards);
    write_assumptions(body, &survey, ast->arena);
    write_host(body, &survey, deck, ast->arena);
    if (survey.deals_itself) return g_strdup_printf("# A draft of game.yaml.\n%s", body->str);
    return g_strdup_printf(
        "# A draft of game.yaml. By itself the story reaches %d of its %d main scenes.\n%s",
        deck.scenes - deck.unreached, deck.scenes, body->str);
}

char *draft_manifest(Sources *sources, const Options *options, bool is_asked_for) {
    g_autoptr(Diagnostics) said_already = diagnostics_new();
    Arena *arena = arena_new();
    Manifest *manifest =
        manifest_read(sources, options, languages_world(sources), arena, said_already);
    Ast *ast = ast_new(sources, options, manifest, arena, said_already);
    char *draft = is_asked_for || !describes_host(manifest) ? draft_from(ast, is_asked_for) : NULL;
    ast_free(ast);
    arena_free(arena);
    return draft;
}
