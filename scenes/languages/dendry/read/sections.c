/* Splits a .dry file into sections, and each of those into properties, text and options, with a
 * state machine that takes a line at a time. */
#include "model/limits.h"
#include "scenes/languages/dendry/read/reader.h"

#include <string.h>

typedef enum { IN_PROPERTIES, AFTER_BLANK, IN_TEXT, IN_OPTIONS, AFTER_OPTIONS, AFTER_MISTAKE } Part;

typedef struct {
    DryReader *reader;
    const char *next; /* the first line not yet taken */
    Part part;
    DrySection *section;
    DryWrittenOption *option; /* the section's last */
    GHashTable *option_ids;
} Splitter;

static DrySlice line_at(const char *start) {
    return (DrySlice){start, start + strcspn(start, "\n")};
}

static DrySlice take_line(Splitter *splitter) {
    DrySlice line = line_at(splitter->next);
    splitter->next = line.end + (*line.end == '\n');
    return line;
}

static bool is_blank(DrySlice line) { return dry_skip_spaces(line.start, line.end) == line.end; }

/* Extends a line over the indented lines after it, and over any lines while a block is open. */
static DrySlice with_continuations(Splitter *splitter, DrySlice line) {
    const char *opening = dry_ends_in_block(line, false) ? line.start : NULL;
    while (*splitter->next &&
           (opening || (dry_space_at(splitter->next) && !is_blank(line_at(splitter->next))))) {
        DrySlice more = take_line(splitter);
        line.end = more.end;
        if (!dry_ends_in_block(more, opening))
            opening = NULL;
        else if (!opening)
            opening = more.start;
    }
    if (!opening) return dry_trim(line);
    dry_error(splitter->reader, dry_find((DrySlice){opening, line.end}, "{!"),
              "this {! is never closed");
    diagnose_hint(splitter->reader->diagnostics, "end the JavaScript with !}");
    return (DrySlice){0};
}

/* As in goTo and GoTo, where each capital starts a word of two letters or more. */
static bool is_camel_case(DrySlice name) {
    for (const char *at = name.start; at < name.end; at++) {
        if (!g_ascii_isalpha(*at)) return false;
        if (at > name.start && g_ascii_isupper(*at) && !g_ascii_islower(at[1])) return false;
    }
    return true;
}

static const char *hyphenated(DryReader *reader, DrySlice name) {
    char *words = arena_alloc(reader->arena, 2 * (size_t)(name.end - name.start) + 1), *out = words;
    bool is_camel = is_camel_case(name);
    for (const char *at = name.start; at < name.end; at++) {
        if (!g_ascii_isalpha(*at)) continue;
        if (at > name.start && (is_camel ? g_ascii_isupper(*at) : !g_ascii_isalpha(at[-1])))
            *out++ = '-';
        *out++ = g_ascii_tolower(*at);
    }
    return words;
}

/* NULL if the text is not `name: value`. */
static DryProperty *property_of(DryReader *reader, DrySlice text) {
    const char *end = text.start;
    while (end < text.end && (g_ascii_isalpha(*end) || strchr("_ -", *end))) end++;
    DrySlice name = dry_trim((DrySlice){text.start, end});
    const char *colon = dry_skip_spaces(end, text.end);
    if (name.end - name.start < 2 || !g_ascii_isalpha(*name.start) ||
        !g_ascii_isalpha(name.end[-1]) || colon == text.end || *colon != ':')
        return NULL;
    DryProperty *property = ARENA_NEW(reader->arena, DryProperty);
    *property = (DryProperty){hyphenated(reader, name), name.start,
                              dry_trim((DrySlice){colon + 1, text.end}), NULL};
    return property;
}

static void add_property(Splitter *splitter, DryProperty **list, DryProperty *property) {
    DryReader *reader = splitter->reader;
    for (int count = 1; *list; list = &(*list)->next, count++) {
        if (count == LIMIT_DRY_PROPERTIES) {
            dry_error(reader, property->at, "this is past the limit of %d properties in one place",
                      LIMIT_DRY_PROPERTIES);
            splitter->part = AFTER_MISTAKE;
            return;
        }
        if (!g_str_equal((*list)->name, property->name)) continue;
        int32_t line = dry_place(reader, (*list)->at).line;
        dry_error(reader, property->at, "\"%s\" is given twice", property->name);
        diagnose_hint(reader->diagnostics, "it is also on line %d", line);
        return;
    }
    *list = property;
}

static void read_property(Splitter *splitter, DrySlice line) {
    DryReader *reader = splitter->reader;
    DrySlice text = with_continuations(splitter, line);
    if (!text.start) return;
    DryProperty *property = property_of(reader, text);
    if (property) {
        add_property(splitter, &splitter->section->properties, property);
        return;
    }
    dry_error(reader, text.start, "expected a property, such as \"title: The Mill\"");
    diagnose_hint(reader->diagnostics, "put a blank line before %s, or indent a value that goes on",
                  *text.start == '-' ? "options" : "text");
    splitter->part = AFTER_MISTAKE;
}

/* The end of the @id or #tag that starts the text, or NULL. */
static const char *option_id_end(DrySlice text) {
    if (text.start == text.end) return NULL;
    const char *start = text.start + 1, *end = start;
    if (*text.start == '@') end = dry_relative_id_end(start, text.end);
    while (*text.start == '#' && end < text.end && dry_is_id_letter(*end)) end++;
    return end > start ? end : NULL;
}

static void add_option(Splitter *splitter, DrySlice id, DrySlice rest) {
    DryReader *reader = splitter->reader;
    DryWrittenOption *option = ARENA_NEW(reader->arena, DryWrittenOption);
    option->id = id;
    *(splitter->option ? &splitter->option->next : &splitter->section->options) = option;
    splitter->option = option;
    if (!g_hash_table_add(splitter->option_ids, dry_copy(reader, id)))
        dry_error(reader, id.start, "\"%.*s\" is already one of these options", DRY_QUOTE(id));
    if (rest.start == rest.end) return;
    if (*rest.start != ':') {
        dry_error(reader, rest.start, "expected a colon before the option's title");
        if (*rest.start == '-')
            diagnose_hint(reader->diagnostics, "an option's property must not be indented");
        return;
    }
    DrySlice title = dry_trim((DrySlice){rest.start + 1, rest.end});
    if (title.start == title.end) return;
    option->properties = ARENA_NEW(reader->arena, DryProperty);
    *option->properties = (DryProperty){"title", title.start, title, NULL};
}

static void read_option(Splitter *splitter, DrySlice line) {
    DryReader *reader = splitter->reader;
    DrySlice text = with_continuations(splitter, line);
    if (!text.start) return;
    if (*line.start != '-') {
        dry_error(reader, text.start, "each line among options must start with a hyphen");
        return;
    }
    text = dry_trim((DrySlice){text.start + 1, text.end});
    const char *id_end = option_id_end(text);
    DryProperty *property = property_of(reader, text);
    if (id_end) {
        add_option(splitter, (DrySlice){text.start, id_end},
                   dry_trim((DrySlice){id_end, text.end}));
    } else if (property && splitter->option) {
        add_property(splitter, &splitter->option->properties, property);
    } else {
        dry_error(reader, text.start, "expected an option, such as \"- @mill: Go to the mill\"");
        diagnose_hint(reader->diagnostics, "a hyphen after a blank line starts the options");
    }
}

static void start_section(Splitter *splitter, DrySlice line) {
    DryReader *reader = splitter->reader;
    DrySlice id = dry_trim((DrySlice){line.start + 1, line.end});
    splitter->part = AFTER_MISTAKE;
    if (!dry_is_id(id)) {
        dry_error(reader, dry_id_end(id.start, id.end), "\"%.*s\" cannot be a section's id",
                  DRY_QUOTE(id));
        diagnose_hint(reader->diagnostics, "an id has only letters, digits, _ and -");
        return;
    }
    if (dry_equals(id, reader->file->id))
        dry_error(reader, id.start, "a section cannot have the id of its file");
    splitter->section = splitter->section->next = ARENA_NEW(reader->arena, DrySection);
    splitter->section->id = id;
    splitter->part = IN_PROPERTIES;
    splitter->option = NULL;
    g_hash_table_remove_all(splitter->option_ids);
}

static void read_line(Splitter *splitter, DrySlice line) {
    if (splitter->part == AFTER_BLANK)
        splitter->part = line.start[0] == '-' && line.start[1] != '-' ? IN_OPTIONS : IN_TEXT;
    switch (splitter->part) {
    case IN_PROPERTIES: read_property(splitter, line); break;
    case IN_OPTIONS: read_option(splitter, line); break;
    case IN_TEXT:
        if (!splitter->section->text.start) splitter->section->text.start = line.start;
        splitter->section->text.end = line.end;
        break;
    case AFTER_OPTIONS:
        dry_error(splitter->reader, line.start, "only a new section can come after the options");
        diagnose_hint(splitter->reader->diagnostics, "a blank line ends the options");
        splitter->part = AFTER_MISTAKE;
        break;
    default: break;
    }
}

void dry_split_file(DryReader *reader) {
    g_autoptr(GHashTable) option_ids = g_hash_table_new(g_str_hash, g_str_equal);
    DryFile *file = reader->file;
    file->sections = ARENA_NEW(reader->arena, DrySection);
    Splitter splitter = {reader, file->text, IN_PROPERTIES, file->sections, NULL, option_ids};
    while (*splitter.next && !diagnostics_hopeless(reader->diagnostics)) {
        DrySlice line = take_line(&splitter);
        if (*line.start == '#') {
            /* Its line end goes too, or it would part two paragraphs as a blank line does. */
            memset(file->text + (line.start - file->text), ' ',
                   (size_t)(splitter.next - line.start));
        } else if (is_blank(line)) {
            if (splitter.part == IN_OPTIONS) splitter.part = AFTER_OPTIONS;
            if (splitter.part < IN_OPTIONS) splitter.part = AFTER_BLANK;
        } else if (*line.start == '@') {
            start_section(&splitter, line);
        } else {
            read_line(&splitter, line);
        }
    }
}
