/* Scans ink source a line at a time for its INCLUDEs, headers and words, and builds the outline
 * that match/locate.c compares with the compiled story. */
#include "scenes/languages/ink/source/outline.h"

#include "model/util/text.h"

#include <string.h>

#define BLANKS " \t"

static const char *skip_blanks(const char *at) { return at + strspn(at, BLANKS); }

const char *ink_skip_name(const char *at) {
    while (*at == '_' || g_unichar_isalnum(g_utf8_get_char(at))) at = g_utf8_next_char(at);
    return at;
}

/* What follows the keyword, or NULL if the text does not start with it. */
static const char *after_keyword(const char *at, const char *keyword) {
    size_t length = strlen(keyword);
    return strncmp(at, keyword, length) == 0 && ink_skip_name(at) == at + length
               ? skip_blanks(at + length)
               : NULL;
}

GPtrArray *ink_lines(const char *text, Arena *arena) {
    GPtrArray *lines = g_ptr_array_new();
    char *to = arena_alloc(arena, strlen(text) + 1);
    g_ptr_array_add(lines, to);
    const char *comment_end = text;
    for (const char *at = text; *at; at++) {
        if (at >= comment_end && at[0] == '/' && at[1] == '/') comment_end = at + strcspn(at, "\n");
        if (at >= comment_end && at[0] == '/' && at[1] == '*') {
            for (comment_end = at + 2; *comment_end && strncmp(comment_end, "*/", 2) != 0;)
                comment_end++;
            if (*comment_end) comment_end += 2;
        }
        if (*at == '\n')
            g_ptr_array_add(lines, ++to);
        else if (at >= comment_end)
            *to++ = *at;
        else if ((*at & 0xC0) != 0x80)
            *to++ = ' ';
    }
    return lines;
}

static Place place_in(const char *line, const char *at, Place start) {
    start.column += (int32_t)g_utf8_strlen(line, at - line);
    return start;
}

/* ---- files ---- */

/* Its name is NULL if the line is no INCLUDE. */
static InkInclude include_on(const char *line, Place start, Arena *arena) {
    const char *name = after_keyword(skip_blanks(line), "INCLUDE");
    if (!name || !*name) return (InkInclude){NULL, start};
    return (InkInclude){g_strdelimit(g_strchomp(arena_strdup(arena, name)), "\\", '/'),
                        place_in(line, name, start)};
}

GArray *ink_includes(const Sources *sources, int32_t file, Arena *arena) {
    GArray *includes = g_array_new(FALSE, FALSE, sizeof(InkInclude));
    g_autoptr(GPtrArray) lines = ink_lines(sources_at(sources, file)->text, arena);
    for (guint i = 0; i < lines->len; i++) {
        InkInclude include = include_on(lines->pdata[i], (Place){file, (int32_t)i + 1, 1}, arena);
        if (include.name) g_array_append_val(includes, include);
    }
    return includes;
}

const char *ink_included_name(const char *main, const char *include, Arena *arena) {
    g_autofree char *joined = g_strconcat(main, "/../", include, NULL);
    g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        if (g_str_equal(*part, "..") && kept->len && !g_str_equal(kept->pdata[kept->len - 1], ".."))
            g_ptr_array_set_size(kept, (gint)kept->len - 1);
        else if (**part && !g_str_equal(*part, "."))
            g_ptr_array_add(kept, *part);
    }
    g_ptr_array_add(kept, NULL);
    g_autofree char *name = g_strjoinv("/", (char **)kept->pdata);
    return arena_strdup(arena, name);
}

GHashTable *ink_files_by_name(const Sources *sources) {
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t file = 0; file < sources_count(sources); file++)
        if (sources_at(sources, file)->kind == SOURCE_GAME)
            g_hash_table_insert(files, text_fold(sources_at(sources, file)->name),
                                GINT_TO_POINTER(file + 1));
    return files;
}

int32_t ink_file_named(GHashTable *files, const char *name) {
    g_autofree char *key = text_fold(name);
    return GPOINTER_TO_INT(g_hash_table_lookup(files, key)) - 1;
}

/* ---- tokens ---- */

/* The token that starts here, or NULL; and where it ends. */
static const char *token_at(const char *at, const char **end, Arena *arena) {
    if (g_str_has_prefix(at, "->->")) {
        *end = at + 4;
        return "->->";
    }
    if (g_str_has_prefix(at, "->") || g_str_has_prefix(at, "<-")) {
        const char *name = skip_blanks(at + 2);
        for (*end = ink_skip_name(name); *end > name && **end == '.'; *end = ink_skip_name(name))
            name = *end + 1;
        return *end > name ? arena_printf(arena, "->%.*s", (int)(*end - name), name) : NULL;
    }
    *end = ink_skip_name(at);
    if (*end > at) return arena_strndup(arena, at, (size_t)(*end - at));
    *end = g_utf8_next_char(at);
    return NULL;
}

void ink_tokenize(const char *text, Place place, Arena *arena, GArray *tokens) {
    bool is_logic = strpbrk(text, "~{}:(") != NULL;
    const char *last = "";
    for (const char *at = text, *end = NULL; *at; at = end) {
        InkToken token = {token_at(at, &end, arena), place, NULL, is_logic};
        place = place_in(at, end, place);
        if (!token.text || g_str_equal(token.text, last)) continue;
        g_array_append_val(tokens, token);
        last = token.text;
    }
}

/* ---- the outline ---- */

typedef struct {
    const Sources *sources;
    const char *main;
    Arena *arena;
    GHashTable *files;
    bool *is_read; /* by file */
    InkOutline outline;
} Outliner;

static void section_free(gpointer section) { g_array_unref(((InkSection *)section)->tokens); }

static InkSection *add_section(Outliner *outliner, const char *name, Place place) {
    InkSection *section = ARENA_NEW(outliner->arena, InkSection);
    *section = (InkSection){name, place, false, g_array_new(FALSE, FALSE, sizeof(InkToken))};
    g_ptr_array_add(outliner->outline.sections, section);
    g_hash_table_insert(outliner->outline.by_name, (gpointer)name, section);
    return section;
}

/* header: "=" name | "==" "="* "function"? name. NULL if the line is none. */
static InkSection *read_header(Outliner *outliner, const char *line, Place start,
                               const char **knot) {
    size_t signs = strspn(skip_blanks(line), "=");
    const char *at = skip_blanks(skip_blanks(line) + signs);
    const char *function = after_keyword(at, "function");
    if (function) at = function;
    if (!signs || ink_skip_name(at) == at) return NULL;
    const char *name = arena_strndup(outliner->arena, at, (size_t)(ink_skip_name(at) - at));
    if (signs > 1)
        *knot = name;
    else if (*knot)
        name = arena_printf(outliner->arena, "%.1000s.%s", *knot, name);
    InkSection *section = add_section(outliner, name, place_in(line, at, start));
    section->is_function = function != NULL;
    return section;
}

/* Whether the line is one of those that compile to nothing where they stand. */
static bool read_declaration(Outliner *outliner, const char *line, Place start) {
    const char *at = skip_blanks(line), *name = after_keyword(at, "VAR");
    if (!name) name = after_keyword(at, "LIST");
    if (!name || *skip_blanks(ink_skip_name(name)) != '=')
        return after_keyword(at, "CONST") || after_keyword(at, "EXTERNAL") ||
               after_keyword(at, "TODO");
    InkToken *token = ARENA_NEW(outliner->arena, InkToken);
    token->text = arena_strndup(outliner->arena, name, (size_t)(ink_skip_name(name) - name));
    token->place = place_in(line, name, start);
    g_hash_table_insert(outliner->outline.declarations, (gpointer)token->text, token);
    return true;
}

/* label: "(" name ")". Gives what follows it, which is `at` if there is none. */
static const char *read_label(const char *at, Arena *arena, const char **label) {
    const char *name = *at == '(' ? skip_blanks(at + 1) : at, *end = ink_skip_name(name);
    if (*at != '(' || end == name || *skip_blanks(end) != ')') return at;
    *label = arena_strndup(arena, name, (size_t)(end - name));
    return skip_blanks(skip_blanks(end) + 1);
}

/* line: ("-"+ label?)? (("*" | "+")+ label?)? text */
static void read_weave(Arena *arena, const char *line, Place start, GArray *tokens) {
    const char *at = skip_blanks(line), *gather = NULL;
    while (at[0] == '-' && at[1] != '>') at = skip_blanks(at + 1);
    const char *bullets = read_label(at, arena, &gather);
    if (*bullets == '*' || *bullets == '+') {
        if (gather) ink_tokenize(gather, place_in(line, at, start), arena, tokens);
        InkToken bullet = {INK_BULLET, place_in(line, bullets, start), NULL, false};
        at = read_label(bullets + strspn(bullets, "*+" BLANKS), arena, &bullet.label);
        g_array_append_val(tokens, bullet);
    }
    ink_tokenize(at, place_in(line, at, start), arena, tokens);
}

/* A LIST takes in the next line after a comma or its equals sign. */
static bool list_goes_on(const char *line) {
    size_t length = strlen(line);
    while (length && strchr(BLANKS, line[length - 1])) length--;
    return !length || strchr(",=", line[length - 1]);
}

static void read_file(Outliner *outliner, int32_t file) {
    if (file < 0 || outliner->is_read[file]) return;
    outliner->is_read[file] = true;
    Arena *arena = outliner->arena;
    InkSection *section = outliner->outline.sections->pdata[0];
    const char *knot = NULL;
    bool in_list = false;
    g_autoptr(GPtrArray) lines = ink_lines(sources_at(outliner->sources, file)->text, arena);
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i], *include = include_on(line, NOWHERE, arena).name;
        Place start = {file, (int32_t)i + 1, 1};
        if (in_list || after_keyword(skip_blanks(line), "LIST")) {
            bool declares = read_declaration(outliner, line, start);
            if (in_list || declares) {
                in_list = list_goes_on(line);
                continue;
            }
        }
        InkSection *next = read_header(outliner, line, start, &knot);
        if (next)
            section = next;
        else if (include)
            read_file(outliner, ink_file_named(outliner->files,
                                               ink_included_name(outliner->main, include, arena)));
        else if (!read_declaration(outliner, line, start))
            read_weave(arena, line, start, section->tokens);
    }
}

InkOutline ink_outline(const Sources *sources, int32_t main, Arena *arena) {
    g_autoptr(GHashTable) files = ink_files_by_name(sources);
    Outliner outliner = {sources,
                         sources_at(sources, main)->name,
                         arena,
                         files,
                         arena_alloc(arena, (size_t)sources_count(sources) * sizeof(bool)),
                         {g_ptr_array_new_with_free_func(section_free),
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_hash_table_new(g_str_hash, g_str_equal)}};
    add_section(&outliner, "", (Place){main, 1, 1});
    read_file(&outliner, main);
    return outliner.outline;
}

void ink_outline_clear(InkOutline *outline) {
    g_ptr_array_unref(outline->sections);
    g_hash_table_unref(outline->by_name);
    g_hash_table_unref(outline->declarations);
}
