/* Lists the groups, arrays and attributes of format 1, as patterns for their paths. */
#include "analysis/file/format1.h"

#define OWN "(/personas/[0-9]+)?"
#define ITEMS "(scenes|responses|passages|tests|assumptions|rules)"
#define MEASURES "/batch/measures(_[0-9]+)?"
#define CELLS                                                                                      \
    "group|cell|sum_word|squares_word|cell_(games|sum|squares|least|most|bins)|bin(_value|_games)" \
    "?"

static const char GROUPS[] =
    "/|/(batch|endings|games|later_games|personas|reliance|sources|grid|ranking)|/personas/"
    "[0-9]+|" MEASURES "|" OWN "/(" ITEMS "|outcomes|tally|tracked(/end)?)";

static const char ATTRIBUTES[] =
    "/(format|format_version|complete|sagasim_version|random_scheme|seed|game_count|chooser|options"
    "|content_digest|digest|name|length|seasons|test_formula|game|design)"
    "|/batch/(shard|shards|games_planned|next_look|measure_count|measured)"
    "|/rules/chooser_digest|/tracked/point_(unit|count|stride)|" OWN "/tally/passed_over";

static const char ARRAYS[] = OWN
    "/" ITEMS
    "/(scene|response|passage|test|assumption|rule|name|id|kind|text|label|value|file|line"
    "|scene_index|parent|flags|words|counter|tags|runs|offered|chosen|reads|tried|won|matched"
    "|set_aside|triggers_dropped|games_(seen|offered|chosen|tried|won|read|matched)|p_seen|p_"
    "chosen|share|win_rate)"
    "|" OWN "/outcomes/(outcome|group|name|scene|file|line|kind|first_game|group_games|games|share)"
    "|" OWN
    "/tally/(counter|scene|games|choices|count_times|count_games|first_(years|game)|gap_turns"
    "|games_repeated|earliest_year|shortest_gap|step(_samples|_seen|_seen_squares|_with_new)?"
    "|" CELLS ")"
    "|" OWN "/tracked(/end)?/(value|point|name|games|mean|min|max)"
    "|" MEASURES "/(" CELLS ")"
    "|/(later_)?games/(game|value|seen_byte|outcome|turns|choices|persona|final|seen)"
    "|/endings/(ending|name)|/personas/(persona|name|share)|/sources/(source|kind|name|path|text)"
    "|/reliance/(set|byte|aspect|assumptions|game_rests_on)"
    "|/(" ITEMS "|endings|tracked)/(rests_on|offer_rests_on|faults_rest_on)"
    /* The rest are a sweep's. */
    "|/(setting|measure|point|group|scale|set_(level|text|number)|broken|chooser_mark|games|value"
    "|low|high|group_sum|group_games|played)|/grid/(low|high)|/ranking/(measure|setting)";

/* Whether the whole path matches. The pattern is compiled once, and kept in `regex`. */
static bool matches(const char *path, const char *pattern, GRegex **regex) {
    if (!*regex) {
        g_autofree char *anchored = g_strconcat("^(", pattern, ")\\z", NULL);
        *regex = g_regex_new(anchored, G_REGEX_RAW, 0, NULL);
    }
    return g_regex_match(*regex, path, 0, NULL);
}

bool format1_has_group(const char *path) {
    static GRegex *regex;
    return matches(path, GROUPS, &regex);
}

bool format1_has_array(const char *path) {
    static GRegex *regex;
    return matches(path, ARRAYS, &regex);
}

bool format1_has_attribute(const char *path) {
    static GRegex *regex;
    return matches(path, ATTRIBUTES, &regex);
}

/* A game that is read otherwise than it was then gains an empty built-in file, which says so. */
char *format1_content_digest(const Sources *sources) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (int32_t file = 0; file < sources_count(sources); file++) {
        Source *source = sources_at(sources, file);
        if (source->kind != SOURCE_WORLD || *source->text) g_ptr_array_add(files, source);
    }
    return sources_digest(&(Sources){.files = files});
}

bool format1_may_differ_in_story(const Sources *sources) {
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        if (source->kind == SOURCE_GAME &&
            g_regex_match_simple("\\.ink\\z", source->name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return true;
    }
    return false;
}
