/* Reads the values of properties: truths, numbers, ids, tags and the clauses of a go-to. Numbers
 * are read as JavaScript's parseInt and parseFloat read them, which ignore what follows. */
#include "model/util/text.h"
#include "scenes/languages/dendry/read/reader.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

/* NaN if no number starts the text. `rest` gets what follows the number. */
static double leading_number(DryReader *reader, const char *text, bool is_whole,
                             const char **rest) {
    const char *start = text + (*text == '-' || *text == '+');
    size_t digits = strspn(start, DIGITS);
    const char *end = start + digits;
    if (!is_whole && *end == '.') {
        digits += strspn(end + 1, DIGITS);
        end = start + digits + 1;
    }
    if (!is_whole && digits && g_ascii_tolower(*end) == 'e') {
        const char *power = end + 1 + (end[1] == '-' || end[1] == '+');
        if (g_ascii_isdigit(*power)) end = power + strspn(power, DIGITS);
    }
    *rest = end;
    return digits ? g_ascii_strtod(dry_copy(reader, (DrySlice){text, end}), NULL) : NAN;
}

static DryNumber read_numeral(DryReader *reader, const DryProperty *property, bool is_whole,
                              const char *wanted) {
    const char *rest;
    double value = leading_number(reader, dry_copy(reader, property->value), is_whole, &rest);
    if (!isfinite(value)) {
        dry_error(reader, property->value.start, "\"%s\" must be %s", property->name, wanted);
        return (DryNumber){0};
    }
    if (*rest && !g_str_equal(rest, ";"))
        dry_warning(reader, property->value.start,
                    "Dendry reads this as %.15g, and ignores the rest", value);
    return (DryNumber){true, value, dry_place(reader, property->at)};
}

DryNumber dry_read_whole(DryReader *reader, const DryProperty *property) {
    return read_numeral(reader, property, true, "a whole number");
}

DryNumber dry_read_number(DryReader *reader, const DryProperty *property) {
    return read_numeral(reader, property, false, "a number");
}

DryNumber dry_read_truth(DryReader *reader, const DryProperty *property) {
    static const char *const YES[] = {"yes", "true", "t", "y", "ok", NULL};
    static const char *const NO[] = {"no", "false", "f", "n", NULL};
    g_autofree char *word = g_ascii_strdown(dry_copy(reader, property->value), -1);
    if (g_strv_contains(YES, word) || g_strv_contains(NO, word))
        return (DryNumber){true, g_strv_contains(YES, word), dry_place(reader, property->at)};
    DryNumber number = read_numeral(reader, property, true, "true or false");
    number.value = number.value != 0;
    return number;
}

JsNode *dry_read_literal(DryReader *reader, const DryProperty *property) {
    static const char *const TRUTHS[] = {"true", "TRUE", "false", "FALSE", NULL};
    const char *text = dry_copy_line(reader, property->value), *rest;
    JsNode *node = ARENA_NEW(reader->arena, JsNode);
    *node = (JsNode){JS_NODE_NUMBER, dry_place(reader, property->at), text, (int)strlen(text),
                     .number = leading_number(reader, text, false, &rest)};
    if (g_strv_contains(TRUTHS, text)) {
        node->kind = JS_NODE_BOOLEAN;
        node->number = g_ascii_tolower(*text) == 't';
    } else if (*rest || (*text && isnan(node->number))) {
        node->kind = JS_NODE_STRING;
        node->text = text;
    }
    return node;
}

DrySlice dry_read_id(DryReader *reader, DrySlice value, bool may_be_relative) {
    DrySlice id = dry_trim(value);
    id.start += dry_starts_with(id, "@");
    const char *end = (may_be_relative ? dry_relative_id_end : dry_id_end)(id.start, id.end);
    if (id.start < id.end && end == id.end) return id;
    if (id.start == id.end)
        dry_error(reader, end, "expected a scene's id here");
    else
        dry_error(reader, end, "\"%.*s\" is not a scene's id", DRY_QUOTE(id));
    return (DrySlice){0};
}

const char *dry_read_quality_name(DryReader *reader, DrySlice value) {
    value = dry_trim(value);
    if (dry_is_quality_name(value)) return dry_copy(reader, value);
    dry_error(reader, value.start, "\"%.*s\" is not a quality's name", DRY_QUOTE(value));
    diagnose_hint(reader->diagnostics, "a name is a letter, and then letters, digits, _ and -");
    return NULL;
}

const char **dry_read_tags(DryReader *reader, const DryProperty *property) {
    g_autoptr(GPtrArray) tags = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *at = property->value.start, *end = property->value.end; at < end;) {
        DrySlice tag = {at + (*at == '#'), at};
        while (tag.end < end && !dry_space_at(tag.end) && !strchr(",;", *tag.end)) tag.end++;
        if (tag.end == at) {
            at = g_utf8_next_char(at);
            continue;
        }
        if (!dry_is_id(tag) || dry_find(tag, ".")) {
            dry_error(reader, at, "\"%.*s\" cannot be a tag", DRY_QUOTE(tag));
            diagnose_hint(reader->diagnostics, "a tag has only letters, digits, _ and -");
            break;
        }
        char *name = dry_copy(reader, tag);
        if (g_hash_table_add(seen, name)) g_ptr_array_add(tags, name);
        at = tag.end;
    }
    const char **list = (const char **)arena_alloc(reader->arena, (tags->len + 1) * sizeof *list);
    for (guint i = 0; i < tags->len; i++) list[i] = tags->pdata[i];
    return list;
}

/* The first `if` that has white space on both sides, or else the slice's end. */
static const char *find_if(DrySlice slice) {
    for (const char *at = slice.start + 1; at + 2 < slice.end; at++)
        if (at[0] == 'i' && at[1] == 'f' && dry_space_at(at + 2) &&
            dry_space_at(g_utf8_prev_char(at)))
            return at;
    return slice.end;
}

static DryTarget *read_clause(DryReader *reader, DrySlice clause, bool names_quality) {
    const char *word = find_if(clause);
    DrySlice name = {clause.start, word};
    DryTarget *target = NULL;
    if (names_quality) {
        target = ARENA_NEW(reader->arena, DryTarget);
        *target = (DryTarget){DRY_TO_QUALITY, .name = dry_read_quality_name(reader, name),
                              .place = dry_place(reader, name.start)};
    } else {
        DrySlice id = dry_read_id(reader, name, true);
        if (!id.start)
            diagnose_hint(reader->diagnostics,
                          "write \"a if x > 1; b if x <= 1\", with no last semicolon");
        if (id.start) target = dry_resolve(reader, id);
    }
    if (word == clause.end) return target;
    DrySlice test = dry_trim((DrySlice){word + 2, clause.end});
    const char *second = find_if(test);
    if (second != test.end && dry_starts_with(test, "{!")) {
        dry_error(reader, second, "Dendry cuts a go-to's condition at this \"if\"");
        diagnose_hint(reader->diagnostics, "write it with no space after it");
        return NULL;
    }
    if (second != test.end) {
        dry_warning(reader, second,
                    "Dendry ignores the rest of this clause, from its second \"if\" on");
        diagnose_hint(reader->diagnostics, "join the conditions with \"and\"");
    }
    DryCode *condition = dry_read_value(reader, (DrySlice){test.start, second},
                                        (DryUse){DRY_CONDITION, !names_quality, false});
    if (target) target->condition = condition;
    return target;
}

/* The first semicolon that is outside a block, or else the slice's end. */
static const char *clause_end(DrySlice slice) {
    for (bool in_block = false;;) {
        const char *semicolon = dry_find(slice, ";");
        if (!semicolon) return slice.end;
        in_block = dry_ends_in_block((DrySlice){slice.start, semicolon}, in_block);
        if (!in_block) return semicolon;
        slice.start = semicolon + 1;
    }
}

DryTarget *dry_read_go_to(DryReader *reader, const DryProperty *property, bool names_qualities) {
    DryTarget *first = NULL, **last = &first;
    for (DrySlice rest = property->value; !diagnostics_hopeless(reader->diagnostics);) {
        const char *end = clause_end(rest);
        *last = read_clause(reader, dry_trim((DrySlice){rest.start, end}), names_qualities);
        if (*last) last = &(*last)->next;
        if (end == rest.end) break;
        rest.start = end + 1;
    }
    return first;
}

void dry_refuse_property(DryReader *reader, const DryProperty *property, const char *owner,
                         const char *const *known) {
    DrySlice name = {property->name, property->name + strlen(property->name)};
    dry_error(reader, property->at, "%s has no property \"%.*s\"", owner, DRY_QUOTE(name));
    const char *meant = spelling_nearest(property->name, known);
    if (meant)
        diagnose_suggest(reader->diagnostics, meant);
    else if (reader->scene && !g_str_equal(owner, "an option"))
        diagnose_hint(reader->diagnostics, "if this is text, put a blank line before it");
}
