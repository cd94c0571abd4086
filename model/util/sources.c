/* Holds a game's files in memory, finds their lines for messages, and hashes them with SHA-256. */
#include "model/util/sources.h"

#include <string.h>

static void source_free(gpointer data) {
    Source *source = data;
    g_free(source->name);
    g_free(source->path);
    g_free(source->text);
    if (source->line_starts) g_array_unref(source->line_starts);
    g_free(source);
}

Sources *sources_new(void) {
    Sources *sources = g_new0(Sources, 1);
    sources->files = g_ptr_array_new_with_free_func(source_free);
    return sources;
}

void sources_free(Sources *sources) {
    if (!sources) return;
    g_ptr_array_unref(sources->files);
    g_free(sources->title);
    g_free(sources);
}

int32_t sources_add(Sources *sources, SourceKind kind, const char *name, const char *path,
                    const char *text) {
    Source *source = g_new(Source, 1);
    *source = (Source){kind, g_strdup(name), g_strdup(path), g_strdup(text), NULL, NULL};
    g_ptr_array_add(sources->files, source);
    return sources_count(sources) - 1;
}

int32_t sources_count(const Sources *sources) { return (int32_t)sources->files->len; }

Source *sources_at(const Sources *sources, int32_t file) { return sources->files->pdata[file]; }

int32_t sources_find(const Sources *sources, const char *name) {
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        if (source->kind != SOURCE_ARGUMENT && g_str_equal(source->name, name)) return file;
    }
    return -1;
}

bool sources_mark(Sources *sources, const char *mark) {
    if (sources_find(sources, mark) >= 0) return true;
    if (!sources->closed) sources_add(sources, SOURCE_WORLD, mark, mark, "");
    return !sources->closed;
}

char *sources_line(const Sources *sources, Place place) {
    if (place.file < 0 || place.line < 1) return NULL;
    Source *source = sources_at(sources, place.file);
    if (!source->line_starts) {
        source->line_starts = g_array_new(FALSE, FALSE, sizeof(const char *));
        for (const char *line = source->text; line;) {
            g_array_append_val(source->line_starts, line);
            line = strchr(line, '\n');
            if (line) line++;
        }
    }
    if ((guint)place.line > source->line_starts->len) return NULL;
    const char *line = g_array_index(source->line_starts, const char *, place.line - 1);
    return g_strndup(line, strcspn(line, "\n"));
}

static char *digest_of(const Sources *sources, bool of_chooser) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        if (source->kind == SOURCE_ARGUMENT || (source->kind == SOURCE_CHOOSER) != of_chooser)
            continue;
        g_checksum_update(sum, (const guchar *)source->name, (gssize)strlen(source->name) + 1);
        const char *text = source->digested_text ? source->digested_text : source->text;
        g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

char *sources_digest(const Sources *sources) { return digest_of(sources, false); }

char *sources_chooser_digest(const Sources *sources) {
    for (int32_t file = 0; file < sources_count(sources); file++)
        if (sources_at(sources, file)->kind == SOURCE_CHOOSER) return digest_of(sources, true);
    return g_strdup("");
}
