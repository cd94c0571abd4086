/* Builds gnuplot scripts with users' text escaped, and runs gnuplot on them in a temporary
 * folder. */
#include "analysis/report/gnuplot.h"

#include "analysis/file/authorship.h"
#include "analysis/show/wording.h"
#include "model/util/diagnostics.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/util/os.h"
#include "model/util/tools.h"

#include <assert.h>
#include <stdarg.h>
#include <string.h>

Picture *picture_new(const char *name, int width, int height) {
    Picture *picture = g_new(Picture, 1);
    *picture = (Picture){g_strdup(name), width, height, .script = g_string_new(NULL)};
    return picture;
}

Picture *picture_copy(const Picture *picture) {
    Picture *copy = g_memdup2(picture, sizeof *picture);
    copy->name = g_strdup(picture->name);
    copy->title = g_strdup(picture->title);
    copy->script = g_string_new(picture->script->str);
    return copy;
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

void picture_span(Picture *picture, double left, double right) {
    picture->left = left;
    picture->right = right;
    picture_add(picture, "set xrange [%.17g:%.17g]\n", left, right);
}

/* Users' text has its line ends escaped, so it cannot pass for the command. */
void picture_amend(Picture *picture, const char *format, ...) {
    const char *plot = g_strrstr(picture->script->str, "\nplot ");
    assert(plot);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *commands = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_insert(picture->script, plot + 1 - picture->script->str, commands);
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
    g_autoptr(Tool) gnuplot = tool_find(TOOL_GNUPLOT);
    if (!gnuplot) {
        g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM,
                    "pictures need gnuplot, which is not installed; %s",
                    tool_how_to_get(TOOL_GNUPLOT));
        return false;
    }
    /* With -d it reads no start-up files. */
    g_auto(GStrv) arguments = tool_command(gnuplot, (const char *const[]){"-d", "script", NULL});
    g_autofree char *log = path_join(folder, "said"), *complaint = NULL;
    OsCommand command = {.arguments = arguments, .folder = folder, .output = log};
    OsOutcome outcome = {0};
    if (!os_run(&command, &outcome, error)) return false;
    if (outcome.succeeded) return true;
    if (!g_file_get_contents(log, &complaint, NULL, error)) return false;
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
        g_string_replace(image, "\r\n", "\n", 0); /* as it writes them on Windows */
        /* Gnuplot leaves these as they are in a label. XML forbids the first, and takes the second
         * for the number of a character. */
        g_string_replace(image, "]]>", "]]&gt;", 0);
        g_string_replace(image, "&#x", "&amp;#x", 0);
    }
    authorship_mark_image(image, format == IMAGE_SVG ? WORK_SVG : WORK_PNG);
    return image;
}

static void free_image(void *image) { g_string_free(image, TRUE); }

/* Each image's file is named by its index. */
static GString *script_for(const GPtrArray *pictures, ImageFormat format) {
    GString *script = g_string_new("set encoding utf8\n");
    for (guint i = 0; i < pictures->len; i++) {
        const Picture *picture = pictures->pdata[i];
        g_string_append_printf(script,
                               "reset\nset terminal %s size %d,%d noenhanced background '#ffffff'\n"
                               "set output 'image%u'\n%s\nunset output\n",
                               format == IMAGE_PNG ? "pngcairo font 'sans,10'"
                                                   : "svg font 'sans-serif,13'",
                               picture->width, picture->height, i, picture->script->str);
    }
    return script;
}

static GPtrArray *draw_in(const char *folder, const GPtrArray *pictures, ImageFormat format,
                          GError **error) {
    g_autofree char *script_path = path_join(folder, "script");
    g_autoptr(GString) script = script_for(pictures, format);
    if (!g_file_set_contents_full(script_path, script->str, -1, G_FILE_SET_CONTENTS_NONE, 0600,
                                  error) ||
        !run_gnuplot(folder, error))
        return NULL;
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(free_image);
    for (guint i = 0; i < pictures->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/image%u", folder, i), *image = NULL;
        gsize size = 0;
        if (!g_file_get_contents(path, &image, &size, error)) return NULL;
        if (!is_whole(image, size, format)) {
            g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM,
                        "gnuplot left the picture \"%s\" unfinished; is the disk full?",
                        ((const Picture *)pictures->pdata[i])->name);
            return NULL;
        }
        g_ptr_array_add(images, finished(image, size, format));
    }
    return g_steal_pointer(&images);
}

GPtrArray *pictures_draw(const GPtrArray *pictures, ImageFormat format, GError **error) {
    if (!pictures->len) return g_ptr_array_new();
    /* In a folder of our own, gnuplot meets no file name that a user chose. */
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = os_make_temp_folder(&cause);
    GPtrArray *images = folder ? draw_in(folder, pictures, format, &cause) : NULL;
    if (folder) os_remove_folder(folder);
    if (cause) g_set_error_literal(error, SAGASIM_ERROR, FAILURE_SYSTEM, cause->message);
    return images;
}
