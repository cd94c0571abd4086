/* Lays the options over a manifest. A --set becomes the small YAML tree that would say the same,
 * so it reaches every key and is checked like one. */
#include "scenes/manifest/layer.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <string.h>

/* Adds an option's text to the sources, so that messages can quote it. NULL text after an error. */
static Snippet quote(Layers *layers, const Options *options, const char *flag, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Place place = options_quote(options, flag, valid, layers->sources);
    if (g_str_equal(valid, text)) return (Snippet){arena_strdup(layers->arena, text), place};
    diagnose_error(layers->diagnostics, place, "this is not UTF-8");
    return (Snippet){NULL, place};
}

static Snippet rest_of(Layers *layers, Snippet whole, const char *start) {
    return snippet_slice(layers->arena, whole, start, start + strlen(start));
}

static YamlNode *text_node(Layers *layers, Snippet text) {
    YamlNode *node = ARENA_NEW(layers->arena, YamlNode);
    *node = (YamlNode){.kind = NODE_TEXT, .place = text.place, .text = text.text};
    return node;
}

/* The map {key: value}. */
static YamlNode *under(Layers *layers, Snippet key, YamlNode *value) {
    g_autofree char *folded = text_fold(key.text);
    value->key = key.text;
    value->folded_key = arena_strdup(layers->arena, folded);
    value->key_place = key.place;
    YamlNode *map = ARENA_NEW(layers->arena, YamlNode);
    *map = (YamlNode){.kind = NODE_MAP, .place = key.place, .first = value};
    return map;
}

static YamlNode *in_section(Layers *layers, const char *section, YamlNode *value) {
    return under(layers, (Snippet){section, value->place}, value);
}

/* An assumption's name keeps its dots, but for one that leads to a key of its own. */
static YamlNode *along_assumption(Layers *layers, Snippet path, YamlNode *value) {
    if (!g_regex_match_simple("\\.\\s*(value|chance|trait|per)$", path.text, G_REGEX_CASELESS, 0))
        return under(layers, path, value);
    const char *dot = strrchr(path.text, '.');
    return under(layers, snippet_slice(layers->arena, path, path.text, dot),
                 under(layers, rest_of(layers, path, dot + 1), value));
}

/* The maps for a dotted key. A variable's or scene's name keeps its own dots. */
static YamlNode *along(Layers *layers, Snippet path, YamlNode *value, int depth) {
    const char *dot = strchr(path.text, '.');
    if (!dot || depth == LIMIT_NESTING) return under(layers, path, value);
    Snippet first = snippet_slice(layers->arena, path, path.text, dot),
            rest = rest_of(layers, path, dot + 1);
    if (depth == 0 && !g_ascii_strcasecmp(first.text, "assumptions"))
        return under(layers, first, along_assumption(layers, rest, value));
    bool is_variable = depth == 0 && !g_ascii_strcasecmp(first.text, "variables");
    const char *last = strrchr(rest.text, '.');
    if (depth == 0 && last && !g_ascii_strcasecmp(first.text, "scenes"))
        return under(layers, first,
                     under(layers, snippet_slice(layers->arena, rest, rest.text, last),
                           under(layers, rest_of(layers, rest, last + 1), value)));
    return under(layers, first,
                 is_variable ? under(layers, rest, value) : along(layers, rest, value, depth + 1));
}

static const char *section_holding(Layers *layers, const char *name) {
    const Manifest *manifest = layers->manifest;
    if (layer_find(layers, (const void *)&manifest->params, name)) return "params";
    if (layer_find(layers, (const void *)&manifest->variables, name)) return "variables";
    bool is_form = *name == '(';
    return is_form || layer_find(layers, (const void *)&manifest->assumptions, name) ? "assumptions"
                                                                                     : NULL;
}

static YamlNode *tree_for_key(Layers *layers, Snippet key, Snippet value) {
    YamlNode *node = yaml_read(value.text, value.place, layers->arena, layers->diagnostics);
    if (!node) return NULL;
    if (node->kind != NODE_EMPTY) return along(layers, key, node, 0);
    diagnose_error(layers->diagnostics, value.place, "expected a value for \"%s\"", key.text);
    return NULL;
}

/* Games have variables called "clock", and those win. So clock=EXPR starts as a variable's setting,
 * which clock_take_setting takes if the game turns out to have no such variable. */
static bool may_set_variable_called_clock(Snippet key, Snippet value) {
    if (!g_ascii_strcasecmp(key.text, "clock")) return *value.text != '{';
    return g_regex_match_simple("^clock\\.(?!(value|unit|most)$)", key.text, G_REGEX_CASELESS, 0);
}

static YamlNode *tree_for(Layers *layers, Snippet key, Snippet value) {
    const char *section = section_holding(layers, key.text), *dot = strchr(key.text, '.');
    if (!section && may_set_variable_called_clock(key, value)) section = "variables";
    if (!section) {
        const char *first = dot ? snippet_slice(layers->arena, key, key.text, dot).text : key.text;
        if (dot && !g_ascii_strcasecmp(first, "weight")) {
            YamlNode *weight = in_section(layers, "weight", text_node(layers, value));
            return in_section(layers, "scenes",
                              under(layers, rest_of(layers, key, dot + 1), weight));
        }
        KeyKind kind = layer_key_kind(first);
        if (kind == KEY_VALUE && !dot) {
            Word *word = ARENA_NEW(layers->arena, Word);
            *word = (Word){.word = key, .next = layers->manifest->keys_set};
            layers->manifest->keys_set = word;
        }
        if (kind == KEY_SECTION || (dot && layer_is_section(layers, first)) ||
            (kind == KEY_VALUE && !dot))
            return tree_for_key(layers, key, value);
        section = "variables";
    }
    return in_section(layers, section, under(layers, key, text_node(layers, value)));
}

/* The first that is outside brackets, since a printed form can hold one. */
static const char *find_equals(const char *setting) {
    int depth = 0;
    const char *at = setting;
    for (; *at && (*at != '=' || (depth > 0 && strchr(at, ')'))); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

static void lay_setting(Layers *layers, const Options *options, const char *setting) {
    Snippet whole = quote(layers, options, "--set", setting);
    if (!whole.text) return;
    const char *equals = *whole.text == '(' || g_str_has_prefix(whole.text, "assumptions.")
                             ? find_equals(whole.text)
                             : whole.text + strcspn(whole.text, "=");
    Snippet key = snippet_slice(layers->arena, whole, whole.text, equals);
    Snippet value = rest_of(layers, whole, equals + (*equals == '='));
    const OptionPlace *origin = options_place_of(options, "--set", setting);
    if (origin && origin->value_place.line)
        value.place =
            (Place){whole.place.file, origin->value_place.line, origin->value_place.column};
    if (*key.text && *value.text) {
        layer_read(layers, tree_for(layers, key, value));
        return;
    }
    diagnose_error(layers->diagnostics, *key.text ? value.place : key.place,
                   "expected a name, then =, then a value");
    diagnose_hint(layers->diagnostics, "as in --set fare=3");
}

static void lay_tracked(Layers *layers, const Options *options) {
    Word **tail = &layers->manifest->track;
    while (*tail) tail = &(*tail)->next;
    for (guint i = 0; i < options->track->len; i++) {
        Snippet whole = quote(layers, options, "--track", options->track->pdata[i]);
        if (!whole.text) continue;
        *tail = ARENA_NEW(layers->arena, Word);
        (*tail)->word = rest_of(layers, whole, whole.text);
        tail = &(*tail)->next;
    }
}

static void lay_metrics(Layers *layers, const GArray *metrics) {
    Word **tail = &layers->manifest->metrics;
    const Source *source = NULL;
    int32_t file = 0;
    for (guint i = 0; i < metrics->len; i++, tail = &(*tail)->next) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (!source || metric->source != source) {
            source = metric->source;
            file = sources_add(layers->sources, SOURCE_ARGUMENT, source->name, source->path,
                               source->text);
        }
        Place place = {file, metric->place.line, metric->place.column};
        *tail = ARENA_NEW(layers->arena, Word);
        (*tail)->word = (Snippet){arena_strdup(layers->arena, metric->expression), place};
    }
}

static void lay_goals(Layers *layers, const Options *options) {
    Entry **tail = &layers->manifest->goals;
    if (!options->goals || !options->goals->len) return;
    *tail = NULL;
    layers->manifest->horizon.text = NULL;
    for (guint i = 0; i < options->goals->len; i++) {
        Snippet whole = quote(layers, options, "--goal", options->goals->pdata[i]);
        if (!whole.text) continue;
        *tail = ARENA_NEW(layers->arena, Entry);
        (*tail)->name = rest_of(layers, whole, whole.text);
        tail = &(*tail)->next;
    }
}

static void lay_value(Layers *layers, const Options *options, const char *flag, const char *key,
                      const char *text) {
    Snippet value = quote(layers, options, flag, text);
    if (value.text)
        layer_read(layers, along(layers, (Snippet){key, value.place}, text_node(layers, value), 0));
}

void layer_options(Layers *layers, const Options *options) {
    layer_settle_order(layers);
    layers->in_option = true;
    for (guint i = 0; i < options->set->len; i++)
        lay_setting(layers, options, options->set->pdata[i]);
    lay_tracked(layers, options);
    lay_metrics(layers, options->metrics);
    lay_goals(layers, options);
    if (options->given) layers->manifest->given = quote(layers, options, "--given", options->given);
    if (options->turns)
        lay_value(layers, options, "--turns", "calendar.turns",
                  arena_printf(layers->arena, "%d", options->turns));
    if (options->start) lay_value(layers, options, "--start", "start", options->start);
}
