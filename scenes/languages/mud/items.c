/* Farming nodes and transformers. GraphicMUD documents how they behave but not how they are
 * written, so this <items> file is our own extension. */
#include "scenes/languages/mud/zone.h"

#include "model/util/text.h"

#include <math.h>
#include <string.h>

static const XmlShape shapes[] = {
    {"items", "", "item", ""},
    {"item", "id name", "farming transform", "transform"},
    {"farming", "kind", "yield", ""},
    {"yield", "item weight count", "", ""},
    {"transform", "", "recipe", ""},
    {"recipe", "result count", "ingredient", ""},
    {"ingredient", "item count", "", ""},
    {0},
};

/* Returns 1 if the attribute is absent. */
static double amount_of(Zone *zone, const XmlElement *element, const char *attribute) {
    const char *text = xml_attribute(element, attribute);
    if (!text) return 1;
    bool is_count = g_str_equal(attribute, "count");
    char *end = NULL;
    double amount = g_ascii_strtod(text, &end);
    if (!*end && amount >= is_count && amount <= LIMIT_ITEM_AMOUNT &&
        (!is_count || amount == floor(amount)))
        return amount;
    diagnose_error(zone->ast->diagnostics, element->place, "%s must be %s to %d, not \"%s\"",
                   attribute, is_count ? "a whole number from 1" : "a number such as 2.5, from 0",
                   LIMIT_ITEM_AMOUNT, text);
    return 1;
}

static Variable *stock_of(Zone *zone, const char *item, Place place) {
    Ast *ast = zone->ast;
    const char *key = ast_name(ast, item, place).key;
    Variable *stock = g_hash_table_lookup(zone->items, key);
    if (stock) return stock;
    stock = ast_variable(ast, arena_printf(ast->arena, "items.%s", item), place);
    stock->tracked = true;
    g_hash_table_insert(zone->items, (gpointer)key, stock);
    return stock;
}

static void add_gain(Zone *zone, StmtList *block, const XmlElement *element, const char *item,
                     const EventGroup *subject) {
    Ast *ast = zone->ast;
    Place place = element->place;
    double count = amount_of(zone, element, "count");
    tree_set(ast, block, stock_of(zone, item, place), tree_number(ast, count, place), place)->kind =
        STMT_INCREASE;
    tree_command(ast, block, arena_printf(ast->arena, "gained: %.0f %s", count, item), place);
    events_raise(zone, block, subject, item);
}

static void report_unheard(Zone *zone, const EventGroup *subject) {
    for (guint i = 0; subject && i < subject->events->len; i++) {
        const Event *event = subject->events->pdata[i];
        if (!event->can_happen)
            diagnose_warning(zone->ast->diagnostics, event->place,
                             "this event never happens: \"%s\" never gives %s", event->entity,
                             event->subid ? event->subid : "anything");
    }
}

/* Each yield is tried in turn, with its share of the weight that is left. */
static void add_yields(Zone *zone, StmtList *block, const XmlElement *farming,
                       const EventGroup *subject) {
    Ast *ast = zone->ast;
    g_autoptr(GArray) left = g_array_new(TRUE, FALSE, sizeof(double));
    XML_EACH(yield, farming, "yield") {
        double weight = amount_of(zone, yield, "weight");
        g_array_append_val(left, weight);
    }
    double *rest = &g_array_index(left, double, 0);
    for (guint i = left->len; i > 0; i--) rest[i - 1] += rest[i];
    if (*rest == 0)
        diagnose_error(ast->diagnostics, farming->place,
                       "this <farming> needs a <yield> with a weight above 0");
    XML_EACH(yield, farming, "yield") {
        Place place = yield->place;
        const char *item = xml_attribute(yield, "item");
        double weight = amount_of(zone, yield, "weight"), total = *rest++;
        StmtList body = {0};
        if (item)
            add_gain(zone, &body, yield, item, weight > 0 ? subject : NULL);
        else
            tree_command(ast, &body, "gained: nothing", place);
        tree_stop(ast, &body, UNWRITTEN);
        Expr *share = tree_number(ast, weight > 0 ? weight / total : 0, place);
        tree_if(ast, block, tree_call(ast, "Chance", place, share, NULL), body.first, NULL, place);
    }
}

typedef struct {
    const Variable *stock;
    double count;
} StockNeed;

/* An ingredient that is listed twice is needed twice over. */
static GArray *needs_of(Zone *zone, const XmlElement *recipe) {
    GArray *needs = g_array_new(FALSE, FALSE, sizeof(StockNeed));
    XML_EACH(ingredient, recipe, "ingredient") {
        const char *item = xml_required(ingredient, "item", zone->ast->diagnostics);
        if (!item) continue;
        StockNeed need = {stock_of(zone, item, ingredient->place),
                          amount_of(zone, ingredient, "count")};
        guint at = 0;
        while (at < needs->len && g_array_index(needs, StockNeed, at).stock != need.stock) at++;
        if (at < needs->len)
            g_array_index(needs, StockNeed, at).count += need.count;
        else
            g_array_append_val(needs, need);
    }
    return needs;
}

static void add_recipe(Zone *zone, StmtList *block, const XmlElement *recipe,
                       const EventGroup *subject) {
    Ast *ast = zone->ast;
    Place place = recipe->place;
    const char *result = xml_required(recipe, "result", ast->diagnostics);
    if (!xml_child(recipe, "ingredient"))
        diagnose_error(ast->diagnostics, place, "this <recipe> needs an <ingredient>");
    g_autoptr(GArray) needs = needs_of(zone, recipe);
    Expr *has_all = NULL;
    StmtList body = {0};
    for (guint i = 0; i < needs->len; i++) {
        StockNeed need = g_array_index(needs, StockNeed, i);
        Expr *count = tree_number(ast, need.count, place);
        Expr *has =
            tree_operate(ast, EXPR_AT_LEAST, tree_variable(ast, need.stock, place), count, place);
        has_all = has_all ? tree_operate(ast, EXPR_AND, has_all, has, place) : has;
        tree_set(ast, &body, need.stock, count, place)->kind = STMT_DECREASE;
    }
    if (!result || !has_all) return;
    add_gain(zone, &body, recipe, result, subject);
    tree_if(ast, block, has_all, body.first, NULL, place);
}

static void build_use(Zone *zone, const char *stem, const char *id, const XmlElement *use) {
    bool farms = xml_is(use, "farming");
    const char *kind = xml_attribute(use, "kind");
    const char *verb = !farms ? "use" : kind ? kind : "harvest";
    const EventGroup *subject = events_of_item(zone, id, verb);
    StmtList block = {0};
    if (farms) add_yields(zone, &block, use, subject);
    XML_EACH(recipe, use, "recipe") add_recipe(zone, &block, recipe, subject);
    zone_deed(zone, stem, verb, id, NULL, farms ? "farming" : "transformer", use->place)->setup =
        block.first;
    report_unheard(zone, subject);
}

void items_build(Zone *zone, int32_t file) {
    Ast *ast = zone->ast;
    const XmlElement *root =
        xml_read(sources_at(ast->sources, file)->text, file, shapes, ast->arena, ast->diagnostics);
    XML_EACH(item, root, "item") {
        const char *id = item->first ? xml_required(item, "id", ast->diagnostics) : NULL;
        for (const XmlElement *use = item->first; id && use; use = use->next)
            build_use(zone, ast_stem(ast, file), id, use);
    }
}
