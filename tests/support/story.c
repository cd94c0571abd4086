/* Runs a test story: carries out its notes in order through the real program, and reports the
 * expectations that fail. */
#include "tests/support/story.h"

#include "tests/support/notes.h"
#include "tests/support/soundness.h"
#include "tests/support/support.h"

#include <string.h>

enum { GAMES = 100, GAMES_FOR_ODDS = 10000 };

typedef struct {
    const char *path;
    Scratch *scratch;
    GPtrArray *notes;
    GString *report;
} Story;

/* The notes from one `run:` to the next, or those before the first. */
typedef struct {
    Note **notes;
    guint count;
} Section;

G_GNUC_PRINTF(3, 4) static void complain(Story *story, const Note *note, const char *format, ...) {
    g_string_append_printf(story->report, "%s:%d: ", note ? note->path : story->path,
                           note ? note->line : 1);
    va_list list;
    va_start(list, format);
    g_string_append_vprintf(story->report, format, list);
    va_end(list);
    g_string_append_c(story->report, '\n');
}

static bool exited(Story *story, const Ran *ran, int status) {
    g_autofree char *fault = status_fault(ran, status);
    if (fault) complain(story, NULL, "%s", fault);
    return !fault;
}

/* What follows the opening words of an expectation; NULL if the note is anything else. */
static const char *expects(const Note *note, const char *opening) {
    if (!g_str_equal(note->verb, "expect") || !g_str_has_prefix(note->rest, opening)) return NULL;
    const char *rest = note->rest + strlen(opening);
    return rest + strspn(rest, " ");
}

static GStrv groups_of(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

/* Errors and warnings */

enum { NOTE_SEVERITY = 1, NOTE_ANYWHERE, NOTE_COLUMN, NOTE_PLACE, NOTE_TEXT };
static GStrv diagnostic_expected(const Note *note) {
    const char *rest = expects(note, "");
    return rest ? groups_of("^(error|warning)(?: (anywhere)| at (\\d+)| in (.+?:\\d+))?: *(.+)",
                            rest)
                : NULL;
}

/* `said` is one diagnostic as printed: place, message, excerpt, then caret and hint. */
static bool diagnostic_fits(const Note *note, const char *said) {
    enum { PLACE = 1, SEVERITY, MESSAGE, HINT };
    g_auto(GStrv) want = diagnostic_expected(note);
    g_auto(GStrv) got =
        groups_of("^(.*?): (error|warning): ([^\n]*)(?:\n[^\n]*\n +\\^)?(.*)", said);
    if (!want || !got || !g_str_equal(want[NOTE_SEVERITY], got[SEVERITY])) return false;
    g_autofree char *place = *want[NOTE_PLACE] ? g_strdup_printf("game/%s:", want[NOTE_PLACE])
                                               : g_strdup_printf("game/%s:%d:%s", note->file,
                                                                 note->line, want[NOTE_COLUMN]);
    bool placed =
        *want[NOTE_ANYWHERE] ||
        (*want[NOTE_COLUMN] ? g_str_equal(got[PLACE], place) : g_str_has_prefix(got[PLACE], place));
    g_autofree char *whole = g_strconcat(got[MESSAGE], got[HINT], NULL);
    return placed && strstr(whole, want[NOTE_TEXT]);
}

/* Every diagnostic must be expected, and every one that is expected must be there. */
static void check_diagnostics(Story *story, const Ran *run) {
    g_auto(GStrv) said = g_regex_split_simple("\n(?! )", run->err, G_REGEX_RAW, 0);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (char **one = said; *one; one++) {
        bool expected = !**one;
        for (guint i = 0; i < story->notes->len; i++) {
            if (!diagnostic_fits(story->notes->pdata[i], *one)) continue;
            g_hash_table_add(met, story->notes->pdata[i]);
            expected = true;
        }
        if (!expected && (strstr(*one, ": error: ") || strstr(*one, ": warning: ")))
            complain(story, NULL, "did not expect\n%s", *one);
    }
    for (guint i = 0; i < story->notes->len; i++) {
        const Note *note = story->notes->pdata[i];
        g_auto(GStrv) want = diagnostic_expected(note);
        if (want && !g_hash_table_contains(met, note)) complain(story, note, "no %s", note->rest);
    }
}

/* Answers */

static bool is_about_text(const Note *note) {
    return expects(note, "text:") || expects(note, "line:") || expects(note, "no text:");
}

static bool is_about_answer(const Note *note) {
    g_auto(GStrv) diagnostic = diagnostic_expected(note);
    return expects(note, "") && !diagnostic && !expects(note, "exit:");
}

/* The end of the first line from here that is `wanted`, but for its indentation; or NULL. */
static const char *find_line(const char *text, const char *wanted) {
    while (*text) {
        text += strspn(text, " \n");
        size_t length = strcspn(text, "\n");
        if (length == strlen(wanted) && g_str_has_prefix(text, wanted)) return text + length;
        text += length;
    }
    return NULL;
}

static void check_text(Story *story, Section section, const Ran *ran) {
    const char *unread = ran->out;
    gsize before = story->report->len;
    for (guint i = 0; i < section.count; i++) {
        const Note *note = section.notes[i];
        const char *text = expects(note, "text:"), *line = expects(note, "line:");
        const char *unwanted = expects(note, "no text:");
        if (unwanted && strstr(ran->out, unwanted)) complain(story, note, "found %s", unwanted);
        if (!text && !line) continue;
        const char *found = text ? strstr(unread, text) : find_line(unread, line);
        if (found)
            unread = found + (text ? strlen(text) : 0);
        else
            complain(story, note, "did not find, after what came before, %s", note->rest);
    }
    if (story->report->len > before)
        complain(story, NULL, "`%s` printed:\n%.3000s", ran->command, ran->out);
}

static void check_claims(Story *story, Section section, const Ran *ran) {
    for (guint i = 0; i < section.count; i++) {
        const Note *note = section.notes[i];
        if (!is_about_answer(note) || is_about_text(note)) continue;
        const char *message = expects(note, "stderr:");
        g_autofree char *fault =
            message ? text_fault(ran->err, message, true) : claim_fault(ran->json, note->rest);
        if (fault) complain(story, note, "expected %s, but %s", note->rest, fault);
    }
}

static bool any_note(Section section, bool (*passes)(const Note *)) {
    for (guint i = 0; i < section.count; i++)
        if (passes(section.notes[i])) return true;
    return false;
}

/* The text of all the notes with one verb, each followed by `end`. */
static char *gather_notes(Section section, const char *verb, const char *end) {
    GString *text = g_string_new("");
    for (guint i = 0; i < section.count; i++)
        if (g_str_equal(section.notes[i]->verb, verb))
            g_string_append_printf(text, "%s%s", section.notes[i]->rest, end);
    return g_string_free(text, FALSE);
}

static int expected_status(Section section, int usual) {
    for (guint i = 0; i < section.count; i++) {
        const char *status = expects(section.notes[i], "exit:");
        if (status) return (int)g_ascii_strtoll(status, NULL, 10);
    }
    return usual;
}

/* Running */

static void run_command(Story *story, Section section) {
    g_autofree char *typed = gather_notes(section, "input", "\n");
    Launch launch = {.folder = story->scratch, .input = g_strdelimit(typed, ",", '\n')};
    g_autoptr(Ran) ran = sagasim_with(launch, "%s", section.notes[0]->rest);
    if (!exited(story, ran, expected_status(section, 0))) return;
    check_text(story, section, ran);
    check_claims(story, section, ran);
}

static void check_batch(Story *story, Section section, const char *flags) {
    g_autoptr(Ran) shown = sagasim(story->scratch, "show results.h5 --json");
    if (!exited(story, shown, 0)) return;
    check_claims(story, section, shown);
    if (any_note(section, is_about_text)) {
        g_autoptr(Ran) saga = sagasim(story->scratch, "replay results.h5 --game 0");
        if (exited(story, saga, 0)) check_text(story, section, saga);
    }
    g_autofree char *unsound =
        stored_soundness_fault(scratch_path(story->scratch, "results.h5"), NULL);
    if (unsound) complain(story, NULL, "%s", unsound);
    if (strstr(flags, "--engine")) return;
    g_autoptr(Ran) plain =
        sagasim(story->scratch, "run game %s --engine plain -o plain.h5 --json", flags);
    if (exited(story, plain, 0) &&
        !json_equal(claim_find(shown->json, "digest"), claim_find(plain->json, "digest")))
        complain(story, NULL, "the plain engine plays other games than the fast one");
}

static bool is_expectation(const Note *note) { return expects(note, ""); }
static bool is_error(const Note *note) {
    g_auto(GStrv) diagnostic = diagnostic_expected(note);
    return diagnostic && g_str_equal(diagnostic[NOTE_SEVERITY], "error");
}
static bool is_about_odds(const Note *note) { return expects(note, "") && strchr(note->rest, '~'); }
static bool is_input(const Note *note) { return g_str_equal(note->verb, "input"); }

static void run_batch(Story *story, Section whole, Section section) {
    g_autofree char *given = gather_notes(whole, "flags", " ");
    g_autofree char *flags = g_strdup_printf(
        "-n %d --threads 1 %s", any_note(whole, is_about_odds) ? GAMES_FOR_ODDS : GAMES, given);
    g_autoptr(Ran) run = sagasim(story->scratch, "run game %s -o results.h5", flags);
    check_diagnostics(story, run);
    if (any_note(section, is_input)) complain(story, NULL, "`input:` needs a `run:` before it");
    if (!exited(story, run, expected_status(section, any_note(whole, is_error) ? 2 : 0))) return;
    if (run->status == 0) {
        check_batch(story, section, flags);
    } else {
        check_text(story, section, run);
        check_claims(story, section, run);
    }
}

static Section section_from(Section whole, guint start, guint end) {
    while (end < whole.count && !g_str_equal(whole.notes[end]->verb, "run")) end++;
    return (Section){whole.notes + start, end - start};
}

static void run_sections(Story *story, Section whole) {
    Section section = section_from(whole, 0, 0);
    run_batch(story, whole, section);
    for (guint start = section.count; start < whole.count; start += section.count) {
        section = section_from(whole, start, start + 1);
        run_command(story, section);
    }
}

char *story_fault(const char *path) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GPtrArray) notes = notes_split(path, scratch);
    Story story = {path, scratch, notes, g_string_new("")};
    Section whole = {(Note **)notes->pdata, notes->len};
    if (any_note(whole, is_expectation))
        run_sections(&story, whole);
    else
        complain(&story, NULL, "the story expects nothing");
    return g_string_free(story.report, story.report->len == 0);
}
