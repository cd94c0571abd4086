/* Collects the uses of qualities, in one walk over every piece of code and the status pages' text.
 * It passes over what only a transcript keeps, so that a replay tracks what its batch did. */
#include "scenes/languages/dendry/defaults/usage.h"

#include "scenes/languages/dendry/js/nodes.h"

#include <math.h>
#include <string.h>

typedef struct {
    GPtrArray *all;
    GHashTable *by_name;
    const DryCode *code;
} Collector;

/* The qualities that an expression reads. */
typedef struct {
    QualityUsage *last;
    int different;
    bool includes_target;
} Inputs;

static void usage_free(gpointer data) {
    QualityUsage *usage = data;
    g_hash_table_unref(usage->numbers);
    g_free(usage);
}

/* NULL unless the node is a quality. */
static QualityUsage *usage_at(Collector *collector, const JsNode *node) {
    bool is_member = node && node->kind == JS_NODE_MEMBER && js_is(node->a, JS_NODE_NAME, "Q") &&
                     node->b->kind == JS_NODE_STRING;
    if (!is_member && (!node || node->kind != JS_NODE_QUALITY)) return NULL;
    const char *name = is_member ? node->b->text : node->text;
    QualityUsage *usage = g_hash_table_lookup(collector->by_name, name);
    if (usage) return usage;
    usage = g_new(QualityUsage, 1);
    *usage = (QualityUsage){name, .numbers =
                                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_hash_table_insert(collector->by_name, (gpointer)name, usage);
    g_ptr_array_add(collector->all, usage);
    return usage;
}

/* NaN unless it is a number as written. */
static double number_at(const JsNode *node) {
    if (js_is(node, JS_NODE_UNARY, "-")) return -number_at(node->a);
    return node && node->kind == JS_NODE_NUMBER ? node->number : (double)NAN;
}

static void note_number(QualityUsage *usage, const char *use, double number) {
    usage->variety += g_hash_table_add(usage->numbers, g_strdup_printf("%s%g", use, fabs(number)));
}

static void find_inputs(Collector *collector, const JsNode *node, const QualityUsage *target,
                        Inputs *inputs) {
    if (!node) return;
    QualityUsage *usage = usage_at(collector, node);
    if (usage) {
        inputs->includes_target |= usage == target;
        inputs->different += usage != inputs->last;
        inputs->last = usage;
        return;
    }
    JS_EACH_CHILD(part, node) find_inputs(collector, part, target, inputs);
}

static void note_change(Collector *collector, QualityUsage *usage, double amount, bool adds) {
    usage->changes++;
    usage->copy_of = NULL;
    note_number(usage, "by", amount);
    if (!adds || amount != 1) return;
    usage->steps++;
    usage->stepped_in = collector->code;
    usage->is_reset_in_play |= usage->reset_in == collector->code;
}

static void note_reset(Collector *collector, QualityUsage *usage, double number) {
    if (!usage->resets++) usage->start = number;
    usage->reset_in = collector->code;
    usage->is_reset_in_play |= number != usage->start || usage->stepped_in == collector->code;
}

static bool is_no_number(const JsNode *value) {
    return value->kind == JS_NODE_STRING || value->kind == JS_NODE_BOOLEAN ||
           value->kind == JS_NODE_ARRAY || value->kind == JS_NODE_OBJECT;
}

static void note_assignment(Collector *collector, QualityUsage *usage, const JsNode *node) {
    const JsNode *value = node->b;
    usage->holds_other_things |= is_no_number(value);
    if (!g_str_equal(node->text, "=")) {
        note_change(collector, usage, number_at(value), g_str_equal(node->text, "+="));
    } else if (!isnan(number_at(value))) {
        note_reset(collector, usage, number_at(value));
    } else if (value->kind == JS_NODE_BINARY && usage_at(collector, value->a) == usage) {
        note_change(collector, usage, number_at(value->b), g_str_equal(value->text, "+"));
    } else if (!is_no_number(value)) {
        Inputs inputs = {0};
        find_inputs(collector, value, usage, &inputs);
        bool is_copy = inputs.different == 1 && !inputs.includes_target &&
                       (!usage->changes || usage->copy_of == inputs.last);
        note_change(collector, usage, NAN, false);
        if (is_copy) usage->copy_of = inputs.last;
    }
}

static void note_comparison(Collector *collector, const JsNode *side, const char *sign,
                            const JsNode *other) {
    QualityUsage *usage = usage_at(collector, side);
    double bound = number_at(other);
    bool is_by_size = *sign == '<' || *sign == '>';
    if (!usage || !(is_by_size || bound > 1 || bound < 0)) return;
    usage->tests++;
    note_number(usage, "at", bound);
}

static bool is_comparison(const JsNode *node) {
    static const char *const SIGNS[] = {"<", "<=", ">", ">=", "==", "===", "!=", "!==", NULL};
    return node->kind == JS_NODE_BINARY && g_strv_contains(SIGNS, node->text);
}

static void walk(Collector *collector, const JsNode *node, const QualityUsage *target) {
    if (!node || (node->kind == JS_NODE_TRY && node->is_optional)) return;
    QualityUsage *usage = usage_at(collector, node);
    if (usage) {
        usage->reads += usage != target;
        return;
    }
    bool writes = node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE;
    QualityUsage *written = writes ? usage_at(collector, node->a) : NULL;
    if (written && node->kind == JS_NODE_ASSIGN) note_assignment(collector, written, node);
    if (written && node->kind == JS_NODE_UPDATE)
        note_change(collector, written, 1, *node->text == '+');
    if (written) target = written;
    if (is_comparison(node)) {
        note_comparison(collector, node->a, node->text, node->b);
        note_comparison(collector, node->b, node->text, node->a);
    }
    JS_EACH_CHILD(part, node) walk(collector, part, target);
}

/* The page's sidebar shows the scene "status", and special scenes open from its buttons. */
static bool is_status_page(const DryGame *game, const DryScene *scene) {
    g_autofree char *file = g_strndup(scene->id, strcspn(scene->id, "."));
    const DryScene *own = dry_find_scene(game, file);
    return g_str_has_prefix(file, "status") || scene->is_special || (own && own->is_special);
}

static void note_shown(Collector *collector, const DrySpan *span, bool is_status) {
    for (; span; span = span->next) {
        note_shown(collector, span->if_it_holds, is_status);
        if (!span->insert || span->insert->is_only_narrated) continue;
        Inputs inputs = {0};
        find_inputs(collector, span->insert->body, NULL, &inputs);
        if (inputs.different != 1) continue;
        inputs.last->reads -= inputs.last->reads > 0;
        inputs.last->is_shown |= is_status;
        if (inputs.last->copy_of) inputs.last->copy_of->is_shown |= is_status;
    }
}

GPtrArray *dry_quality_usage(const DryGame *game) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Collector collector = {g_ptr_array_new_with_free_func(usage_free), by_name, NULL};
    for (collector.code = game->code; collector.code; collector.code = collector.code->next_in_game)
        if (!collector.code->is_only_narrated) walk(&collector, collector.code->body, NULL);
    for (int i = 0; i < game->scene_count; i++) {
        bool is_status = is_status_page(game, game->scenes[i]);
        for (const DryText *text = game->scenes[i]->text; text; text = text->next)
            note_shown(&collector, text->spans, is_status);
    }
    return collector.all;
}
