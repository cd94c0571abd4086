/* Divides a Yarn file into nodes, and reads their headers line by line. */
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

static bool read_when(YarnReader *r, YarnCondition ***end) {
    Place place = yarn_here(r);
    YarnCondition *when;
    if (yarn_line_is_over(r)) return yarn_fail(r, "`when:` needs `always`, `once` or a condition");
    if (yarn_take_word(r, "always")) {
        when = ARENA_NEW(r->ast->arena, YarnCondition);
        when->place = place;
    } else if (!(when = yarn_read_condition(r, yarn_take_word(r, "once"), place))) {
        return false;
    }
    **end = when;
    *end = &when->next;
    return yarn_line_is_over(r) || yarn_fail(r, "expected the end of the condition here");
}

static bool read_title(YarnReader *r, const char *key, const char **title) {
    if (*title) return yarn_fail(r, "a node can have only one %s", key);
    const char *start = r->at, *name = yarn_name(r);
    r->at = start;
    *title = yarn_title(r);
    r->project->has_old_title |= g_strcmp0(name, *title) != 0;
    if (!yarn_line_is_over(r))
        return yarn_fail(r, "a %s is one word, of letters, digits and _", key);
    return *title || yarn_fail(r, "expected the %s here", key);
}

/* Leaves the cursor at the start of the value. */
static YarnHeader *read_header(YarnReader *r) {
    YarnHeader *header = ARENA_NEW(r->ast->arena, YarnHeader);
    header->place = yarn_here(r);
    header->key = yarn_name(r);
    if (!header->key || !yarn_take(r, ":")) {
        diagnose_error(r->ast->diagnostics, header->place,
                       "expected a header such as `title: Start`, or the --- that ends them");
        return NULL;
    }
    yarn_skip_spaces(r);
    size_t length = 0;
    while (r->at[length] && r->at[length] != '\n' && strncmp(r->at + length, "//", 2) != 0)
        length++;
    if (r->at[length] == '/' && g_str_equal(header->key, "tracking") &&
        !yarn_since(r->ast, &r->project->versions, YARN_3_0, header->place,
                    "a comment is part of a header's value"))
        length = strcspn(r->at, "\n");
    header->value = g_strchomp(arena_strndup(r->ast->arena, r->at, length));
    return header;
}

/* False at the end of the file. */
static bool skip_idle_lines(YarnReader *r) {
    while (yarn_line_is_over(r))
        if (!yarn_next_line(r)) return false;
    return true;
}

/* Reads up to and including ---. */
static bool read_headers(YarnReader *r, YarnNode *node) {
    YarnHeader **end = &node->headers;
    YarnCondition **when_end = &node->when;
    while (skip_idle_lines(r)) {
        if (yarn_take(r, "---")) {
            if (node->title) return true;
            diagnose_error(r->ast->diagnostics, node->place, "this node has no `title:` header");
            return false;
        }
        const YarnHeader *header = *end = read_header(r);
        if (!header) return false;
        end = &(*end)->next;
        if (g_str_equal(header->key, "title")) {
            node->place = header->place;
            if (!read_title(r, header->key, &node->title)) return false;
        } else if (g_str_equal(header->key, "subtitle") && *header->value) {
            if (node->subtitle) return yarn_fail(r, "a node can have only one subtitle");
            node->subtitle = header->value;
        } else if (g_str_equal(header->key, "when") &&
                   yarn_reads_as_3(r, header->place, YARN_SHOWS_3,
                                   "a `when:` header does nothing") &&
                   !read_when(r, &when_end)) {
            return false;
        }
        yarn_next_line(r);
    }
    diagnose_error(r->ast->diagnostics, node->place,
                   "this node has no body; put one between a line --- and a line ===");
    return false;
}

static void skip_node(YarnReader *r) {
    while (!yarn_take(r, "===") && yarn_next_line(r)) continue;
    yarn_next_line(r);
}

void yarn_read_nodes(YarnReader *r, int32_t file) {
    yarn_open_file(r, file);
    while (skip_idle_lines(r) && yarn_sees(r, "#")) yarn_next_line(r);
    while (skip_idle_lines(r) && !diagnostics_hopeless(r->ast->diagnostics)) {
        YarnNode *node = ARENA_NEW(r->ast->arena, YarnNode);
        node->place = yarn_here(r);
        if (!read_headers(r, node)) {
            skip_node(r);
            continue;
        }
        g_autoptr(GArray) items = yarn_list_items(r, node);
        node->body = yarn_nest_items(r, (const YarnItem *)items->data);
        *r->nodes_end = node;
        r->nodes_end = &node->next;
    }
}
