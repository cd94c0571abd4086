/* Marks a rare payout with a hash of its backward slice: the instructions that give its amount, the
 * tests on the way to it from lines that surely ran, and all that feeds those. Addresses and slot
 * numbers are left out, so an edit elsewhere leaves the mark alone. */
#include "scenes/check/proof/payout_odds.h"

#include "model/program/control_flow.h"

/* A larger slice is given up. It takes in so much of the game that most edits would change it, and
 * the limit bounds both the time and the stack. */
enum { LARGEST_SLICE = 600 };

typedef struct {
    const LineFacts *facts;
    GHashTable *hashed, *walked; /* of instructions */
    int32_t skipped;             /* a variable whose assignments are not followed, or NO_CELL */
    int32_t steps;
    uint64_t mark;
} Slice;

static void stir(Slice *slice, uint64_t word) {
    slice->mark = (slice->mark ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    slice->mark ^= slice->mark >> 29;
}

static void stir_real(Slice *slice, double real) { stir(slice, value_number(real).bits); }

static bool is_new(Slice *slice, GHashTable *met, int32_t address) {
    return slice->steps <= LARGEST_SLICE &&
           g_hash_table_add(met, (gpointer)&slice->facts->program->code[address]) &&
           ++slice->steps <= LARGEST_SLICE;
}

static void add_instruction(Slice *slice, int32_t address);
static double add_way_to(Slice *slice, int32_t address);

static void add_variable(Slice *slice, int32_t variable) {
    if (variable == slice->skipped) return;
    stir(slice, program_value(slice->facts->program, variable).bits);
    EACH_LINKED(&slice->facts->writers, variable, at) {
        if (slice->steps > LARGEST_SLICE) return;
        if (g_hash_table_contains(slice->hashed, &slice->facts->program->code[at])) continue;
        add_instruction(slice, at);
        stir_real(slice, add_way_to(slice, at));
    }
}

static void add_operand(Slice *slice, int32_t slot, int32_t address) {
    const LineFacts *facts = slice->facts;
    if (slot < 0) {
        stir(slice, program_value(facts->program, slot).bits);
    } else if (fixpoint_life(facts->fixpoint, slot) != SLOT_SCRATCH) {
        add_variable(slice, variable_of(facts->program, slot));
    } else {
        g_autoptr(GArray) definitions = reaching_definitions(facts, slot, address);
        for (guint i = 0; i < definitions->len; i++) {
            int32_t at = g_array_index(definitions, int32_t, i);
            add_instruction(slice, at);
            /* With several, the tests that choose among them decide the value. */
            if (definitions->len > 1) add_way_to(slice, at);
        }
    }
}

static void add_instruction(Slice *slice, int32_t address) {
    if (!is_new(slice, slice->hashed, address)) return;
    const Instruction *at = &slice->facts->program->code[address];
    /* Which of these copies a value depends on what the compiler knows of its type. */
    bool copies_right =
        at->op == OP_OPERATE && (at->d == OPERATOR_ADOPT || at->d == OPERATOR_REPLACE);
    if (copies_right || at->op == OP_MOVE || (at->op == OP_OPERATE && at->d == OPERATOR_PLAIN)) {
        add_operand(slice, copies_right ? at->c : at->b, address);
        return;
    }
    const int32_t operands[OPERANDS] = {at->a, at->b, at->c, at->d};
    bool rolls = op_has(at->op, ROLLS);
    stir(slice, at->op);
    for (int i = 0; i < OPERANDS; i++) {
        Role role = OP_FACTS[at->op].roles[i];
        if (role == ROLE_NUM) stir(slice, (uint64_t)operands[i]);
        if (role == ROLE_COL_IN || role == ROLE_COL_IO)
            add_variable(slice, variable_of(slice->facts->program, operands[i]));
        /* What a roll both reads and writes is the state of the dice, which sets no odds. */
        if (role == ROLE_IN || (role == ROLE_IO && !rolls))
            add_operand(slice, operands[i], address);
    }
}

static void add_routine(Slice *slice, int32_t routine) {
    if (routine == NO_ROUTINE) return;
    int32_t end = cfg_routine_end(&slice->facts->fixpoint->cfg, routine);
    for (int32_t at = routine; at < end; at++) add_instruction(slice, at);
}

/* The chances that a script which never ran had of beginning. The deck's count as one a game. */
static double add_way_into(Slice *slice, int32_t script) {
    const LineFacts *facts = slice->facts;
    const Program *program = facts->program;
    double chances = 0;
    add_routine(slice, program->scripts[script].condition);
    EACH_LINKED(&facts->askers, script, at) chances += add_way_to(slice, at);
    if (!cfg_in_deck(&facts->fixpoint->cfg, script)) return chances;
    const Deck *deck = &program->deck;
    double all = 0;
    for (int32_t i = 0; i < deck->size; i++) all += deck->rules[deck->order[i]].weight;
    stir_real(slice, deck->rules[script + 1].weight / all);
    stir(slice, (uint64_t)program->calendar.shortest);
    stir(slice, (uint64_t)program->calendar.longest * (uint64_t)program->calendar.turns_each);
    add_routine(slice, deck->rules[script + 1].weigh);
    return chances + 1;
}

static void add_player(Slice *slice) {
    stir(slice, g_str_hash(slice->facts->chooser));
    stir(slice, g_str_hash(slice->facts->program->catalog->chooser_digest));
}

/* A response that was never chosen waits on its guard and on the player. */
static void add_choice(Slice *slice, int32_t address, int32_t target) {
    const Program *program = slice->facts->program;
    const Menu *menu = &program->menus[program->code[address].a];
    add_player(slice);
    stir(slice, (uint64_t)menu->offer_count);
    for (int32_t i = 0; i < menu->offer_count; i++) {
        const Offer *offer = &program->offers[menu->first_offer + i];
        if (offer->target != target) continue;
        stir(slice, (uint64_t)i);
        stir(slice, offer->guard.low);
        stir(slice, offer->guard.span);
        add_operand(slice, offer->guard.slot, address);
    }
}

/* Adds the tests between an address and the lines before it that surely ran. Returns how often in a
 * game those ran. */
static double add_way_to(Slice *slice, int32_t address) {
    const LineFacts *facts = slice->facts;
    const Program *program = facts->program;
    if (facts->times[address]) return (double)facts->times[address] / facts->games;
    if (!is_new(slice, slice->walked, address)) return 0;
    double chances = 0;
    bool is_entered = graph_first(&facts->before, address) < 0;
    for (int32_t i = 0; is_entered && i < program->script_count; i++)
        if (program->scripts[i].entry == address) chances += add_way_into(slice, i);
    EACH_LINKED(&facts->before, address, at) {
        if (!facts->fixpoint->reached[at]) continue;
        Effect effect = cfg_effect(&facts->fixpoint->cfg, at);
        if (program->code[at].op == OP_MENU) {
            add_choice(slice, at, address);
        } else if (program->code[at].op == OP_GATHER) {
            add_player(slice);
        } else if (effect.jumps && effect.goes_on && program->code[at].op != OP_CALL) {
            stir(slice, address == at + 1);
            add_instruction(slice, at);
        }
        chances += add_way_to(slice, at);
    }
    return chances;
}

static Slice slice_begin(const LineFacts *facts, int32_t skipped) {
    return (Slice){facts, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), skipped, 0,
                   1};
}

static void slice_end(Slice *slice, double chances, PayoutLine *line) {
    bool is_known = slice->steps <= LARGEST_SLICE && chances > 0;
    line->mark = is_known ? slice->mark : UNLIKE_ANY;
    line->chances = chances;
    g_hash_table_unref(slice->hashed);
    g_hash_table_unref(slice->walked);
}

void payout_odds_of_line(const LineFacts *facts, int32_t address, int32_t variable,
                         PayoutLine *line) {
    /* What the variable held before is no part of the amount, but it may set the odds. */
    Slice slice = slice_begin(facts, variable);
    add_instruction(&slice, address);
    slice.skipped = NO_CELL;
    slice_end(&slice, add_way_to(&slice, address), line);
}

void payout_odds_of_routine(const LineFacts *facts, int32_t routine, PayoutLine *line) {
    Slice slice = slice_begin(facts, NO_CELL);
    add_routine(&slice, routine);
    slice_end(&slice, 1, line);
}
