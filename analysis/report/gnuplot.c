/* Builds gnuplot scripts with users' text escaped, and runs gnuplot on them in a temporary
 * folder. */
#include "analysis/report/gnuplot.h"

#include "analysis/file/authorship.h"
#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/util/text.h"
#include "model/util/os.h"

#include <glib/gstdio.h>
#include <stdarg.h>
#include <string.h>

Picture *picture_new(const char *name, int width, int height) {
    Picture *picture = g_new(Picture, 1);
    *picture = (Picture){g_strdup(name), width, height, g_string_new(NULL), NULL};
    return picture;
}

void picture_free(Picture *picture) {
    if (!picture) return;
    g_free(picture->name);
    g_free(picture->title);
    g_string_free(picture->script, TRUE);
    g_free(picture);
}

void picture_add(Picture *picture, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(picture->script, format, arguments);
    va_end(arguments);
}

/* Backquotes run commands even inside quotes, so all ASCII but letters and spaces is escaped.
 * Digits are too, since gnuplot would read one as part of the escape before it. */
static void add_quoted(Picture *picture, const char *text, int width, bool is_format) {
    g_autofree char *safe = text_fitted(text, width);
    g_string_append_c(picture->script, '"');
    for (const char *at = safe; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == 0xFFFE || c == 0xFFFF) c = 0xFFFD; /* XML forbids them */
        if (c >= 0x80 || c == ' ' || g_ascii_isalpha(*at))
            g_string_append_unichar(picture->script, c);
        else
            picture_add(picture, "\\%03o%s", c, c == '%' && is_format ? "\\045" : "");
    }
    g_string_append_c(picture->script, '"');
}

void picture_text(Picture *picture, const char *text, int width) {
    add_quoted(picture, text, width, false);
}

void picture_tic(Picture *picture, const char *text, int width) {
    add_quoted(picture, text, width, true);
}

static bool run_gnuplot(const char *folder, GError **error) {
    g_autofree char *program = os_find_program("gnuplot");
    if (!program) {
        g_set_error(
            error, SAGASIM_ERROR, FAILURE_SYSTEM,
            "pictures need gnuplot, which is not installed. On Debian or Ubuntu: "
            "sudo apt install gnuplot-nox fonts-dejavu-core; on macOS: brew install gnuplot");
        return false;
    }
    char no_start_up_files[] = "-d", script[] = "script";
    char *arguments[] = {program, no_start_up_files, script, NULL};
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, arguments, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &complaint, &status, error))
        return false;
    if (g_spawn_check_wait_status(status, NULL)) return true;
    g_autofree char *safe = text_printable(g_strstrip(complaint));
    g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM, "gnuplot failed: %s", safe);
    return false;
}

/* Gnuplot reports success even when the disk is full, so the image must show its own end. */
static bool is_whole(const char *image, size_t size, ImageFormat format) {
    enum { PNG_END = 8 };
    if (format == IMAGE_SVG) return g_strrstr(image, "</svg>");
    return size > PNG_END && memcmp(image + size - PNG_END, "IEND", 4) == 0;
}

static GString *finished(const char *bytes, size_t size, ImageFormat format) {
    GString *image = g_string_new_len(bytes, (gssize)size);
    if (format == IMAGE_SVG) {
        /* Gnuplot leaves these as they are in a label. XML forbids the first, and takes the second
         * for the number of a character. */
        g_string_replace(image, "]]>", "]]&gt;", 0);
        g_string_replace(image, "&#x", "&amp;#x", 0);
    }
    authorship_mark_image(image, format == IMAGE_SVG ? WORK_SVG : WORK_PNG);
    return image;
}

static GString *draw_in(const char *folder, const Picture *picture, ImageFormat format,
                        GError **error) {
    g_autofree char *script_path = g_build_filename(folder, "script", NULL);
    g_autofree char *image_path = g_build_filename(folder, "image", NULL);
    g_autofree char *script = g_strdup_printf(
        "set encoding utf8\nset terminal %s size %d,%d noenhanced background '#ffffff'\n"
        "set output 'image'\n%s\nunset output\n",
        format == IMAGE_PNG ? "pngcairo font 'sans,10'" : "svg font 'sans-serif,13'",
        picture->width, picture->height, picture->script->str);
    g_autofree char *image = NULL;
    gsize size = 0;
    bool drawn =
        g_file_set_contents_full(script_path, script, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
        run_gnuplot(folder, error) && g_file_get_contents(image_path, &image, &size, error);
    g_unlink(script_path);
    g_unlink(image_path);
    if (!drawn) return NULL;
    if (is_whole(image, size, format)) return finished(image, size, format);
    g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM,
                "gnuplot left the picture \"%s\" unfinished; is the disk full?", picture->name);
    return NULL;
}

GString *picture_draw(const Picture *picture, ImageFormat format, GError **error) {
    /* In a folder of our own, gnuplot meets no file name that a user chose. */
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = os_make_temp_folder(&cause);
    GString *image = folder ? draw_in(folder, picture, format, &cause) : NULL;
    if (folder) os_remove_folder(folder);
    if (cause) g_set_error_literal(error, SAGASIM_ERROR, FAILURE_SYSTEM, cause->message);
    return image;
}
