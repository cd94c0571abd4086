/* Lists the items of a Yarn node's body, line by line. A stack of depths turns indentation into
 * marks, by Yarn Spinner's rules: only the line after an option can open a body, and every physical
 * line has a depth, blank lines and comments included. */
#include "scenes/languages/yarn/read/reader.h"

enum { TAB_DEPTH = 8 };

typedef struct {
    YarnReader *r;
    GArray *items;
    GArray *bodies; /* the depths of the open ones, outermost first */
    int depth;      /* of the current line */
    bool has_arrow; /* the current line does */
} Layout;

static void add_mark(Layout *layout, YarnItemKind kind, bool is_on_idle_line) {
    YarnItem item = {kind, yarn_here(layout->r), layout->depth, .is_on_idle_line = is_on_idle_line};
    g_array_append_val(layout->items, item);
}

static void mark_indentation(Layout *layout) {
    YarnReader *r = layout->r;
    GArray *bodies = layout->bodies;
    int above = layout->depth;
    for (layout->depth = 0; *r->at == ' ' || *r->at == '\t'; r->at++)
        layout->depth += *r->at == ' ' ? 1 : TAB_DEPTH;
    bool is_blank = *r->at == '\n', may_end_menu = layout->has_arrow;
    if (layout->has_arrow && layout->depth > above) {
        if (is_blank) {
            yarn_fail(r, "this line starts the body of the option above, but holds only spaces");
            diagnose_hint(r->ast->diagnostics, "Yarn Spinner refuses that. Remove the spaces.");
        }
        g_array_append_val(bodies, layout->depth);
        add_mark(layout, YARN_ITEM_INDENT, false);
    }
    while (bodies->len && layout->depth < g_array_index(bodies, int, bodies->len - 1)) {
        g_array_set_size(bodies, bodies->len - 1);
        add_mark(layout, YARN_ITEM_DEDENT, yarn_line_is_over(r));
        if (!bodies->len) may_end_menu = true;
    }
    if (is_blank && may_end_menu) add_mark(layout, YARN_ITEM_BLANK, true);
    layout->has_arrow = false;
}

static bool read_plain_line(YarnReader *r, YarnItem *item) {
    YarnStatement *statement = item->statement = ARENA_NEW(r->ast->arena, YarnStatement);
    *statement = (YarnStatement){.kind = YARN_LINE, .place = item->place};
    if (!yarn_read_line(r, &statement->line)) return false;
    int version = r->project->version;
    if (statement->line.condition && (version == 1 || version == 2)) {
        diagnose_warning(r->ast->diagnostics, statement->line.condition->place,
                         "Yarn Spinner 2 ignores a condition on a line that is not an option; it "
                         "is obeyed here, as in version 3");
        diagnose_hint(r->ast->diagnostics, "<<if>> and <<endif>> around the line work in both.");
    }
    return true;
}

static bool read_item(Layout *layout) {
    YarnReader *r = layout->r;
    YarnItem item = {YARN_ITEM_STATEMENT, yarn_here(r), .depth = layout->depth};
    bool is_read, is_option = yarn_take(r, "->");
    if (is_option || yarn_take(r, "=>")) {
        layout->has_arrow = true;
        item.kind = is_option ? YARN_ITEM_OPTION : YARN_ITEM_ALTERNATIVE;
        item.branch = ARENA_NEW(r->ast->arena, YarnBranch);
        is_read = yarn_read_line(r, &item.branch->line);
    } else {
        is_read = yarn_take(r, "<<") ? yarn_read_command(r, &item) : read_plain_line(r, &item);
    }
    g_array_append_val(layout->items, item);
    return is_read;
}

/* True if the line ends the node. After an error the rest of the line is passed over. */
static bool read_items_of_line(Layout *layout) {
    while (!yarn_line_is_over(layout->r)) {
        if (yarn_sees(layout->r, "===")) return true;
        if (!read_item(layout)) break;
    }
    return false;
}

GArray *yarn_list_items(YarnReader *r, const YarnNode *node) {
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(int));
    Layout layout = {r, g_array_new(FALSE, FALSE, sizeof(YarnItem)), .bodies = bodies};
    Diagnostics *diagnostics = r->ast->diagnostics;
    while (!read_items_of_line(&layout) && !diagnostics_hopeless(diagnostics)) {
        if (!yarn_next_line(r)) {
            diagnose_error(diagnostics, node->place, "this node has no === to end it");
            break;
        }
        mark_indentation(&layout);
    }
    if (bodies->len && yarn_sees(r, "==="))
        yarn_fail(r, "this === is indented, so it is inside the body of an option");
    for (guint i = 0; i < bodies->len; i++) add_mark(&layout, YARN_ITEM_DEDENT, false);
    add_mark(&layout, YARN_ITEM_END, false);
    yarn_take(r, "===");
    return layout.items;
}
