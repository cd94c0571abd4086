/* Reads the files that hold no scenes: info.dry, qualities and qdisplays. */
#include "scenes/languages/dendry/read/reader.h"

#include <string.h>

static const DryProperty *find_property(const DryReader *reader, const char *name) {
    const DryProperty *property = reader->file->sections->properties;
    while (property && !g_str_equal(property->name, name)) property = property->next;
    return property;
}

static Place top_of_file(const DryReader *reader) { return (Place){reader->file->index, 1, 1}; }

/* The first `required` of the `known` properties must be there. */
static void check_layout(DryReader *reader, const char *owner, const char *const *known,
                         int required) {
    const DrySection *top = reader->file->sections;
    for (const DryProperty *property = top->properties; property; property = property->next)
        if (!g_strv_contains(known, property->name))
            dry_refuse_property(reader, property, owner, known);
    for (int i = 0; i < required; i++)
        if (!find_property(reader, known[i]))
            diagnose_error(reader->diagnostics, top_of_file(reader), "%s needs the property \"%s\"",
                           owner, known[i]);
    if (top->options) dry_error(reader, top->options->id.start, "%s cannot have options", owner);
    if (top->next) dry_error(reader, top->next->id.start, "%s cannot have sections", owner);
}

/* ---- info.dry ---- */

static DryScene *named_scene(DryReader *reader, const DryProperty *property) {
    DrySlice id = dry_read_id(reader, property->value, false);
    const DryTarget *target = id.start ? dry_resolve(reader, id) : NULL;
    if (target && !target->scene)
        dry_error(reader, id.start, "\"%s\" must be one of the game's own scenes", property->name);
    return target ? target->scene : NULL;
}

void dry_read_info(DryReader *reader) {
    static const char *const KNOWN[] = {"title",
                                        "author",
                                        "first-scene",
                                        "root-scene",
                                        "ifid",
                                        "animate",
                                        "scene-signal",
                                        "quality-signal",
                                        "display-sidebar",
                                        "display-stats",
                                        "display-options",
                                        "sidebar-stats",
                                        NULL};
    check_layout(reader, "info.dry", KNOWN, 2);
    DryGame *game = reader->game;
    const DryProperty *title = find_property(reader, "title");
    const DryProperty *first = find_property(reader, "first-scene");
    const DryProperty *root = find_property(reader, "root-scene");
    if (title) game->title = dry_copy_line(reader, title->value);
    game->has_quality_signal = find_property(reader, "quality-signal") != NULL;
    if (first || root) {
        game->first = named_scene(reader, first ? first : root);
        game->root = first && root ? named_scene(reader, root) : game->first;
        return;
    }
    game->first = game->root = dry_find_scene(game, "root");
    if (game->root) return;
    diagnose_error(reader->diagnostics, top_of_file(reader), "the game has no scene to start at");
    diagnose_hint(reader->diagnostics, "add root.scene.dry, or name a \"first-scene\" here");
}

/* ---- qualities ---- */

static void check_name(DryReader *reader) {
    const char *id = reader->file->id;
    if (!dry_is_quality_name((DrySlice){id, id + strlen(id)}))
        diagnose_error(reader->diagnostics, (Place){reader->file->index, 0, 0},
                       "this file's name must start with a letter, and have no other dots");
}

DryQuality *dry_read_quality(DryReader *reader) {
    static const char *const KNOWN[] = {"name",   "initial",         "min", "max", "is-valid",
                                        "signal", "default-display", NULL};
    check_layout(reader, "a quality", KNOWN, 1);
    check_name(reader);
    DryQuality *quality = ARENA_NEW(reader->arena, DryQuality);
    quality->id = reader->file->id;
    quality->place = top_of_file(reader);
    for (const DryProperty *property = reader->file->sections->properties; property;
         property = property->next) {
        if (g_str_equal(property->name, "min")) quality->min = dry_read_number(reader, property);
        if (g_str_equal(property->name, "max")) quality->max = dry_read_number(reader, property);
        if (g_str_equal(property->name, "signal")) quality->has_signal = true;
        if (g_str_equal(property->name, "is-valid"))
            quality->is_valid =
                dry_read_value(reader, property->value, (DryUse){DRY_CONDITION, false, true});
        if (!g_str_equal(property->name, "initial")) continue;
        JsNode *initial = dry_read_literal(reader, property);
        if (initial->kind == JS_NODE_NUMBER)
            quality->initial = (DryNumber){true, initial->number, initial->place};
        else
            quality->other_initial = initial;
    }
    return quality;
}

/* ---- qdisplays ---- */

#define BOUND "(-?[0-9]+(?:\\.[0-9]+)?|-?\\.[0-9]+)?"

static DryNumber bound_of(const GMatchInfo *match, int group, Place place) {
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? (DryNumber){true, g_ascii_strtod(text, NULL), place} : (DryNumber){0};
}

static const char *plain_words(DryReader *reader, DrySlice slice) {
    const DryText *text = dry_read_title(reader, dry_trim(slice));
    if (!text) return NULL;
    g_autoptr(GString) words = g_string_new(NULL);
    for (const DrySpan *span = text->spans; span; span = span->next)
        if (span->words) g_string_append(words, span->words);
    return arena_strdup(reader->arena, words->str);
}

static DryRange *read_range(DryReader *reader, const GRegex *pattern, DrySlice line) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(pattern, line.start, line.end - line.start, 0, 0, &match, NULL)) {
        dry_error(reader, line.start, "expected a range and its words, such as \"(3..7) warm\"");
        return NULL;
    }
    Place place = dry_place(reader, line.start);
    DryNumber low = bound_of(match, 1, place), high = bound_of(match, 2, place);
    bool is_reversed = low.is_given && high.is_given && low.value > high.value;
    DryRange *range = ARENA_NEW(reader->arena, DryRange);
    *range = (DryRange){is_reversed ? high : low, is_reversed ? low : high,
                        plain_words(reader, (DrySlice){dry_find(line, ")") + 1, line.end}), NULL};
    return range;
}

DryDisplay *dry_read_display(DryReader *reader) {
    static const char *const NONE[] = {NULL};
    static const char *const BUILT_IN[] = {"cardinal", "ordinal", "number", "fudge", NULL};
    check_layout(reader, "a qdisplay", NONE, 0);
    check_name(reader);
    if (g_strv_contains(BUILT_IN, reader->file->id))
        diagnose_error(reader->diagnostics, (Place){reader->file->index, 0, 0},
                       "Dendry has a qdisplay \"%s\" of its own", reader->file->id);
    g_autoptr(GRegex) pattern = g_regex_new(
        "\\A\\(" BOUND "\\s*(?:,|-|to|\\.\\.|\\+)\\s*" BOUND "\\)", G_REGEX_RAW, 0, NULL);
    DryDisplay *display = ARENA_NEW(reader->arena, DryDisplay);
    display->id = reader->file->id;
    DryRange **end = &display->ranges;
    for (DrySlice rest = reader->file->sections->text; rest.start < rest.end;) {
        const char *line_end = dry_find(rest, "\n");
        DrySlice line = dry_trim((DrySlice){rest.start, line_end ? line_end : rest.end});
        /* The engine ignores an indented line. A comment before a line only looks like an indent.
         */
        bool is_indented = line.start == line.end ||
                           reader->file->original[line.start - reader->file->text - 1] != '\n';
        if (!is_indented) *end = read_range(reader, pattern, line);
        if (*end) end = &(*end)->next;
        rest.start = line_end ? line_end + 1 : rest.end;
    }
    return display;
}
