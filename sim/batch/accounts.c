/* Finds the slots that each account depends on by walking its routine, and matches them with what
 * each instruction writes. Routines are worked out on a copy of the game, since the game itself may
 * be in the middle of a statement, with temporaries and a heap that must not be disturbed. */
#include "sim/batch/accounts.h"

#include "model/program/control_flow.h"
#include "model/value/convert.h"
#include "sim/vm/machine.h"
#include "sim/vm/trace.h"

#include <string.h>

/* What an account's value depends on. */
typedef struct {
    bool *slots;
    bool on_rows;    /* which entities there are */
    bool on_scripts; /* which scripts have begun */
} Inputs;

static void mark_slots(Inputs *inputs, int32_t first, int32_t count) {
    if (first >= 0) memset(inputs->slots + first, true, (size_t)count);
}

static void mark_routine(const Program *program, Inputs *inputs, int32_t routine) {
    if (routine == NO_ROUTINE) return;
    g_autofree bool *visited = g_new0(bool, (gsize)program->code_size);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(waiting, routine);
    for (guint i = 0; i < waiting->len; i++) {
        int32_t address = g_array_index(waiting, int32_t, i);
        if (visited[address]) continue;
        visited[address] = true;
        const Instruction *at = &program->code[address];
        for (int which = 0; which < OPERANDS; which++) {
            Role role = operand_role(at, which);
            int32_t slot = operand_of(at, which);
            if (role_reads_column(role)) mark_slots(inputs, slot, program->entities.row_count);
            if (role_reads(role) && slot >= 0 && !program->is_scratch[slot])
                mark_slots(inputs, slot, 1);
        }
        inputs->on_rows |= op_has(at->op, READS_ROWS);
        inputs->on_scripts |= at->op == OP_SEEN;
        EACH_SUCCESSOR(program, address, each) g_array_append_val(waiting, each.to);
    }
}

static Inputs inputs_of(const Program *program, Account account) {
    Inputs inputs = {.slots = g_new0(bool, (gsize)program->slot_count)};
    if (account.kind == ACCOUNT_CLAUSE) {
        mark_routine(program, &inputs, program->story_graph->parts[account.index].peek);
    } else if (account.kind == ACCOUNT_VARIABLE) {
        const StoryVariable *variable = &program->story_graph->variables[account.index];
        mark_slots(&inputs, variable->slot, variable->slots);
    } else {
        TrackedCode code = program->tracked[account.index];
        if (code.routine == NO_ROUTINE) mark_slots(&inputs, code.slot, 1);
        mark_routine(program, &inputs, code.routine);
    }
    for (int32_t i = 0; i < program->entities.kind_count; i++)
        inputs.on_rows |= inputs.slots[program->entities.kinds[i].list];
    for (int32_t i = 0; i < program->letter_count; i++)
        inputs.on_scripts |= inputs.slots[program->first_letter + i];
    return inputs;
}

static bool may_change(const Instruction *at, const Inputs *inputs) {
    /* A turn has its own year, season and dice. A STORE may write through a reference. */
    if (at->op == OP_TURN || at->op == OP_STORE) return true;
    if (inputs->on_rows && op_has(at->op, CHANGES_ROWS)) return true;
    if (inputs->on_scripts && (op_summons(at->op) || at->op == OP_ENTER)) return true;
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        int32_t slot = operand_of(at, which);
        if (role_writes(role) && slot >= 0 && inputs->slots[slot]) return true;
        if (role_writes_column(role) && inputs->slots[slot]) return true;
    }
    return false;
}

static void free_accounts(void *accounts) {
    if (accounts) g_array_unref(accounts);
}

/* One field of one entity may be read as a slot of its own, and be written through its column. */
static void mark_columns(const Program *program, Inputs *inputs) {
    for (int32_t slot = 0; slot < program->slot_count; slot++) {
        int32_t column = inputs->slots[slot] ? program_column_of(program, slot) : -1;
        if (column < 0) continue;
        inputs->slots[column] = true;
        inputs->on_rows = true;
    }
}

GPtrArray *accounts_by_address(const Ledger *ledger) {
    const Program *program = ledger->program;
    GPtrArray *changed = g_ptr_array_new_with_free_func(free_accounts);
    g_ptr_array_set_size(changed, program->code_size);
    for (int32_t account = 0; account < ledger->account_count; account++) {
        Inputs inputs = inputs_of(program, ledger->accounts[account]);
        mark_columns(program, &inputs);
        for (int32_t at = 0; at < program->code_size; at++) {
            if (!may_change(&program->code[at], &inputs)) continue;
            if (!changed->pdata[at])
                changed->pdata[at] = g_array_new(FALSE, FALSE, sizeof(int32_t));
            g_array_append_val((GArray *)changed->pdata[at], account);
        }
        g_free(inputs.slots);
    }
    return changed;
}

struct AccountReader {
    const Ledger *ledger;
    Game *game, *copy;
    bool is_copied;
    LinkWatcher *watcher;
};

AccountReader *account_reader_new(const Ledger *ledger, const Options *options, const Jit *jit) {
    AccountReader *reader = g_new(AccountReader, 1);
    *reader = (AccountReader){.ledger = ledger,
                              .copy = game_new(ledger->program, options),
                              .watcher = watcher_new(ledger->program)};
    reader->copy->jit = jit;
    return reader;
}

void account_reader_free(AccountReader *reader) {
    game_free(reader->copy);
    watcher_free(reader->watcher);
    g_free(reader);
}

void account_reader_look_at(AccountReader *reader, Game *game) {
    reader->game = game;
    reader->is_copied = false;
}

static Game *copy_of_game(AccountReader *reader) {
    if (!reader->is_copied) game_copy(reader->copy, reader->game);
    reader->copy->previous = reader->game->previous;
    reader->is_copied = true;
    return reader->copy;
}

static double number_or_zero(double number) { return isfinite(number) ? number : 0; }

/* A field is summed over all the entities. */
static double read_variable(const Game *game, const StoryVariable *variable) {
    double sum = 0;
    for (int32_t i = 0; i < variable->slots; i++) {
        Value value = game->slots[variable->slot + i];
        sum += value_is_list(value)     ? list_length(value)
               : value_is_number(value) ? value.number
                                        : number_or_zero(convert_to_number(value));
    }
    return sum;
}

/* The dice are the same at every reading, so that only the game's own changes show. */
static double read_clause(AccountReader *reader, int32_t index) {
    const ConditionPart *clause = &reader->ledger->program->story_graph->parts[index];
    PartReading reading =
        watch_peek(reader->watcher, copy_of_game(reader), clause->condition, 0)[index];
    double gap = reading.left - reading.right;
    if (clause->kind == PART_TRUTH || isnan(gap)) return reading.held;
    switch (clause->kind) {
    case PART_EQUAL: return -fabs(gap);
    case PART_UNEQUAL: return fabs(gap);
    case PART_LESS:
    case PART_AT_MOST: return -gap;
    default: return gap;
    }
}

double account_read(AccountReader *reader, int32_t account) {
    const Program *program = reader->ledger->program;
    int32_t index = reader->ledger->accounts[account].index;
    switch (reader->ledger->accounts[account].kind) {
    case ACCOUNT_CLAUSE: return number_or_zero(read_clause(reader, index));
    case ACCOUNT_VARIABLE:
        return number_or_zero(read_variable(reader->game, &program->story_graph->variables[index]));
    default: {
        TrackedCode code = program->tracked[index];
        Game *game = code.routine == NO_ROUTINE ? reader->game : copy_of_game(reader);
        return number_or_zero(machine_read_tracked(game, code, (uint64_t)index));
    }
    }
}
