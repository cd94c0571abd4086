/* Reads a chooser that is written as YAML: rules, a list of choices, a greedy one or a population.
 */
#include "scenes/chooser/reader.h"

static const char *const ALL_KEYS[] = {"rules", "choices",  "fallback", "mistakes", "greedy",
                                       "depth", "rollouts", "personas", "odds",     NULL};
static const char *const GREEDY_KEYS[] = {"greedy", "depth", "rollouts", NULL};
static const char *const SCRIPT_KEYS[] = {"rules", "choices", "fallback", "mistakes", "odds", NULL};
static const char *const POPULATION_KEYS[] = {"personas", NULL};
static const char *const PERSONA_KEYS[] = {"share", "chooser", NULL};
static const char *const RULE_KEYS[] = {"scene", "tag",    "when", "pick",
                                        "ban",   "weight", "use",  NULL};
/* In the order of RuleAction. */
static const char *const ACTIONS[] = {"pick", "ban", "weight", "use", NULL};

static Snippet snippet_of(const YamlNode *node) { return (Snippet){node->text, node->place}; }
static bool is_text(ChooserReader *reader, const YamlNode *node, const char *wanted) {
    return node && yaml_expect(node, NODE_TEXT, wanted, reader->diagnostics);
}

static bool check_keys(ChooserReader *reader, const YamlNode *map, const char *const *known) {
    int errors = reader->diagnostics->errors;
    for (const YamlNode *member = map->first; member; member = member->next) {
        if (g_strv_contains(known, member->folded_key)) continue;
        yaml_report_key(member, known, reader->diagnostics);
        if (known == RULE_KEYS && g_str_equal(member->folded_key, "label"))
            diagnose_hint(reader->diagnostics, "labels follow the action, as in \"pick: Pay\"");
    }
    return errors == reader->diagnostics->errors;
}

static Word *word_new(ChooserReader *reader, Snippet text) {
    Word *word = ARENA_NEW(reader->arena, Word);
    word->word = text;
    return word;
}

/* From one, or a list. NULL if the node is. */
static const Word *read_words(ChooserReader *reader, const YamlNode *node, const char *wanted) {
    if (!node) return NULL;
    if (node->kind != NODE_LIST || !node->first)
        return is_text(reader, node, wanted) ? word_new(reader, snippet_of(node)) : NULL;
    Word *first = NULL, **tail = &first;
    for (const YamlNode *member = node->first; member; member = member->next) {
        if (!is_text(reader, member, wanted)) continue;
        *tail = word_new(reader, snippet_of(member));
        tail = &(*tail)->next;
    }
    return first;
}

static const ChooserPart *read_part(ChooserReader *reader, const YamlNode *node) {
    reader->nesting++;
    const ChooserPart *plan = read_chooser_node(reader, node);
    reader->nesting--;
    return plan;
}

static void word_member(GString *wording, const char *key, const YamlNode *node) {
    if (!node) return;
    g_string_append_printf(wording, "%s%s: ", wording->len ? "; " : "", key);
    if (node->kind != NODE_LIST) g_string_append(wording, node->text ? node->text : "...");
    for (const YamlNode *each = node->kind == NODE_LIST ? node->first : NULL; each;
         each = each->next)
        g_string_append_printf(wording, "%s%s", each->text ? each->text : "",
                               each->next ? ", " : "");
}

/* The rule on one line, for tables. */
static const char *wording_of(ChooserReader *reader, const YamlNode *rule, const char *action,
                              const YamlNode *value) {
    g_autoptr(GString) wording = g_string_new("");
    for (int i = 0; i < 3; i++) word_member(wording, RULE_KEYS[i], yaml_member(rule, RULE_KEYS[i]));
    word_member(wording, action, value);
    return arena_strdup(reader->arena, wording->str);
}

/* These add to a list of rules, and return its new end. */
static RulePlan **add_rule(ChooserReader *reader, RulePlan **tail, RulePlan rule) {
    if (!reader_has_room(reader, rule.place)) return tail;
    *tail = ARENA_NEW(reader->arena, RulePlan);
    **tail = rule;
    return &(*tail)->next;
}

/* Each weight is a rule of its own, so that one that never matches is noticed. */
static RulePlan **read_weights(ChooserReader *reader, RulePlan **tail, RulePlan rule,
                               const YamlNode *node) {
    const YamlNode *weights = yaml_member(node, "weight");
    if (!yaml_expect(weights, NODE_MAP, "responses and their weights, as in {Pay: 3}",
                     reader->diagnostics))
        return tail;
    for (const YamlNode *member = weights->first; member; member = member->next) {
        if (!is_text(reader, member, "a weight")) continue;
        char *end = NULL;
        rule.weight = g_ascii_strtod(member->text, &end);
        if (*end || !*member->text || !(rule.weight >= 0) || isinf(rule.weight))
            diagnose_error(reader->diagnostics, member->place, "a weight is a number, 0 or more");
        rule.action = rule.weight == 0 ? RULE_BAN : RULE_WEIGHT;
        rule.place = member->key_place;
        rule.responses = word_new(reader, snippet_of_key(member));
        rule.wording =
            wording_of(reader, node, arena_printf(reader->arena, "weight %s", member->key), member);
        tail = add_rule(reader, tail, rule);
    }
    return tail;
}

static RulePlan **read_rule(ChooserReader *reader, RulePlan **tail, const YamlNode *node) {
    if (!yaml_expect(node, NODE_MAP, "a rule, such as \"pick: Pay\"", reader->diagnostics) ||
        !check_keys(reader, node, RULE_KEYS))
        return tail;
    RulePlan rule = {.place = node->place,
                     .scenes = read_words(reader, yaml_member(node, "scene"), "a scene's name"),
                     .tags = read_words(reader, yaml_member(node, "tag"), "a tag")};
    const YamlNode *when = yaml_member(node, "when"), *value = NULL;
    if (is_text(reader, when, "a condition")) rule.when = keep_expression(reader, snippet_of(when));
    int actions = 0;
    for (RuleAction action = RULE_PICK; action <= RULE_USE; action++) {
        if (!yaml_member(node, ACTIONS[action])) continue;
        value = yaml_member(node, ACTIONS[action]);
        rule.action = action;
        actions++;
    }
    if (actions != 1) {
        diagnose_error(reader->diagnostics, node->place,
                       "a rule needs exactly one of pick, ban, weight and use");
        return tail;
    }
    if (rule.action == RULE_WEIGHT) return read_weights(reader, tail, rule, node);
    if (rule.action == RULE_USE)
        rule.use = read_part(reader, value);
    else
        rule.responses = read_words(reader, value, "a response's number, or words of its label");
    rule.wording = wording_of(reader, node, ACTIONS[rule.action], value);
    return add_rule(reader, tail, rule);
}

/* An empty list is as good as none. */
static const YamlNode *list_under(ChooserReader *reader, const YamlNode *map, const char *key,
                                  const char *wanted) {
    const YamlNode *list = yaml_member(map, key);
    bool given = list && list->kind != NODE_EMPTY &&
                 yaml_expect(list, NODE_LIST, wanted, reader->diagnostics);
    return given && list->first ? list : NULL;
}

static const OddsPlan *read_odds(ChooserReader *reader, const YamlNode *map) {
    if (!map || map->kind == NODE_EMPTY ||
        !yaml_expect(map, NODE_MAP, "responses' ids and their odds, as in {scene_1Ford/2: 3}",
                     reader->diagnostics))
        return NULL;
    OddsPlan *first = NULL, **tail = &first;
    for (const YamlNode *member = map->first; member; member = member->next) {
        if (!is_text(reader, member, "a number")) continue;
        char *end = NULL;
        double weight = g_ascii_strtod(member->text, &end);
        if (*end || !(weight > 0) || isinf(weight))
            diagnose_error(reader->diagnostics, member->place, "odds are a number above 0");
        *tail = ARENA_NEW(reader->arena, OddsPlan);
        **tail = (OddsPlan){snippet_of_key(member), weight, NULL};
        tail = &(*tail)->next;
    }
    return first;
}

static const ChooserPart *read_script(ChooserReader *reader, const YamlNode *map) {
    ChooserPart *plan = plan_new(reader, CHOOSER_SCRIPTED);
    const YamlNode *rules = list_under(reader, map, "rules", "a list of rules");
    const YamlNode *fallback = yaml_member(map, "fallback");
    const YamlNode *mistakes = yaml_member(map, "mistakes");
    RulePlan *first = NULL, **tail = &first;
    for (const YamlNode *rule = rules ? rules->first : NULL; rule; rule = rule->next)
        tail = read_rule(reader, tail, rule);
    plan->rules = first;
    plan->odds = read_odds(reader, yaml_member(map, "odds"));
    plan->choices = read_words(reader, list_under(reader, map, "choices", "a list of choices"),
                               "a response's id, or its place on the menu");
    plan->fallback = fallback ? read_part(reader, fallback) : plan_new(reader, CHOOSER_RANDOM);
    if (is_text(reader, mistakes, "a share"))
        plan->mistakes = read_share(reader, snippet_of(mistakes));
    return plan;
}

static const ChooserPart *read_greedy(ChooserReader *reader, const YamlNode *map) {
    const YamlNode *aim = yaml_member(map, "greedy");
    if (!is_text(reader, aim, "an expression")) return NULL;
    ChooserPart *plan = plan_greedy(reader, snippet_of(aim));
    for (const YamlNode *member = map->first; member; member = member->next)
        if (member != aim && is_text(reader, member, "a whole number"))
            plan_set(reader, plan, member->folded_key, snippet_of(member));
    return plan;
}

/* "advice: 60%", or a name with its share and chooser. */
static void read_persona(ChooserReader *reader, const YamlNode *node) {
    if (node->kind == NODE_MAP && !check_keys(reader, node, PERSONA_KEYS)) return;
    const YamlNode *share = node->kind == NODE_MAP ? yaml_member(node, "share") : node;
    const YamlNode *chooser = yaml_member(node, "chooser");
    if (!share) {
        diagnose_error(reader->diagnostics, node->key_place, "this persona needs a share");
        return;
    }
    if (!is_text(reader, share, "a share")) return;
    population_add(reader, snippet_of_key(node), snippet_of(share),
                   chooser ? read_chooser_node(reader, chooser)
                           : read_chooser_text(reader, snippet_of_key(node)));
}

static void read_population(ChooserReader *reader, const YamlNode *personas) {
    if (!yaml_expect(personas, NODE_MAP, "personas by name", reader->diagnostics) ||
        !population_begin(reader, personas->key_place))
        return;
    for (const YamlNode *each = personas->first; each; each = each->next)
        read_persona(reader, each);
    population_end(reader, personas->key_place);
}

/* False, with an error, if the map has the keys of two sorts of chooser. */
static bool is_all_of(ChooserReader *reader, const YamlNode *map, const char *const *keys) {
    for (const YamlNode *member = map->first; member; member = member->next) {
        if (g_strv_contains(keys, member->folded_key)) continue;
        diagnose_error(reader->diagnostics, member->key_place,
                       keys == SCRIPT_KEYS ? "\"%s\" goes with \"%s\""
                                           : "\"%s\" cannot stand beside \"%s\"",
                       member->key, keys == SCRIPT_KEYS ? "greedy" : keys[0]);
        if (keys == GREEDY_KEYS) diagnose_hint(reader->diagnostics, "put greedy under fallback");
        return false;
    }
    return true;
}

const ChooserPart *read_chooser_node(ChooserReader *reader, const YamlNode *node) {
    if (node->kind == NODE_TEXT) return read_chooser_text(reader, snippet_of(node));
    if (!yaml_expect(node, NODE_MAP, "a chooser: a name, or keys such as rules and fallback",
                     reader->diagnostics) ||
        !reader_has_room(reader, node->place) || !check_keys(reader, node, ALL_KEYS))
        return NULL;
    if (yaml_member(node, "personas")) {
        if (is_all_of(reader, node, POPULATION_KEYS)) read_population(reader, node->first);
        return NULL;
    }
    if (yaml_member(node, "greedy"))
        return is_all_of(reader, node, GREEDY_KEYS) ? read_greedy(reader, node) : NULL;
    return is_all_of(reader, node, SCRIPT_KEYS) ? read_script(reader, node) : NULL;
}
