/* Builds the YAML tree from libyaml's events by recursive descent, and writes the error messages
 * that all readers of YAML share. */
#include "model/util/yaml.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <string.h>
#include <yaml.h>

/* What aliases may add, in bytes: a few lines of them can otherwise fill any memory. */
enum { MOST_COPIED = 16 << 20 };

static const char QUOTING_HINT[] =
    "put double quotes around a value that starts with ' [ ! * or @, or holds \": \"";

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    Place start;
    const char *line; /* the start of a line that was looked at; it only moves forward */
    size_t line_number;
    GHashTable *anchors;
    size_t copied;
    int values;
    bool keys_have_case;
    Arena *arena;
    Diagnostics *diagnostics;
} Reader;

static Place place_at(const Reader *reader, size_t line, size_t column) {
    return (Place){reader->start.file, reader->start.line + (int32_t)line,
                   (line ? 1 : reader->start.column) + (int32_t)column};
}

static Place place_of(const Reader *reader, yaml_mark_t mark) {
    return place_at(reader, mark.line, mark.column);
}

static const char *line_at(Reader *reader, size_t number) {
    for (; reader->line_number < number; reader->line_number++) {
        reader->line += strcspn(reader->line, "\n");
        if (*reader->line) reader->line++;
    }
    return reader->line;
}

static Place place_of_byte(const Reader *reader, size_t offset) {
    size_t line = 0, column = 0;
    for (const char *at = reader->text; *at && at < reader->text + offset;
         at = g_utf8_next_char(at)) {
        column = *at == '\n' ? 0 : column + 1;
        line += *at == '\n';
    }
    return place_at(reader, line, column);
}

static void report_syntax(Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = parser->problem ? parser->problem : "it is too large";
    if (parser->error == YAML_READER_ERROR) {
        diagnose_error(reader->diagnostics, place_of_byte(reader, parser->problem_offset),
                       "this is not valid YAML: %s", problem);
        return;
    }
    /* For something left open, the place where it was opened says more than the end of the file. */
    const char *context = parser->context ? parser->context : "";
    bool unclosed = strstr(context, "quoted") || strstr(context, "flow") || strstr(context, "key");
    yaml_mark_t mark = unclosed ? parser->context_mark : parser->problem_mark;
    diagnose_error(reader->diagnostics, place_of(reader, mark), "this is not valid YAML: %s%s%s",
                   problem, *context ? " " : "", context);
    const char *line = line_at(reader, mark.line);
    const char *hint = QUOTING_HINT;
    if (strstr(context, "block") || strstr(context, "key"))
        hint = "check the indentation, the \": \" after each key, and any quotes or brackets";
    if (memchr(line, '\t', strspn(line, " \t"))) hint = "indent with spaces, not tabs";
    if (g_str_has_prefix(line, "```")) hint = "remove the ``` lines, which are Markdown's";
    diagnose_hint(reader->diagnostics, "%s", hint);
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event)) return true;
    report_syntax(reader);
    return false;
}

static YamlNode *refuse(Reader *reader, const char *message, const char *hint) {
    diagnose_error(reader->diagnostics, place_of(reader, reader->event.start_mark), "%s", message);
    if (hint) diagnose_hint(reader->diagnostics, "%s", hint);
    return NULL;
}

static YamlNode *refuse_depth(Reader *reader) {
    diagnose_error(reader->diagnostics, place_of(reader, reader->event.start_mark),
                   "this is nested more than %d deep", LIMIT_NESTING);
    return NULL;
}

/* libyaml marks the | or >. The text starts on the first later line that is not empty. */
static Place place_in_block(Reader *reader, const char *value) {
    size_t number = reader->event.start_mark.line + 1;
    const char *line = line_at(reader, number);
    while (line[strspn(line, " ")] == '\n') line = line_at(reader, ++number);
    size_t indent = strspn(line, " ");
    return place_at(reader, number, indent - MIN(indent, strspn(value, " ")));
}

static Place place_of_text(Reader *reader, const char *value) {
    const yaml_event_t *event = &reader->event;
    yaml_scalar_style_t style = event->data.scalar.style;
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        return *value ? place_in_block(reader, value) : place_of(reader, event->start_mark);
    Place place = place_of(reader, event->start_mark);
    const char *anchor = (const char *)event->data.scalar.anchor;
    if (anchor) place.column += (int32_t)(strlen("& ") + strlen(anchor));
    place.column += style != YAML_PLAIN_SCALAR_STYLE;
    return place;
}

static bool leaves_bracket_open(const char *text) {
    int open = 0;
    for (; *text; text++) open += (*text == '(') - (*text == ')');
    return open > 0;
}

static YamlNode *read_scalar(Reader *reader, YamlNode *node, bool in_flow) {
    const char *value = (const char *)reader->event.data.scalar.value;
    if (strlen(value) != reader->event.data.scalar.length)
        return refuse(reader, "a value cannot hold a NUL character", NULL);
    if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        if (g_str_equal(value, "~") || !g_ascii_strcasecmp(value, "null"))
            node->null_word = arena_strdup(reader->arena, value);
        if (!*value || node->null_word) return node;
        if (in_flow && leaves_bracket_open(value))
            return refuse(reader, "this value ends before its ( is closed",
                          "inside [ ] or { }, put double quotes around a value that has a comma");
    } else {
        value += strspn(value, "\n");
    }
    node->kind = NODE_TEXT;
    node->is_plain = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->text = arena_strdup(reader->arena, value);
    node->place = place_of_text(reader, value);
    return node;
}

static YamlNode *copy_node(Reader *reader, const YamlNode *original, int depth) {
    reader->copied += sizeof *original + (original->text ? strlen(original->text) : 0) +
                      (original->key ? strlen(original->key) : 0);
    if (reader->copied > MOST_COPIED)
        return refuse(reader, "the aliases in this file repeat too much", NULL);
    if (original->kind >= NODE_LIST && depth >= LIMIT_NESTING) return refuse_depth(reader);
    YamlNode *node = ARENA_NEW(reader->arena, YamlNode);
    *node = *original;
    node->next = NULL;
    YamlNode **tail = &node->first;
    for (const YamlNode *member = original->first; member; member = member->next) {
        *tail = copy_node(reader, member, depth + 1);
        if (!*tail) return NULL;
        tail = &(*tail)->next;
    }
    return node;
}

static YamlNode *read_alias(Reader *reader, int depth) {
    const YamlNode *original =
        g_hash_table_lookup(reader->anchors, reader->event.data.alias.anchor);
    if (!original) return refuse(reader, "no anchor before this alias has its name", QUOTING_HINT);
    YamlNode *node = copy_node(reader, original, depth);
    if (node) node->key = node->folded_key = NULL;
    return node;
}

static YamlNode *read_node(Reader *reader, int depth, bool in_flow);

static YamlNode *read_list(Reader *reader, YamlNode *list, int depth) {
    bool in_flow = reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    list->kind = NODE_LIST;
    for (YamlNode **tail = &list->first; advance(reader); tail = &(*tail)->next) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) return list;
        *tail = read_node(reader, depth + 1, in_flow);
        if (!*tail) break;
    }
    return NULL;
}

static YamlNode *read_member(Reader *reader, int depth, bool in_flow) {
    const YamlNode *key = read_node(reader, depth, in_flow);
    if (!key) return NULL;
    if (key->kind != NODE_TEXT || g_str_equal(key->text, "<<")) {
        diagnose_error(reader->diagnostics, key->place,
                       key->text ? "mappings cannot be merged with <<"
                                 : "expected a name as a key");
        return NULL;
    }
    YamlNode *member = advance(reader) ? read_node(reader, depth, in_flow) : NULL;
    if (!member) return NULL;
    g_autofree char *folded = text_fold(key->text);
    member->key = key->text;
    member->folded_key = arena_strdup(reader->arena, folded);
    member->key_place = key->place;
    return member;
}

static YamlNode *read_map(Reader *reader, YamlNode *map, int depth) {
    bool in_flow = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    map->kind = NODE_MAP;
    for (YamlNode **tail = &map->first; advance(reader);) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) return map;
        YamlNode *member = read_member(reader, depth + 1, in_flow);
        if (!member) break;
        const char *key = reader->keys_have_case ? member->key : member->folded_key;
        const YamlNode *earlier = g_hash_table_lookup(seen, key);
        if (earlier) {
            diagnose_error(reader->diagnostics, member->key_place,
                           "\"%s\" is already given on line %d", member->key,
                           earlier->key_place.line);
            continue;
        }
        g_hash_table_insert(seen, (gpointer)key, member);
        *tail = member;
        tail = &member->next;
    }
    return NULL;
}

/* Reads the node that the present event starts. `depth` counts the lists and maps around it. */
static YamlNode *read_node(Reader *reader, int depth, bool in_flow) {
    const yaml_event_t *event = &reader->event;
    if (++reader->values > LIMIT_YAML_VALUES) {
        diagnose_error(reader->diagnostics, place_of(reader, event->start_mark),
                       "a YAML file can have at most %d keys and values", LIMIT_YAML_VALUES);
        return NULL;
    }
    if (event->type == YAML_ALIAS_EVENT) return read_alias(reader, depth);
    bool scalar = event->type == YAML_SCALAR_EVENT, list = event->type == YAML_SEQUENCE_START_EVENT;
    if (!scalar && depth >= LIMIT_NESTING) return refuse_depth(reader);
    if (scalar ? event->data.scalar.tag
        : list ? event->data.sequence_start.tag
               : event->data.mapping_start.tag)
        return refuse(reader, "YAML takes a leading ! for a tag, and tags are not used here",
                      "in an expression, write NOT");
    char *anchor = g_strdup((const char *)(scalar ? event->data.scalar.anchor
                                           : list ? event->data.sequence_start.anchor
                                                  : event->data.mapping_start.anchor));
    YamlNode *node = ARENA_NEW(reader->arena, YamlNode);
    node->place = place_of(reader, event->start_mark);
    node = scalar ? read_scalar(reader, node, in_flow)
           : list ? read_list(reader, node, depth)
                  : read_map(reader, node, depth);
    /* Only a whole node gets its anchor, so none can hold itself. */
    if (anchor) g_hash_table_insert(reader->anchors, anchor, node);
    return node;
}

static YamlNode *read_stream(Reader *reader) {
    YamlNode *root = ARENA_NEW(reader->arena, YamlNode);
    root->place = reader->start;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) return root;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) continue;
        Place place = place_of(reader, reader->event.start_mark);
        YamlNode *document = advance(reader) ? read_node(reader, 0, false) : NULL;
        if (!document) break;
        if (document->kind == NODE_EMPTY) continue;
        if (root->kind != NODE_EMPTY) {
            diagnose_error(reader->diagnostics, place, "a second YAML document starts here");
            diagnose_hint(reader->diagnostics, "remove the ---");
            break;
        }
        root = document;
    }
    return NULL;
}

/* Text copied from a web page has no-break spaces, which YAML would take for part of a key or a
 * value. Between double quotes they are meant. */
static char *with_plain_spaces(const char *text) {
    char *plain = g_strdup(text), *to = plain;
    bool quoted = false;
    for (const char *at = text; *at; at++) {
        if (*at == '"' || *at == '\n') quoted = *at == '"' && !quoted;
        bool no_break = !quoted && at[0] == '\xC2' && at[1] == '\xA0';
        at += no_break;
        *to++ = (char)(no_break ? ' ' : *at);
    }
    *to = '\0';
    return plain;
}

static YamlNode *read_text(const char *text, Place start, bool keys_have_case, Arena *arena,
                           Diagnostics *diagnostics) {
    g_autofree char *plain = with_plain_spaces(text);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.text = plain,
                     .start = start,
                     .line = plain,
                     .anchors = anchors,
                     .keys_have_case = keys_have_case,
                     .arena = arena,
                     .diagnostics = diagnostics};
    if (!yaml_parser_initialize(&reader.parser)) g_error("out of memory");
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)plain, strlen(plain));
    YamlNode *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

YamlNode *yaml_read(const char *text, Place start, Arena *arena, Diagnostics *diagnostics) {
    return read_text(text, start, false, arena, diagnostics);
}

YamlNode *yaml_read_cased(const char *text, Place start, Arena *arena, Diagnostics *diagnostics) {
    return read_text(text, start, true, arena, diagnostics);
}

const YamlNode *yaml_member(const YamlNode *map, const char *key) {
    if (!map || map->kind != NODE_MAP) return NULL;
    for (const YamlNode *member = map->first; member; member = member->next)
        if (g_str_equal(member->folded_key, key)) return member;
    return NULL;
}

void yaml_report_shape(const YamlNode *node, const char *wanted, Diagnostics *diagnostics) {
    static const char *const FOUND[] = {"nothing", "a single value", "a list", "keys and values"};
    if (node->key)
        diagnose_error(diagnostics, node->kind == NODE_EMPTY ? node->key_place : node->place,
                       "\"%s\" needs %s, but has %s", node->key, wanted, FOUND[node->kind]);
    else
        diagnose_error(diagnostics, node->place, "expected %s, but found %s", wanted,
                       FOUND[node->kind]);
}

bool yaml_expect(const YamlNode *node, NodeKind kind, const char *wanted,
                 Diagnostics *diagnostics) {
    if (node->kind == kind) return true;
    yaml_report_shape(node, wanted, diagnostics);
    if (kind == NODE_TEXT && node->kind == NODE_LIST)
        diagnose_hint(diagnostics, "square brackets make a YAML list; leave them out");
    if (kind == NODE_MAP && node->kind == NODE_TEXT && strchr(node->text, ':'))
        diagnose_hint(diagnostics, "put a space after a key's colon");
    return false;
}

static void hint_among(const char *word, const char *const *known, Diagnostics *diagnostics) {
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    diagnose_hint(diagnostics, "expected one of: %s", all);
    diagnose_suggest(diagnostics, spelling_nearest(word, known));
}

void yaml_report_key(const YamlNode *member, const char *const *known, Diagnostics *diagnostics) {
    diagnose_error(diagnostics, member->key_place, "unknown key \"%s\"", member->key);
    hint_among(member->key, known, diagnostics);
}

static int index_among(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (!g_ascii_strcasecmp(word, words[i])) return i;
    return -1;
}

int yaml_choice(const YamlNode *node, const char *const *words, Diagnostics *diagnostics) {
    if (!yaml_expect(node, NODE_TEXT, "one word", diagnostics)) return -1;
    int index = index_among(node->text, words);
    if (index >= 0) return index;
    diagnose_error(diagnostics, node->place, "%s cannot be \"%s\"", node->key ? node->key : "this",
                   node->text);
    hint_among(node->text, words, diagnostics);
    return -1;
}

bool yaml_truth(const YamlNode *node, bool *truth, Diagnostics *diagnostics) {
    /* The digits are what a script's true and false stand for. */
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int index = yaml_choice(node, WORDS, diagnostics);
    if (index >= 0) *truth = index % 2;
    return index >= 0;
}
