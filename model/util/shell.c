/* Quotes for sh or, on Windows, in the double quotes that cmd and PowerShell both take. Where no
 * spelling suits both, it spells for the one that started us. */
#include "model/util/shell.h"

#include "model/util/path.h"

#include <string.h>

static bool has(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* A program splits its own command line, in which backslashes are special only before a quote. */
static char *in_double_quotes(const char *text) {
    g_autoptr(GRegex) quotes = g_regex_new("(\\\\*)\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *inner = g_regex_replace(quotes, text, -1, 0, "\\1\\1\\\\\"", 0, NULL);
    const char *last_backslashes = text + strlen(text);
    while (last_backslashes > text && last_backslashes[-1] == '\\') last_backslashes--;
    return g_strconcat("\"", inner, last_backslashes, "\"", NULL);
}

/* cmd knows no escape within quotes, so the quotes themselves are hidden from it. */
static char *for_cmd(const char *text) {
    g_autofree char *quoted = in_double_quotes(text);
    g_autoptr(GRegex) special = g_regex_new("[\"%^&|<>]", G_REGEX_RAW, 0, NULL);
    return g_regex_replace(special, quoted, -1, 0, "^\\0", 0, NULL);
}

/* PowerShell takes curly quotes for straight ones. */
static char *for_powershell(const char *text) {
    g_autoptr(GRegex) quotes = g_regex_new("'|‘|’|‚|‛", G_REGEX_RAW, 0, NULL);
    g_autofree char *inner = g_regex_replace(quotes, text, -1, 0, "\\0\\0", 0, NULL);
    return g_strconcat("'", inner, "'", NULL);
}

char *shell_quote(const char *text) {
    /* Git Bash sets MSYSTEM, and cmd sets PROMPT. */
    if (!path_as_on_windows || g_getenv("MSYSTEM")) return g_shell_quote(text);
    if (g_getenv("PROMPT"))
        return has("\"|%[^% ][^%]*%", text) ? for_cmd(text) : in_double_quotes(text);
    return has("[\"$`]|“|”|„|\\\\$", text) ? for_powershell(text) : in_double_quotes(text);
}
