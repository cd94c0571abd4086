/* Enters signals in the catalog and emits their counts. A signal that Seen asks after also has a
 * slot, which is set when it is told. */
#include "scenes/compiler/signals.h"

#include "model/program/signal_names.h"
#include "model/util/text.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/names.h"

#include <string.h>

typedef struct AskedWord {
    const char *word;
    struct AskedWord *next;
} AskedWord;

/* Whether Seen can ask after a signal, and where the game remembers it. */
typedef struct SeenSignal {
    int32_t signal;
    Slot slot;
    struct SeenSignal *next;
} SeenSignal;

static Catalog *catalog_of(const Compiler *c) { return c->builder->program->catalog; }

static Slot slot_of(const Compiler *c, int32_t signal) {
    for (const SeenSignal *seen = c->seen_signals; seen; seen = seen->next)
        if (seen->signal == signal) return seen->slot;
    return 0;
}

static void remember_if_asked(Compiler *c, int32_t signal) {
    const Item *item = catalog_item(catalog_of(c), ITEM_SIGNAL, signal);
    const AskedWord *asked = c->asked_words;
    while (asked && !signal_may_be_called(item, asked->word)) asked = asked->next;
    if (!asked) return;
    SeenSignal *seen = ARENA_NEW(c->arena, SeenSignal);
    *seen = (SeenSignal){signal, builder_slot(c->builder, value_number(0)), c->seen_signals};
    c->seen_signals = seen;
    debug_info_name(c, seen->slot, "Seen(%s)", item->text);
}

int32_t signals_declare(Compiler *c, Item item) {
    g_autofree char *id = g_strconcat(item.kind, ":", item.id, NULL);
    if (!item.text || !*item.text) item.text = item.id;
    item.id = id;
    item.parent = -1;
    int32_t known = catalog_count(catalog_of(c), ITEM_SIGNAL);
    int32_t signal = builder_shared_item(c->builder, ITEM_SIGNAL, item);
    if (signal == known) remember_if_asked(c, signal);
    return signal;
}

void signals_note(Compiler *c, int32_t signal) {
    Slot slot = slot_of(c, signal);
    if (slot) builder_emit(c->builder, OP_MOVE, slot, builder_number(c->builder, 1), 0);
    note_link(c, LINK_SIGNAL, signal);
}

void signals_tell(Compiler *c, int32_t signal) {
    builder_emit(c->builder, OP_COUNT, builder_counter(c->builder, ITEM_SIGNAL, signal), 0, 0);
    signals_note(c, signal);
}

void signals_lower_statement(Compiler *c, const Stmt *stmt) {
    if (c->at.pure_in || !c->at.script) return;
    Item item = compiler_item(c, stmt->place);
    if (stmt->kind == STMT_COMMAND) {
        item.kind = "command";
        item.id = stmt->prose->source;
    } else if (stmt->is_epilogue) {
        item.kind = SIGNAL_EPILOGUE;
        item.id = stmt->prose->source;
    } else if (stmt->kind == STMT_MARK) {
        item.kind = "tag";
        item.id = arena_printf(c->arena, "%s%s%s", stmt->name.text, stmt->prose->pieces ? ": " : "",
                               stmt->prose->source);
    } else if (stmt->kind == STMT_LABEL && stmt->place.line > 0) {
        item.kind = "label";
        item.id = arena_printf(c->arena, "%s.%s", c->at.script->tree->name.text, stmt->name.text);
    } else {
        return;
    }
    signals_tell(c, signals_declare(c, item));
}

/* Seen */

/* Whether it is written as a label or a call is, and cannot be an expression that gives a script.
 */
static bool spells_signal(Compiler *c, const Expr *argument) {
    if (argument->kind == EXPR_CALL) {
        const Definition *known = symbols_find(&c->symbols, argument->name);
        return (c->ast->emit || c->ast->variables) && !builtin_of(c, argument) &&
               !(known && known->kind == NAME_FORMULA);
    }
    const Expr *root = argument;
    while (root->kind == EXPR_PROPERTY && root->left) root = root->left;
    return root != argument && root->kind == EXPR_NAME &&
           (names_find_script(c, root->name, NULL) ||
            (c->ast->emit && compiler_in_option(c, argument->place)));
}

static void become_string(Compiler *c, Expr *argument, const char *text) {
    Piece *words = ARENA_NEW(c->arena, Piece);
    *words = (Piece){.kind = PIECE_WORDS, .words = text};
    argument->prose = ARENA_NEW(c->arena, Prose);
    *argument->prose = (Prose){.source = text, .place = argument->place, .pieces = words};
    argument->kind = EXPR_STRING;
    argument->left = argument->right = argument->arguments = NULL;
    argument->argument_count = 0;
}

void signals_resolve_epilogue(Compiler *c, Expr *call) {
    if (!g_str_equal(call->name.key, SIGNAL_EPILOGUE) || !c->ast->variables || c->ast->emit ||
        symbols_find(&c->symbols, call->name))
        return;
    Expr *argument = call->arguments;
    bool is_quoted = argument->kind == EXPR_STRING;
    const char *name = is_quoted ? argument->prose->source : argument->source;
    int length = is_quoted ? (int)strlen(name) : argument->source_length;
    become_string(c, argument, arena_printf(c->arena, SIGNAL_EPILOGUE ":%.*s", length, name));
    call->name = compiler_name(c, (Snippet){"Seen", call->name.place});
}

void signals_expect(Compiler *c, Expr *argument) {
    if (spells_signal(c, argument))
        become_string(c, argument,
                      arena_strndup(c->arena, argument->source, (size_t)argument->source_length));
    if (argument->kind != EXPR_STRING && argument->kind != EXPR_NAME) return;
    AskedWord *asked = ARENA_NEW(c->arena, AskedWord);
    *asked =
        (AskedWord){argument->kind == EXPR_NAME ? argument->name.text : argument->prose->source,
                    c->asked_words};
    c->asked_words = asked;
}

Slot signals_lower_seen(Compiler *c, Name name) {
    const Catalog *catalog = catalog_of(c);
    g_autofree char *complaint = NULL;
    int32_t signal = signal_find(catalog, name.text, &complaint);
    if (slot_of(c, signal)) return slot_of(c, signal);
    if (c->options->were_stored && compiler_in_option(c, name.place)) {
        /* A stored question may hold such a slip, and its games must still replay. In a new
         * question the warning becomes an error. */
        diagnose_warning(c->diagnostics, name.place,
                         "no script named \"%s\", and no one signal of that name", name.text);
    } else if (complaint) {
        diagnose_error(c->diagnostics, name.place, "%s", complaint);
    } else if (signal >= 0) {
        diagnose_error(c->diagnostics, name.place, "Seen cannot ask after a signal here");
    } else if (catalog_count(catalog, ITEM_SIGNAL)) {
        const char *meant = NULL;
        names_find_script(c, name, &meant);
        diagnose_error(c->diagnostics, name.place,
                       "no script named \"%s\", and no signal of that name", name.text);
        diagnose_suggest(c->diagnostics, meant ? meant : signal_nearest(catalog, name.text));
    } else {
        names_require_script(c, name);
    }
    return compiler_zero(c);
}
