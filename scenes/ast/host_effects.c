/* Reads the keys of `host: on:`, and splits the story's messages into words as a host would. A key
 * and a message have one shape: a marker, a name, and then the arguments. */
#include "scenes/ast/host_effects.h"

#include "model/util/text.h"
#include "scenes/ast/tree.h"

#include <math.h>
#include <string.h>

#define SPACES " \t"
#define USUAL_MARKER ">>>"

typedef struct {
    const char *marker, *marker_end, *name, *name_end;
    const char *arguments, *end;
} MessageParts;

static bool is_marker(char c) { return g_ascii_ispunct(c) && c != '_'; }

static MessageParts parts_of(const char *text) {
    MessageParts parts = {.marker = text + strspn(text, SPACES), .end = text + strlen(text)};
    for (parts.marker_end = parts.marker; is_marker(*parts.marker_end);) parts.marker_end++;
    parts.name = parts.marker_end + strspn(parts.marker_end, SPACES);
    parts.name_end = parts.name + strcspn(parts.name, SPACES ":=()");
    const char *at = parts.name_end + strspn(parts.name_end, SPACES);
    while (parts.end > at && g_ascii_isspace(parts.end[-1])) parts.end--;
    if ((*at == '(' || *parts.marker == '(') && parts.end > at && parts.end[-1] == ')') parts.end--;
    parts.arguments = at + (at < parts.end && strchr(":=(", *at));
    return parts;
}

/* ---- keys ---- */

static bool mentions(Snippet snippet, const char *pattern) {
    return snippet.text && g_regex_match_simple(pattern, snippet.text, G_REGEX_CASELESS, 0);
}

/* Readers need to know what effects may do before those are parsed, so this goes by their text,
 * and by that of every function that they could call. A wrong yes costs only speed. */
static bool may_use(const Ast *ast, const FunctionEntry *effect, const char *pattern) {
    bool found = mentions(effect->statements, pattern) || mentions(effect->gives, pattern);
    for (const FunctionEntry *other = ast->manifest->functions; other; other = other->next)
        found |= mentions(other->statements, pattern) || mentions(other->gives, pattern);
    return found;
}

bool host_effects_mention(const Ast *ast, const char *name) {
    g_autofree char *pattern = g_regex_escape_string(name, -1);
    for (const HostEffect *effect = ast->effects; effect; effect = effect->next)
        if (may_use(ast, effect->entry, pattern)) return true;
    return false;
}

static void read_parameters(Ast *ast, HostEffect *effect, MessageParts parts) {
    const char *separators = strpbrk(parts.arguments, ",=") ? "," : SPACES;
    Expr **last = &effect->parameters;
    for (const char *at = parts.arguments, *end; at < parts.end; at = end + 1) {
        end = MIN(at + strcspn(at, separators), parts.end);
        Snippet written = snippet_slice(ast->arena, effect->entry->signature, at, end);
        if (!*written.text) continue;
        *last = parse_expression(written, ast->arena, ast->diagnostics);
        if (!*last) continue;
        last = &(*last)->next;
        effect->parameter_count++;
    }
}

static char *folded_name(MessageParts parts) {
    g_autofree char *name = g_strndup(parts.name, (gsize)(parts.name_end - parts.name));
    return text_fold(name);
}

static HostEffect *find(const Ast *ast, const char *marker, const char *word) {
    HostEffect *effect = ast->effects;
    while (effect && !(g_str_equal(effect->marker, marker) && g_str_equal(effect->word, word)))
        effect = effect->next;
    return effect;
}

void host_effects_read(Ast *ast) {
    HostEffect **last = &ast->effects;
    for (const FunctionEntry *entry = ast->manifest->host.on; entry; entry = entry->next) {
        Snippet key = entry->signature;
        MessageParts parts = parts_of(key.text);
        g_autofree char *word = folded_name(parts);
        const char *marker =
            arena_strndup(ast->arena, parts.marker, (size_t)(parts.marker_end - parts.marker));
        if (!*word) {
            diagnose_error(ast->diagnostics, key.place,
                           "this needs the name of a call, a command or a tag");
            diagnose_hint(ast->diagnostics,
                          "as in give(item), \">>> GIVE item\" or \"#give: item\"");
            continue;
        }
        if (find(ast, marker, word)) {
            diagnose_error(ast->diagnostics, key.place, "\"%s%s\" already has an effect", marker,
                           word);
            continue;
        }
        HostEffect *effect = *last = ARENA_NEW(ast->arena, HostEffect);
        *effect = (HostEffect){
            .entry = entry,
            .function = {key.text, arena_printf(ast->arena, "\r%s %s", marker, word), key.place},
            .marker = marker,
            .word = arena_strdup(ast->arena, word),
            .may_leave = may_use(ast, entry, "\\b(go|end)\\s*\\(")};
        read_parameters(ast, effect, parts);
        ast->effects_queue |= may_use(ast, entry, "\\bqueue\\s*\\(|\\btrigger\\b");
        ast->effects_lead |= ast->effects_queue || may_use(ast, entry, "\\bgo\\s*\\(");
        last = &effect->next;
    }
}

void host_effects_report_unused(const Ast *ast) {
    for (const HostEffect *effect = ast->effects; effect; effect = effect->next)
        if (!effect->is_used)
            diagnose_warning(ast->diagnostics, effect->function.place,
                             "the story has no %s like \"%s\", so this effect never comes",
                             *effect->marker == '#' ? "tag" : "call or command",
                             effect->function.text);
}

/* ---- messages ---- */

static HostEffect *find_for(const Ast *ast, MessageKind kind, const char *text) {
    if (kind == MESSAGE_END) return find(ast, "->", "end");
    MessageParts parts = parts_of(text);
    if (kind == MESSAGE_LINE && parts.marker == parts.marker_end) return NULL;
    g_autofree char *word = folded_name(parts);
    g_autofree char *marker = g_strndup(parts.marker, (gsize)(parts.marker_end - parts.marker));
    if (kind == MESSAGE_TAG) return find(ast, "#", word);
    HostEffect *exact = *marker == '#' ? NULL : find(ast, marker, word);
    if (exact || (kind == MESSAGE_LINE && !g_str_equal(marker, USUAL_MARKER))) return exact;
    return find(ast, "", word);
}

HostEffect *host_effect_for(const Ast *ast, MessageKind kind, const char *text) {
    HostEffect *effect = ast->effects ? find_for(ast, kind, text) : NULL;
    if (effect) effect->is_used = true;
    return effect;
}

const HostEffect *host_effect_called(const Ast *ast, const Expr *call) {
    const HostEffect *effect = ast->effects;
    while (effect && effect->function.key != call->name.key) effect = effect->next;
    return effect;
}

const char *host_value_name(Arena *arena, int position) {
    return arena_printf(arena, "\r%d", position);
}

static Expr *next_value(Ast *ast, int *values, Place place) {
    Expr *value = tree_name(ast, "value", place);
    value->name.key = host_value_name(ast->arena, (*values)++);
    return value;
}

/* A number, a truth, one value, or else a string with any values filled in. */
static Expr *argument_of(Ast *ast, const char *word, int *values, Place place) {
    static const char NUMBER[] = "^[-+]?(\\d+\\.?\\d*|\\.\\d+)\\z";
    if (g_regex_match_simple(NUMBER, word, 0, 0) && isfinite(g_ascii_strtod(word, NULL)))
        return tree_number(ast, g_ascii_strtod(word, NULL) + 0.0, place);
    if (!g_ascii_strcasecmp(word, "true")) return tree_number(ast, 1, place);
    if (!g_ascii_strcasecmp(word, "false")) return tree_number(ast, 0, place);
    const char *unsigned_word = word + (*word == '+' || *word == '-');
    if (*unsigned_word == MESSAGE_VALUE && !unsigned_word[1]) {
        Expr *value = next_value(ast, values, place);
        return *word == '-' ? tree_operate(ast, EXPR_NEGATE, value, NULL, place) : value;
    }
    Prose *prose = tree_prose(ast, word, place);
    for (const char *mark; (mark = strchr(word, MESSAGE_VALUE)); word = mark + 1) {
        prose_add_words(ast, prose, arena_strndup(ast->arena, word, (size_t)(mark - word)));
        prose_add_value(ast, prose, next_value(ast, values, place));
    }
    prose_add_words(ast, prose, word);
    return tree_string(ast, prose);
}

/* Takes one word or one quoted phrase; or, for the last argument, all that is left. */
static const char *take_word(Ast *ast, const char **at, const char *end, bool is_last) {
    const char *start = *at;
    const char *closer = *start == '"' ? memchr(start + 1, '"', (size_t)(end - start - 1)) : NULL;
    const char *stop = closer ? closer : is_last ? end : start + strcspn(start, SPACES ",");
    stop = MIN(stop, end);
    *at = closer ? closer + 1 : stop;
    start += closer != NULL;
    return arena_strndup(ast->arena, start, (size_t)(stop - start));
}

static Expr *call_of(Ast *ast, const HostEffect *effect, Place place) {
    Expr *call = tree_call(ast, "effect", place, NULL);
    call->name = (Name){effect->function.text, effect->function.key, place};
    return call;
}

Expr *host_effect_call(Ast *ast, const HostEffect *effect, const char *text, Place place) {
    MessageParts parts = parts_of(text);
    Expr *call = call_of(ast, effect, place), **last = &call->arguments;
    const char *at = parts.arguments;
    for (int values = 0; call->argument_count < effect->parameter_count; last = &(*last)->next) {
        at += strspn(at, SPACES ",");
        if (at >= parts.end) break;
        bool is_last = ++call->argument_count == effect->parameter_count;
        *last = argument_of(ast, take_word(ast, &at, parts.end, is_last), &values, place);
    }
    return call;
}

Expr *host_effect_call_with(Ast *ast, const HostEffect *effect, int values, Place place) {
    Expr *call = call_of(ast, effect, place), **last = &call->arguments;
    for (; call->argument_count < MIN(values, effect->parameter_count); last = &(*last)->next)
        *last = next_value(ast, &call->argument_count, place);
    return call;
}

static void fill_values(Expr *expr, const GPtrArray *values, guint *used) {
    if (expr->kind == EXPR_NAME && *used < values->len) {
        Expr *next = expr->next;
        *expr = *(const Expr *)values->pdata[(*used)++];
        expr->next = next;
    } else if (expr->kind == EXPR_NEGATE) {
        fill_values(expr->left, values, used);
    } else if (expr->kind == EXPR_STRING) {
        for (const Piece *piece = expr->prose->pieces; piece; piece = piece->next)
            if (piece->value) fill_values(piece->value, values, used);
    }
}

/* The only names in the call are those of its values, which come in order. */
void host_effect_fill(Expr *call, const GPtrArray *values) {
    guint used = 0;
    for (Expr *argument = call->arguments; argument; argument = argument->next)
        fill_values(argument, values, &used);
}
