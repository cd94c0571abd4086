/* Parses the lists and ranges that --vary takes, and turns a range into evenly spaced values. */
#include "experiments/study/setting.h"

#include "model/util/text.h"
#include "scenes/ast/syntax.h"

#include <math.h>
#include <string.h>

/* A narrower range, such as 0..1, is more likely of a rate than of a count. */
enum { NARROWEST_WHOLE_RANGE = 4 };

static char *replaced(char *text, const char *pattern, const char *with) {
    g_autofree char *before = text;
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, before, -1, 0, with, 0, NULL);
}

/* The same for all the names of one setting. */
static char *key_of(const Setting *setting) {
    char *key = replaced(text_fold(setting->name), "\\s+", "");
    key = replaced(key, "^(params|variables|assumptions)\\.", "");
    const char *field = osl_without_player(key);
    memmove(key, field, strlen(field) + 1);
    key = replaced(key, "^scenes\\.(.*)\\.weight$", "weight.\\1");
    key = replaced(key, "^calendar\\.(years|turns)$", "calendar.length");
    return replaced(key, "^deck\\.(draws_per|cooldown)_.*", "deck.\\1");
}

static bool must_be_whole(const Setting *setting) {
    return g_regex_match_simple(
        "^(calendar\\.(years|turns)|deck\\.(draws_per_.*|cooldown_turns)|kinds\\..*\\.most)$",
        setting->name, G_REGEX_CASELESS, 0);
}

SettingValue setting_value(const Setting *setting, double number, Arena *arena) {
    if (setting->is_whole) number = round(number);
    /* Scripts have no exponents. Figures are counted from the range, so that 0 stays 0. */
    double size = fmax(fabs(number), setting->is_range ? setting->high - setting->low : 0);
    int places = size > 0 ? (int)fmin(fmax(11 - floor(log10(size)), 1), 40) : 1;
    char *text = arena_printf(arena, "%.*f", places, number), *end = text + strlen(text);
    while (end[-1] == '0') end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    if (g_str_equal(text, "-0")) text++;
    return (SettingValue){text, g_ascii_strtod(text, NULL), setting->value_place};
}

static void make_room(Setting *setting, size_t count, Arena *arena) {
    setting->values = arena_alloc(arena, count * sizeof(SettingValue));
    setting->count = 0;
}

/* Rounding may have made it the same as the last. */
static void add_number(Setting *setting, double number, Arena *arena) {
    SettingValue value = setting_value(setting, number, arena);
    if (!setting->count || setting->values[setting->count - 1].number != value.number)
        setting->values[setting->count++] = value;
}

void setting_spread(Setting *setting, int32_t count, Arena *arena) {
    make_room(setting, (size_t)count, arena);
    double step = (setting->high - setting->low) / (count - 1);
    /* Three figures of the step keep the values even, and short enough to read. */
    double grain = setting->looks_whole ? 1 : pow(10, floor(log10(step)) - 2);
    add_number(setting, setting->low, arena);
    for (int32_t i = 1; i < count - 1; i++)
        add_number(setting, setting->low + round(step * i / grain) * grain, arena);
    add_number(setting, setting->high, arena);
}

void setting_keep_whole(Setting *setting, Arena *arena) {
    if (!setting->written_whole) return;
    setting->is_whole = setting->looks_whole = true;
    if (setting->asked_count) setting_spread(setting, setting->asked_count, arena);
}

static bool refuse(LineCursor *cursor, Place place, const char *message) {
    diagnose_error(cursor->diagnostics, place, "%s", message);
    return false;
}

static bool refuse_too_many(LineCursor *cursor, Place place) {
    diagnose_error(cursor->diagnostics, place, "a setting can have %d values at most", MOST_VALUES);
    return false;
}

static bool read_step(Setting *setting, LineCursor *cursor, Arena *arena) {
    Place place = line_cursor_place(cursor);
    double step;
    if (!line_cursor_number(cursor, &step)) return false;
    double steps = floor((setting->high - setting->low) / step + 1e-9);
    if (!(step > 0) || steps < 1)
        return refuse(cursor, place, "a step is above 0, and no wider than its range");
    if (steps >= MOST_VALUES) return refuse_too_many(cursor, place);
    bool whole = step == floor(step) && setting->low == floor(setting->low);
    if (setting->is_whole && !whole) return refuse(cursor, place, "this takes only whole numbers");
    setting->is_whole = setting->looks_whole = whole;
    setting->written_whole = false;
    make_room(setting, (size_t)steps + 1, arena);
    for (int32_t i = 0; i <= (int32_t)steps; i++)
        add_number(setting, setting->low + step * i, arena);
    setting->high = setting->values[setting->count - 1].number;
    return true;
}

static bool read_count(Setting *setting, LineCursor *cursor, Arena *arena) {
    Place place = line_cursor_place(cursor);
    double count;
    if (!line_cursor_number(cursor, &count)) return false;
    if (count < 2 || count != floor(count))
        return refuse(cursor, place, "a count of values is a whole number, 2 or more");
    if (count > MOST_VALUES) return refuse_too_many(cursor, place);
    if (!setting->is_whole && count - 1 > setting->high - setting->low)
        setting->looks_whole = false;
    setting->asked_count = (int32_t)count;
    setting_spread(setting, setting->asked_count, arena);
    return true;
}

static bool read_range(Setting *setting, LineCursor *cursor, Arena *arena) {
    setting->is_range = setting->is_numeric = true;
    const char *start = cursor->at;
    if (strstr(start, "..."))
        return refuse(cursor, setting->value_place, "a range has two dots, as in 0.1..0.5");
    if (!line_cursor_number(cursor, &setting->low)) return false;
    if (!line_cursor_take(cursor, "..")) return line_cursor_lacks(cursor, "..");
    if (!line_cursor_number(cursor, &setting->high)) return false;
    if (!(setting->low < setting->high))
        return refuse(cursor, setting->value_place,
                      "this range is empty: its first number must be below its second");
    if (!isfinite(setting->high - setting->low))
        return refuse(cursor, setting->value_place, "this range is too wide");
    bool whole_ends = setting->low == floor(setting->low) && setting->high == floor(setting->high);
    if (setting->is_whole && !whole_ends)
        return refuse(cursor, setting->value_place, "this takes only whole numbers");
    g_autofree char *ends = g_strndup(start, (gsize)(cursor->at - start));
    setting->written_whole = whole_ends && !g_regex_match_simple("%|\\d\\.\\d", ends, 0, 0);
    setting->looks_whole =
        setting->is_whole ||
        (setting->written_whole && setting->high - setting->low >= NARROWEST_WHOLE_RANGE);
    if (line_cursor_take(cursor, "by") || line_cursor_take(cursor, "step"))
        return read_step(setting, cursor, arena) && line_cursor_end(cursor);
    if (line_cursor_take(cursor, "in"))
        return read_count(setting, cursor, arena) && line_cursor_end(cursor);
    line_cursor_place(cursor);
    return !*cursor->at || line_cursor_lacks(cursor, "\"by STEP\", \"in COUNT\" or nothing more");
}

/* At the first comma that is outside all brackets and strings. */
static const char *value_end(const char *at) {
    bool in_string = false;
    for (int depth = 0; *at && (in_string || depth > 0 || *at != ','); at++) {
        if (in_string && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            in_string = !in_string;
        else if (!in_string)
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return at;
}

static SettingValue take_value(const Setting *setting, LineCursor *cursor, Arena *arena) {
    Place place = line_cursor_place(cursor);
    const char *end = value_end(cursor->at);
    char *text = g_strchomp(arena_strndup(arena, cursor->at, (size_t)(end - cursor->at)));
    cursor->at = end;
    size_t length = strlen(text);
    /* Brackets keep the commas of a mixture of choosers. */
    if (setting->is_chooser && length > 1 && *text == '(' && text[length - 1] == ')') {
        text[length - 1] = '\0';
        place.column++;
        return (SettingValue){text + 1, NAN, place};
    }
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    LineCursor alone = {text, text, place, cursor->sources, unheard};
    double number;
    if (setting->is_chooser || !line_cursor_number(&alone, &number) || !line_cursor_end(&alone))
        return (SettingValue){text, NAN, place};
    if (!text[strspn(text, "-.0123456789")]) return (SettingValue){text, number, place};
    return (SettingValue){setting_value(&(Setting){0}, number, arena).text, number, place};
}

static bool is_repeat(const Setting *setting, SettingValue value) {
    for (int32_t i = 0; i < setting->count; i++)
        if (setting->values[i].number == value.number ||
            g_str_equal(setting->values[i].text, value.text))
            return true;
    return false;
}

static bool read_list(Setting *setting, LineCursor *cursor, Arena *arena) {
    size_t count = 1;
    for (const char *at = value_end(cursor->at); *at; at = value_end(at + 1)) count++;
    if (count > MOST_VALUES) return refuse_too_many(cursor, setting->value_place);
    make_room(setting, count, arena);
    setting->is_numeric = true;
    setting->low = setting->high = NAN;
    do {
        SettingValue value = take_value(setting, cursor, arena);
        if (!*value.text) return refuse(cursor, value.place, "expected a value");
        if (g_regex_match_simple("^0\\d\\d\\b", value.text, 0, 0))
            return refuse(cursor, value.place, "commas part the values, so write 1,000 as 1000");
        if (is_repeat(setting, value))
            return refuse(cursor, value.place, "this value is already in the list");
        setting->values[setting->count++] = value;
        setting->is_numeric &= !isnan(value.number);
        setting->low = fmin(setting->low, value.number);
        setting->high = fmax(setting->high, value.number);
    } while (line_cursor_take(cursor, ","));
    return true;
}

bool setting_read(Setting *setting, LineCursor *cursor, Arena *arena) {
    *setting = (Setting){.place = line_cursor_place(cursor),
                         .source = sources_at(cursor->sources, cursor->place.file)};
    size_t length = strcspn(cursor->at, "=");
    setting->name = g_strchomp(arena_strndup(arena, cursor->at, length));
    cursor->at += length;
    if (!*setting->name || !line_cursor_take(cursor, "=")) {
        refuse(cursor, setting->place, "expected a name, then =, then values or a range");
        diagnose_hint(cursor->diagnostics, "as in fare=1,2,3 or fare=1..9");
        return false;
    }
    setting->is_chooser = g_ascii_strcasecmp(setting->name, "chooser") == 0;
    setting->is_whole = setting->looks_whole = must_be_whole(setting);
    setting->value_place = line_cursor_place(cursor);
    bool is_range = !setting->is_chooser && !*value_end(cursor->at) &&
                    g_regex_match_simple("^[^\"]*\\.\\.", cursor->at, 0, 0);
    return (is_range ? read_range : read_list)(setting, cursor, arena);
}

void settings_check(const Setting *settings, int32_t count, const Options *options,
                    Diagnostics *diagnostics) {
    if (count > MOST_SETTINGS)
        diagnose_error(diagnostics, settings[MOST_SETTINGS].place,
                       "at most %d settings can be varied at once", MOST_SETTINGS);
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        char *key = key_of(setting);
        if ((options->turns && g_str_equal(key, "calendar.length")) ||
            (options->start && g_str_equal(key, "start")))
            diagnose_error(diagnostics, setting->place, "--%s would overrule every value of this",
                           g_str_equal(key, "start") ? "start" : "turns");
        if (!g_hash_table_add(met, key))
            diagnose_error(diagnostics, setting->place, "\"%s\" is already being varied",
                           setting->name);
    }
}
