/* Finds starting values that the game overwrites before it reads them, so that setting them changes
 * nothing. It follows the control-flow graph from where the value is given, stops wherever the slot
 * is written, and looks for a read. Scripts, functions and routines are each followed once, and
 * summarised by their exits. Where in doubt it assumes a read, and so says nothing. */
#include "scenes/compiler/overwritten.h"

#include "model/program/control_flow.h"
#include "model/value/typed_ops.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/owners.h"

/* The exits by which play can leave some code with the value unchanged. */
enum { BY_LEAVING = 1, BY_FINISHING = 2, BY_ANY_EXIT = BY_LEAVING | BY_FINISHING };
enum { DEEPEST_CALL = 200, NO_FRAME = -1 };
/* In place of the slot of a field whose owner is made or chosen in play. */
enum { ANY_ROW = INT32_MAX };

typedef struct {
    const Program *program;
    Slot slot;
    int32_t column;        /* of fields that the slot is in, or -1 */
    GHashTable *summaries; /* exits, by the address of the code's entry */
    int depth;
    bool is_read;
    const Owners *owners;
    OwnerId owner;       /* of the field, if it is in a column */
    GHashTable *assumed; /* the variables that were taken to keep naming that owner */
    GArray *passed;      /* the addresses that the value reaches */
    /* A field is read through its column only once play has its owner as a value. */
    bool column_is_read, owner_is_held;
    bool survives;       /* to the end of a turn or of the game */
    int32_t first_write; /* the first address that was found to overwrite it, or -1 */
} Follower;

static unsigned follow(Follower *follower, int32_t entry, int32_t frame);

static void follow_routine(Follower *follower, int32_t routine) {
    if (routine != NO_ROUTINE) follow(follower, routine, NO_FRAME);
}

static bool passes_script(Follower *follower, int32_t script) {
    return follow(follower, follower->program->scripts[script].entry, NO_FRAME) != 0;
}

static bool may_hold_value(const Follower *follower, Slot slot) {
    if (follower->slot != ANY_ROW) return slot == follower->slot;
    return slot >= 0 && program_column_of(follower->program, slot) == follower->column;
}

/* OPERATOR_ADOPT looks at the old value only for its type, and GENERATION only for a change. */
static bool reads(const Follower *follower, const Instruction *at) {
    if (at->op == OP_GENERATION) return false;
    if (at->op == OP_OPERATE && at->d == OPERATOR_ADOPT) return may_hold_value(follower, at->c);
    if (follower->slot != ANY_ROW) return instruction_reads(at, follower->slot);
    for (int which = 0; which < OPERANDS; which++)
        if (role_reads(operand_role(at, which)) && may_hold_value(follower, operand_of(at, which)))
            return true;
    return false;
}

static bool overwrites(const Follower *follower, int32_t address) {
    const Instruction *at = &follower->program->code[address];
    if (at->op == OP_SET)
        return at->c == follower->column && owners_identify(follower->owners, at->b, address,
                                                            follower->assumed) == follower->owner;
    return instruction_writes(at, follower->slot) && !op_has(at->op, WRITES_ONLY_IF_IT_JUMPS);
}

static bool reads_column(const Follower *follower, const Instruction *at) {
    return role_reads_column(operand_role(at, OPERAND_C)) && at->c == follower->column;
}

static bool takes_owner(const Follower *follower, const Instruction *at) {
    Value owner = value_entity(owner_row(follower->owner), 0);
    for (int which = 0; which < OPERANDS; which++)
        if (role_reads(operand_role(at, which)) && operand_of(at, which) < 0 &&
            program_value(follower->program, operand_of(at, which)).bits == owner.bits)
            return true;
    return false;
}

static void follow_chooser(Follower *follower) {
    const GPtrArray *routines = follower->program->chooser_routines;
    for (guint i = 0; i < routines->len; i++)
        follow_routine(follower, *(const int32_t *)routines->pdata[i]);
}

static void follow_menu(Follower *follower, const Menu *menu) {
    const Program *program = follower->program;
    for (int32_t i = menu->first_offer; i < menu->first_offer + menu->offer_count; i++) {
        follower->is_read |= may_hold_value(follower, program->offers[i].guard.slot);
        follow_routine(follower, program->offer_notes[i].label);
    }
    if (menu->advice_count) follow_routine(follower, program->advisers);
    for (int32_t i = 0; i < menu->advice_count; i++) {
        const AdviceLine *line = &program->advice[menu->first_advice + i];
        follower->is_read |= follower->column >= 0 && (line->field_test.slot == follower->column ||
                                                       line->skill_column == follower->column);
        follow_routine(follower, line->condition);
        follow_routine(follower, line->skill);
        follow_routine(follower, line->text);
    }
}

static void follow_metrics(Follower *follower, bool at_the_end) {
    const Program *program = follower->program;
    for (int32_t i = 0; i < program->catalog->metric_count; i++)
        if (at_the_end || program->metrics[i].year != AT_THE_END)
            follow_routine(follower, program->metrics[i].routine);
}

static void follow_end(Follower *follower) {
    const Program *program = follower->program;
    follower->survives = true;
    follow_metrics(follower, true);
    follow_routine(follower, program->given);
    for (int32_t i = 0; i < program->goal_count; i++)
        follow_routine(follower, program->goals[i].routine);
}

/* Whether the value can outlast a draw. Only a story with no deck is sure to draw something. */
static bool passes_draw(Follower *follower) {
    const Deck *deck = &follower->program->deck;
    bool passes = !follower->program->runs_by_choices;
    for (int32_t i = 0; i < deck->size; i++) {
        int32_t card = deck->order[i];
        for (int clause = 0; clause < CARD_CLAUSES; clause++)
            follower->is_read |= may_hold_value(follower, deck->cards[card].slot[clause]);
        follow_routine(follower, deck->rules[card].condition);
        follow_routine(follower, deck->rules[card].weigh);
        passes |= passes_script(follower, card - 1);
    }
    return passes;
}

static void follow_triggers(Follower *follower) {
    const Program *program = follower->program;
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++) {
        if (at->op != OP_TRIGGER) continue;
        follow_routine(follower, program->scripts[at->a].condition);
        passes_script(follower, at->a);
    }
}

/* Follows whatever else the instruction runs, and adds to the exits. False if the value cannot
 * go on to its successors. */
static bool passes(Follower *follower, const Instruction *at, int32_t frame, unsigned *exits) {
    const Program *program = follower->program;
    switch (at->op) {
    case OP_CALL: {
        unsigned callee = follow(follower, at->c, at->a);
        *exits |= callee & BY_FINISHING;
        return callee & BY_LEAVING;
    }
    case OP_LEAVE: *exits |= BY_LEAVING; return at->a != frame;
    case OP_FINISH: *exits |= BY_FINISHING; return false;
    case OP_HOOK:
        follow_routine(follower, program->scripts[at->a].condition);
        return passes_script(follower, at->a) || program->scripts[at->a].condition != NO_ROUTINE;
    case OP_DRAW: return passes_draw(follower);
    case OP_DUE: follow_triggers(follower); break;
    case OP_MENU:
        follow_menu(follower, &program->menus[at->a]);
        follow_chooser(follower);
        break;
    case OP_ASK: follow_chooser(follower); break;
    case OP_TELL:
    case OP_COUNT_VARIANTS: follow_routine(follower, at->c); break;
    case OP_SAMPLE:
    case OP_CHOSEN:
        follow_metrics(follower, false);
        if (!program->catalog->clock) break;
        follow_routine(follower, program->clock.routine);
        break;
    case OP_MID_YEAR:
    case OP_END:
    case OP_FAULT:
    case OP_DEAD_END: follow_end(follower); break;
    default: break;
    }
    return true;
}

static unsigned follow_afresh(Follower *follower, int32_t entry, int32_t frame) {
    const Program *program = follower->program;
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(queue, entry);
    unsigned exits = 0;
    for (guint i = 0; i < queue->len && !follower->is_read; i++) {
        int32_t address = g_array_index(queue, int32_t, i);
        if (!g_hash_table_add(met, GINT_TO_POINTER(address))) continue;
        const Instruction *at = &program->code[address];
        follower->column_is_read |= reads_column(follower, at);
        follower->owner_is_held |= takes_owner(follower, at);
        follower->is_read |=
            reads(follower, at) || (follower->column_is_read && follower->owner_is_held);
        g_array_append_val(follower->passed, address);
        if (overwrites(follower, address)) {
            if (follower->first_write < 0) follower->first_write = address;
        } else if (passes(follower, at, frame, &exits)) {
            EACH_SUCCESSOR(program, address, next) {
                if (at->op != OP_CALL || next.to == address + 1) g_array_append_val(queue, next.to);
            }
        }
    }
    return exits;
}

/* `frame` is the FrameKind of the call that leads to the entry, or NO_FRAME. */
static unsigned follow(Follower *follower, int32_t entry, int32_t frame) {
    gpointer key = GINT_TO_POINTER(entry), known = NULL;
    if (g_hash_table_lookup_extended(follower->summaries, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    /* Code that calls itself is taken to come out by any exit. */
    g_hash_table_insert(follower->summaries, key, GUINT_TO_POINTER(BY_ANY_EXIT));
    follower->is_read |= ++follower->depth > DEEPEST_CALL;
    unsigned exits = follow_afresh(follower, entry, frame);
    follower->depth--;
    g_hash_table_insert(follower->summaries, key, GUINT_TO_POINTER(exits));
    return exits;
}

static bool is_read_anywhere(const Follower *follower) {
    const Program *program = follower->program;
    for (int32_t i = 0; i < program->code_size; i++)
        if (reads(follower, &program->code[i]) || reads_column(follower, &program->code[i]))
            return true;
    return false;
}

/* Sets where the value is kept. False if its owner cannot be told from any other. */
static bool locate(Follower *follower, const GivenStart *start) {
    const Program *program = follower->program;
    follower->slot = start->slot;
    if (start->has_variable_owner) {
        const Instruction *given = &program->code[start->address - 1];
        if (given->op != OP_SET) return false;
        follower->column = given->c;
        follower->owner =
            owners_identify(follower->owners, given->b, start->address - 1, follower->assumed);
        follower->owner_is_held = true;
        int32_t row = owner_row(follower->owner);
        follower->slot = row ? given->c + row : ANY_ROW;
        return follower->owner != UNKNOWN_OWNER;
    }
    follower->column = program_column_of(program, start->slot);
    follower->owner = (OwnerId)(start->slot - follower->column);
    return true;
}

static void report_if_overwritten(const Program *program, const Owners *owners,
                                  const GivenStart *start, Diagnostics *diagnostics) {
    g_autoptr(GHashTable) summaries = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) assumed = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) passed = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Follower follower = {.program = program,
                         .summaries = summaries,
                         .owners = owners,
                         .assumed = assumed,
                         .passed = passed,
                         .first_write = -1};
    if (!locate(&follower, start)) return;
    if (start->has_variable_owner && follower.owner == NO_OWNER) {
        diagnose_warning(diagnostics, start->entry->value.place,
                         "\"%s\" belongs to nobody when starting values are given, so every game "
                         "stops there with a fault",
                         start->entry->name.text);
        diagnose_hint(diagnostics,
                      "assign it in a script that runs once its owner is chosen, from a "
                      "param or constant, and set that");
        return;
    }
    for (int32_t address = program->entry; address < start->address; address++)
        follower.owner_is_held |= takes_owner(&follower, &program->code[address]);
    follow(&follower, start->address < 0 ? program->entry : start->address, NO_FRAME);
    /* A value that nothing reads but that can last is there to be tracked. */
    if (follower.is_read || follower.first_write < 0 ||
        (follower.survives && !is_read_anywhere(&follower)))
        return;
    for (guint i = 0; i < passed->len; i++)
        if (owners_upset_by(owners, g_array_index(passed, int32_t, i), assumed)) return;
    const CodePlace *site = &program->sites[follower.first_write];
    diagnose_warning(diagnostics, start->entry->value.place,
                     "\"%s\" is overwritten before it is read, on line %d of %s, so this setting "
                     "changes nothing",
                     start->entry->name.text, site->line, site->file);
    diagnose_hint(diagnostics, "have that line take its value from a param or constant, and set "
                               "that; or remove the line");
}

void report_overwritten(const Program *program, const GivenStart *starts,
                        Diagnostics *diagnostics) {
    int32_t opening_end = program->entry;
    for (const GivenStart *start = starts; start; start = start->next)
        opening_end = MAX(opening_end, start->address);
    g_autoptr(Owners) owners = NULL;
    for (const GivenStart *start = starts; start; start = start->next) {
        if (start->slot <= 0 && !start->has_variable_owner) continue;
        if (!owners) owners = owners_new(program, opening_end);
        report_if_overwritten(program, owners, start, diagnostics);
    }
}

GivenStart *given_starts(const Manifest *manifest, Arena *arena) {
    GivenStart *first = NULL, **last = &first;
    for (const Entry *entry = manifest->variables; entry; entry = entry->next) {
        *last = ARENA_NEW(arena, GivenStart);
        **last = (GivenStart){.entry = entry, .address = -1};
        last = &(*last)->next;
    }
    return first;
}

void note_given_start(Compiler *c, const Entry *entry) {
    /* Entries are lowered in order, less those that a reader took. */
    while (c->next_start && c->next_start->entry != entry) c->next_start = c->next_start->next;
    if (c->next_start) c->next_start->address = builder_here(c->builder);
}

/* Whether the field is the player's or a named thing's, so that its owner needs no code. */
static bool has_fixed_owner(const Compiler *c, const Expr *field) {
    if (!field->left) return true;
    const Definition *owner =
        field->left->kind == EXPR_NAME ? symbols_find(&c->symbols, field->left->name) : NULL;
    return owner &&
           (owner->kind == NAME_THING || g_str_equal(owner->name.key, OSL_NAMES.player_key));
}

void locate_given_starts(Compiler *c, GivenStart *starts) {
    for (GivenStart *start = starts; start; start = start->next) {
        const Entry *entry = start->entry;
        /* A reader that writes a value into the game's own code leaves the entry empty. */
        if (!entry->value.text) continue;
        /* A reader that takes a value for its own has it in place as the game begins. */
        const Variable *taken = ast_find_variable(c->ast, entry->name.text);
        if (start->address < 0 && !taken) continue;
        const Expr *target = start->address < 0 ? NULL : declare_target(c, entry);
        Name name = target ? target->name : taken->name;
        /* In OSL, a manifest's `variables` are often no more than declarations. */
        if (!compiler_in_option(c, entry->value.place) && !name_is_declared(name)) continue;
        if (!target || target->kind == EXPR_NAME)
            start->slot = symbols_find(&c->symbols, name)->slot;
        else if (has_fixed_owner(c, target))
            start->slot = field_fixed_slot(c, lower_owner(c, target), declare_field(c, name));
        else
            start->has_variable_owner = true;
    }
}
