/* The top of OSL's recursive descent. It parses a file into scripts, each with a header,
 * attributes, statements, responses and advice in that order. */
#include "scenes/languages/osl/parse.h"

#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

static const char *const SIDES[] = {"left", "right", "center", "centre", NULL};
static const char *const REPEAT_WORDS[] = {"mayRepeat", "repeat", "repeatable", NULL};

static void skip_rest_of_line(Parser *parser) { parser->cursor.at = parser->cursor.line_end; }

static void finish_line(Parser *parser, const char *hint) {
    if (!scan_at_line_end(parser)) {
        parse_expected_after_value(parser, "the end of the line");
        if (hint) scan_hint(parser, hint);
    }
    skip_rest_of_line(parser);
}

/* Takes a heading's first word, which may be a misspelling of `keyword`, and its colon. */
static void take_heading(Parser *parser, const char *keyword) {
    Place place = scan_place(parser);
    Lexeme word = scan_word_at(parser->cursor.at);
    parser->cursor.at = scan_after(word);
    if (scan_take(parser, ":") && scan_is(word, keyword)) return;
    if (scan_is(word, keyword))
        scan_error(parser, place, "\"%s\" needs a colon after it", keyword);
    else
        scan_error(parser, place, "no statement starts with \"%.*s:\"", scan_shown(word),
                   word.start);
    scan_suggest(parser, parse_keyword_meant(word));
}

/* header = kind ":" NAME */
static void parse_header(Parser *parser, Script *script) {
    Lexeme word = scan_word_at(parser->cursor.at);
    const char *keyword = NULL;
    for (int kind = 0; SCRIPT_KEYWORDS[kind]; kind++)
        if (scan_is(word, SCRIPT_KEYWORDS[kind])) keyword = SCRIPT_KEYWORDS[kind];
    if (!keyword) keyword = scan_nearest(word, SCRIPT_KEYWORDS);
    for (int kind = 0; SCRIPT_KEYWORDS[kind]; kind++)
        if (keyword == SCRIPT_KEYWORDS[kind]) script->kind = (ScriptKind)kind;
    take_heading(parser, SCRIPT_KEYWORDS[script->kind]);
    if (scan_take_label(parser, &script->name)) {
        finish_line(parser, "a script's name is one word of letters, digits and underscores");
    } else {
        scan_expected(parser, "the script's name");
        skip_rest_of_line(parser);
    }
}

static void name_after_file(Parser *parser, Script *script, const char *file) {
    g_autofree char *stem = path_name(file);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem) *dot = '\0';
    g_autofree char *key = text_fold(stem);
    script->name = (Name){arena_strdup(parser->arena, stem), arena_strdup(parser->arena, key),
                          scan_place(parser)};
    scan_warning(parser, script->name.place,
                 "no \"scene:\" line comes first, so this is a scene named \"%s\"", stem);
}

/* What the lines under one header have given so far. */
typedef struct {
    Script *script;
    Tag **tags;
    bool has_art;
} Preamble;

/* Tags are free words, so they may hold hyphens. */
static bool parse_tag(Parser *parser, Preamble *preamble) {
    const char *start = ++parser->cursor.at, *end = scan_after(scan_word_at(start));
    if (end == start) {
        scan_error(parser, scan_place(parser), "expected a word straight after the @");
        return false;
    }
    while (*end == '-') end = scan_after(scan_word_at(end + 1));
    const char *text = arena_strndup(parser->arena, start, (size_t)(end - start));
    g_autofree char *key = text_fold(text);
    Tag *tag = ARENA_NEW(parser->arena, Tag);
    tag->name = (Name){text, arena_strdup(parser->arena, key), scan_place(parser)};
    parser->cursor.at = end;
    *preamble->tags = tag;
    preamble->tags = &tag->next;
    return true;
}

static bool parse_script_condition(Parser *parser, Script *script) {
    if (script->condition) {
        scan_error(parser, scan_place(parser), "this script already has a condition");
        scan_hint(parser, "join the two with AND");
        return false;
    }
    script->condition = parse_condition(parser);
    return script->condition != NULL;
}

/* The art and the side change no game, so they are checked and not kept. */
static bool parse_attribute_word(Parser *parser, Preamble *preamble) {
    Place place = scan_place(parser);
    const char *start = parser->cursor.at, *end = scan_after(scan_word_at(start));
    if (end == start) {
        scan_expected(parser, "the art, a side, a [condition] or mayRepeat");
        return false;
    }
    while (*end == '.' || *end == '-' || *end == '/') end = scan_after(scan_word_at(end + 1));
    Lexeme word = {start, (size_t)(end - start)};
    parser->cursor.at = end;
    if (scan_is(word, "oncePerGeneration")) {
        preamble->script->may_repeat = preamble->script->once_a_generation = true;
        return true;
    }
    if (scan_nearest(word, (const char *const[]){"oncePerGeneration", NULL})) {
        scan_error(parser, place, "\"%.*s\" is not an attribute of a script", scan_shown(word),
                   start);
        scan_suggest(parser, "oncePerGeneration");
        return false;
    }
    if (scan_is(word, "mayRepeat")) {
        preamble->script->may_repeat = true;
        return true;
    }
    for (const char *const *side = SIDES; *side; side++)
        if (scan_is(word, *side)) return true;
    bool means_repeat =
        scan_is(word, "may") || (strchr("mMrR", *start) && scan_nearest(word, REPEAT_WORDS));
    if (!means_repeat && !preamble->has_art) {
        preamble->has_art = true;
        return true;
    }
    scan_error(parser, place, "\"%.*s\" is not an attribute of a script", scan_shown(word), start);
    scan_hint(parser, "they are the art, a side, a [condition] and mayRepeat");
    scan_suggest(parser, means_repeat ? "mayRepeat" : scan_nearest(word, SIDES));
    return false;
}

static bool at_weight(const Parser *parser) {
    Lexeme word = scan_word_at(parser->cursor.at);
    return *scan_past_blanks(scan_after(word)) == ':' &&
           (scan_is(word, "weight") || (g_ascii_tolower(*word.start) == 'w' &&
                                        scan_nearest(word, (const char *const[]){"weight", NULL})));
}

static bool parse_weight(Parser *parser, Script *script) {
    if (script->weight) {
        scan_error(parser, scan_place(parser), "this script already has a weight");
        return false;
    }
    take_heading(parser, "weight");
    script->weight = parse_value(parser);
    if (!script->weight) return false;
    if (scan_at_line_end(parser) || strchr(",@", *parser->cursor.at)) return true;
    parse_expected_after_value(parser, "the end of the line");
    return false;
}

static bool parse_attribute(Parser *parser, Preamble *preamble) {
    if (scan_take(parser, ",")) return true;
    if (*parser->cursor.at == '@') return parse_tag(parser, preamble);
    if (*parser->cursor.at == '[') return parse_script_condition(parser, preamble->script);
    if (at_weight(parser)) return parse_weight(parser, preamble->script);
    return parse_attribute_word(parser, preamble);
}

/* preamble = { ART | side | "[" expr "]" | "mayRepeat" | "oncePerGeneration" | TAG |
 *              "weight:" expr } */
static void parse_preamble(Parser *parser, Script *script) {
    Preamble preamble = {script, &script->tags, false};
    for (scan_skip_lines(parser); at_weight(parser) || parse_at_attributes(parser);
         scan_skip_lines(parser)) {
        while (!scan_at_line_end(parser) && parse_attribute(parser, &preamble)) continue;
        skip_rest_of_line(parser);
    }
}

/* Reads and drops what stands where only advice can. One message covers the whole stretch. */
static void skip_misplaced(Parser *parser, LineKind line) {
    scan_error(parser, scan_place(parser),
               line == LINE_RESPONSE ? "responses come before the advice"
                                     : "expected a line of advice, since nothing else follows it");
    if (line == LINE_RESPONSE) {
        parse_responses(parser);
        return;
    }
    scan_hint(parser, "advice looks like: [Combat >= 3] Fight them. [2]");
    do {
        skip_rest_of_line(parser);
    } while (parse_next_line(parser) == LINE_STATEMENT && *parser->cursor.at != '[');
    parser->forgiven_braces++;
}

static void parse_all_advice(Parser *parser, Script *script) {
    Advice **tail = &script->advice;
    bool begun = false;
    for (LineKind line; (line = parse_next_line(parser)) != LINE_END && line != LINE_HEADER;) {
        if (line == LINE_ADVICE_HEADING) {
            take_heading(parser, "Advice");
            if (scan_peek(parser) != '[') finish_line(parser, NULL);
        } else if (line == LINE_CLOSE) {
            parse_stray_brace(parser);
        } else if (*parser->cursor.at != '[' ||
                   (line == LINE_RESPONSE &&
                    !parse_find_recommendation(parser->cursor.at, parser->cursor.line_end))) {
            skip_misplaced(parser, line);
        } else {
            if (!begun)
                scan_warning(parser, scan_place(parser),
                             "this is read as advice, though no \"Advice:\" line comes before it");
            *tail = parse_advice(parser);
            if (*tail) tail = &(*tail)->next;
            skip_rest_of_line(parser);
        }
        begun = true;
    }
}

/* script = [ header ] preamble { stmt } { response } [ [ "Advice:" ] { advice } ] */
static void parse_parts(Parser *parser, Script *script) {
    parser->forgiven_braces = 0;
    parse_preamble(parser, script);
    script->setup = parse_body(parser);
    script->responses = parse_responses(parser);
    while (parse_next_line(parser) == LINE_CLOSE) {
        /* The script is refused by now. The rest is read for the sake of its own mistakes. */
        parse_stray_brace(parser);
        parse_body(parser);
        parse_responses(parser);
    }
    parse_all_advice(parser, script);
}

Script *parse_scripts(const Sources *sources, int32_t file, Arena *arena,
                      Diagnostics *diagnostics) {
    const Source *source = sources_at(sources, file);
    Parser parser = scan_start((Snippet){source->text, {file, 1, 1}}, arena, diagnostics);
    Script *scripts = NULL, **tail = &scripts;
    for (LineKind line; (line = parse_next_line(&parser)) != LINE_END;) {
        Script *script = ARENA_NEW(arena, Script);
        if (line == LINE_HEADER)
            parse_header(&parser, script);
        else
            name_after_file(&parser, script, source->name);
        parse_parts(&parser, script);
        if (!script->name.text) continue;
        *tail = script;
        tail = &script->next;
    }
    return scripts;
}
