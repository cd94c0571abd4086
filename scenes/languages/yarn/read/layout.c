/* Lists the items of a Yarn node's body, line by line. A stack of depths turns indentation into
 * marks, by Yarn Spinner's rules: only the line after an option can open a body, and every physical
 * line has a depth, blank lines and comments included. Before version 2.3 any deeper line opens a
 * block, whose edges part menus, and a blank line does nothing else. */
#include "scenes/languages/yarn/read/reader.h"

enum { TAB_DEPTH = 8 };

typedef struct {
    int depth;
    bool is_body; /* of an option */
} Block;

typedef struct {
    YarnReader *r;
    GArray *items;
    GArray *blocks; /* the open ones, outermost first */
    int depth;      /* of the current line */
    bool has_arrow; /* the current line does */
} Layout;

static void add_mark(Layout *layout, YarnItemKind kind, bool is_on_idle_line) {
    YarnItem item = {kind, yarn_here(layout->r), layout->depth, .is_on_idle_line = is_on_idle_line};
    g_array_append_val(layout->items, item);
}

static bool is_old(const Layout *layout) {
    return layout->r->project->versions.range.newest < YARN_2_3;
}

static int open_depth(const Layout *layout) {
    const GArray *blocks = layout->blocks;
    return blocks->len ? g_array_index(blocks, Block, blocks->len - 1).depth : 0;
}

static void open_block(Layout *layout, bool is_body) {
    Block block = {layout->depth, is_body};
    g_array_append_val(layout->blocks, block);
    add_mark(layout, is_body ? YARN_ITEM_INDENT : YARN_ITEM_BLANK, false);
}

static void close_block(Layout *layout, bool is_on_idle_line) {
    GArray *blocks = layout->blocks;
    bool is_body = g_array_index(blocks, Block, blocks->len - 1).is_body;
    g_array_set_size(blocks, blocks->len - 1);
    add_mark(layout, is_body ? YARN_ITEM_DEDENT : YARN_ITEM_BLANK, is_on_idle_line && is_body);
}

static void mark_old_indentation(Layout *layout) {
    const GArray *items = layout->items;
    bool follows_option =
        items->len && g_array_index(items, YarnItem, items->len - 1).kind == YARN_ITEM_OPTION;
    if (layout->depth > open_depth(layout)) open_block(layout, follows_option);
    while (layout->depth < open_depth(layout)) close_block(layout, yarn_line_is_over(layout->r));
}

static void mark_indentation(Layout *layout) {
    YarnReader *r = layout->r;
    int above = layout->depth;
    for (layout->depth = 0; *r->at == ' ' || *r->at == '\t'; r->at++)
        layout->depth += *r->at == ' ' ? 1 : TAB_DEPTH;
    if (is_old(layout)) {
        mark_old_indentation(layout);
        return;
    }
    bool is_blank = *r->at == '\n', may_end_menu = layout->has_arrow;
    if (layout->has_arrow && layout->depth > above) {
        if (is_blank) {
            yarn_fail(r, "this line starts the body of the option above, but holds only spaces");
            diagnose_hint(r->ast->diagnostics, "Yarn Spinner refuses that. Remove the spaces.");
        }
        open_block(layout, true);
    }
    while (layout->depth < open_depth(layout)) {
        close_block(layout, yarn_line_is_over(r));
        if (!layout->blocks->len) may_end_menu = true;
    }
    if (is_blank && may_end_menu) add_mark(layout, YARN_ITEM_BLANK, true);
    layout->has_arrow = false;
}

static bool read_plain_line(YarnReader *r, YarnItem *item) {
    YarnStatement *statement = item->statement = ARENA_NEW(r->ast->arena, YarnStatement);
    *statement = (YarnStatement){.kind = YARN_LINE, .place = item->place};
    return yarn_read_line(r, &statement->line);
}

static bool take_group_arrow(YarnReader *r, Place place) {
    return yarn_sees(r, "=>") &&
           yarn_reads_as_3(r, place, YARN_SHOWS_3_IF_ALLOWED, "=> is plain text") &&
           yarn_take(r, "=>");
}

static bool read_item(Layout *layout) {
    YarnReader *r = layout->r;
    YarnItem item = {YARN_ITEM_STATEMENT, yarn_here(r), .depth = layout->depth};
    bool is_read, is_option = yarn_take(r, "->");
    if (is_option || take_group_arrow(r, item.place)) {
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
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    Layout layout = {r, g_array_new(FALSE, FALSE, sizeof(YarnItem)), .blocks = blocks};
    Diagnostics *diagnostics = r->ast->diagnostics;
    while (!read_items_of_line(&layout) && !diagnostics_hopeless(diagnostics)) {
        if (!yarn_next_line(r)) {
            diagnose_error(diagnostics, node->place, "this node has no === to end it");
            break;
        }
        mark_indentation(&layout);
    }
    if (blocks->len && yarn_sees(r, "===") && !is_old(&layout))
        yarn_fail(r, "this === is indented, so it is inside the body of an option");
    while (blocks->len) close_block(&layout, false);
    add_mark(&layout, YARN_ITEM_END, false);
    yarn_take(r, "===");
    return layout.items;
}
