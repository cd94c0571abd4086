/* Writes graphs in the DOT language, runs `dot` on them in a temporary folder, and reads the
 * positions back from its "plain" output, which is in inches from the bottom left corner. */
#include "analysis/report/graphviz.h"

#include "model/util/diagnostics.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "model/util/text.h"
#include "model/util/tools.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIXELS_IN_AN_INCH = 72 };
/* The time limit is far above what graphs of a readable size need. */
enum { LEAST_SECONDS = 20, GRAPHS_IN_A_SECOND = 10 };

static void edge_clear(gpointer edge) {
    g_clear_pointer(&((LayoutEdge *)edge)->curve, g_array_unref);
}

Layout *layout_new(void) {
    Layout *layout = g_new0(Layout, 1);
    layout->nodes = g_array_new(FALSE, FALSE, sizeof(LayoutNode));
    layout->edges = g_array_new(FALSE, FALSE, sizeof(LayoutEdge));
    g_array_set_clear_func(layout->edges, edge_clear);
    return layout;
}

void layout_free(Layout *layout) {
    g_array_unref(layout->nodes);
    g_array_unref(layout->edges);
    g_free(layout);
}

static void add_inches(GString *script, const char *name, double pixels) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%.3f", pixels / PIXELS_IN_AN_INCH);
    g_string_append_printf(script, " %s=%s", name, number);
}

/* A label is an empty table of a fixed size, so that no font has a say in the layout. */
static void add_graph(GString *script, const Layout *layout) {
    enum { DIGIT_WIDTH = 7, LABEL_HEIGHT = 12 };
    g_string_append_printf(script,
                           "digraph {\nrankdir=%s nodesep=0.17 ranksep=0.3 nslimit=8 mclimit=0.5\n"
                           "node [shape=box fixedsize=true label=\"\"]\nedge [arrowhead=none]\n",
                           layout->runs_across ? "LR" : "TB");
    /* Dot breaks cycles by a depth-first search from the nodes that it met first. */
    for (guint i = 0; i < layout->nodes->len; i++)
        if (g_array_index(layout->nodes, LayoutNode, i).is_entry)
            g_string_append_printf(script, "%u\n", i);
    for (guint i = 0; i < layout->nodes->len; i++) {
        const LayoutNode *node = &g_array_index(layout->nodes, LayoutNode, i);
        g_string_append_printf(script, "%u [", i);
        add_inches(script, "width", node->width);
        add_inches(script, "height", node->height);
        g_string_append(script, "]\n");
    }
    for (guint i = 0; i < layout->edges->len; i++) {
        const LayoutEdge *edge = &g_array_index(layout->edges, LayoutEdge, i);
        g_string_append_printf(script, "%d -> %d [weight=%d", edge->tail, edge->head, edge->weight);
        if (edge->label_digits)
            g_string_append_printf(script,
                                   " label=<<table border=\"0\" cellpadding=\"0\" "
                                   "cellspacing=\"0\"><tr><td width=\"%d\" height=\"%d\">"
                                   "</td></tr></table>>",
                                   edge->label_digits * DIGIT_WIDTH, LABEL_HEIGHT);
        g_string_append(script, "]\n");
    }
    g_string_append(script, "}\n");
}

static double read_length(char **at) { return g_ascii_strtod(*at, at) * PIXELS_IN_AN_INCH; }

static LayoutPoint read_point(const Layout *layout, char **at) {
    double x = read_length(at);
    return (LayoutPoint){x, layout->height - read_length(at)};
}

/* "TAIL HEAD N X1 Y1 ... XN YN [LABEL X Y] STYLE COLOR". Our labels end in their last ">". */
static bool read_edge(Layout *layout, char *at) {
    long tail = strtol(at, &at, 10), head = strtol(at, &at, 10), points = strtol(at, &at, 10);
    for (guint i = 0; i < layout->edges->len && points <= (long)strlen(at); i++) {
        LayoutEdge *edge = &g_array_index(layout->edges, LayoutEdge, i);
        if (edge->tail != tail || edge->head != head || edge->curve) continue;
        edge->curve = g_array_new(FALSE, FALSE, sizeof(LayoutPoint));
        while (points-- > 0) {
            LayoutPoint point = read_point(layout, &at);
            g_array_append_val(edge->curve, point);
        }
        char *label_end = strrchr(at, '>');
        if (!label_end) return true;
        at = label_end + strcspn(label_end, " ");
        edge->label = read_point(layout, &at);
        return true;
    }
    return false;
}

static bool read_line(Layout *layout, char *line) {
    char *at = line + strcspn(line, " ");
    if (g_str_has_prefix(line, "edge ")) return read_edge(layout, at);
    if (g_str_has_prefix(line, "graph ")) {
        read_length(&at); /* the scale, which is 1 */
        layout->width = read_length(&at);
        layout->height = read_length(&at);
    } else if (g_str_has_prefix(line, "node ")) {
        unsigned long node = strtoul(at, &at, 10);
        if (node >= layout->nodes->len) return false;
        g_array_index(layout->nodes, LayoutNode, node).centre = read_point(layout, &at);
    }
    return true;
}

static bool read_layouts(const GPtrArray *layouts, GString *plain) {
    g_string_replace(plain, "\r\n", "\n", 0);
    g_string_replace(plain, "\\\n", "", 0); /* a long line is continued so */
    guint done = 0;
    for (char *line = plain->str, *end; done < layouts->len && (end = strchr(line, '\n'));
         line = end + 1) {
        *end = '\0';
        if (g_str_has_prefix(line, "stop"))
            done++;
        else if (!read_line(layouts->pdata[done], line))
            return false;
    }
    return done == layouts->len;
}

static bool run_dot(const Tool *dot, const char *folder, const GPtrArray *layouts,
                    OsOutcome *outcome, GError **error) {
    g_autofree char *input = path_join(folder, "graphs");
    g_autofree char *output = path_join(folder, "layouts");
    g_autofree char *errors = path_join(folder, "errors");
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < layouts->len; i++) add_graph(text, layouts->pdata[i]);
    g_auto(GStrv) arguments = tool_command(dot, (const char *const[]){"-Tplain", NULL});
    OsCommand command = {.arguments = arguments,
                         .folder = folder,
                         .input = input,
                         .output = output,
                         .errors = errors,
                         .seconds =
                             LEAST_SECONDS + floor(layouts->len / (double)GRAPHS_IN_A_SECOND)};
    g_autofree char *answer = NULL, *complaint = NULL;
    if (!g_file_set_contents_full(input, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) ||
        !os_run(&command, outcome, error) || !g_file_get_contents(output, &answer, NULL, error) ||
        !g_file_get_contents(errors, &complaint, NULL, error))
        return false;
    if (outcome->timed_out) {
        g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM,
                    "Graphviz did not finish within %g seconds, and was stopped", command.seconds);
        return false;
    }
    /* Dot's status is a failure if it could not route one edge, though it has laid out the rest. */
    if (read_layouts(layouts, g_string_assign(text, answer))) return true;
    g_autofree char *safe = text_printable(g_strstrip(complaint));
    g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM, "Graphviz failed: %s",
                *safe ? safe : "its layout is unfinished");
    return false;
}

bool graphviz_lay_out(const GPtrArray *layouts, GError **error) {
    g_autoptr(Tool) dot = tool_find(TOOL_DOT);
    if (!dot) {
        g_set_error(error, SAGASIM_ERROR, FAILURE_SYSTEM,
                    "It needs Graphviz, which is not installed; %s", tool_how_to_get(TOOL_DOT));
        return false;
    }
    g_autofree char *folder = os_make_temp_folder(error);
    if (!folder) return false;
    OsOutcome outcome = {0};
    bool worked = run_dot(dot, folder, layouts, &outcome, error);
    os_remove_folder(folder);
    os_resume_signal(outcome.stop_signal);
    return worked;
}
