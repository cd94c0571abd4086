/* Builds the graph of a Yarn project's jumps and detours, and searches it depth first. A target
 * that is worked out in play is taken to be any title that the project writes as a string or,
 * if it is a sum, any that fits the literals at its ends. */
#include "scenes/languages/yarn/host/titles.h"

#include "scenes/languages/yarn/host/uses.h"
#include "scenes/languages/yarn/lower/lower.h"

typedef struct {
    YarnTitles *titles;
    YarnTitle *from;
    bool computes_target;
    GPtrArray *quoted;  /* of YarnTitle, each once */
    GHashTable *passed; /* strings that need no more thought, and titles that are in `quoted` */
} Linking;

static void add_tag(Ast *ast, YarnTitle *title, const char *text, Place place) {
    Name name = ast_name(ast, text, place);
    Tag **last = &title->tags;
    for (; *last; last = &(*last)->next)
        if (g_str_equal((*last)->name.key, name.key)) return;
    *last = ARENA_NEW(ast->arena, Tag);
    (*last)->name = name;
}

static void add_tags(Ast *ast, YarnTitle *title, const YarnNode *node) {
    static const char *const NOT_THE_GAMES[] = {
        "title", "subtitle", "when", "tracking", "style", "position", "colorID", "color", NULL};
    for (const YarnHeader *header = node->headers; header; header = header->next) {
        if (!header->value || !*header->value || g_strv_contains(NOT_THE_GAMES, header->key))
            continue;
        if (!g_str_equal(header->key, "tags")) {
            add_tag(ast, title, arena_printf(ast->arena, "%s:%s", header->key, header->value),
                    header->place);
            continue;
        }
        g_auto(GStrv) words = g_strsplit_set(header->value, " \t,#", -1);
        for (char **word = words; *word; word++)
            if (**word) add_tag(ast, title, *word, header->place);
    }
}

static void add_node(Ast *ast, YarnTitles *titles, const YarnNode *node) {
    YarnTitle *title = g_hash_table_lookup(titles->by_text, node->title);
    if (!title) {
        title = ARENA_NEW(ast->arena, YarnTitle);
        *title = (YarnTitle){.text = node->title,
                             .position = titles->all->len,
                             .nodes = g_ptr_array_new(),
                             .leads_to = g_ptr_array_new()};
        g_ptr_array_add(titles->all, title);
        g_hash_table_insert(titles->by_text, (gpointer)node->title, title);
    }
    g_ptr_array_add(title->nodes, (gpointer)node);
    add_tags(ast, title, node);
}

static void join(YarnTitle *from, YarnTitle *to) {
    if (!to || to == from) return;
    g_ptr_array_add(from->leads_to, to);
    to->is_led_to = true;
}

static bool is_move(const YarnStatement *statement) {
    return statement->kind == YARN_JUMP || statement->kind == YARN_DETOUR;
}

static void pass_over_target(const YarnStatement *statement, void *context) {
    Linking *linking = context;
    if (is_move(statement)) g_hash_table_add(linking->passed, statement->value);
}

static void note_string(const YarnExpr *expr, void *context) {
    Linking *linking = context;
    if (expr->kind == YARN_EXPR_CALL && g_str_has_prefix(expr->text, "visited"))
        g_hash_table_add(linking->passed, expr->arguments);
    if (expr->kind != YARN_EXPR_STRING || g_hash_table_contains(linking->passed, expr)) return;
    YarnTitle *title = g_hash_table_lookup(linking->titles->by_text, expr->text);
    if (title && g_hash_table_add(linking->passed, title)) g_ptr_array_add(linking->quoted, title);
}

static void join_fitting(const Linking *linking, const YarnExpr *sum) {
    for (guint i = 0; i < linking->titles->all->len; i++) {
        YarnTitle *title = linking->titles->all->pdata[i];
        if (yarn_may_come_to(sum, title->text)) join(linking->from, title);
    }
}

static void note_statement(const YarnStatement *statement, void *context) {
    Linking *linking = context;
    linking->from->has_content |= statement->kind != YARN_DECLARATION;
    if (!is_move(statement)) return;
    if (statement->value->kind == YARN_EXPR_STRING)
        join(linking->from, g_hash_table_lookup(linking->titles->by_text, statement->value->text));
    else if (statement->value->kind == YARN_EXPR_ADD)
        join_fitting(linking, statement->value);
    else
        linking->computes_target = true;
}

YarnTitles *yarn_titles_new(Ast *ast, const YarnProject *project) {
    YarnTitles *titles = g_new(YarnTitles, 1);
    *titles = (YarnTitles){g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
    for (const YarnNode *node = project->nodes; node; node = node->next)
        if (node->body) add_node(ast, titles, node);
    g_autoptr(GPtrArray) quoted = g_ptr_array_new();
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    Linking linking = {.titles = titles, .quoted = quoted, .passed = passed};
    yarn_uses_in_project(project, &(YarnUses){pass_over_target, note_string, &linking});
    for (guint i = 0; i < titles->all->len; i++) {
        YarnTitle *title = linking.from = titles->all->pdata[i];
        linking.computes_target = false;
        for (guint j = 0; j < title->nodes->len; j++)
            yarn_uses_in_node(title->nodes->pdata[j], &(YarnUses){note_statement, NULL, &linking});
        for (guint j = 0; linking.computes_target && j < quoted->len; j++)
            join(title, quoted->pdata[j]);
    }
    return titles;
}

void yarn_titles_free(YarnTitles *titles) {
    for (guint i = 0; i < titles->all->len; i++) {
        YarnTitle *title = titles->all->pdata[i];
        g_ptr_array_unref(title->nodes);
        g_ptr_array_unref(title->leads_to);
    }
    g_ptr_array_unref(titles->all);
    g_hash_table_unref(titles->by_text);
    g_free(titles);
}

void yarn_title_reach(YarnTitle *title) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, title);
    while (pending->len) {
        YarnTitle *next = g_ptr_array_steal_index(pending, pending->len - 1);
        if (next->is_reached) continue;
        next->is_reached = true;
        g_ptr_array_extend(pending, next->leads_to, NULL, NULL);
    }
}
