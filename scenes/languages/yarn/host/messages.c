/* Lowers what a Yarn script says to its game: commands, and calls of the game's own functions. Each
 * goes to its effect in the manifest, if it has one. An answer that no effect gives is assumed. */
#include "model/util/text.h"
#include "scenes/ast/float_tree.h"
#include "scenes/ast/host_effects.h"
#include "scenes/languages/yarn/host/guesses.h"
#include "scenes/languages/yarn/host/uses.h"
#include "scenes/languages/yarn/host/variables.h"
#include "scenes/languages/yarn/lower/expression.h"

#include <string.h>

/* An effect is OSL, whose numbers are finite. */
#define LARGEST_ARGUMENT 1e60

/* The call in <<call f()>>, whose answer nobody reads. */
typedef struct Unheard {
    const YarnExpr *call;
    struct Unheard *next;
} Unheard;

struct YarnHost {
    Unheard *unheard;
    YarnGuesses *guesses;
    int kept_values;
};

static void note_unheard(const YarnStatement *statement, void *context) {
    if (statement->kind != YARN_CALL) return;
    YarnLowering *y = context;
    Unheard *unheard = ARENA_NEW(y->ast->arena, Unheard);
    *unheard = (Unheard){statement->value, y->host->unheard};
    y->host->unheard = unheard;
}

static bool is_unheard(const YarnLowering *y, const YarnExpr *call) {
    const Unheard *unheard = y->host->unheard;
    while (unheard && unheard->call != call) unheard = unheard->next;
    return unheard;
}

void yarn_host_begin(YarnLowering *y) {
    y->host = ARENA_NEW(y->ast->arena, struct YarnHost);
    y->host->guesses = yarn_guesses_new(y->ast, y->project);
    yarn_uses_in_project(y->project, &(YarnUses){note_unheard, NULL, y});
    yarn_assume_variables(y->ast, y->project);
}

static Variable *keep(YarnLowering *y, StmtList *before, Expr *value, YarnType type, Place place) {
    Ast *ast = y->ast;
    const char *name = arena_printf(ast->arena, "(host value %d)", ++y->host->kept_values);
    Variable *kept = yarn_typed_variable(ast, name, type, place);
    kept->is_scratch = true;
    tree_set(ast, before, kept, value, place);
    return kept;
}

static Expr *argument_of(YarnLowering *y, StmtList *before, const YarnExpr *expr) {
    Expr *value = yarn_value(y, before, expr);
    if (expr->type != YARN_NUMBER) return value;
    return tree_float(y->ast, FLOAT_WITHIN, value,
                      tree_number(y->ast, LARGEST_ARGUMENT, expr->place), expr->place);
}

/* ---- commands ---- */

static bool may_roll(const YarnExpr *expr) {
    return expr && (expr->kind == YARN_EXPR_CALL || (expr->variable && expr->variable->formula) ||
                    may_roll(expr->left) || may_roll(expr->right));
}

/* The same value, worked out once, so that a transcript shows what the effect was given. */
static const YarnExpr *settled(YarnLowering *y, StmtList *before, const YarnExpr *expr) {
    if (!may_roll(expr)) return expr;
    YarnVariable *holder = ARENA_NEW(y->ast->arena, YarnVariable);
    *holder = (YarnVariable){.place = expr->place, .type = expr->type, .is_set = true};
    holder->variable = keep(y, before, yarn_value(y, before, expr), expr->type, expr->place);
    holder->name = holder->variable->name.text;
    YarnExpr *reading = ARENA_NEW(y->ast->arena, YarnExpr);
    *reading = (YarnExpr){.kind = YARN_EXPR_VARIABLE,
                          .place = expr->place,
                          .source = expr->source,
                          .source_length = expr->source_length,
                          .text = holder->name,
                          .type = expr->type,
                          .variable = holder};
    return reading;
}

void yarn_command(YarnLowering *y, StmtList *block, const YarnLine *command) {
    Ast *ast = y->ast;
    g_autoptr(GString) message = g_string_new(NULL);
    for (const YarnPiece *piece = command->pieces; piece; piece = piece->next) {
        gsize start = message->len;
        if (piece->value) {
            g_string_append_c(message, MESSAGE_VALUE);
            continue;
        }
        g_string_append(message, piece->words);
        g_strdelimit(message->str + start, (const char[]){MESSAGE_VALUE, '\0'}, ' ');
    }
    const HostEffect *effect = host_effect_for(ast, MESSAGE_COMMAND, message->str);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    Prose *prose = tree_prose(ast, command->source, command->place);
    for (const YarnPiece *piece = command->pieces; piece; piece = piece->next) {
        if (!piece->value) {
            prose_add_words(ast, prose, piece->words);
            continue;
        }
        const YarnExpr *value = effect ? settled(y, block, piece->value) : piece->value;
        prose_add_value(ast, prose, yarn_printed(y, block, value));
        if (effect) g_ptr_array_add(values, argument_of(y, block, value));
    }
    tree_add(ast, block, STMT_COMMAND, command->place)->prose = prose;
    if (!effect) return;
    Expr *call = host_effect_call(ast, effect, message->str, command->place);
    host_effect_fill(call, values);
    tree_add(ast, block, STMT_CALL, command->place)->value = call;
}

/* ---- functions ---- */

static GPtrArray *arguments_of(YarnLowering *y, StmtList *before, const YarnExpr *call) {
    GPtrArray *values = g_ptr_array_new();
    for (const YarnExpr *argument = call->arguments; argument; argument = argument->next)
        g_ptr_array_add(values, argument_of(y, before, argument));
    return values;
}

/* What changes the game is done before the expression, which then only reads its answer. */
static Expr *answer_of(YarnLowering *y, StmtList *before, const FunctionEntry *entry, Expr *call,
                       YarnType type) {
    if (entry->gives.text && !entry->statements.text) return call;
    if (entry->gives.text)
        return tree_variable(y->ast, keep(y, before, call, type, call->place), call->place);
    tree_add(y->ast, before, STMT_CALL, call->place)->value = call;
    return NULL;
}

static const FunctionEntry *manifest_function(const Ast *ast, const char *name) {
    const FunctionEntry *entry = ast->manifest->functions;
    for (; entry; entry = entry->next) {
        const char *signature = entry->signature.text;
        g_autofree char *bare = g_strndup(signature, strcspn(signature, "("));
        if (text_same_name(g_strstrip(bare), name)) break;
    }
    return entry;
}

/* NULL unless the manifest works out the answer. */
static Expr *ask_manifest(YarnLowering *y, StmtList *before, const YarnExpr *written) {
    Ast *ast = y->ast;
    const HostEffect *effect = host_effect_for(ast, MESSAGE_CALL, written->text);
    const FunctionEntry *entry = effect ? effect->entry : manifest_function(ast, written->text);
    if (!entry) return NULL;
    g_autoptr(GPtrArray) values = arguments_of(y, before, written);
    Expr *call = effect ? host_effect_call_with(ast, effect, (int)values->len, written->place)
                        : tree_call(ast, written->text, written->place, NULL);
    if (effect) host_effect_fill(call, values);
    for (guint i = values->len; !effect && i-- > 0; call->argument_count++) {
        Expr *argument = ARENA_NEW(ast->arena, Expr);
        *argument = *(Expr *)values->pdata[i];
        argument->next = call->arguments;
        call->arguments = argument;
    }
    return answer_of(y, before, entry, call, written->type);
}

/* In the manifest or by --set, which passes for a variable until a reader takes it. */
static bool is_assumed(const Ast *ast, const char *name) {
    g_autofree char *key = assumption_key(name);
    for (const Entry *entry = ast->manifest->variables; entry; entry = entry->next) {
        g_autofree char *its = assumption_key(entry->name.text);
        if (entry->from_option && g_str_equal(its, key)) return true;
    }
    return g_hash_table_contains(ast->assumption_names, key);
}

static Expr *assume(YarnLowering *y, const YarnExpr *call) {
    Ast *ast = y->ast;
    const YarnFunction *function = y->project->functions;
    while (function && !g_str_equal(function->name, call->text)) function = function->next;
    /* The type checker has listed every function that is not built in. */
    g_assert(function);
    const char *name = yarn_call_name(ast, call);
    if (call->arguments && !is_assumed(ast, name) && is_assumed(ast, call->text)) name = call->text;
    return ast_assumption(ast, name, yarn_guess_answer(y->host->guesses, function, call),
                          ASSUME_PER_READ, call->place);
}

Expr *yarn_host_call(YarnLowering *y, StmtList *before, const YarnExpr *call) {
    Ast *ast = y->ast;
    Expr *answer = ask_manifest(y, before, call);
    if (!answer && is_unheard(y, call)) return tree_number(ast, 0, call->place);
    if (!answer) answer = assume(y, call);
    if (call->type == YARN_BOOLEAN) {
        answer->source = call->source;
        answer->source_length = call->source_length;
        answer =
            tree_operate(ast, EXPR_UNEQUAL, answer, tree_number(ast, 0, call->place), call->place);
    }
    answer->source = call->source;
    answer->source_length = call->source_length;
    return answer;
}
