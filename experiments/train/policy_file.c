/* Puts a policy's rules into words. A response is named by its label where that names no other,
 * and by its id otherwise. */
#include "experiments/train/policy_file.h"

#include "analysis/file/atomic_file.h"
#include "analysis/file/authorship.h"
#include "model/util/text.h"

#include <string.h>

static bool label_is_enough(const Catalog *catalog, const Item *response) {
    if (strchr(response->text, '*') || !g_regex_match_simple("^\\pL.*\\S$", response->text, 0, 0))
        return false;
    g_autofree char *label = text_fold(response->text);
    const char *scene = catalog_item(catalog, ITEM_SCENE, response->scene)->id;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        const Item *other = catalog_item(catalog, ITEM_RESPONSE, i);
        if (other == response || other->scene < 0) continue;
        g_autofree char *text = text_fold(other->text);
        if (strstr(text, label) &&
            (strpbrk(scene, "*?") ||
             text_same_name(scene, catalog_item(catalog, ITEM_SCENE, other->scene)->id)))
            return false;
    }
    return true;
}

static void append_test(GString *out, const Program *program, const PolicyTest *test) {
    const char *feature = program->goals[test->feature].text;
    if (g_regex_match_simple("^Seen\\(\"[^\"]*\"\\)$", feature, 0, 0)) {
        g_string_append_printf(out, "%s%s", test->below ? "NOT " : "", feature);
        return;
    }
    /* OSL has no exponents, so this is the fewest decimals that read back as the same number. */
    char number[400], format[8];
    for (int decimals = 0; decimals <= 40; decimals++) {
        g_snprintf(format, sizeof format, "%%.%df", decimals);
        g_ascii_formatd(number, sizeof number, format, test->threshold);
        if (g_ascii_strtod(number, NULL) == test->threshold) break;
    }
    bool is_name = g_regex_match_simple("^[\\w.]+$", feature, 0, 0);
    g_string_append_printf(out, "%s%s%s %s %s", is_name ? "" : "(", feature, is_name ? "" : ")",
                           test->below ? "<" : ">=", number);
}

static void append_text(GString *out, const char *key, const char *text) {
    g_string_append(out, key);
    if (g_regex_match_simple("^[A-Za-z.][A-Za-z0-9_.<>= ]*[A-Za-z0-9.]\\z", text, 0, 0) &&
        g_ascii_strcasecmp(text, "null"))
        g_string_append(out, text);
    else
        text_append_quoted(out, text);
}

static void append_comment(GString *out, const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(out, text_is_plain(letter) ? letter : ' ');
    }
}

static void append_rule(GString *out, const Program *program, const PolicyRule *rule,
                        Table *listed) {
    const Item *response = catalog_item(program->catalog, ITEM_RESPONSE, rule->response);
    const char *scene = catalog_item(program->catalog, ITEM_SCENE, response->scene)->id;
    g_autoptr(GString) when = g_string_new("");
    for (int32_t i = 0; i < rule->test_count; i++) {
        if (i) g_string_append(when, " AND ");
        append_test(when, program, &rule->tests[i]);
    }
    bool by_label = label_is_enough(program->catalog, response);
    append_text(out, "  - scene: ", scene);
    if (when->len) append_text(out, "\n    when: ", when->str);
    append_text(out, "\n    pick: ", by_label ? response->text : response->id);
    if (!by_label) {
        g_string_append(out, "  # ");
        append_comment(out, response->text);
    }
    g_string_append_c(out, '\n');
    table_add_text(listed, scene);
    table_add_text(listed, when->str);
    table_add_text(listed, response->text);
    table_add_text(listed, response->id);
}

/* Gives the number that it listed. */
static int32_t append_odds(GString *out, const Catalog *catalog, const Policy *policy) {
    int32_t listed = 0;
    for (int32_t i = 0; policy->odds && i < policy->response_count; i++) {
        const Item *response = catalog_item(catalog, ITEM_RESPONSE, i);
        if (policy->odds[i] == 1) continue;
        if (!listed++)
            g_string_append(out,
                            "# Where none does, it draws by these odds. Any other has 1.\nodds:\n");
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        append_text(out, "  ", response->id);
        g_string_append_printf(out, ": %s  # ",
                               g_ascii_formatd(number, sizeof number, "%.7g", policy->odds[i]));
        append_comment(out, response->text);
        g_string_append_c(out, '\n');
    }
    return listed;
}

bool policy_file_write(const Policy *policy, const Program *program, TrainAnswer *answer,
                       GError **error) {
    g_autoptr(GString) out = g_string_new(CHOOSER_MARK ": a player trained for the goal ");
    append_comment(out, answer->goal);
    g_string_append(out, "\n# At each menu, the first rule that fits decides.\n");
    g_string_append(out, policy_length(policy) ? "rules:\n" : "rules: []\n");
    for (int32_t i = 0; i < policy_length(policy); i++)
        append_rule(out, program, policy_rule(policy, i), answer->rules);
    answer->weighted = append_odds(out, program->catalog, policy);
    answer->fallback = policy->takes_first ? "first" : "random";
    g_string_append_printf(out, "fallback: %s\n", answer->fallback);
    return output_write(answer->file, out->str, out->len, error);
}
