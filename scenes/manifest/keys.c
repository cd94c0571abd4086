/* The manifest's keys and their shapes. To add a key, add a row to a table: its name, the function
 * that reads its value, and where in the table's struct that goes. */
#include "scenes/manifest/layer.h"

#include "model/util/text.h"
#include "scenes/manifest/sheet.h"

#include <string.h>

static bool is_blank(const char *text) { return !text[strspn(text, " \t\n")]; }

static bool expect_map(Layers *layers, const YamlNode *node) {
    return node->kind != NODE_EMPTY &&
           yaml_expect(node, NODE_MAP, "keys with values", layers->diagnostics);
}

static const Key *find_key(const Key *keys, const char *name) {
    for (; keys->name; keys++)
        if (!g_ascii_strcasecmp(keys->name, name)) return keys;
    return NULL;
}

static void hint_if_misplaced(Layers *layers, const char *name);

/* A key with no value is as good as absent. */
void layer_read_keys(Layers *layers, const YamlNode *map, const Key *keys, void *target) {
    if (!expect_map(layers, map)) return;
    for (const YamlNode *member = map->first; member; member = member->next) {
        const Key *key = find_key(keys, member->key);
        if (key) {
            if (member->kind != NODE_EMPTY) key->read(layers, member, (char *)target + key->offset);
            continue;
        }
        if (map == layers->root && layer_is_section(layers, member->key)) {
            layer_section(layers, member);
            continue;
        }
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        for (key = keys; key->name; key++) g_ptr_array_add(known, (gpointer)key->name);
        g_ptr_array_add(known, NULL);
        yaml_report_key(member, (const char *const *)known->pdata, layers->diagnostics);
        hint_if_misplaced(layers, member->key);
    }
}

static bool take_text(Layers *layers, const YamlNode *node, const char *wanted, Snippet *snippet) {
    if (!yaml_expect(node, NODE_TEXT, wanted, layers->diagnostics)) return false;
    if (is_blank(node->text)) {
        diagnose_error(layers->diagnostics, node->place, "expected %s, but this is empty", wanted);
        return false;
    }
    size_t length = strlen(node->text);
    while (g_ascii_isspace(node->text[length - 1]) && length > 1) length--;
    *snippet = (Snippet){arena_strndup(layers->arena, node->text, length), node->place};
    return true;
}

void layer_read_expression(Layers *layers, const YamlNode *node, void *snippet) {
    take_text(layers, node, "an expression", snippet);
}

static void read_name(Layers *layers, const YamlNode *node, void *snippet) {
    take_text(layers, node, "a name", snippet);
}

static void read_statements(Layers *layers, const YamlNode *node, void *snippet) {
    if (!take_text(layers, node, "statements", snippet))
        diagnose_hint(layers->diagnostics, "write \"do: |\" and indent the statements under it");
}

static void read_title(Layers *layers, const YamlNode *node, void *title) {
    Snippet name;
    if (take_text(layers, node, "a name", &name)) *(const char **)title = name.text;
}

static void read_extends(Layers *layers, const YamlNode *node, void *unused G_GNUC_UNUSED) {
    /* A game's own value for this key is read before any layer. */
    if (layers->in_option)
        diagnose_error(layers->diagnostics, node->key_place,
                       "only game.yaml can say what it extends");
}

static void read_stated(Layers *layers, const YamlNode *node, void *stated) {
    bool truth = false;
    if (yaml_truth(node, &truth, layers->diagnostics))
        *(Stated *)stated = truth ? STATED_YES : STATED_NO;
}

static void read_repeats(Layers *layers, const YamlNode *node, void *stated) {
    if (node->kind == NODE_TEXT && text_same_name(node->text, "generation"))
        *(Stated *)stated = STATED_EACH_GENERATION;
    else
        read_stated(layers, node, stated);
}

/* One value stands for a list of one. */
static Word *take_words(Layers *layers, const YamlNode *node, const char *wanted) {
    bool many = node->kind == NODE_LIST;
    if (!many && node->kind != NODE_TEXT) {
        yaml_report_shape(node, "a list", layers->diagnostics);
        return NULL;
    }
    Word *words = NULL, **tail = &words;
    for (const YamlNode *item = many ? node->first : node; item; item = many ? item->next : NULL) {
        Word *word = ARENA_NEW(layers->arena, Word);
        if (!take_text(layers, item, wanted, &word->word)) continue;
        *tail = word;
        tail = &word->next;
    }
    return words;
}

static void read_names(Layers *layers, const YamlNode *node, void *words) {
    if (node->kind == NODE_TEXT && strchr(node->text, ',')) {
        yaml_report_shape(node, "a list", layers->diagnostics);
        diagnose_hint(layers->diagnostics, "put square brackets around the names");
        return;
    }
    *(Word **)words = take_words(layers, node, "a name");
}

static void read_expressions(Layers *layers, const YamlNode *node, void *words) {
    *(Word **)words = take_words(layers, node, "an expression");
}

/* Where two keys say one thing in different units, a later layer's puts an earlier one's aside. */
static void outdate(const Layers *layers, Snippet *rival) {
    if (rival->place.file != layers->file) rival->text = NULL;
}

/* Calendar and deck. */

static void take_range(Layers *layers, const YamlNode *node, Snippet *low, Snippet *high) {
    Snippet whole;
    if (!take_text(layers, node, "a number, or a range such as 48..58", &whole)) {
        diagnose_hint(layers->diagnostics, "write a range with two dots and no brackets");
        return;
    }
    const char *dots = strstr(whole.text, "..");
    Snippet from = dots ? snippet_slice(layers->arena, whole, whole.text, dots) : whole;
    Snippet to = dots ? snippet_slice(layers->arena, whole, dots + 2, dots + strlen(dots)) : whole;
    /* With three dots, 48...58 would end at .58. */
    if (dots && (!*from.text || !*to.text || strstr(dots + 1, ".."))) {
        diagnose_error(layers->diagnostics, whole.place,
                       "a range is two numbers with two dots between them, as in 48..58");
        return;
    }
    *low = from;
    *high = to;
}

static void read_years(Layers *layers, const YamlNode *node, void *target) {
    Manifest *manifest = target;
    take_range(layers, node, &manifest->years_low, &manifest->years_high);
    outdate(layers, &manifest->turns_low);
    outdate(layers, &manifest->turns_high);
}

static void read_turns(Layers *layers, const YamlNode *node, void *target) {
    Manifest *manifest = target;
    take_range(layers, node, &manifest->turns_low, &manifest->turns_high);
    outdate(layers, &manifest->years_low);
    outdate(layers, &manifest->years_high);
}

static void read_seasons(Layers *layers, const YamlNode *node, void *target) {
    read_names(layers, node, target);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Word *season = *(Word **)target; season; season = season->next)
        if (!g_hash_table_add(seen, text_fold(season->word.text)))
            diagnose_error(layers->diagnostics, season->word.place,
                           "there is already a season named \"%s\"", season->word.text);
}

static void read_draws(Layers *layers, const YamlNode *node, void *target) {
    Snippet *draws = target;
    if (draws->text && draws->place.file == layers->file)
        diagnose_error(layers->diagnostics, node->key_place,
                       "draws_per_season and draws_per_turn are one setting; keep one of them");
    layer_read_expression(layers, node, draws);
}

static void read_cooldown_years(Layers *layers, const YamlNode *node, void *target) {
    Manifest *manifest = target;
    layer_read_expression(layers, node, &manifest->cooldown_years);
    outdate(layers, &manifest->cooldown_turns);
}

static void read_cooldown_turns(Layers *layers, const YamlNode *node, void *target) {
    Manifest *manifest = target;
    layer_read_expression(layers, node, &manifest->cooldown_turns);
    outdate(layers, &manifest->cooldown_years);
}

static const Key CALENDAR_KEYS[] = {
    {"seasons", read_seasons, offsetof(Manifest, seasons), false},
    {"years", read_years, 0, false},
    {"turns", read_turns, 0, false},
    {0},
};

static const Key DECK_KEYS[] = {
    {"draws_per_season", read_draws, offsetof(Manifest, draws_per_season), false},
    {"draws_per_turn", read_draws, offsetof(Manifest, draws_per_season), false},
    {"cooldown_years", read_cooldown_years, 0, false},
    {"cooldown_turns", read_cooldown_turns, 0, false},
    {"turns_per_delay", layer_read_expression, offsetof(Manifest, turns_per_delay), false},
    {0},
};

static const Key HOOK_KEYS[] = {
    {"start", read_names, offsetof(Manifest, start_hooks), false},
    {"season", read_names, offsetof(Manifest, season_hooks), false},
    {"year", read_names, offsetof(Manifest, year_hooks), false},
    {0},
};

static const Key TEST_KEYS[] = {
    {"testers", layer_read_expression, offsetof(Manifest, testers), false},
    {"margin", layer_read_expression, offsetof(Manifest, margin), false},
    {0},
};

static void read_calendar(Layers *layers, const YamlNode *node, void *manifest) {
    layer_read_keys(layers, node, CALENDAR_KEYS, manifest);
}

static void read_deck(Layers *layers, const YamlNode *node, void *manifest) {
    layer_read_keys(layers, node, DECK_KEYS, manifest);
}

static void read_hooks(Layers *layers, const YamlNode *node, void *manifest) {
    layer_read_keys(layers, node, HOOK_KEYS, manifest);
}

static void read_test(Layers *layers, const YamlNode *node, void *manifest) {
    layer_read_keys(layers, node, TEST_KEYS, manifest);
}

/* Maps whose keys are the designer's own names. */

const YamlNode *layer_members(Layers *layers, const YamlNode *map) {
    return expect_map(layers, map) ? map->first : NULL;
}

static Entry *put_value(Layers *layers, Entry **head, Snippet name, const YamlNode *node,
                        bool open) {
    Snippet value;
    if (!take_text(layers, node, "an expression", &value)) return NULL;
    Entry *entry = layer_entry(layers, NAMED_LIST(head, Entry), name, open);
    if (!entry) return NULL;
    entry->value = value;
    entry->words = NULL;
    return entry;
}

static void put_words(Layers *layers, Entry **head, Snippet name, Word *words) {
    Entry *entry = layer_entry(layers, NAMED_LIST(head, Entry), name, false);
    if (!entry) return;
    entry->value = (Snippet){0};
    entry->words = words;
}

static void read_values(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next)
        put_value(layers, head, snippet_of_key(member), member, false);
}

/* Keys with values, a CSV file, or a list of those. */
static void read_params(Layers *layers, const YamlNode *node, void *head) {
    bool many = node->kind == NODE_LIST;
    for (const YamlNode *item = many ? node->first : node; item; item = many ? item->next : NULL) {
        if (sheet_is_named(item))
            sheet_read_params(layers, item);
        else if (many && item->kind != NODE_MAP)
            yaml_report_shape(item, "keys with values, or a .csv file", layers->diagnostics);
        else
            read_values(layers, item, head);
    }
}

static void read_tables(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        TableEntry *table =
            layer_entry(layers, NAMED_LIST(head, TableEntry), snippet_of_key(member), false);
        if (table) sheet_read_table(layers, member, table);
    }
}

static void read_variables(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        bool unmatched = layers->in_option && !layer_find(layers, head, member->key);
        Entry *entry = put_value(layers, head, snippet_of_key(member), member, true);
        if (entry && unmatched) entry->from_option = true;
    }
}

static void read_tags(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        Snippet name = snippet_of_key(member);
        name.text += *name.text == '@';
        put_value(layers, head, name, member, true);
    }
}

static void read_patterns(Layers *layers, const YamlNode *node, void *head) {
    static const char SLOT[] = "<Trait>";
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        char *name = arena_strdup(layers->arena, member->key), *slot = strchr(name, '<');
        if (!slot || g_ascii_strncasecmp(slot, SLOT, strlen(SLOT)) || strchr(slot + 1, '<') ||
            strlen(name) == strlen(SLOT)) {
            diagnose_error(layers->diagnostics, member->key_place,
                           "a pattern's name holds <Trait> once, as in <Trait>OnRing");
            continue;
        }
        memcpy(slot, SLOT, sizeof SLOT - 1);
        put_value(layers, head, (Snippet){name, member->key_place}, member, false);
    }
}

/* Scripts read a list, a function and an assumption alike, so any of them replaces any other. */
void layer_displace_definitions(Layers *layers, const void *kept, const char *name) {
    const Manifest *manifest = layers->manifest;
    const void *heads[] = {&manifest->lists, &manifest->functions, &manifest->assumptions};
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++)
        if (heads[i] != kept) layer_displace(layers, heads[i], name);
}

/* Results that were stored when every member of a list was a string must replay so. */
static bool lists_hold_numbers(Layers *layers) {
    return sources_mark(layers->sources, "manifest:numbers-in-lists");
}

static Word *take_members(Layers *layers, const YamlNode *list) {
    static const char NUMBER[] = "^[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d\\d?)?%?\\z";
    int errors = layers->diagnostics->errors;
    Word *words = take_words(layers, list, "a string or a number"), *word = words;
    if (layers->diagnostics->errors != errors) return words;
    for (const YamlNode *item = list->first; item && word; item = item->next, word = word->next)
        word->is_number = item->is_plain && g_regex_match_simple(NUMBER, word->word.text, 0, 0) &&
                          lists_hold_numbers(layers);
    return words;
}

static void read_lists(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        layer_displace_definitions(layers, head, member->key);
        if (member->kind == NODE_LIST)
            put_words(layers, head, snippet_of_key(member), take_members(layers, member));
        else
            put_value(layers, head, snippet_of_key(member), member, false);
    }
}

static const Key FUNCTION_KEYS[] = {
    {"do", read_statements, offsetof(FunctionEntry, statements), false},
    {"gives", layer_read_expression, offsetof(FunctionEntry, gives), false},
    {0},
};

static void read_functions(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        layer_displace_definitions(layers, head, member->key);
        FunctionEntry *function =
            layer_entry(layers, NAMED_LIST(head, FunctionEntry), snippet_of_key(member), false);
        if (!function) continue;
        int errors = layers->diagnostics->errors;
        if (!layers->in_option || member->kind != NODE_MAP)
            function->statements = function->gives = (Snippet){0};
        if (member->kind == NODE_MAP)
            layer_read_keys(layers, member, FUNCTION_KEYS, function);
        else
            layer_read_expression(layers, member, &function->gives);
        if (function->gives.text || function->statements.text) continue;
        if (errors == layers->diagnostics->errors)
            diagnose_error(layers->diagnostics, member->key_place,
                           "a function needs \"do\", \"gives\" or both");
        function->gives = (Snippet){"0", member->key_place};
    }
}

static const Key SCENE_KEYS[] = {
    {"when", layer_read_expression, offsetof(SceneEntry, when), false},
    {"weight", layer_read_expression, offsetof(SceneEntry, weight), false},
    {"repeats", read_repeats, offsetof(SceneEntry, repeats), false},
    {"in_deck", read_stated, offsetof(SceneEntry, in_deck), false},
    {0},
};

static void read_scenes(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        SceneEntry *scene =
            layer_entry(layers, NAMED_LIST(head, SceneEntry), snippet_of_key(member), true);
        if (scene) layer_read_keys(layers, member, SCENE_KEYS, scene);
    }
}

/* --set makes a map of each part of a dotted name, such as quay.asked, so those are joined again.
 */
static void put_visits(Layers *layers, const YamlNode *node, Entry **head, const char *prefix) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        Snippet name = {arena_printf(layers->arena, "%s%s", prefix, member->key),
                        member->key_place};
        if (member->kind == NODE_MAP)
            put_visits(layers, member, head, arena_printf(layers->arena, "%s.", name.text));
        else
            put_value(layers, head, name, member, true);
    }
}

static void read_visits(Layers *layers, const YamlNode *node, void *head) {
    put_visits(layers, node, head, "");
}

/* An effect is written as a function is, but a bare value is statements and not an answer. */
static void read_effects(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        FunctionEntry *effect =
            layer_entry(layers, NAMED_LIST(head, FunctionEntry), snippet_of_key(member), false);
        if (!effect) continue;
        if (member->kind == NODE_MAP)
            layer_read_keys(layers, member, FUNCTION_KEYS, effect);
        else
            read_statements(layers, member, &effect->statements);
    }
}

static const Key HOST_KEYS[] = {
    {"once", read_name, offsetof(HostEntry, once), false},
    {"next", read_name, offsetof(HostEntry, next), false},
    {"hand", layer_read_expression, offsetof(HostEntry, hand), false},
    {"visits", read_visits, offsetof(HostEntry, visits), true},
    {"on", read_effects, offsetof(HostEntry, on), true},
    {0},
};

static void read_host(Layers *layers, const YamlNode *node, void *host) {
    const YamlNode *once = yaml_member(node, "once");
    if (once && once->kind == NODE_EMPTY && !once->null_word) {
        diagnose_error(layers->diagnostics, once->key_place, "\"once\" needs a tag");
        diagnose_hint(layers->diagnostics, "a bare # starts a comment, so write once: \"#once\"");
    }
    layer_read_keys(layers, node, HOST_KEYS, host);
}

/* Kinds. A name is one of a trait, a field or a derived field, as the latest layer says. */

static void displace_fields(Layers *layers, KindEntry *kind, Entry **kept, const YamlNode *map) {
    Entry **heads[] = {&kind->traits, &kind->fields, &kind->derived};
    for (const YamlNode *member = map->first; member && member->key; member = member->next)
        for (size_t i = 0; i < G_N_ELEMENTS(heads); i++)
            if (heads[i] != kept) layer_displace(layers, (void *)heads[i], member->key);
}

static void read_traits(Layers *layers, const YamlNode *node, void *target) {
    KindEntry *kind = target;
    displace_fields(layers, kind, &kind->traits, node);
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        Word *words = NULL;
        read_names(layers, member, (void *)&words);
        if (words)
            put_words(layers, &kind->traits, snippet_of_key(member), words);
        else if (member->kind == NODE_LIST && !member->first)
            diagnose_error(layers->diagnostics, member->place, "a trait needs at least one word");
    }
}

static void read_fields(Layers *layers, const YamlNode *node, void *target) {
    KindEntry *kind = target;
    displace_fields(layers, kind, &kind->fields, node);
    read_values(layers, node, (void *)&kind->fields);
}

static void read_derived(Layers *layers, const YamlNode *node, void *target) {
    KindEntry *kind = target;
    displace_fields(layers, kind, &kind->derived, node);
    read_values(layers, node, (void *)&kind->derived);
}

static const Key KIND_KEYS[] = {
    {"list", read_name, offsetof(KindEntry, list), false},
    {"most", layer_read_expression, offsetof(KindEntry, most), false},
    {"traits", read_traits, 0, true},
    {"fields", read_fields, 0, true},
    {"derived", read_derived, 0, true},
    {0},
};

static void read_kinds(Layers *layers, const YamlNode *node, void *head) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        KindEntry *kind =
            layer_entry(layers, NAMED_LIST(head, KindEntry), snippet_of_key(member), false);
        if (kind) layer_read_keys(layers, member, KIND_KEYS, kind);
    }
}

static void read_career(Layers *layers, const YamlNode *node, void *manifest) {
    static const Key keys[] = {{"carry", read_expressions, offsetof(Manifest, carry), false}, {0}};
    layer_read_keys(layers, node, keys, manifest);
}

/* A list of expressions, or a map from each to its tolerance. It replaces the world's goals, and
 * the horizon that went with them. */
static void read_goals(Layers *layers, const YamlNode *node, void *target) {
    Manifest *manifest = target;
    if (!layers->in_option) outdate(layers, &manifest->horizon);
    Entry **tail = &manifest->goals;
    *tail = NULL;
    bool many = node->kind != NODE_TEXT;
    for (const YamlNode *item = many ? node->first : node; item; item = many ? item->next : NULL) {
        Entry *goal = ARENA_NEW(layers->arena, Entry);
        if (node->kind == NODE_MAP) {
            goal->name = snippet_of_key(item);
            if (item->kind != NODE_EMPTY) take_text(layers, item, "a tolerance", &goal->value);
        } else if (!take_text(layers, item, "an expression", &goal->name)) {
            continue;
        }
        *tail = goal;
        tail = &goal->next;
    }
}

static void read_balance(Layers *layers, const YamlNode *node, void *manifest) {
    static const Key keys[] = {
        {"goals", read_goals, 0, false},
        {"horizon", layer_read_expression, offsetof(Manifest, horizon), false},
        {0}};
    layer_read_keys(layers, node, keys, manifest);
}

static const Key CLOCK_KEYS[] = {
    {"value", layer_read_expression, offsetof(ClockEntry, value), false},
    {"unit", read_name, offsetof(ClockEntry, unit), false},
    {"most", layer_read_expression, offsetof(ClockEntry, most), false},
    {0},
};

static void read_clock(Layers *layers, const YamlNode *node, void *clock) {
    if (node->kind == NODE_MAP)
        layer_read_keys(layers, node, CLOCK_KEYS, clock);
    else
        layer_read_expression(layers, node, &((ClockEntry *)clock)->value);
}

static const Key MANIFEST_KEYS[] = {
    {"name", read_title, offsetof(Manifest, name), false},
    {"extends", read_extends, 0, false},
    {"calendar", read_calendar, 0, true},
    {"clock", read_clock, offsetof(Manifest, clock), true},
    {"deck", read_deck, 0, true},
    {"hooks", read_hooks, 0, true},
    {"start", read_name, offsetof(Manifest, start), false},
    {"scenes", read_scenes, offsetof(Manifest, scenes), true},
    {"host", read_host, offsetof(Manifest, host), true},
    {"tags", read_tags, offsetof(Manifest, tags), true},
    {"params", read_params, offsetof(Manifest, params), true},
    {"tables", read_tables, offsetof(Manifest, tables), false},
    {"variables", read_variables, offsetof(Manifest, variables), true},
    {"track", read_expressions, offsetof(Manifest, track), false},
    {"generation", layer_read_expression, offsetof(Manifest, generation), false},
    {"endings", read_names, offsetof(Manifest, endings), false},
    {"career", read_career, 0, true},
    {"balance", read_balance, 0, true},
    {"player", read_name, offsetof(Manifest, player), false},
    {"kinds", read_kinds, offsetof(Manifest, kinds), true},
    {"lists", read_lists, offsetof(Manifest, lists), true},
    {"functions", read_functions, offsetof(Manifest, functions), true},
    {"patterns", read_patterns, offsetof(Manifest, patterns), true},
    {"test", read_test, 0, true},
    {"advisers", layer_read_expression, offsetof(Manifest, advisers), false},
    {"assumptions", layer_read_assumptions, 0, true},
    {"story_order", layer_read_order, 0, false},
    {"default_chance", layer_read_expression, offsetof(Manifest, default_chance), false},
    {0},
};

/* A slip of indentation puts a good key in the wrong section. */
static void hint_if_misplaced(Layers *layers, const char *name) {
    static const struct {
        const Key *keys;
        const char *home;
    } HOMES[] = {{CALENDAR_KEYS, "under \"calendar:\""},
                 {DECK_KEYS, "under \"deck:\""},
                 {HOST_KEYS, "under \"host:\""},
                 {TEST_KEYS, "under \"test:\""},
                 {MANIFEST_KEYS, "at the top level, with no indentation"}};
    for (size_t i = 0; i < G_N_ELEMENTS(HOMES); i++)
        if (find_key(HOMES[i].keys, name))
            diagnose_hint(layers->diagnostics, "it belongs %s", HOMES[i].home);
}

KeyKind layer_key_kind(const char *name) {
    const Key *key = find_key(MANIFEST_KEYS, name);
    if (!key) return KEY_UNKNOWN;
    return key->is_section ? KEY_SECTION : KEY_VALUE;
}

void layer_read(Layers *layers, const YamlNode *root) {
    if (!root) return;
    layers->root = root;
    layers->file = root->place.file;
    layer_read_keys(layers, root, MANIFEST_KEYS, layers->manifest);
}

void layer_finish(Layers *layers) {
    Manifest *manifest = layers->manifest;
    layer_sweep(NAMED_LIST(&manifest->lists, Entry));
    layer_sweep(NAMED_LIST(&manifest->functions, FunctionEntry));
    layer_sweep(NAMED_LIST(&manifest->assumptions, AssumptionEntry));
    for (KindEntry *kind = manifest->kinds; kind; kind = kind->next) {
        layer_sweep(NAMED_LIST(&kind->traits, Entry));
        layer_sweep(NAMED_LIST(&kind->fields, Entry));
        layer_sweep(NAMED_LIST(&kind->derived, Entry));
    }
    layer_drop_repeats(&manifest->track);
}
