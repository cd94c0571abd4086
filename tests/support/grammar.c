/* Grammar-based generation of test games: expands rules at random from a seed, to a limited depth.
 */
#include "tests/support/grammar.h"

#include "model/value/value.h"

#include <glib.h>

typedef struct {
    Growing growing;
    uint64_t luck;
    int numbers;
    GString *text, *margin;
} Grower;

static void grow(Grower *grower, const char *form, int depth);

static void apply_rule(Grower *grower, char letter, int depth) {
    const Production *rule = grower->growing.rules;
    while (rule->letter != letter) rule++;
    g_auto(GStrv) forms = g_strsplit(rule->forms, "|", 0);
    uint64_t count = depth >= grower->growing.depth ? (uint64_t)rule->simple : g_strv_length(forms);
    const char *chosen;
    do chosen = forms[mix(grower->luck++) % count];
    while (*chosen == '!' && grower->growing.bans);
    grow(grower, chosen + (*chosen == '!'), depth + 1);
}

static void grow(Grower *grower, const char *form, int depth) {
    for (; *form; form++) {
        if (*form != '$') {
            g_string_append_c(grower->text, *form == '`' ? '|' : *form);
            if (*form == '\n') g_string_append(grower->text, grower->margin->str);
            continue;
        }
        switch (*++form) {
        case '(': g_string_append(grower->margin, "  "); break;
        case '[': g_string_append(grower->margin, "| "); break;
        case ')': g_string_truncate(grower->margin, grower->margin->len - 2); break;
        case '$': g_string_append_c(grower->text, '$'); break;
        case '#': g_string_append_printf(grower->text, "%d", ++grower->numbers); break;
        default: apply_rule(grower, *form, depth);
        }
    }
}

char *grammar_grow(Growing growing, const char *form) {
    g_autoptr(GString) margin = g_string_new(NULL);
    Grower grower = {growing, mix(growing.seed), 0, g_string_new(NULL), margin};
    grow(&grower, form, 0);
    return g_string_free(grower.text, FALSE);
}

uint64_t grammar_games_asked(uint64_t usual) {
    const char *asked = g_getenv("GENERATED_GAMES");
    return asked ? g_ascii_strtoull(asked, NULL, 10) : usual;
}
