/* Parses a command's words into operands and flags, and checks each flag's value. getopt_long is
 * not used, because it accepts abbreviations, which each new flag could then break. */
#include "experiments/cli/arguments.h"

#include "experiments/run/failure.h"
#include "model/util/os.h"
#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

int word_among(const char *word, const char *const *words, const char *what, GError **error) {
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(word, words[i]) == 0) return i;
    const char *meant = spelling_nearest(word, words);
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    if (meant)
        fail_input(error, "no %s named \"%s\"; did you mean \"%s\"?", what, word, meant);
    else
        fail_input(error, "no %s named \"%s\"; choose from %s", what, word, all);
    return -1;
}

/* Plain digits for a number with its thousands marked or with an exponent; NULL if it is neither.
 * This is done on the text, since a double cannot hold every seed. */
static char *plain_digits(const char *text) {
    enum { WHOLE = 1, FRACTION, EXPONENT };
    if (!g_str_is_ascii(text)) return NULL;
    if (g_regex_match_simple("^(\\d+|\\d{1,3}([_,]\\d{3})+)\\z", text, 0, 0)) {
        g_auto(GStrv) groups = g_strsplit_set(text, "_,", -1);
        return g_strjoinv("", groups);
    }
    g_auto(GStrv) parts = g_regex_split_simple("^(\\d+)\\.?(\\d*)[eE]\\+?(\\d\\d?)\\z", text, 0, 0);
    if (g_strv_length(parts) <= EXPONENT) return NULL;
    gint64 zeros = g_ascii_strtoll(parts[EXPONENT], NULL, 10) - (gint64)strlen(parts[FRACTION]);
    if (zeros < 0) return NULL;
    g_autofree char *padding = g_strnfill((gsize)zeros, '0');
    return g_strconcat(parts[WHOLE], parts[FRACTION], padding, NULL);
}

static bool read_number(Given *given, const char *spelt, GError **error) {
    const Flag *flag = given->flag;
    g_autofree char *digits = plain_digits(given->text);
    if (digits &&
        g_ascii_string_to_unsigned(digits, 10, flag->least, flag->most, &given->number, NULL))
        return true;
    return fail_input(error,
                      "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                      ", not \"%s\"",
                      spelt, flag->least, flag->most, given->text);
}

/* Returns 0 if the text is not a number. */
static double share_of(const char *text) {
    char *end;
    double share = g_ascii_strtod(text, &end);
    return g_str_equal(end, "%") ? share / 100 : *end ? 0 : share;
}

static bool read_value(Given *given, const char *spelt, GError **error) {
    const Flag *flag = given->flag;
    if (flag->takes == TAKES_NOTHING)
        return !given->text || fail_input(error, "%s takes no value", spelt);
    if (!given->text || !*given->text)
        return fail_input(error, "%s needs a value: %s %s", spelt, spelt, flag->value);
    if (flag->takes == TAKES_NUMBER) return read_number(given, spelt, error);
    if (flag->takes == TAKES_SHARE && !(share_of(given->text) > 0 && share_of(given->text) < 1))
        return fail_input(error, "%s needs a share between 0 and 1, such as 0.005 or 0.5%%", spelt);
    if (flag->takes == TAKES_WORD) {
        int index =
            word_among(given->text, flag->words, flag->noun ? flag->noun : flag->name, error);
        given->number = (uint64_t)index;
        return index >= 0;
    }
    return flag->takes == TAKES_PATH || g_utf8_validate(given->text, -1, NULL) ||
           fail_input(error, "the value of %s is not UTF-8", spelt);
}

static char *kept_path(Arguments *arguments, const char *typed) {
    g_autofree char *path = path_from_system(typed);
    return g_string_chunk_insert(arguments->strings, path);
}

bool arguments_insert(Arguments *arguments, guint position, Given given, const char *spelt,
                      GError **error) {
    if (!read_value(&given, spelt, error)) return false;
    if (given.flag->takes == TAKES_PATH) given.text = kept_path(arguments, given.text);
    g_array_insert_val(arguments->given, position, given);
    return true;
}

static const Flag *find_flag(const Flag *const *flags, const char *spelt) {
    for (; *flags; flags++)
        if (spelt[1] == '-' ? g_str_equal(spelt + 2, (*flags)->name) : spelt[1] == (*flags)->letter)
            return *flags;
    return NULL;
}

static const char *nearest_flag(const Flag *const *flags, const char *name) {
    Spelling spelling = spelling_of(name);
    const char *begun = NULL;
    for (; *flags; flags++) {
        spelling_offer(&spelling, (*flags)->name);
        bool by_letter = strlen(name) == 1 && *name == (*flags)->letter;
        if (by_letter || (!begun && strlen(name) > 1 && g_str_has_prefix((*flags)->name, name)))
            begun = (*flags)->name;
    }
    return spelling.best ? spelling.best : begun;
}

static bool fail_unknown(const Flag *const *flags, const char *word, GError **error) {
    g_autofree char *spelt = g_strndup(word, strcspn(word, "="));
    const char *meant = nearest_flag(flags, spelt + strspn(spelt, "-"));
    if (!meant) return fail_input(error, "no flag named %s", spelt);
    return fail_input(error, "no flag named %s; did you mean --%s?", spelt, meant);
}

/* Reads --name, --name=VALUE, --name VALUE, -xVALUE or -x VALUE, and leaves `*at` on its last word.
 */
static bool read_flag(Arguments *arguments, char *const **at, const Flag *const *flags,
                      GError **error) {
    const char *word = **at;
    size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    g_autofree char *spelt = g_strndup(word, length);
    Given given = {.flag = find_flag(flags, spelt), .place = NOWHERE};
    if (!given.flag) return fail_unknown(flags, word, error);

    const char *next = (*at)[1];
    if (word[length])
        given.text = word + length + (word[length] == '=');
    else if (given.flag->takes != TAKES_NOTHING && next && !g_str_has_prefix(next, "--"))
        given.text = *++*at;
    if (given.flag->takes == TAKES_TEXT && given.text && g_utf8_validate(given.text, -1, NULL))
        given.place = (Place){
            sources_add(arguments->sources, SOURCE_ARGUMENT, spelt, spelt, given.text), 1, 1};
    return arguments_insert(arguments, arguments->given->len, given, spelt, error);
}

Arguments *arguments_read(char *const *words, const Flag *const *flags, GError **error) {
    g_autoptr(Arguments) arguments = g_new(Arguments, 1);
    *arguments = (Arguments){g_ptr_array_new(),
                             g_array_new(FALSE, FALSE, sizeof(Given)),
                             sources_new(),
                             g_string_chunk_new(256),
                             NULL,
                             g_array_new(FALSE, FALSE, sizeof(OptionPlace))};
    bool flags_ended = false;
    for (; *words; words++) {
        if (flags_ended || (*words)[0] != '-' || !(*words)[1])
            g_ptr_array_add(arguments->operands, *words);
        else if (g_str_equal(*words, "--"))
            flags_ended = true;
        else if (!read_flag(arguments, &words, flags, error))
            return NULL;
    }
    return g_steal_pointer(&arguments);
}

void arguments_free(Arguments *arguments) {
    g_ptr_array_unref(arguments->operands);
    g_array_unref(arguments->given);
    sources_free(arguments->sources);
    g_string_chunk_free(arguments->strings);
    g_array_unref(arguments->origins);
    g_free(arguments);
}

void arguments_take_as_path(Arguments *arguments, unsigned index) {
    arguments->operands->pdata[index] = kept_path(arguments, arguments_operand(arguments, index));
}

const char *arguments_operand(const Arguments *arguments, unsigned index) {
    return index < arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}

static const Given *last_given(const Arguments *arguments, const Flag *flag) {
    for (guint i = arguments->given->len; i-- > 0;) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag == flag) return given;
    }
    return NULL;
}

bool arguments_have(const Arguments *arguments, const Flag *flag) {
    return last_given(arguments, flag);
}

const char *arguments_text(const Arguments *arguments, const Flag *flag) {
    const Given *given = last_given(arguments, flag);
    return given ? given->text : NULL;
}

uint64_t arguments_number(const Arguments *arguments, const Flag *flag) {
    const Given *given = last_given(arguments, flag);
    return given ? given->number : flag->usual;
}

void arguments_collect(const Arguments *arguments, const Flag *flag, GPtrArray *texts) {
    for (guint i = 0; i < arguments->given->len; i++) {
        const Given *given = &g_array_index(arguments->given, Given, i);
        if (given->flag == flag) g_ptr_array_add(texts, g_strdup(given->text));
    }
}

bool arguments_exclude(const Arguments *arguments, const Flag *one, const Flag *other,
                       GError **error) {
    if (!arguments_have(arguments, one) || !arguments_have(arguments, other)) return true;
    return fail_input(error, "give --%s or --%s, not both", one->name, other->name);
}

bool arguments_allow_output(const Arguments *arguments, const Flag *flag, const char *path,
                            GError **error) {
    return arguments_have(arguments, flag) || !os_is_link(path) ||
           fail_input(error, "%s is a link; to write there, name it with --%s", path, flag->name);
}

double arguments_share(const Arguments *arguments, const Flag *flag) {
    const char *text = arguments_text(arguments, flag);
    return text ? share_of(text) : 0;
}
