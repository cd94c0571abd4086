/* Marks the files that sagasim writes, and recognises them again by their mark or, for the unmarked
 * files of version 0.1.0, by a pattern. */
#include "analysis/file/authorship.h"

#include "analysis/file/atomic_file.h"
#include "model/util/diagnostics.h"
#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

enum { HEAD_BYTES = 8192 };

/* A PNG opens with its signature and its header chunk, which holds the width and the height. */
enum { PNG_SIZE_AT = 16, PNG_HEADER_BYTES = 33 };
/* A text chunk: its length, type, keyword and text, and the CRC-32 of the last three. */
static const char PNG_MARK[] = "\0\0\0\x10tEXtSoftware\0sagasim\xD2\x25\x8F\x6E";

void authorship_mark_image(GString *image, WorkKind kind) {
    const char *declaration_end = kind == WORK_SVG ? strstr(image->str, "?>\n") : NULL;
    if (declaration_end) g_string_insert(image, declaration_end + 3 - image->str, XML_MARK "\n");
    if (kind == WORK_PNG && image->len > PNG_HEADER_BYTES)
        g_string_insert_len(image, PNG_HEADER_BYTES, PNG_MARK, sizeof PNG_MARK - 1);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

/* Git may have changed the line ends of any of these texts. */
static bool is_our_page(const char *path, const char *head) {
    if (!matches("^<!DOCTYPE html>\\s+<html lang=\"en\">\\s+<head>.*default-src 'none'", head))
        return false;
    g_autofree char *html = NULL;
    return g_file_get_contents(path, &html, NULL, NULL) && strstr(html, PAGE_MARK);
}

static bool is_unmarked_junit(const char *head) {
    return matches(
        "^<\\?xml version=\"1.0\" encoding=\"UTF-8\"\\?>\r?\n<testsuites>\r?\n"
        "  <testsuite name=\"([^\"]*)\" tests=\"\\d+\" failures=\"\\d+\" errors=\"0\" "
        "skipped=\"\\d+\">\r?\n"
        "(    <testcase classname=\"\\1\" name=\"[^\"]*\">\r?\n"
        "      <(system-out>|failure message=|skipped message=)|  </testsuite>\r?\n</testsuites>)",
        head);
}

/* `height` is a pattern. */
static bool is_unmarked_svg(const char *head, const char *height) {
    g_autofree char *pattern =
        g_strdup_printf("<svg\\s+width=\"960\" height=\"%s\".*<desc>Produced by GNUPLOT"
                        ".*<rect [^>]*fill=\"#ffffff\"/>.*font-family=\"sans-serif\"\\s+"
                        "font-size=\"13",
                        height);
    return matches(pattern, head);
}

/* Each was written together with an SVG of the same name and size. */
static bool is_unmarked_png(const char *path, const char *head) {
    guint32 size[2];
    memcpy(size, head + PNG_SIZE_AT, sizeof size);
    if (GUINT32_FROM_BE(size[0]) != 960 || memcmp(head + PNG_HEADER_BYTES + 4, "bKGD", 4) != 0)
        return false;
    g_autofree char *twin = g_strdup_printf("%.*ssvg", (int)strlen(path) - 3, path);
    g_autofree char *height = g_strdup_printf("%u", GUINT32_FROM_BE(size[1]));
    char svg[HEAD_BYTES] = "";
    output_peek(twin, svg, sizeof svg);
    return !strstr(svg, XML_MARK) && is_unmarked_svg(svg, height);
}

static bool is_ours(const char *path, WorkKind kind, const char *head) {
    switch (kind) {
    case WORK_PAGE: return is_our_page(path, head);
    case WORK_CHOOSER: return g_str_has_prefix(head, CHOOSER_MARK);
    case WORK_JUNIT:
        return (strstr(head, XML_MARK) && strstr(head, "<testsuites")) || is_unmarked_junit(head);
    case WORK_SVG: return strstr(head, XML_MARK) || is_unmarked_svg(head, "\\d+");
    default:
        return memcmp(head + PNG_HEADER_BYTES, PNG_MARK, sizeof PNG_MARK - 1) == 0 ||
               is_unmarked_png(path, head);
    }
}

bool authorship_may_replace(const char *path, WorkKind kind, GError **error) {
    static const char *const NAMES[] = {[WORK_PAGE] = "page",
                                        [WORK_JUNIT] = "JUnit report",
                                        [WORK_SVG] = "picture",
                                        [WORK_PNG] = "picture",
                                        [WORK_CHOOSER] = "chooser"};
    char head[HEAD_BYTES] = "";
    /* What cannot be read is refused when it is claimed. */
    if (output_peek(path, head, sizeof head) <= 0 || is_ours(path, kind, head)) return true;
    g_autofree char *shown = text_printable(path);
    g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT,
                "cannot write %s: it is not a %s that sagasim wrote, so sagasim will not overwrite "
                "it. Move it, or name another place%s",
                shown, NAMES[kind], kind == WORK_JUNIT ? "" : " with -o");
    return false;
}

bool authorship_may_replace_picture(const char *path, GError **error) {
    if (g_str_has_suffix(path, ".png")) return authorship_may_replace(path, WORK_PNG, error);
    return !g_str_has_suffix(path, ".svg") || authorship_may_replace(path, WORK_SVG, error);
}

bool authorship_claim_chooser(const char *path, GError **error) {
    g_autofree char *name = path_name(path), *shown = text_printable(path);
    const char *objection = NULL;
    if (!g_str_has_suffix(name, ".yaml") && !g_str_has_suffix(name, ".yml"))
        objection = "the name of a chooser file must end in .yaml";
    else if (!g_ascii_strcasecmp(name, "game.yaml") || !g_ascii_strcasecmp(name, "game.yml"))
        objection = "that is the name of a manifest, so give the chooser another";
    if (!objection)
        return authorship_may_replace(path, WORK_CHOOSER, error) && output_claim(path, error);
    g_set_error(error, SAGASIM_ERROR, FAILURE_INPUT, "cannot write %s: %s", shown, objection);
    return false;
}
