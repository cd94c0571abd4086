/* Turns a file's bytes into valid UTF-8 with plain line ends, or reports why that cannot be
 * done. */
#include "model/util/textfile.h"

#include "model/limits.h"
#include "model/util/os.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* Reads one byte past the limit at most, whatever size the file claims. Gives errno or 0. */
static int read_bytes(const char *path, GString *bytes) {
    FILE *file = g_fopen(path, "rb");
    if (!file) return errno;
    char buffer[1 << 16];
    while (bytes->len <= LIMIT_FILE_BYTES && !feof(file) && !ferror(file))
        g_string_append_len(bytes, buffer, (gssize)fread(buffer, 1, sizeof buffer, file));
    int failure = ferror(file) ? errno : 0;
    (void)fclose(file);
    return failure;
}

static void normalise(GString *bytes) {
    if (g_str_has_prefix(bytes->str, "\xEF\xBB\xBF")) g_string_erase(bytes, 0, 3);
    char *to = memchr(bytes->str, '\r', bytes->len);
    if (!to) return;
    for (const char *from = to, *end = bytes->str + bytes->len; from < end; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    g_string_truncate(bytes, (gsize)(to - bytes->str));
}

static bool has_too_many_lines(const GString *bytes) {
    size_t lines = bytes->len && bytes->str[bytes->len - 1] != '\n';
    for (size_t i = 0; i < bytes->len; i++) lines += bytes->str[i] == '\n';
    return lines > LIMIT_FILE_LINES;
}

bool textfile_is_lfs_pointer(const char *text) {
    return g_str_has_prefix(text, "version https://git-lfs.github.com/spec/");
}

/* XML says what its encoding is, by its first bytes or its declaration (XML 1.0, appendix F). NULL
 * for UTF-8, which many files are whatever they declare. The caller frees the name. */
static char *xml_encoding(const GString *bytes) {
    const char *text = bytes->str;
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF"))
        return g_strdup("UTF-16");
    if (bytes->len > 1 && (!text[0] || !text[1]) && text[0] + text[1] == '<')
        return g_strdup(text[0] ? "UTF-16LE" : "UTF-16BE");
    if (g_utf8_validate_len(text, bytes->len, NULL)) return NULL;
    g_autoptr(GRegex) declaration =
        g_regex_new("\\A\\s*<\\?xml[^>]*encoding\\s*=\\s*[\"']([\\w.-]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(declaration, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

#define WESTERN "Windows-1252"

/* The encoding in which a spreadsheet saved a table, or NULL for UTF-8. */
static const char *table_encoding(const GString *bytes) {
    const char *text = bytes->str;
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF")) return "UTF-16";
    if (bytes->len > 1 && !text[0] != !text[1]) return text[0] ? "UTF-16LE" : "UTF-16BE";
    bool is_utf8 =
        g_str_has_prefix(text, "\xEF\xBB\xBF") || g_utf8_validate_len(text, bytes->len, NULL);
    return is_utf8 || strlen(text) < bytes->len ? NULL : WESTERN;
}

/* Bytes that are not in the encoding are left as they are, to be reported with their place. */
static void decode(GString *bytes, const char *encoding) {
    gsize length = 0;
    g_autofree char *text =
        encoding ? g_convert(bytes->str, (gssize)bytes->len, "UTF-8", encoding, NULL, &length, NULL)
                 : NULL;
    if (text) g_string_append_len(g_string_truncate(bytes, 0), text, (gssize)length);
}

/* NULL if the bytes were read. The caller frees the reason. `guessed` is given only for a table,
 * and gets its encoding. */
static char *why_unread(const char *path, GString *bytes, const char **guessed) {
    OsFileInfo info = {0};
    int failure = os_path_info(path, &info) ? 0 : errno;
    if (!failure && info.kind != OS_REGULAR_FILE) return g_strdup("this is not an ordinary file");
    if (!failure && info.size <= LIMIT_FILE_BYTES) failure = read_bytes(path, bytes);
    if (failure) return g_strdup_printf("cannot read this file: %s", g_strerror(failure));
    if (info.size > LIMIT_FILE_BYTES || bytes->len > LIMIT_FILE_BYTES)
        return g_strdup_printf("this file is larger than the limit of %d MB",
                               LIMIT_FILE_BYTES >> 20);
    const char *ending = strrchr(path, '.');
    g_autofree char *declared =
        ending && !g_ascii_strcasecmp(ending, ".xml") ? xml_encoding(bytes) : NULL;
    if (guessed) *guessed = table_encoding(bytes);
    decode(bytes, guessed ? *guessed : declared);
    if (textfile_is_lfs_pointer(bytes->str))
        return g_strdup("this is a Git LFS pointer, and not the file that it stands for");
    if (g_str_has_prefix(bytes->str, "\xFF\xFE") || g_str_has_prefix(bytes->str, "\xFE\xFF"))
        return g_strdup("this file is saved as UTF-16 (\"Unicode\"); save it as UTF-8");
    normalise(bytes);
    if (has_too_many_lines(bytes))
        return g_strdup_printf("this file has more than the limit of %d lines", LIMIT_FILE_LINES);
    return NULL;
}

static void report_bad_byte(Sources *sources, const char *name, const char *path, const char *text,
                            const char *bad, Diagnostics *diagnostics) {
    /* Only the line with the mistake is kept, so that nothing else is found wrong with the rest. */
    g_autoptr(GString) kept = g_string_new("");
    const char *line = text;
    for (const char *at = text; at < bad; at++) {
        if (*at != '\n') continue;
        g_string_append_c(kept, '\n');
        line = at + 1;
    }
    Place place = {sources_count(sources), (int32_t)kept->len + 1,
                   (int32_t)g_utf8_strlen(line, bad - line) + 1};
    g_autofree char *valid = g_utf8_make_valid(line, (gssize)strcspn(line, "\n"));
    sources_add(sources, SOURCE_ARGUMENT, name, path, g_string_append(kept, valid)->str);
    if (*bad) {
        diagnose_error(diagnostics, place, "this file is not UTF-8: it has the byte 0x%02X here",
                       (unsigned)(unsigned char)*bad);
        diagnose_hint(diagnostics, "save it as UTF-8");
    } else {
        diagnose_error(diagnostics, place, "this file is not UTF-8 text: it has a NUL byte here");
        diagnose_hint(diagnostics, "if it is UTF-16, save it as UTF-8");
    }
}

static int32_t read_text(Sources *sources, const char *name, const char *path, const char **guessed,
                         Diagnostics *diagnostics) {
    g_autoptr(GString) bytes = g_string_new("");
    g_autofree char *why = why_unread(path, bytes, guessed);
    if (why) {
        Place whole = {sources_add(sources, SOURCE_ARGUMENT, name, path, ""), 0, 0};
        diagnose_error(diagnostics, whole, "%s", why);
        return -1;
    }
    const char *bad = NULL;
    if (g_utf8_validate_len(bytes->str, bytes->len, &bad))
        return sources_add(sources, SOURCE_GAME, name, path, bytes->str);
    report_bad_byte(sources, name, path, bytes->str, bad, diagnostics);
    return -1;
}

int32_t textfile_read(Sources *sources, const char *name, const char *path,
                      Diagnostics *diagnostics) {
    return read_text(sources, name, path, NULL, diagnostics);
}

int32_t textfile_read_table(Sources *sources, const char *name, const char *path,
                            Diagnostics *diagnostics) {
    const char *encoding = NULL;
    int32_t file = read_text(sources, name, path, &encoding, diagnostics);
    if (file >= 0 && !g_strcmp0(encoding, WESTERN)) {
        diagnose_warning(diagnostics, (Place){file, 0, 0},
                         "this file is not UTF-8, so it is read as " WESTERN);
        diagnose_hint(diagnostics, "if its letters come out wrong, save it as \"CSV UTF-8\"");
    }
    return file;
}
