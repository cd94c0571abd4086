/* The checks behind the assertions in support.h. Each builds a message that shows what was expected
 * and what was found. */
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void fail_on_fault(char *fault, const char *file, int line) {
    if (!fault) return;
    /* cmocka's own printing cuts a long message short. */
    fprintf(stderr, "%s\n", fault);
    g_free(fault);
    _fail(file, line);
}

char *status_fault(const Ran *ran, int status) {
    if (ran->status == status) return NULL;
    return g_strdup_printf("`%s` exited %d, not %d\n%.2000s%.6000s", ran->command, ran->status,
                           status, ran->out, ran->err);
}

char *refusal_fault(const Ran *ran, int status, const char *part) {
    if (ran->status != status) return status_fault(ran, status);
    if (*ran->out) return g_strdup_printf("`%s` printed:\n%.2000s", ran->command, ran->out);
    return text_fault(ran->err, part, true);
}

char *text_fault(const char *text, const char *part, bool wanted) {
    if (text && (strstr(text, part) != NULL) == wanted) return NULL;
    return g_strdup_printf("\"%s\" should %sbe in:\n%.4000s", part, wanted ? "" : "not ",
                           text ? text : "(nothing)");
}

char *answer_fault(const Ran *ran, const char *format, ...) {
    if (ran->status != 0) return status_fault(ran, 0);
    va_list list;
    va_start(list, format);
    g_autofree char *claim = g_strdup_vprintf(format, list);
    va_end(list);
    g_autofree char *fault = claim_fault(ran->json, claim);
    return fault ? g_strdup_printf("`%s`: expected %s, but %s", ran->command, claim, fault) : NULL;
}

char *odds_fault(double hits, double trials, double odds) {
    double error = sqrt(odds * (1 - odds) / trials);
    if (fabs(hits / trials - odds) <= MOST_STANDARD_ERRORS * error) return NULL;
    return g_strdup_printf("%.0f of %.0f is %g, which is %.1f standard errors from %g", hits,
                           trials, hits / trials, fabs(hits / trials - odds) / error, odds);
}

double answer_number(const Ran *ran, const char *format, ...) {
    assert_status(ran, 0);
    va_list list;
    va_start(list, format);
    g_autofree char *path = g_strdup_vprintf(format, list);
    va_end(list);
    const json_t *value = claim_find(ran->json, path);
    if (!json_is_number(value)) fail_msg("`%s` gave no number at %s", ran->command, path);
    return json_number_value(value);
}

const char *answer_string(const Ran *ran, const char *format, ...) {
    assert_status(ran, 0);
    va_list list;
    va_start(list, format);
    g_autofree char *path = g_strdup_vprintf(format, list);
    va_end(list);
    const json_t *value = claim_find(ran->json, path);
    if (!json_is_string(value)) fail_msg("`%s` gave no string at %s", ran->command, path);
    return json_string_value(value);
}

char *shared_or_skip(const char *name) {
    char *relative = g_build_filename("..", "shared", name, NULL);
    char *path = g_canonicalize_filename(relative, NULL);
    g_free(relative);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return path;
    g_free(path);
    print_message("../shared/%s is not here\n", name);
    skip();
    return NULL;
}
