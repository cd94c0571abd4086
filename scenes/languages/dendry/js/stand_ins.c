/* Puts the manifest's stand-ins in place, by matching syntax trees. One is for a line, such as
 * `post_event.scene.dry:40`, or for an expression, such as `window.innerWidth` or `roll()`. */
#include "scenes/languages/dendry/js/nodes.h"
#include "scenes/languages/dendry/js/page.h"

#include <string.h>

typedef struct {
    Ast *ast;
    const char *file; /* with `line`; or else NULL, and it is for `expression` */
    int64_t line;
    const JsNode *expression, *replacement;
    int uses;
} StandIn;

/* A call with no arguments in the pattern matches one with any. */
static bool matches(const JsNode *pattern, const JsNode *node) {
    if (!pattern || !node) return pattern == node;
    if (js_global_named(pattern))
        return !g_strcmp0(js_global_named(pattern), js_global_named(node));
    if (pattern->kind != node->kind || g_strcmp0(pattern->text, node->text) ||
        pattern->number != node->number || !matches(pattern->a, node->a) ||
        !matches(pattern->b, node->b) || !matches(pattern->c, node->c))
        return false;
    if (!pattern->list && (pattern->kind == JS_NODE_CALL || pattern->kind == JS_NODE_NEW))
        return true;
    const JsNode *one = pattern->list, *other = node->list;
    for (; one && other; one = one->next, other = other->next)
        if (!matches(one, other)) return false;
    return one == other;
}

static bool is_on_line(const StandIn *stand_in, const JsNode *node) {
    if (node->kind < JS_NODE_EXPRESSION || node->kind >= JS_NODE_UNSUPPORTED ||
        node->kind == JS_NODE_BLOCK || node->kind == JS_NODE_CASE ||
        node->place.line != stand_in->line || node->place.file < 0)
        return false;
    const char *path = sources_at(stand_in->ast->sources, node->place.file)->path;
    size_t before = strlen(path) - strlen(stand_in->file);
    return g_str_has_suffix(path, stand_in->file) && (!before || path[before - 1] == '/');
}

static bool substitute(JsNode *node, void *context) {
    StandIn *stand_in = context;
    Arena *arena = stand_in->ast->arena;
    if (stand_in->file ? is_on_line(stand_in, node) : matches(stand_in->expression, node)) {
        /* The stand-in for a line runs once, however many statements start there. */
        bool is_done = stand_in->file && stand_in->uses;
        js_replace(node, is_done ? js_node(arena, JS_NODE_BLOCK, node)
                                 : js_copy(arena, stand_in->replacement));
        stand_in->uses++;
        return false;
    }
    if (stand_in->file) return true;
    /* What is assigned to or declared is no value, so it stays. */
    bool has_target = node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE ||
                      node->kind == JS_NODE_DECLARE || node->kind == JS_NODE_FOR_OF ||
                      node->kind == JS_NODE_FOR_IN;
    JS_EACH_CHILD(child, node) {
        bool is_target = has_target ? child == node->a && matches(stand_in->expression, child)
                                    : node->kind == JS_NODE_FUNCTION && child != node->a;
        if (!is_target) js_walk(child, substitute, stand_in);
    }
    return false;
}

static JsNode *read_expression(Ast *ast, const char *text, Place place) {
    static const char OPENING[] = "return ";
    char *source = arena_printf(ast->arena, "%s%s", OPENING, *text ? text : "undefined");
    place.column = MAX(1, place.column - (int32_t)strlen(OPENING));
    const JsNode *block = js_parse(source, strlen(source), place, ast->arena, ast->diagnostics);
    if (!block) return NULL;
    if (block->list->a && !block->list->next) return block->list->a;
    diagnose_error(ast->diagnostics, place, "expected one expression of JavaScript");
    return NULL;
}

static bool read_stand_in(StandIn *stand_in, const YamlNode *member) {
    Ast *ast = stand_in->ast;
    if (member->kind != NODE_EMPTY &&
        !yaml_expect(member, NODE_TEXT, "JavaScript, in quotes if it starts with [ or {",
                     ast->diagnostics))
        return false;
    const char *text = member->kind == NODE_TEXT ? member->text : member->null_word ? "null" : "";
    if (g_regex_match_simple("\\.(dry|js):\\d+\\z", member->key, G_REGEX_CASELESS, 0)) {
        const char *colon = strrchr(member->key, ':');
        stand_in->file = arena_strndup(ast->arena, member->key, (size_t)(colon - member->key));
        stand_in->line = g_ascii_strtoll(colon + 1, NULL, 10);
        JsNode *block = js_parse(text, strlen(text), member->place, ast->arena, ast->diagnostics);
        if (block) block->number = 1; /* The lines that follow can use what it declares. */
        stand_in->replacement = block;
    } else {
        stand_in->expression = read_expression(ast, member->key, member->key_place);
        if (stand_in->expression) stand_in->replacement = read_expression(ast, text, member->place);
    }
    return stand_in->replacement != NULL;
}

void js_stand_in(Ast *ast, DryGame *game) {
    const YamlNode *map = yaml_member(ast->section, "stand_ins");
    if (!map || map->kind == NODE_EMPTY ||
        !yaml_expect(map, NODE_MAP, "names, calls or lines, each with its JavaScript",
                     ast->diagnostics))
        return;
    for (const YamlNode *member = map->first; member; member = member->next) {
        StandIn stand_in = {.ast = ast};
        if (!read_stand_in(&stand_in, member)) continue;
        for (DryCode *code = game->code; code; code = code->next_in_game)
            if (!code->is_logic) js_walk(code->body, substitute, &stand_in);
        if (stand_in.uses) continue;
        diagnose_error(ast->diagnostics, member->key_place,
                       stand_in.file ? "no statement of JavaScript starts at %s"
                                     : "the game's JavaScript has no \"%s\"",
                       member->key);
    }
}
