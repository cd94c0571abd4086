/* Works on a path as a root followed by parts. Windows' roots and reserved names are those of
 * Microsoft's "Naming Files, Paths, and Namespaces". */
#include "model/util/path.h"

#include <string.h>

bool path_as_on_windows = G_DIR_SEPARATOR == '\\';

enum { DRIVE = 2 }; /* the length of "C:" */

static bool has_drive(const char *path) { return g_ascii_isalpha(path[0]) && path[1] == ':'; }

/* The length of "C:" or "//server/share", or 0 if there is neither. */
static size_t volume_length(const char *path) {
    if (!path_as_on_windows) return 0;
    if (has_drive(path)) return DRIVE;
    if (!g_str_has_prefix(path, "//") || !path[2] || path[2] == '/') return 0;
    const char *share = strchr(path + 2, '/');
    return share ? (size_t)(share + 1 - path) + strcspn(share + 1, "/") : strlen(path);
}

static size_t root_length(const char *path) {
    size_t volume = volume_length(path);
    return volume + (path[volume] == '/');
}

char *path_from_text(const char *text) { return g_strdelimit(g_strdup(text), "\\", '/'); }

static char *slashed(const char *path) {
    return path_as_on_windows ? path_from_text(path) : g_strdup(path);
}

/* Windows gives real paths as \\?\C:\x and \\?\UNC\server\share. */
static char *in_plain_form(const char *path) {
    g_autofree char *text = slashed(path);
    if (!path_as_on_windows || !g_str_has_prefix(text, "//?/")) return g_steal_pointer(&text);
    const char *rest = text + strlen("//?/");
    if (g_str_has_prefix(rest, "UNC/")) return g_strconcat("/", rest + strlen("UNC"), NULL);
    return g_strdup(has_drive(rest) ? rest : text);
}

char *path_from_system(const char *path) {
    g_autofree char *plain = in_plain_form(path);
    if (!path_as_on_windows) return g_steal_pointer(&plain);
    /* "My Game\" arrives as My Game", because the backslash escapes the quote. */
    if (g_str_has_suffix(plain, "\"")) plain[strlen(plain) - 1] = '/';
    return has_drive(plain) && plain[DRIVE] != '/' ? path_absolute(plain) : g_steal_pointer(&plain);
}

bool path_is_rooted(const char *path) {
    if (has_drive(path)) return path_as_on_windows || path[DRIVE] == '/' || path[DRIVE] == '\\';
    return *path == '/' || *path == '\\';
}

const char *path_objection(const char *relative) {
    static const struct {
        const char *pattern, *objection;
    } RULES[] = {
        {"[<>:\"|?*\\\\\\x01-\\x1f]", "has a character that Windows does not allow in a name"},
        {"(^|/)(con|prn|aux|nul|conin\\$|conout\\$|(com|lpt)(\\d|\\xc2[\\xb2\\xb3\\xb9])) "
         "*([./]|$)",
         "is the name of a device on Windows"},
        {"(^|/)(?!\\.\\.?(/|$))[^/]*[. ](/|$)", "ends in a dot or a space, which Windows drops"},
        {"(^|/)[^/.]{1,6}~\\d+(\\.[^/.]{1,3})?(/|$)", "may be Windows' short name of another file"},
    };
    for (size_t i = 0; path_as_on_windows && i < G_N_ELEMENTS(RULES); i++)
        if (g_regex_match_simple(RULES[i].pattern, relative, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return RULES[i].objection;
    return NULL;
}

bool path_is_on_other_share(const char *folder, const char *path) {
    g_autofree char *text = in_plain_form(path);
    /* The kernel's own names, which start with \??\, can lead to a share too. */
    bool is_remote = g_str_has_prefix(text, "//") || g_str_has_prefix(text, "/?");
    if (!path_as_on_windows || !is_remote) return false;
    g_autofree char *home = path_absolute(folder);
    g_autofree char *ours = g_strndup(home, volume_length(home)),
                    *theirs = g_strndup(text, volume_length(text));
    return !*theirs || !path_same(ours, theirs);
}

char *path_from_folder(const char *folder, const char *path) {
    return path_is_rooted(path) || g_str_equal(folder, ".") ? g_strdup(path)
                                                            : path_join(folder, path);
}

char *path_folder(const char *path) {
    g_autofree char *text = slashed(path);
    size_t root = root_length(text), end = strlen(text);
    while (end > root && text[end - 1] != '/') end--;
    while (end > root && text[end - 1] == '/') end--;
    return end ? g_strndup(text, end) : g_strdup(".");
}

char *path_name(const char *path) {
    g_autofree char *text = slashed(path);
    size_t root = root_length(text), end = strlen(text);
    while (end > root && text[end - 1] == '/') end--;
    size_t start = end;
    while (start > root && text[start - 1] != '/') start--;
    return start < end ? g_strndup(text + start, end - start) : g_strdup(root ? "/" : ".");
}

bool path_is_root(const char *path) { return *path && !path[root_length(path)]; }

char *path_in_tree(const char *absolute_folder, const char *path) {
    g_autofree char *whole = g_strconcat(*path == '/' ? "" : absolute_folder, "/", path, NULL);
    GString *kept = g_string_new(NULL);
    for (const char *part = whole; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        bool is_dots = length <= 2 && strspn(part, ".") == length;
        if (!is_dots)
            g_string_append_len(g_string_append_c(kept, '/'), part, (gssize)length);
        else if (length == 2 && kept->len)
            g_string_truncate(kept, (gsize)(strrchr(kept->str, '/') - kept->str));
        part += length;
    }
    return g_string_free(kept->len ? kept : g_string_append_c(kept, '/'), FALSE);
}

char *path_absolute_from(const char *absolute_folder, const char *path) {
    g_autofree char *text = in_plain_form(path);
    size_t own = volume_length(text), inherited = volume_length(absolute_folder);
    g_autofree char *volume = own ? g_strndup(text, own) : g_strndup(absolute_folder, inherited);
    bool stays = !own || (has_drive(text) && !g_ascii_strncasecmp(text, absolute_folder, DRIVE));
    g_autofree char *rest = path_in_tree(stays ? absolute_folder + inherited : "/", text + own);
    return g_strconcat(volume, rest, NULL);
}

char *path_current(void) {
    g_autofree char *folder = g_get_current_dir();
    return in_plain_form(folder);
}

char *path_absolute(const char *path) {
    /* Windows keeps the current folder of each other drive in a variable such as "=D:". */
    g_autofree char *here = path_current();
    bool is_elsewhere =
        path_as_on_windows && has_drive(path) && g_ascii_strncasecmp(path, here, DRIVE) != 0;
    const char *there = is_elsewhere ? g_getenv((char[]){'=', *path, ':', '\0'}) : NULL;
    g_autofree char *folder = in_plain_form(there ? there : here);
    return path_absolute_from(folder, path);
}

/* What follows `start` in `path`, or NULL if it does not begin so. */
static const char *after(const char *start, const char *path) {
    if (!path_as_on_windows || !g_utf8_validate(start, -1, NULL) ||
        !g_utf8_validate(path, -1, NULL))
        return g_str_has_prefix(path, start) ? path + strlen(start) : NULL;
    for (; *start; start = g_utf8_next_char(start), path = g_utf8_next_char(path))
        if (g_unichar_toupper(g_utf8_get_char(start)) != g_unichar_toupper(g_utf8_get_char(path)))
            return NULL;
    return path;
}

const char *path_below(const char *folder, const char *path) {
    const char *rest = after(folder, path);
    if (!rest || !*rest || g_str_has_suffix(folder, "/")) return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

bool path_same(const char *one, const char *other) {
    g_autofree char *first = path_absolute(one), *second = path_absolute(other);
    return g_strcmp0(after(first, second), "") == 0;
}

char *path_between(const char *folder, const char *path) {
    g_autoptr(GString) way = g_string_new(NULL);
    g_autofree char *shared = g_strdup(folder);
    while (!path_below(shared, path)) {
        if (path_is_root(shared)) return NULL;
        g_autofree char *inner = shared;
        shared = path_folder(inner);
        g_string_append(way, "../");
    }
    g_string_append(way, path_below(shared, path));
    if (g_str_has_suffix(way->str, "/")) g_string_truncate(way, way->len - 1);
    return g_strdup(way->len ? way->str : ".");
}

bool path_ends_in(const char *path, const char *tail) {
    size_t length = strlen(path), wanted = strlen(tail);
    if (!wanted || length < wanted) return false;
    const char *at = path + length - wanted;
    if (at > path && at[-1] != '/' && at[-1] != '\\') return false;
    g_autofree char *ours = path_from_text(at), *theirs = path_from_text(tail);
    return g_ascii_strcasecmp(ours, theirs) == 0;
}
