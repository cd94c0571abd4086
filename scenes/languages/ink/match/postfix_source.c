/* Puts ink source into postfix form, by recursive descent. Expressions are read by precedence
 * climbing, and where braces could hold either code or prose, code is tried first.
 * postfix.h describes the form and what it is for. */
#include "scenes/languages/ink/match/postfix.h"

#include "model/limits.h"
#include "scenes/languages/ink/source/outline.h"

#include <string.h>

#define BLANKS " \t"
#define SPACE " \t\n"

/* Going back over nested strings could otherwise take exponential time. */
enum { STEPS_PER_BYTE = 16 };

typedef struct {
    const Sources *sources;
    const char *main;
    Arena *arena;
    GHashTable *files, *constants, *lists;
    bool has_truths;
    bool *is_read; /* by file */
    GPtrArray *parts;
    GString *form;
    const char *at;
    const char *counted; /* `place` is the line of this */
    Place place;
    const char *knot;
    /* The last literal that was read, while it still ends the form; `end` is 0 otherwise. */
    struct {
        gsize start, end;
        double value;
        bool is_float;
    } literal;
    bool in_string;
    int depth;
    int64_t steps_left;
} Parser;

static bool expression(Parser *p, int weakest);
static void prose(Parser *p, const char *stops);
static void statements(Parser *p, bool in_braces);
static void read_file(Parser *p, int32_t file);

void postfix_number(GString *form, double number, bool is_float) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, is_float ? "%.8e" : "%.0f",
                    (is_float ? (double)(float)number : number) + 0.0);
    postfix_token(form, digits);
}

/* ---- words ---- */

static void skip(Parser *p, const char *characters) { p->at += strspn(p->at, characters); }

static bool take(Parser *p, const char *text) {
    skip(p, BLANKS);
    if (strncmp(p->at, text, strlen(text)) != 0) return false;
    p->at += strlen(text);
    return true;
}

static bool take_word(Parser *p, const char *word) {
    skip(p, BLANKS);
    return ink_skip_name(p->at) == p->at + strlen(word) && take(p, word);
}

/* A name or a dotted path, or NULL. */
static const char *take_name(Parser *p) {
    skip(p, BLANKS);
    const char *name = p->at, *end = ink_skip_name(name);
    while (end > name && *end == '.' && ink_skip_name(end + 1) > end + 1)
        end = ink_skip_name(end + 1);
    p->at = end;
    return end > name ? arena_strndup(p->arena, name, (size_t)(end - name)) : NULL;
}

static bool take_label(Parser *p) {
    const char *start = p->at;
    if (take(p, "(") && take_name(p) && take(p, ")")) return true;
    p->at = start;
    return false;
}

static bool at_dash(const Parser *p) { return p->at[0] == '-' && p->at[1] != '>'; }

static bool may_descend(Parser *p) { return p->depth < LIMIT_INK_NESTING && p->steps_left-- > 0; }

/* ---- expressions ---- */

/* After the opening bracket. */
static bool arguments(Parser *p) {
    if (take(p, ")")) return true;
    do {
        if (!expression(p, 0)) return false;
    } while (take(p, ","));
    return take(p, ")");
}

static void write_literal(Parser *p, double value, bool is_float) {
    p->literal.start = p->form->len;
    postfix_number(p->form, value, is_float);
    p->literal.end = p->form->len;
    p->literal.value = value;
    p->literal.is_float = is_float;
}

static void write_truth(Parser *p, bool truth) {
    write_literal(p, truth, false);
    if (!p->has_truths) return;
    g_string_truncate(p->form, p->literal.start);
    postfix_truth(p->form, truth);
    p->literal.end = p->form->len;
}

static bool take_number(Parser *p) {
    skip(p, BLANKS);
    const char *end = p->at + strspn(p->at, "0123456789");
    if (end == p->at || ink_skip_name(end) > end) return false;
    write_literal(p, g_ascii_strtod(p->at, NULL), *end == '.');
    p->at = *end == '.' ? end + 1 + strspn(end + 1, "0123456789") : end;
    return true;
}

static bool name_or_call(Parser *p) {
    const char *name = take_name(p);
    if (!name) return false;
    const char *constant = g_hash_table_lookup(p->constants, name), *after = p->at;
    if (constant) {
        p->at = constant;
        bool is_read = expression(p, 0);
        p->at = after;
        p->literal.end = 0;
        return is_read;
    }
    bool is_call = take(p, "("), makes_item = is_call && g_hash_table_contains(p->lists, name);
    if (makes_item && !take(p, ")")) {
        g_string_append(p->form, name);
        return arguments(p);
    }
    if (makes_item) return true;
    if (is_call && !arguments(p)) return false;
    postfix_token(p->form, name);
    return true;
}

/* After a minus or a `not`, which the compiler applies at once to a literal, but not to a CONST. */
static bool prefixed(Parser *p, bool is_minus) {
    enum { TIGHTEST = 8 };
    gsize start = p->form->len;
    p->literal.end = 0;
    if (!expression(p, TIGHTEST)) return false;
    if (p->literal.start != start || p->literal.end != p->form->len) {
        postfix_token(p->form, is_minus ? "_" : "!");
        return true;
    }
    g_string_truncate(p->form, start);
    if (is_minus)
        write_literal(p, -p->literal.value, p->literal.is_float);
    else
        write_truth(p, p->literal.value == 0);
    return true;
}

/* After the opening quote. */
static bool string_value(Parser *p) {
    bool was_in_string = p->in_string;
    p->in_string = true;
    postfix_token(p->form, POSTFIX_QUOTE);
    prose(p, "\"");
    postfix_token(p->form, POSTFIX_QUOTE);
    p->in_string = was_in_string;
    return take(p, "\"");
}

static bool operand(Parser *p) {
    if (take(p, "->")) return name_or_call(p);
    if (take(p, "-")) return prefixed(p, true);
    if (take(p, "!") || take_word(p, "not")) return prefixed(p, false);
    bool is_true = take_word(p, "true");
    if (is_true || take_word(p, "false")) {
        write_truth(p, is_true);
        return true;
    }
    if (take(p, "(")) return arguments(p);
    return take(p, "\"") ? string_value(p) : take_number(p) || name_or_call(p);
}

/* Takes operators that bind more tightly than `weakest`. The order of the table puts a longer
 * spelling before one that it starts with. */
static bool expression(Parser *p, int weakest) {
    static const struct {
        const char *written, *token;
        int strength;
    } OPERATORS[] = {
        {"&&", "&&", 1}, {"||", "||", 1},    {"and", "&&", 1}, {"or", "||", 1}, {"==", "==", 2},
        {">=", ">=", 2}, {"<=", "<=", 2},    {"<", "<", 2},    {">", ">", 2},   {"!=", "!=", 2},
        {"?", "?", 3},   {"hasnt", "!?", 3}, {"has", "?", 3},  {"!?", "!?", 3}, {"^", "L^", 3},
        {"+", "+", 4},   {"-", "-", 5},      {"*", "*", 6},    {"/", "/", 7},   {"%", "%", 8},
        {"mod", "%", 8},
    };
    if (!may_descend(p)) return false;
    p->depth++;
    bool is_read = operand(p);
    for (size_t i = 0; is_read && i < G_N_ELEMENTS(OPERATORS);) {
        const char *start = p->at, *written = OPERATORS[i].written;
        if (!(g_ascii_isalpha(*written) ? take_word(p, written) : take(p, written))) {
            i++;
        } else if (OPERATORS[i].strength <= weakest) {
            p->at = start;
            break;
        } else {
            is_read = expression(p, OPERATORS[i].strength);
            postfix_token(p->form, OPERATORS[i].token);
            i = 0;
        }
    }
    p->depth--;
    return is_read;
}

/* Takes an expression and the mark after it, or else nothing. */
static bool expression_before(Parser *p, const char *mark) {
    const char *start = p->at;
    gsize length = p->form->len;
    if (expression(p, 0) && take(p, mark)) return true;
    p->at = start;
    g_string_truncate(p->form, length);
    return false;
}

/* ---- prose ---- */

/* Takes the arms or alternatives up to the closing brace. In a switch, each arm's value is compared
 * with the one at its head. */
static void arms(Parser *p, bool have_conditions, bool is_switch) {
    if (p->at[strspn(p->at, BLANKS)] != '\n') {
        do {
            prose(p, "|}");
            postfix_token(p->form, POSTFIX_BLOCK_END);
        } while (take(p, "|") && !(is_switch && *p->at == '}')); /* {x: a|} has one arm */
        return;
    }
    skip(p, SPACE);
    for (const char *first = p->at; *p->at && *p->at != '}'; skip(p, SPACE)) {
        if (at_dash(p)) {
            const char *start = ++p->at;
            if (have_conditions && take_word(p, "else") && take(p, ":")) {
                /* The compiler puts an empty arm before an `else` that stands alone. */
                if (is_switch && start == first + 1) postfix_token(p->form, POSTFIX_BLOCK_END);
            } else if (have_conditions) {
                p->at = start;
                if (expression_before(p, ":") && is_switch) postfix_token(p->form, "==");
            }
        }
        statements(p, true);
        postfix_token(p->form, POSTFIX_BLOCK_END);
    }
}

enum { ONCE = 1, CYCLE = 2, SHUFFLE = 4, STOPPING = 8 };

/* 0 if the braces do not start by saying what kind of sequence they hold. */
static int sequence_kind(Parser *p) {
    static const char MARKS[] = "!&~$";
    static const char *const WORDS[] = {"once", "cycle", "shuffle", "stopping"};
    int kind = 0;
    for (skip(p, BLANKS); *p->at && strchr(MARKS, *p->at); p->at++, skip(p, BLANKS))
        kind |= 1 << (strchr(MARKS, *p->at) - MARKS);
    if (kind) return kind;
    const char *start = p->at;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(WORDS); i++)
        if (take_word(p, WORDS[i % G_N_ELEMENTS(WORDS)])) kind |= 1 << i % G_N_ELEMENTS(WORDS);
    if (kind && take(p, ":")) return kind;
    p->at = start;
    return 0;
}

static void in_braces(Parser *p) {
    int kind = sequence_kind(p);
    if (kind & CYCLE) postfix_token(p->form, "cycle");
    if (kind & SHUFFLE) postfix_token(p->form, "shuffle");
    /* After a sequence's mark, inkjs keeps the spaces and inklecate drops them. */
    for (const char *after = p->at; kind && p->in_string && after[-1] == ' '; after--)
        g_string_append_c(p->form, POSTFIX_SPACE_OR_NOT);
    /* Ink takes {a || b} for three alternatives. */
    bool has_bar = p->at[strcspn(p->at, "|\"}\n")] == '|';
    if (!kind && expression_before(p, ":"))
        arms(p, true, true);
    else if (!kind && !has_bar && expression_before(p, "}"))
        return;
    else
        arms(p, !kind, false);
    if (kind & ONCE) postfix_token(p->form, POSTFIX_BLOCK_END);
    take(p, "}");
}

static void divert(Parser *p, bool is_thread, bool is_return) {
    const char *name = take_name(p);
    if (name && take(p, "(")) arguments(p);
    if (is_thread) postfix_token(p->form, "<-");
    if (name) postfix_token(p->form, name);
    skip(p, BLANKS);
    if (is_return)
        postfix_token(p->form, "->->");
    else if (name && !is_thread && g_str_has_prefix(p->at, "->"))
        postfix_token(p->form, POSTFIX_TUNNEL);
}

/* The compiler leaves exactly one space between text and a divert. */
static void space_before_divert(Parser *p) {
    GString *form = p->form;
    if (!p->in_string) return;
    while (strchr(" \f", form->str[form->len - 1])) g_string_truncate(form, form->len - 1);
    if (form->str[form->len - 1] != '\n') g_string_append_c(form, ' ');
}

/* Up to the end of the line, or one of the `stops`. */
static void prose(Parser *p, const char *stops) {
    while (*p->at && *p->at != '\n' && !strchr(stops, *p->at)) {
        if (strchr(BLANKS, *p->at)) {
            postfix_character(p->form, *p->at++, p->in_string);
        } else if (*p->at == '{' && may_descend(p)) {
            p->at++;
            p->depth++;
            in_braces(p);
            p->depth--;
        } else if (take(p, "->")) {
            bool is_return = p->at[0] == '-' && take(p, "->");
            space_before_divert(p);
            divert(p, false, is_return);
        } else if (take(p, "<-")) {
            divert(p, true, false);
        } else if (!take(p, "#")) {
            if (*p->at == '\\' && p->at[1]) p->at++;
            postfix_character(p->form, *p->at++, p->in_string);
        }
    }
}

/* ---- statements ---- */

static void assign(Parser *p, const char *name) {
    postfix_token(p->form, name);
    postfix_token(p->form, POSTFIX_ASSIGN);
}

static void logic(Parser *p) {
    if (take_word(p, "return")) {
        expression(p, 0);
        postfix_token(p->form, "return");
        return;
    }
    take_word(p, "temp");
    const char *start = p->at, *name = take_name(p);
    const char *sign = take(p, "+") ? "+" : take(p, "-") ? "-" : NULL;
    bool by_one = sign && take(p, sign);
    if (!name || !(by_one || take(p, "="))) {
        p->at = start;
        expression(p, 0);
        return;
    }
    if (sign) postfix_token(p->form, name);
    if (by_one)
        postfix_number(p->form, 1, false);
    else
        expression(p, 0);
    if (sign) postfix_token(p->form, sign);
    assign(p, name);
}

/* After the bullets. The compiler puts the conditions after the text of the menu. */
static void choice(Parser *p, bool is_sticky) {
    if (take_label(p)) take(p, "\n");
    GString *outer = p->form;
    g_autoptr(GString) conditions = g_string_new("");
    p->form = conditions;
    for (int count = 0;; count++) {
        if (count) take(p, "\n");
        const char *start = p->at;
        if (!take(p, "{") || !expression_before(p, "}")) {
            p->at = start;
            break;
        }
        if (count) postfix_token(conditions, "&&");
    }
    p->form = outer;
    /* A divert ends the text of the menu, unless it is within braces. */
    for (prose(p, "[}-"); at_dash(p); prose(p, "[}-")) g_string_append_c(outer, *p->at++);
    if (take(p, "[")) prose(p, "]");
    take(p, "]");
    g_string_append(outer, conditions->str);
    postfix_token(outer, is_sticky ? "sticky" : "once");
    prose(p, "}");
}

static GString *add_part(Parser *p, const char *name) {
    for (; p->counted < p->at; p->counted++) p->place.line += *p->counted == '\n';
    PostfixPart *part = ARENA_NEW(p->arena, PostfixPart);
    *part = (PostfixPart){name, p->place, g_string_new("")};
    g_ptr_array_add(p->parts, part);
    return part->form;
}

/* The compiled scene takes its parameters off the stack, last first. */
static void header(Parser *p) {
    bool is_knot = p->at[1] == '=';
    skip(p, "=");
    take_word(p, "function");
    const char *name = take_name(p);
    if (!name) return;
    if (is_knot) p->knot = name;
    p->form = add_part(
        p, is_knot || !p->knot ? name : arena_printf(p->arena, "%.1000s.%s", p->knot, name));
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    while (take(p, "(") || take(p, ",")) {
        take_word(p, "ref");
        take(p, "->");
        const char *parameter = take_name(p);
        if (parameter) g_ptr_array_add(parameters, (gpointer)parameter);
    }
    for (guint i = parameters->len; i-- > 0;) assign(p, parameters->pdata[i]);
    skip(p, ")=" BLANKS);
}

/* Every item with its value, and then those that the list starts with. */
static void list_items(Parser *p, const char *list) {
    g_autoptr(GString) held = g_string_new("");
    double value = 0;
    do {
        skip(p, SPACE);
        bool is_held = take(p, "(");
        const char *name = take_name(p);
        if (!name) break;
        take(p, ")");
        char *end = NULL;
        value = take(p, "=") ? (double)g_ascii_strtoll(p->at, &end, 10) : value + 1;
        if (end) p->at = end;
        take(p, ")");
        postfix_token(p->form, name);
        postfix_number(p->form, value, false);
        if (is_held) postfix_token(held, arena_printf(p->arena, "%.1000s.%s", list, name));
        skip(p, SPACE);
    } while (take(p, ","));
    g_string_append(p->form, held->str);
}

/* The name that the line declares with that keyword, or NULL. */
static const char *declared(Parser *p, const char *keyword) {
    const char *start = p->at, *name = take_word(p, keyword) ? take_name(p) : NULL;
    if (name && take(p, "=")) return name;
    p->at = start;
    return NULL;
}

static bool declaration(Parser *p) {
    const char *list = declared(p, "LIST"), *name = list ? list : declared(p, "VAR");
    if (name) {
        GString *outer = p->form;
        p->form = add_part(p, arena_printf(p->arena, POSTFIX_GLOBAL, name));
        if (list)
            list_items(p, list);
        else
            expression(p, 0);
        p->form = outer;
        return true;
    }
    bool includes = take_word(p, "INCLUDE");
    if (!includes && !declared(p, "CONST") && !take_word(p, "EXTERNAL") && !take_word(p, "TODO"))
        return false;
    char *rest = arena_strndup(p->arena, p->at, strcspn(p->at, "\n"));
    p->at += strlen(rest);
    if (includes)
        read_file(
            p, ink_file_named(p->files,
                              ink_included_name(p->main, g_strdelimit(g_strstrip(rest), "\\", '/'),
                                                p->arena)));
    return true;
}

/* `open` holds the levels of the choices whose bodies are being read. */
static void close_choices(Parser *p, GArray *open, int level) {
    for (; open->len && g_array_index(open, int, open->len - 1) >= level;
         g_array_set_size(open, open->len - 1))
        postfix_token(p->form, POSTFIX_BLOCK_END);
}

/* The compiler reads no further in a file than a line that starts with a stray closing brace. */
static void statements(Parser *p, bool in_braces) {
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(int));
    for (skip(p, SPACE); *p->at && *p->at != '}' && !(in_braces && at_dash(p)); skip(p, SPACE)) {
        int level = 0;
        if (*p->at == '=' && !in_braces) {
            close_choices(p, open, 0);
            header(p);
        } else if (at_dash(p)) {
            for (; at_dash(p); skip(p, BLANKS), level++) p->at++;
            close_choices(p, open, level);
            take_label(p);
        } else if (*p->at == '*' || *p->at == '+') {
            bool is_sticky = *p->at == '+';
            while (take(p, is_sticky ? "+" : "*")) level++;
            close_choices(p, open, level);
            g_array_append_val(open, level);
            choice(p, is_sticky);
        } else if (take(p, "~")) {
            logic(p);
        } else if (!declaration(p)) {
            prose(p, in_braces ? "}" : "");
        }
    }
    close_choices(p, open, 0);
}

/* ---- files ---- */

/* What a file has before its first knot joins the story's opening. */
static void read_file(Parser *p, int32_t file) {
    if (file < 0 || p->is_read[file] || !may_descend(p)) return;
    p->is_read[file] = true;
    g_autoptr(GPtrArray) lines = ink_lines(sources_at(p->sources, file)->text, p->arena);
    g_ptr_array_add(lines, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    Parser inner = *p;
    inner.at = inner.counted = text;
    inner.place = (Place){file, 1, 1};
    inner.knot = NULL;
    inner.depth++;
    inner.steps_left = STEPS_PER_BYTE * (int64_t)strlen(text) + 1;
    inner.form = p->parts->len ? ((PostfixPart *)p->parts->pdata[0])->form
                               : add_part(&inner, POSTFIX_OPENING);
    statements(&inner, false);
}

/* Constants and lists can be used before they are declared. */
static void find_names(Parser *p, int32_t file) {
    g_autoptr(GPtrArray) lines = ink_lines(sources_at(p->sources, file)->text, p->arena);
    for (guint i = 0; i < lines->len; i++) {
        p->at = lines->pdata[i];
        const char *name = declared(p, "CONST");
        if (name) g_hash_table_insert(p->constants, (gpointer)name, (gpointer)p->at);
        name = declared(p, "LIST");
        if (name) g_hash_table_add(p->lists, (gpointer)name);
    }
}

static void part_clear(gpointer part) { g_string_free(((PostfixPart *)part)->form, TRUE); }

GPtrArray *postfix_of_source(const Sources *sources, int32_t main, bool has_truths, Arena *arena) {
    g_autoptr(GHashTable) files = ink_files_by_name(sources);
    g_autoptr(GHashTable) constants = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) lists = g_hash_table_new(g_str_hash, g_str_equal);
    Parser parser = {.sources = sources,
                     .main = sources_at(sources, main)->name,
                     .arena = arena,
                     .files = files,
                     .constants = constants,
                     .lists = lists,
                     .has_truths = has_truths,
                     .is_read = arena_alloc(arena, (size_t)sources_count(sources) * sizeof(bool)),
                     .parts = g_ptr_array_new_with_free_func(part_clear),
                     .steps_left = 1};
    for (int32_t file = main; file < sources_count(sources); file++) find_names(&parser, file);
    read_file(&parser, main);
    return parser.parts;
}
