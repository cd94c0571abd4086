/* Turns proofs into the warnings of `check`. Impossible content is grouped by root cause, and each
 * cause gets one warning, unless a reader has already warned of that line. */
#include "scenes/check/proof/prover.h"

#include "model/util/line_set.h"

/* Past this many scripts that nothing leads to, the game's engine most likely starts them. */
enum { MOST_LOST = 8 };
enum { LONGEST_QUOTE = 40 }; /* characters of a passage */

typedef struct {
    Cause cause;
    int32_t root;
    const char *first; /* the nearest thing that it shuts off, in words */
    int32_t nearness;
    int32_t counts[PROOF_OF_ENDING + 1]; /* of all that it does */
    int32_t places;                      /* other tests of the same variable that fail alike */
    bool is_said;
} Warning;

typedef struct {
    Prover *simulated; /* which finds what is ruled out */
    Prover *prover;    /* whose proofs are being reported */
    const Sources *sources;
    Arena *arena;
    GHashTable *files;  /* their numbers plus one, by name */
    GHashTable *warned; /* lines that have a warning already */
    GHashTable *by_root, *by_topic;
    GPtrArray *findings;
} Reporter;

static Place place_of(const Reporter *r, const char *file, int32_t line) {
    int32_t number = GPOINTER_TO_INT(g_hash_table_lookup(r->files, file)) - 1;
    return number < 0 ? NOWHERE : (Place){number, line, 1};
}

static bool is_warned(const Reporter *r, const char *file, int32_t line) {
    return line > 0 && g_hash_table_contains(r->warned, line_set_key(place_of(r, file, line)));
}

static Warning *finding_for(Reporter *r, int32_t root) {
    Warning *finding = g_hash_table_lookup(r->by_root, GINT_TO_POINTER(root));
    if (finding) return finding;
    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    causes_of(r->prover, r->prover->blockers[root], causes);
    const Cause *cause = &g_array_index(causes, Cause, 0);
    g_autofree char *topic = topic_of_cause(r->prover, cause);
    finding = g_hash_table_lookup(r->by_topic, topic);
    if (!finding) {
        finding = ARENA_NEW(r->arena, Warning);
        *finding = (Warning){*cause, root, .places = 0};
        g_hash_table_insert(r->by_topic, arena_strdup(r->arena, topic), finding);
        g_ptr_array_add(r->findings, finding);
    }
    finding->places +=
        cause->line != finding->cause.line || !g_str_equal(cause->file, finding->cause.file);
    finding->is_said |= is_warned(r, cause->file, cause->line);
    g_hash_table_insert(r->by_root, GINT_TO_POINTER(root), finding);
    return finding;
}

/* Names a passage by its opening words, with its place unless the warning points there already. */
static const char *passage_words(Reporter *r, const Item *passage, const Cause *cause) {
    /* Speech often has quotation marks of its own, which are not doubled. */
    const char *text = passage->text + strspn(passage->text, "\" ");
    g_autofree char *line = g_strchomp(g_strndup(text, strcspn(text, "\n")));
    if (!*line) return arena_printf(r->arena, "the passage at %s:%d", passage->file, passage->line);
    bool is_long = g_utf8_strlen(line, -1) > LONGEST_QUOTE;
    if (is_long) {
        *g_utf8_offset_to_pointer(line, LONGEST_QUOTE) = '\0';
        char *last_space = strrchr(line, ' ');
        if (last_space) *last_space = '\0';
    }
    const char *close = is_long ? "...\"" : g_str_has_suffix(line, "\"") ? "" : "\"";
    const char *words = arena_printf(r->arena, "the passage \"%s%s", line, close);
    if (passage->line == cause->line && g_str_equal(passage->file, cause->file)) return words;
    return arena_printf(r->arena, "%s at %s:%d", words, passage->file, passage->line);
}

/* Whether a response of another scene has the same words, and is not impossible. */
static bool is_offered_elsewhere(Reporter *r, const Item *response) {
    const Catalog *catalog = r->prover->program->catalog;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        const Item *other = catalog_item(catalog, ITEM_RESPONSE, i);
        if (other->scene != response->scene && g_str_equal(other->text, response->text) &&
            !prover_rules_out(r->simulated, PROOF_OF_RESPONSE, i))
            return true;
    }
    return false;
}

/* A condition that is written apart from its response may serve other menus too, so the words then
 * say which menu is meant. */
static const char *response_words(Reporter *r, const Item *response, const Cause *cause) {
    bool is_here = response->line == cause->line && g_str_equal(response->file, cause->file);
    if (is_here || response->scene < 0 || !is_offered_elsewhere(r, response))
        return arena_printf(r->arena, "the response \"%s\"", response->text);
    return arena_printf(r->arena, "in the menu of \"%s\", the response \"%s\"",
                        catalog_item(r->prover->program->catalog, ITEM_SCENE, response->scene)->id,
                        response->text);
}

/* If the subject is impossible, adds it to the warning for its root cause. `item` is NULL for an
 * ending. */
static void note(Reporter *r, ProofSubject subject, int32_t index, const Item *item) {
    Prover *prover = r->prover;
    if ((item && item->flags & (ITEM_BUILT_IN | ITEM_HIDDEN)) ||
        !prover_rules_out(r->simulated, subject, index) ||
        prover_best_for(r->simulated, subject, index) != prover)
        return;
    dead_code_analyse(prover);
    int32_t point = NO_NODE;
    EACH_LINKED(&prover->counted_at, prover_subject_node(prover, subject, index), counted)
    if (point == NO_NODE || prover->blockers[point].from == NO_NODE) point = counted;
    if (point == NO_NODE) return;
    Warning *finding = finding_for(r, dead_code_root(prover, point));
    finding->counts[subject]++;
    int32_t nearness =
        1 + (prover->blockers[point].to == finding->root) +
        (item && item->line == finding->cause.line && g_str_equal(item->file, finding->cause.file));
    if (nearness <= finding->nearness) return;
    finding->nearness = nearness;
    finding->is_said |= item && is_warned(r, item->file, item->line);
    if (subject == PROOF_OF_PASSAGE)
        finding->first = passage_words(r, item, &finding->cause);
    else if (!item)
        finding->first =
            arena_printf(r->arena, "the ending \"%s\"",
                         (const char *)prover->program->catalog->endings->pdata[index]);
    else if (subject == PROOF_OF_SCENE)
        finding->first = arena_printf(r->arena, "\"%s\"", item->id);
    else
        finding->first = response_words(r, item, &finding->cause);
}

static bool is_lost_script(const Reporter *r, const Warning *finding) {
    int32_t script;
    return cfg_kind(&r->prover->fixpoint->cfg, finding->root, &script) == POINT_ASKED &&
           r->prover->program->debug_info->needs_a_way[script];
}

static void add_clause(GString *hint, const char *text) {
    g_string_append_printf(hint, "%s%s", hint->len ? "; " : "", text);
}

static char *hint_for(Reporter *r, const Warning *finding, const char *settings) {
    static const char *const NOUNS[] = {"scene", "response", "passage", "ending"};
    const Cause *cause = &finding->cause;
    const CodePlace *sites = r->prover->program->sites;
    GString *hint = g_string_new(NULL);
    g_autofree char *name = cause->cell == NO_CELL ? NULL : wording_of_cell(r->prover, cause->cell);
    const char *variable = name ? name : "the value";
    if (cause->would_set != NO_NODE && cause->would_set < r->prover->program->code_size)
        add_clause(hint, arena_printf(
                             r->arena, "%s would change at %s:%d, but no game gets that far",
                             variable, sites[cause->would_set].file, sites[cause->would_set].line));
    if (cause->since >= 0 && sites[cause->since].line != cause->line)
        add_clause(hint, arena_printf(r->arena, "on the way here, %s is %s at %s:%d", variable,
                                      cfg_effect(&r->prover->fixpoint->cfg, cause->since).writes ==
                                              cause->cell
                                          ? "assigned"
                                          : "tested",
                                      sites[cause->since].file, sites[cause->since].line));
    if (finding->places)
        add_clause(hint, arena_printf(r->arena, "the same goes for %d more condition%s",
                                      finding->places, finding->places > 1 ? "s" : ""));
    g_autoptr(GString) all = g_string_new("in all, this rules out");
    int32_t total = 0;
    for (int subject = 0; subject <= PROOF_OF_ENDING; subject++) {
        int32_t count = finding->counts[subject];
        if (count)
            g_string_append_printf(all, "%s %d %s%s", total ? "," : "", count, NOUNS[subject],
                                   count > 1 ? "s" : "");
        total += count;
    }
    /* One scene or response goes without saying, and so does its own text. */
    int32_t passages = finding->counts[PROOF_OF_PASSAGE];
    if (total > 1 && total - passages != 1) add_clause(hint, all->str);
    g_autofree char *outside = wording_of_outside(r->prover, cause);
    if (outside) add_clause(hint, outside);
    if (settings) add_clause(hint, settings);
    return g_string_free(hint, FALSE);
}

static void report(Reporter *r, const Warning *finding, Diagnostics *diagnostics) {
    Place place = place_of(r, finding->cause.file, finding->cause.line);
    if (place.file < 0) return;
    SettingsUsed settings = settings_behind(r->prover, &finding->root, 1);
    g_autofree char *settings_text = settings.text;
    if (settings.on_guess) return;
    g_autofree char *line = sources_line(r->sources, place);
    place.column += line ? (int32_t)strspn(line, " \t") : 0;
    g_autofree char *why = wording_of_cause(r->prover, &finding->cause);
    g_autofree char *hint = hint_for(
        r, finding,
        settings.on_fallback ? "to try other answers, name it under assumptions in game.yaml"
        : settings.on_host   ? why
                             : settings_text);
    if (settings.on_host)
        diagnose_warning(diagnostics, place, "%s never comes up here, but may in the real game: %s",
                         finding->first, settings_text);
    else
        diagnose_warning(diagnostics, place, "%s is impossible: %s", finding->first, why);
    if (*hint) diagnose_hint(diagnostics, "%s", hint);
}

/* A story has to stop somehow after a command that sends its host elsewhere. */
static bool is_only_a_stop(const Warning *finding) {
    const int32_t *counts = finding->counts;
    return finding->cause.kind == CAUSE_EFFECT &&
           !(counts[PROOF_OF_SCENE] + counts[PROOF_OF_RESPONSE] + counts[PROOF_OF_PASSAGE]);
}

static void report_all(Reporter *r, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (guint i = 0; i < r->findings->len; i++) {
        Warning *finding = r->findings->pdata[i];
        if (finding->is_said || is_only_a_stop(finding)) continue;
        if (finding->cause.kind != CAUSE_NO_WAY)
            report(r, finding, diagnostics);
        else if (is_lost_script(r, finding))
            g_ptr_array_add(lost, finding);
    }
    for (guint i = 0; i < lost->len; i++) {
        const Warning *finding = lost->pdata[i];
        if (i == MOST_LOST && i + 1 < lost->len) {
            diagnose_warning(diagnostics, place_of(r, finding->cause.file, finding->cause.line),
                             "nothing leads to %s either, nor to %u more scripts", finding->first,
                             lost->len - i - 1);
            return;
        }
        report(r, finding, diagnostics);
    }
}

/* Warns of all for which `prover` gives the best proof. */
static void warn_by(Prover *simulated, Prover *prover, const Sources *sources,
                    Diagnostics *diagnostics) {
    static const ItemKind KINDS[] = {ITEM_SCENE, ITEM_RESPONSE, ITEM_PASSAGE};
    const Program *program = prover->program;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) warned = line_set_new();
    g_autoptr(GHashTable) by_root = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_topic = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    Reporter r = {simulated, prover,  sources,  arena_new(), files,
                  warned,    by_root, by_topic, findings};
    for (int32_t file = 0; file < sources_count(sources); file++)
        if (sources_at(sources, file)->kind != SOURCE_WORLD)
            g_hash_table_insert(files, sources_at(sources, file)->name, GINT_TO_POINTER(file + 1));
    for (guint i = 0; i < diagnostics->list->len; i++)
        g_hash_table_add(warned,
                         line_set_key(g_array_index(diagnostics->list, Diagnostic, i).place));
    for (ProofSubject subject = PROOF_OF_SCENE; subject < PROOF_OF_ENDING; subject++)
        for (int32_t i = 0; i < catalog_count(program->catalog, KINDS[subject]); i++)
            note(&r, subject, i, catalog_item(program->catalog, KINDS[subject], i));
    for (guint i = 0; i < program->catalog->endings->len; i++)
        if (catalog_expects_ending(program->catalog, (int32_t)i))
            note(&r, PROOF_OF_ENDING, (int32_t)i, NULL);
    report_all(&r, diagnostics);
    arena_free(r.arena);
}

void proofs_warn(const Program *program, const Sources *sources, Diagnostics *diagnostics) {
    g_autoptr(Prover) prover = prover_new(program);
    Prover *with_host = prover_with_host(prover);
    warn_by(prover, with_host, sources, diagnostics);
    if (with_host != prover) warn_by(prover, prover, sources, diagnostics);
}
