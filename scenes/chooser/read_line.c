/* Reads a chooser that is written on one line: a name, greedy:EXPR, a file or a population. */
#include "model/util/text.h"
#include "model/util/path.h"
#include "model/util/textfile.h"
#include "scenes/chooser/reader.h"
#include "scenes/manifest/worlds.h"

#include <string.h>

/* Sources' names for chooser files. A game's own files never begin so. */
#define FILE_PREFIX "chooser:"
#define PERSONA_PREFIX "persona:"

#define CHOOSER_ROW(kind, name, takes) {name, takes, CHOOSER_##kind},
static const struct {
    const char *name, *takes;
    ChooserKind kind;
} CHOOSERS[] = {EACH_CHOOSER(CHOOSER_ROW)};

static Snippet rest(ChooserReader *reader, Snippet whole, const char *start) {
    return snippet_slice(reader->arena, whole, start, start + strlen(start));
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

/* The next comma outside brackets and strings, or the end. */
static const char *next_comma(const char *at) {
    bool quoted = false;
    for (int depth = 0; *at && (*at != ',' || quoted || depth > 0); at++) {
        if (*at == '"') quoted = !quoted;
        if (!quoted) depth += (*at == '(') - (*at == ')');
    }
    return at;
}

bool reader_has_room(ChooserReader *reader, Place place) {
    if (reader->parts == LIMIT_CHOOSER_PARTS)
        diagnose_error(reader->diagnostics, place, "a chooser can have at most %d rules and parts",
                       LIMIT_CHOOSER_PARTS);
    return reader->parts++ < LIMIT_CHOOSER_PARTS;
}

ChooserPart *plan_new(ChooserReader *reader, ChooserKind kind) {
    ChooserPart *plan = ARENA_NEW(reader->arena, ChooserPart);
    plan->kind = kind;
    reader->chooser->takes_first |= kind == CHOOSER_FIRST;
    return plan;
}

const Snippet *keep_expression(ChooserReader *reader, Snippet text) {
    Word *word = ARENA_NEW(reader->arena, Word);
    word->word = text;
    word->next = reader->chooser->expressions;
    reader->chooser->expressions = word;
    return &word->word;
}

ChooserPart *plan_greedy(ChooserReader *reader, Snippet aim) {
    ChooserPart *plan = plan_new(reader, CHOOSER_GREEDY);
    plan->depth = GREEDY_TO_THE_END;
    plan->rollouts = GREEDY_WITHIN_BUDGET;
    plan->aim = keep_expression(reader, aim);
    if (*aim.text) return plan;
    diagnose_error(reader->diagnostics, aim.place, "greedy needs something to be greedy for");
    diagnose_hint(reader->diagnostics, "as in greedy:gold");
    return plan;
}

void plan_set(ChooserReader *reader, ChooserPart *greedy, const char *key, Snippet value) {
    bool is_depth = !g_ascii_strcasecmp(key, "depth");
    int least = is_depth ? 0 : 1, most = is_depth ? LIMIT_TURNS : LIMIT_ROLLOUTS;
    gint64 number = 0;
    if (g_ascii_string_to_signed(value.text, 10, least, most, &number, NULL))
        *(is_depth ? &greedy->depth : &greedy->rollouts) = (int32_t)number;
    else
        diagnose_error(reader->diagnostics, value.place, "%s must be a whole number from %d to %d",
                       key, least, most);
}

/* From just after the word "greedy". */
static const ChooserPart *read_greedy(ChooserReader *reader, Snippet text, const char *at) {
    static const char *const SETTINGS[] = {"depth", "rollouts", NULL};
    at += strspn(at, " \t");
    at += *at == ':';
    const char *end = next_comma(at);
    ChooserPart *plan = plan_greedy(reader, snippet_slice(reader->arena, text, at, end));
    while (*end) {
        at = end + 1;
        end = next_comma(at);
        const char *equals = at + strcspn(at, "=,");
        Snippet key = snippet_slice(reader->arena, text, at, equals);
        if (*equals == '=' && matches("^(depth|rollouts)$", key.text)) {
            plan_set(reader, plan, key.text, snippet_slice(reader->arena, text, equals + 1, end));
            continue;
        }
        diagnose_error(reader->diagnostics, key.place, "expected depth=N or rollouts=N");
        if (*equals == '=')
            diagnose_suggest(reader->diagnostics, spelling_nearest(key.text, SETTINGS));
    }
    return plan;
}

double read_share(ChooserReader *reader, Snippet text) {
    char *end = NULL;
    double share = g_ascii_strtod(text.text, &end);
    bool is_number = end > text.text;
    end += strspn(end, " \t");
    if (*end == '%') share /= 100;
    if (is_number && !end[*end == '%'] && share >= 0 && share <= 1) return share;
    diagnose_error(reader->diagnostics, text.place, "expected a share from 0%% to 100%%");
    diagnose_hint(reader->diagnostics, "as in 5%% or 0.05");
    return NAN;
}

bool population_begin(ChooserReader *reader, Place place) {
    if (reader->nesting) {
        diagnose_error(reader->diagnostics, place,
                       "a population cannot be part of another chooser");
        diagnose_hint(reader->diagnostics, "list all the personas in one population");
        return false;
    }
    reader->nesting++;
    return reader->chooser->is_population = true;
}

void population_add(ChooserReader *reader, Snippet name, Snippet share, const ChooserPart *plan) {
    ChooserPlan *chooser = reader->chooser;
    PersonaPlan persona = {name.text, read_share(reader, share), plan};
    if (persona.share == 0)
        diagnose_error(reader->diagnostics, share.place, "a persona's share must be above 0");
    g_autofree char *key = text_fold(name.text);
    for (int32_t i = 0; i < chooser->count; i++) {
        g_autofree char *other = text_fold(chooser->personas[i].name);
        if (g_str_equal(key, other))
            diagnose_error(reader->diagnostics, name.place, "two personas are named \"%s\"",
                           name.text);
    }
    if (chooser->count < LIMIT_PERSONAS)
        chooser->personas[chooser->count++] = persona;
    else
        diagnose_error(reader->diagnostics, name.place, "a population can have at most %d personas",
                       LIMIT_PERSONAS);
}

/* Three times 33% is near enough. */
void population_end(ChooserReader *reader, Place place) {
    ChooserPlan *chooser = reader->chooser;
    double total = 0;
    for (int32_t i = 0; i < chooser->count; i++) total += chooser->personas[i].share;
    if (fabs(total - 1) > 0.0101 && !reader->diagnostics->errors)
        diagnose_error(reader->diagnostics, place, "the shares add up to %g%%, and not to 100%%",
                       100 * total);
    for (int32_t i = 0; i < chooser->count && fabs(total - 1) > 1e-9 && total > 0; i++)
        chooser->personas[i].share /= total;
    reader->nesting--;
}

static bool starts_with_share(const char *text) { return matches("^\\s*[0-9.]+\\s*%", text); }
static bool names_file(const char *text) { return matches("\\.ya?ml$", text); }
static bool names_greedy(const char *text) { return matches("^greedy\\s*(:|$)", text); }

/* "60% advice" or "60% careful=advice". */
static void read_persona(ChooserReader *reader, Snippet text) {
    const char *after = strchr(text.text, '%') + 1;
    Snippet chooser = rest(reader, text, after), name = chooser;
    if (matches("^[\\w -]+=", chooser.text)) {
        name = snippet_slice(reader->arena, text, after, strchr(after, '='));
        chooser = rest(reader, text, strchr(after, '=') + 1);
    } else if (names_file(chooser.text)) {
        g_autofree char *path = path_from_text(chooser.text), *base = path_name(path);
        name.text = arena_strndup(reader->arena, base, (size_t)(strrchr(base, '.') - base));
    }
    population_add(reader, name, snippet_slice(reader->arena, text, text.text, after),
                   read_chooser_text(reader, chooser));
}

static void read_population(ChooserReader *reader, Snippet text) {
    if (!population_begin(reader, text.place)) return;
    for (const char *at = text.text; *at;) {
        const char *end = next_comma(at);
        while (*end && !starts_with_share(end + 1)) end = next_comma(end + 1);
        read_persona(reader, snippet_slice(reader->arena, text, at, end));
        at = end + (*end == ',');
    }
    population_end(reader, text.place);
}

static const ChooserPart *read_source(ChooserReader *reader, int32_t file, Place named_at) {
    if (reader->open_files == LIMIT_CHOOSER_FILES) {
        diagnose_error(reader->diagnostics, named_at,
                       "chooser files name one another in a circle, or more than %d deep",
                       LIMIT_CHOOSER_FILES);
        reader->parts = LIMIT_CHOOSER_PARTS + 1;
        return NULL;
    }
    YamlNode *root = yaml_read(sources_at(reader->sources, file)->text, (Place){file, 1, 1},
                               reader->arena, reader->diagnostics);
    reader->open_files++;
    const ChooserPart *plan = root ? read_chooser_node(reader, root) : NULL;
    reader->open_files--;
    return plan;
}

/* A file that another names is looked for beside that one. An option has the whole path. */
static const ChooserPart *read_file(ChooserReader *reader, Snippet text) {
    const Source *naming = sources_at(reader->sources, text.place.file);
    g_autofree char *folder = path_folder(naming->kind == SOURCE_ARGUMENT ? "" : naming->path);
    g_autofree char *written = path_from_folder(folder, text.text), *path = path_from_text(written);
    g_autofree char *name = g_strconcat(FILE_PREFIX, written, NULL);
    int32_t file = sources_find(reader->sources, name);
    if (file < 0 && naming->kind != SOURCE_ARGUMENT && path_is_on_other_share(folder, text.text)) {
        diagnose_error(reader->diagnostics, text.place, "\"%s\" " PATH_OTHER_SHARE, text.text);
        return NULL;
    }
    if (file < 0 && (reader->sources->closed || !g_file_test(path, G_FILE_TEST_EXISTS))) {
        diagnose_error(reader->diagnostics, text.place, "cannot find the chooser file \"%s\"",
                       path);
        return NULL;
    }
    if (file < 0) file = textfile_read(reader->sources, name, path, reader->diagnostics);
    if (file < 0) return NULL;
    sources_at(reader->sources, file)->kind = SOURCE_CHOOSER;
    return read_source(reader, file, text.place);
}

/* NULL if the file is no persona. */
static const char *persona_name(ChooserReader *reader, const EmbeddedFile *file) {
    const BuiltInWorld *world = world_of_persona(file);
    if (!world) return NULL;
    const char *name = file->name + strlen(world->personas);
    return arena_strndup(reader->arena, name, strcspn(name, "."));
}

static void report_unknown(ChooserReader *reader, Snippet text) {
    Spelling spelling = spelling_of(text.text);
    g_autoptr(GString) known = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(CHOOSERS); i++) {
        spelling_offer(&spelling, CHOOSERS[i].name);
        g_string_append_printf(known, "%s%s, ", CHOOSERS[i].name, CHOOSERS[i].takes);
    }
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
        const char *name = persona_name(reader, file);
        if (!name) continue;
        spelling_offer(&spelling, name);
        g_string_append_printf(known, "%s, ", name);
    }
    diagnose_error(reader->diagnostics, text.place, "no chooser named \"%s\"", text.text);
    if (spelling.best)
        diagnose_suggest(reader->diagnostics, spelling.best);
    else
        diagnose_hint(reader->diagnostics,
                      "there are %sFILE.yaml, and "
                      "populations such as \"60%% advice, 40%% random\"",
                      known->str);
}

/* Where two worlds have a persona of that name, the game's own world has the say. */
static const EmbeddedFile *find_persona(ChooserReader *reader, const char *key) {
    const EmbeddedFile *found = NULL;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++)
        if (g_strcmp0(persona_name(reader, file), key) == 0 &&
            (!found || world_find_manifest(reader->sources, world_of_persona(file)->name) >= 0))
            found = file;
    return found;
}

static const ChooserPart *read_built_in(ChooserReader *reader, Snippet text) {
    g_autofree char *key = text_fold(text.text);
    const EmbeddedFile *persona = find_persona(reader, key);
    if (!persona) {
        report_unknown(reader, text);
        return NULL;
    }
    /* A stored game has the persona already, as it was when the game was played. */
    g_autofree char *name = g_strconcat(PERSONA_PREFIX, key, NULL);
    int32_t file = sources_find(reader->sources, name);
    if (file < 0) file = sources_add(reader->sources, SOURCE_CHOOSER, name, name, persona->text);
    Source *source = sources_at(reader->sources, file);
    if (g_str_equal(source->text, persona->text))
        source->digested_text = world_digested_text(persona);

    const char *world = world_of_persona(persona)->name;
    if (world_find_manifest(reader->sources, world) >= 0)
        return read_source(reader, file, text.place);
    diagnose_error(reader->diagnostics, text.place,
                   "the persona \"%s\" is for games that extend the %s world", key, world);
    return NULL;
}

bool chooser_is_built_in(const Sources *sources, Place place) {
    return g_str_has_prefix(sources_at(sources, place.file)->name, PERSONA_PREFIX);
}

const ChooserPart *read_chooser_text(ChooserReader *reader, Snippet text) {
    if (!reader_has_room(reader, text.place)) return NULL;
    text = rest(reader, text, text.text);
    if (starts_with_share(text.text)) {
        read_population(reader, text);
        return NULL;
    }
    if (names_greedy(text.text)) return read_greedy(reader, text, text.text + strlen("greedy"));
    if (names_file(text.text)) return read_file(reader, text);
    for (size_t i = 0; i < G_N_ELEMENTS(CHOOSERS); i++)
        if (!*CHOOSERS[i].takes && !g_ascii_strcasecmp(text.text, CHOOSERS[i].name))
            return plan_new(reader, CHOOSERS[i].kind);
    return read_built_in(reader, text);
}

const ChooserPlan *chooser_read(const Options *options, Sources *sources, Arena *arena,
                                Diagnostics *diagnostics) {
    ChooserPlan *chooser = ARENA_NEW(arena, ChooserPlan);
    ChooserReader reader = {sources, arena, diagnostics, chooser, 0, 0, 0};
    g_autofree char *valid = g_utf8_make_valid(options->chooser, -1);
    Place place = options_quote(options, "--chooser", valid, sources);
    if (!g_str_equal(valid, options->chooser)) {
        diagnose_error(diagnostics, place, "this is not UTF-8");
        return chooser;
    }
    const ChooserPart *plan = read_chooser_text(&reader, (Snippet){valid, place});
    if (!chooser->is_population) chooser->personas[chooser->count++] = (PersonaPlan){"", 1, plan};
    return chooser;
}
