/* Runs inklecate or the inkjs compiler on a story's source, and reports its messages at the
 * author's own lines.
 *
 * The compiler is given copies of the files in a temporary folder, with INCLUDEs renamed to
 * match. So it compiles exactly the text that results store, writes nothing beside the author's
 * files, and finds includes that were spelled for Windows. */
#include "scenes/languages/ink/source/compilers.h"

#include "model/util/path.h"
#include "model/util/textfile.h"
#include "model/util/os.h"
#include "model/util/tools.h"
#include "scenes/languages/ink/source/decimals.h"
#include "scenes/languages/ink/source/outline.h"

#include <string.h>

#define COPY_NAME "sagasim-%d.ink"
#define COPY_PATTERN "sagasim-(\\d{1,9})\\.ink"
#define OUTPUT "story.json"
#define TIME_VARIABLE "SAGASIM_COMPILER_SECONDS"

/* The time limit is many times what the slower compiler needs to start and to compile a story. */
enum { SECONDS_TO_START = 20, BYTES_A_SECOND = 5000 };

typedef struct {
    Sources *sources;
    int32_t main;
    Diagnostics *diagnostics;
    const Tool *tool;
    const char *program; /* as messages name it */
    char *folder;
    InkDecimals *decimals; /* NULL for a compiler that keeps them */
    size_t bytes;          /* of source */
    OsOutcome end;
} Compiling;

static Place whole_of(const Compiling *compiling) { return (Place){compiling->main, 0, 0}; }

/* Writes one file's copy, and adds the files that it includes to `pending`. */
static bool write_copy(Compiling *compiling, int32_t file, GHashTable *files, GArray *pending,
                       GError **error) {
    Arena *arena = arena_new();
    g_autoptr(GArray) includes = ink_includes(compiling->sources, file, arena);
    g_autoptr(GString) copy = g_string_new("");
    const char *main = sources_at(compiling->sources, compiling->main)->name;
    const char *line = sources_at(compiling->sources, file)->text;
    for (guint number = 1, next = 0; *line; number++) {
        size_t length = strcspn(line, "\n");
        const InkInclude *include =
            next < includes->len ? &g_array_index(includes, InkInclude, next) : NULL;
        const char *rest = line;
        if (include && include->place.line == (int32_t)number) {
            int32_t other = ink_file_named(files, ink_included_name(main, include->name, arena));
            const char *name = g_utf8_offset_to_pointer(line, include->place.column - 1);
            g_string_append_printf(copy, "%.*s" COPY_NAME, (int)(name - line), line, other);
            rest = g_utf8_offset_to_pointer(name, g_utf8_strlen(include->name, -1));
            g_array_append_val(pending, other);
            next++;
        }
        line += length + (line[length] == '\n');
        g_string_append_len(copy, rest, line - rest);
    }
    arena_free(arena);
    g_autofree char *path = g_strdup_printf("%s/" COPY_NAME, compiling->folder, file);
    g_autofree char *masked =
        compiling->decimals ? ink_decimals_mask(compiling->decimals, copy->str) : NULL;
    compiling->bytes += copy->len;
    return g_file_set_contents_full(path, masked ? masked : copy->str, -1, G_FILE_SET_CONTENTS_NONE,
                                    0600, error);
}

static bool write_copies(Compiling *compiling, GError **error) {
    g_autoptr(GHashTable) files = ink_files_by_name(compiling->sources);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(pending, compiling->main);
    for (guint i = 0; i < pending->len; i++) {
        int32_t file = g_array_index(pending, int32_t, i);
        if (g_hash_table_add(written, GINT_TO_POINTER(file)) &&
            !write_copy(compiling, file, files, pending, error))
            return false;
    }
    return true;
}

/* ---- its messages ---- */

/* The number that a group matched; or -1 if it matched nothing, or the number is `bound` or
 * more. */
static int32_t number_in(const GMatchInfo *match, int group, int32_t bound) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    gint64 number = digits && *digits ? g_ascii_strtoll(digits, NULL, 10) : -1;
    return number < bound ? (int32_t)number : -1;
}

static gboolean restore_name(const GMatchInfo *match, GString *result, gpointer sources) {
    int32_t file = number_in(match, 1, sources_count(sources));
    if (file >= 0) g_string_append(result, sources_at(sources, file)->name);
    return FALSE;
}

/* message: ("ERROR" | "WARNING" | "TODO") ": " ("'" file "' ")? ("line " number ": ")? text
 * A TODO is the author's own note, and is passed over whatever it says. */
static void report_messages(const Compiling *compiling, const char *output) {
    g_autoptr(GRegex) messages = g_regex_new("(ERROR|WARNING|TODO): (?:'[^'\\n]*" COPY_PATTERN
                                             "' )?(?:line (\\d{1,9}): )?([^\\n\\r\\e]*)",
                                             0, 0, NULL);
    g_autoptr(GRegex) copies = g_regex_new(COPY_PATTERN, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(messages, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *kind = g_match_info_fetch(match, 1), *said = g_match_info_fetch(match, 4);
        g_autofree char *text =
            g_regex_replace_eval(copies, said, -1, 0, 0, restore_name, compiling->sources, NULL);
        int32_t file = number_in(match, 2, sources_count(compiling->sources));
        Place place = {file < 0 ? compiling->main : file, MAX(number_in(match, 3, INT32_MAX), 0),
                       1};
        g_autofree char *line = sources_line(compiling->sources, place);
        if (line) place.column += (int32_t)strspn(line, " \t");
        if (*kind == 'E')
            diagnose_error(compiling->diagnostics, place, "%s", text);
        else if (*kind == 'W')
            diagnose_warning(compiling->diagnostics, place, "%s", text);
    }
}

/* Rewrites one of the compiler's files with the author's own numbers. */
static bool unmask_file(const Compiling *compiling, const char *path, GError **error) {
    if (!compiling->decimals || !g_file_test(path, G_FILE_TEST_EXISTS)) return true;
    g_autofree char *masked = NULL;
    if (!g_file_get_contents(path, &masked, NULL, error)) return false;
    g_autofree char *text = ink_decimals_unmask(compiling->decimals, masked);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static double seconds_allowed(const Compiling *compiling) {
    const char *stated = g_getenv(TIME_VARIABLE);
    double seconds = stated ? g_ascii_strtod(stated, NULL) : 0;
    size_t usual = SECONDS_TO_START + compiling->bytes / BYTES_A_SECOND;
    return seconds > 0 ? seconds : (double)usual;
}

static void take_story(const Compiling *compiling, const char *path) {
    const Source *main = sources_at(compiling->sources, compiling->main);
    g_autofree char *name = g_strconcat(main->name, ".json", NULL);
    int32_t file = textfile_read(compiling->sources, name, path, compiling->diagnostics);
    if (file < 0) return;
    Source *story = sources_at(compiling->sources, file);
    g_free(story->path);
    story->path = g_strconcat(main->path, " (compiled)", NULL);
}

static bool run_compiler(Compiling *compiling, GError **error) {
    g_autofree char *input = g_strdup_printf(COPY_NAME, compiling->main);
    g_autofree char *path = path_join(compiling->folder, OUTPUT);
    g_auto(GStrv) arguments =
        tool_command(compiling->tool, (const char *const[]){"-o", path, input, NULL});
    g_autofree char *log = path_join(compiling->folder, "said.txt"), *said = NULL;
    int errors = compiling->diagnostics->errors;
    double seconds = seconds_allowed(compiling);
    OsCommand command = {
        .arguments = arguments, .folder = compiling->folder, .output = log, .seconds = seconds};
    if (!os_run(&command, &compiling->end, error)) return false;
    if (compiling->end.timed_out) {
        diagnose_error(compiling->diagnostics, whole_of(compiling),
                       "%s did not finish within the time limit of %g seconds, and was stopped",
                       compiling->program, seconds);
        diagnose_hint(compiling->diagnostics,
                      "try it on the story by hand; if it is only slow, set " TIME_VARIABLE
                      " to give it longer");
        return true;
    }
    if (!unmask_file(compiling, log, error) || !unmask_file(compiling, path, error) ||
        !g_file_get_contents(log, &said, NULL, error))
        return false;
    g_autofree char *output = g_utf8_make_valid(said, -1);
    report_messages(compiling, output);
    if (compiling->diagnostics->errors != errors) return true;
    if (compiling->end.succeeded && g_file_test(path, G_FILE_TEST_EXISTS)) {
        take_story(compiling, path);
        return true;
    }
    diagnose_error(compiling->diagnostics, whole_of(compiling), "%s wrote no story",
                   compiling->program);
    if (*g_strstrip(output)) {
        g_autofree char *start = g_utf8_substring(output, 0, MIN(g_utf8_strlen(output, -1), 300));
        diagnose_hint(compiling->diagnostics, "it said: %s", start);
    }
    return true;
}

void ink_compile(Sources *sources, int32_t main, Diagnostics *diagnostics) {
    g_autoptr(Tool) tool = tool_find(TOOL_INK);
    if (!tool) {
        diagnose_error(
            diagnostics, (Place){main, 0, 0},
            "ink source needs a compiler, and neither inklecate nor inkjs-compiler was found");
        diagnose_hint(diagnostics, "%s; or use Inky's \"Export to JSON\" and name that file",
                      tool_how_to_get(TOOL_INK));
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = os_make_temp_folder(&error);
    g_autoptr(InkDecimals) decimals =
        g_str_equal(tool->name, "inkjs-compiler") ? ink_decimals_new(sources) : NULL;
    Compiling compiling = {sources,
                           main,
                           diagnostics,
                           tool,
                           tool->script ? tool->script : tool->program,
                           folder,
                           .decimals = decimals};
    if (!folder || !write_copies(&compiling, &error) || !run_compiler(&compiling, &error))
        diagnose_error(diagnostics, whole_of(&compiling), "cannot compile this: %s",
                       error->message);
    if (folder) os_remove_folder(folder);
    os_resume_signal(compiling.end.stop_signal);
}
