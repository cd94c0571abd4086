/* Builds the tree of xml.h from expat's callbacks, and checks each element and attribute against
 * the caller's table as it arrives. */
#include "scenes/languages/mud/xml.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <expat.h>
#include <string.h>

#define SPACE " \t\n\r"

typedef struct {
    XmlElement *element;
    const XmlShape *shape;
    XmlElement **tail;
    bool had_stray_text;
} Level;

typedef struct {
    XML_Parser parser;
    const XmlShape *shapes;
    Arena *arena;
    Diagnostics *diagnostics;
    Place start; /* of what expat was given */
    XmlElement *root;
    Level levels[LIMIT_NESTING];
    int depth;
    int unknown_depth; /* how far inside an element that is left out */
    GString *text;
    bool refused;
} Parse;

char *xml_root_name(const char *text) {
    for (const char *at = strchr(text, '<'); at; at = at ? strchr(at, '<') : NULL) {
        if (g_str_has_prefix(at, "<!--"))
            at = strstr(at, "-->");
        else if (at[1] == '?' || at[1] == '!')
            at++;
        else
            return g_ascii_strdown(at + 1, (gssize)strcspn(at + 1, SPACE "/>"));
    }
    return g_strdup("");
}

static Place here(const Parse *parse) {
    int32_t line = (int32_t)XML_GetCurrentLineNumber(parse->parser);
    int32_t column = (int32_t)XML_GetCurrentColumnNumber(parse->parser);
    return (Place){parse->start.file, parse->start.line + line - 1,
                   column + (line == 1 ? parse->start.column : 1)};
}

static const char *collapsed(Arena *arena, const char *text) {
    char *copy = arena_strdup(arena, text + strspn(text, SPACE));
    char *to = copy;
    for (const char *from = copy; *from;) {
        size_t gap = strspn(from, SPACE);
        if (!gap)
            *to++ = *from++;
        else if (*(from += gap))
            *to++ = ' ';
    }
    *to = '\0';
    return copy;
}

/* The list's own spelling of the name, or NULL. */
static const char *listed(Arena *arena, const char *list, const char *name) {
    size_t wanted = strlen(name);
    for (const char *at = list; at && *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == wanted && !g_ascii_strncasecmp(at, name, length))
            return arena_strndup(arena, at, length);
        at += length;
    }
    return NULL;
}

static void suggest_from(const Parse *parse, const char *list, const char *name) {
    g_auto(GStrv) names = g_strsplit(list ? list : "", " ", -1);
    diagnose_suggest(parse->diagnostics, spelling_nearest(name, (const char *const *)names));
}

static void read_attributes(const Parse *parse, const Level *level, const char **pairs) {
    XmlElement *element = level->element;
    for (; *pairs; pairs += 2) {
        const char *name = listed(parse->arena, level->shape->attributes, pairs[0]);
        if (name) {
            XmlAttribute *attribute = ARENA_NEW(parse->arena, XmlAttribute);
            *attribute =
                (XmlAttribute){name, collapsed(parse->arena, pairs[1]), element->attributes};
            element->attributes = attribute;
        } else if (!g_str_has_prefix(pairs[0], "xml") && !g_str_has_prefix(pairs[0], "xsi:")) {
            diagnose_warning(parse->diagnostics, element->place,
                             "<%s> has no attribute \"%s\", so it is ignored", element->name,
                             pairs[0]);
            suggest_from(parse, level->shape->attributes, pairs[0]);
        }
    }
}

static void refuse(Parse *parse) {
    parse->refused = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

/* NULL, with a warning, if the element cannot stand here. */
static const XmlShape *shape_within(const Parse *parse, const Level *parent, const char *name) {
    const char *known = listed(parse->arena, parent->shape->children, name);
    if (!known) {
        diagnose_warning(parse->diagnostics, here(parse),
                         "<%s> has no meaning inside <%s>, so it is ignored", name,
                         parent->element->name);
        suggest_from(parse, parent->shape->children, name);
        return NULL;
    }
    if (listed(parse->arena, parent->shape->single, known) && xml_child(parent->element, known)) {
        diagnose_warning(parse->diagnostics, here(parse),
                         "<%s> already has a <%s>, so this one is ignored", parent->element->name,
                         known);
        return NULL;
    }
    const XmlShape *shape = parse->shapes;
    while (!g_str_equal(shape->name, known)) shape++;
    return shape;
}

static void XMLCALL on_start(void *data, const char *name, const char **attributes) {
    Parse *parse = data;
    if (parse->depth + parse->unknown_depth == LIMIT_NESTING) {
        diagnose_error(parse->diagnostics, here(parse),
                       "elements are nested deeper than the limit of %d", LIMIT_NESTING);
        refuse(parse);
        return;
    }
    Level *parent = parse->depth ? &parse->levels[parse->depth - 1] : NULL;
    const XmlShape *shape = parse->unknown_depth ? NULL
                            : parent             ? shape_within(parse, parent, name)
                                                 : parse->shapes;
    if (!shape) {
        parse->unknown_depth++;
        return;
    }
    XmlElement *element = ARENA_NEW(parse->arena, XmlElement);
    *element = (XmlElement){.name = shape->name, .place = here(parse), .text = ""};
    *(parent ? parent->tail : &parse->root) = element;
    if (parent) parent->tail = &element->next;
    Level *level = &parse->levels[parse->depth++];
    *level = (Level){element, shape, &element->first, false};
    read_attributes(parse, level, attributes);
}

static void XMLCALL on_end(void *data, const char *name G_GNUC_UNUSED) {
    Parse *parse = data;
    if (parse->refused) return;
    if (parse->unknown_depth) {
        parse->unknown_depth--;
        return;
    }
    parse->levels[--parse->depth].element->text = collapsed(parse->arena, parse->text->str);
    g_string_truncate(parse->text, 0);
}

/* Markup inside a line of speech is left out, but its words are kept. */
static void XMLCALL on_text(void *data, const char *text, int length) {
    Parse *parse = data;
    Level *level = &parse->levels[parse->depth - 1];
    if (!level->shape->children) {
        g_string_append_len(parse->text, text, length);
        return;
    }
    for (int i = 0; i < length && !parse->unknown_depth && !level->had_stray_text; i++) {
        if (g_ascii_isspace(text[i])) continue;
        level->had_stray_text = true;
        Place place = here(parse);
        place.column += i;
        diagnose_warning(parse->diagnostics, place, "text directly inside <%s> is ignored",
                         level->element->name);
        if (listed(parse->arena, level->shape->children, "say"))
            diagnose_hint(parse->diagnostics, "put it in a <say>");
    }
}

static void XMLCALL on_doctype(void *data, const char *name G_GNUC_UNUSED,
                               const char *system G_GNUC_UNUSED, const char *public G_GNUC_UNUSED,
                               int has_subset G_GNUC_UNUSED) {
    Parse *parse = data;
    diagnose_error(parse->diagnostics, here(parse), "a DOCTYPE and its entities are never read");
    diagnose_hint(parse->diagnostics, "remove it: GraphicMUD's files have none");
    refuse(parse);
}

static void report_failure(const Parse *parse) {
    enum XML_Error code = XML_GetErrorCode(parse->parser);
    const XmlElement *open =
        parse->depth && !parse->unknown_depth ? parse->levels[parse->depth - 1].element : NULL;
    if (open && code == XML_ERROR_NO_ELEMENTS) {
        diagnose_error(parse->diagnostics, open->place, "this <%s> is never closed", open->name);
        return;
    }
    diagnose_error(parse->diagnostics, here(parse), "this cannot be read as XML: %s",
                   XML_ErrorString(code));
    if (open && code == XML_ERROR_TAG_MISMATCH)
        diagnose_hint(parse->diagnostics, "the <%s> on line %d is still open", open->name,
                      open->place.line);
    else if (code == XML_ERROR_INVALID_TOKEN)
        diagnose_hint(parse->diagnostics,
                      "write & as &amp; and < as &lt;, and put values in straight quotes");
    else if (code == XML_ERROR_UNDEFINED_ENTITY)
        diagnose_hint(parse->diagnostics, "type the character itself, or its number: &#160;");
}

XmlElement *xml_read(const char *text, int32_t file, const XmlShape *shapes, Arena *arena,
                     Diagnostics *diagnostics) {
    /* Sources are UTF-8, whatever a declaration says. */
    Parse parse = {.parser = XML_ParserCreate("UTF-8"),
                   .shapes = shapes,
                   .arena = arena,
                   .diagnostics = diagnostics,
                   .start = {file, 1, 1},
                   .text = g_string_new("")};
    /* XML allows nothing before its declaration, but a pasted file often has an empty line. */
    for (; g_ascii_isspace(*text); text++) {
        parse.start.line += *text == '\n';
        parse.start.column = *text == '\n' ? 1 : parse.start.column + 1;
    }
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetCharacterDataHandler(parse.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
    bool read = XML_Parse(parse.parser, text, (int)strlen(text), XML_TRUE) == XML_STATUS_OK;
    if (!read && !parse.refused) report_failure(&parse);
    XML_ParserFree(parse.parser);
    g_string_free(parse.text, TRUE);
    return read ? parse.root : NULL;
}

bool xml_is(const XmlElement *element, const char *name) {
    return g_str_equal(element->name, name);
}

static const XmlElement *first_named(const XmlElement *element, const char *name) {
    while (element && !xml_is(element, name)) element = element->next;
    return element;
}

const XmlElement *xml_child(const XmlElement *element, const char *name) {
    return element ? first_named(element->first, name) : NULL;
}

const XmlElement *xml_next_named(const XmlElement *element) {
    return first_named(element->next, element->name);
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (const XmlAttribute *given = element->attributes; given; given = given->next)
        if (g_str_equal(given->name, name)) return *given->value ? given->value : NULL;
    return NULL;
}

const char *xml_required(const XmlElement *element, const char *name, Diagnostics *diagnostics) {
    const char *value = xml_attribute(element, name);
    if (!value)
        diagnose_error(diagnostics, element->place, "this <%s> needs %s=\"...\"", element->name,
                       name);
    return value;
}

bool xml_truth(const XmlElement *element, const char *name, Diagnostics *diagnostics) {
    static const char *const words[] = {"n", "y", "no", "yes", "false", "true", "0", "1"};
    const char *value = xml_attribute(element, name);
    if (!value) return false;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(value, words[i])) return i % 2;
    diagnose_error(diagnostics, element->place, "%s must be yes or no, not \"%s\"", name, value);
    return false;
}
