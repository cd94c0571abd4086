/* Memoization of expressions that walk lists, such as a named list or `Any(People, it.age > 60)`,
 * and the tracking of what the deck's cards read.
 *
 * The compiler brackets each such expression with RECALL and REMEMBER. Those that only read the
 * game get a memo, and equal code shares one, wherever it was written. Each memo has a bit that
 * says it is up to date, and any basic block that writes something it reads starts by clearing that
 * bit. */
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"

#include <string.h>

enum {
    FIRST_MEMO = (DECK_MEMO_WORD + 1) * MEMOS_IN_A_WORD,
    MOST_MEMOS = MEMO_WORDS * MEMOS_IN_A_WORD,
    NO_MEMO = -1,
    LONGEST_EXPRESSION = 2000,
    ROWS = -1, /* as an input: which entities there are */
};

struct Memos {
    GHashTable *readers;  /* a MemoSet by slot, or by a column's first slot */
    MemoSet row_readers;  /* those that a new or removed entity could change */
    bool *is_referred;    /* by slot */
    uint32_t deck_inputs; /* how many have been dealt into groups */
    GArray *forgotten;    /* of MemoSet */
};

/* One expression, which may stand in many places. */
typedef struct {
    int32_t first_use; /* the address of a RECALL */
    int32_t uses;
    int32_t memo;
} Expression;

static int32_t cell_of(const Program *program, int32_t slot) {
    int32_t column = program_column_of(program, slot);
    return column < 0 ? slot : column;
}

/* Letters, the subject, and whatever is passed by reference change with no instruction naming them.
 */
static bool changes_unseen(const Memos *memos, const Program *program, int32_t slot) {
    return memos->is_referred[slot] || slot == SLOT_SUBJECT ||
           (slot >= program->first_letter && slot < program->first_letter + program->letter_count);
}

static int32_t position_in(const GArray *slots, int32_t slot) {
    for (guint i = 0; i < slots->len; i++)
        if (g_array_index(slots, int32_t, i) == slot) return (int32_t)i;
    return -1;
}

/* Lists the scratch that the expression writes. False if it does anything else, or if the only
 * loops in it belong to expressions within it, which have memos of their own. */
static bool list_own_scratch(const Program *program, int32_t recall, GArray *own) {
    int32_t end = program->code[recall].c, inner_end = 0;
    bool has_loop = false;
    for (int32_t address = recall + 1; address < end; address++) {
        const Instruction *at = &program->code[address];
        if (!op_has(at->op, IS_PURE) || op_relation(at->op) == RELATION_TYPED) return false;
        if (op_jumps(at->op) && (at->c <= recall || at->c >= end)) return false;
        if (at->op == OP_RECALL) inner_end = MAX(inner_end, at->c);
        has_loop |= at->op == OP_NEXT && address >= inner_end;
        for (int which = 0; which < OPERANDS; which++) {
            int32_t slot = operand_of(at, which);
            if (!role_writes(operand_role(at, which))) continue;
            if (slot < 0 || !program->is_scratch[slot]) return false;
            if (position_in(own, slot) < 0) g_array_append_val(own, slot);
        }
    }
    return has_loop;
}

/* The expression's code, with its own scratch and addresses counted from 0. NULL if it cannot have
 * a memo, as when it reads the member of a loop around it. */
static GBytes *canonical_form(const Memos *memos, const Program *program, int32_t recall) {
    int32_t end = program->code[recall].c;
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(int32_t));
    if (end - recall > LONGEST_EXPRESSION || !list_own_scratch(program, recall, own)) return NULL;
    g_autoptr(GArray) form = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (const Instruction *at = &program->code[recall + 1]; at < &program->code[end]; at++) {
        int32_t words[1 + OPERANDS] = {at->op};
        for (int which = 0; which < OPERANDS; which++) {
            Role role = operand_role(at, which);
            int32_t operand = role == ROLE__ ? 0 : operand_of(at, which);
            if (role == ROLE_TO) operand -= recall;
            if ((role_reads(role) || role_writes(role)) && operand >= 0) {
                if (changes_unseen(memos, program, operand)) return NULL;
                if (program->is_scratch[operand] && position_in(own, operand) < 0) return NULL;
                if (program->is_scratch[operand])
                    operand = program->slot_count + position_in(own, operand);
            }
            words[1 + which] = operand;
        }
        g_array_append_vals(form, words, G_N_ELEMENTS(words));
    }
    return g_bytes_new(form->data, form->len * sizeof(int32_t));
}

static void add_memo(MemoSet *set, int32_t memo) {
    set->words[memo / MEMOS_IN_A_WORD] |= 1U << memo % MEMOS_IN_A_WORD;
}

static MemoSet *readers_of(Memos *memos, const Program *program, int32_t slot) {
    gpointer cell = GINT_TO_POINTER(cell_of(program, slot));
    if (!g_hash_table_contains(memos->readers, cell))
        g_hash_table_insert(memos->readers, cell, g_new0(MemoSet, 1));
    return g_hash_table_lookup(memos->readers, cell);
}

/* Lists the variables and columns that the instruction reads, and ROWS if it looks at entities. */
static int list_inputs(const Program *program, const Instruction *at,
                       int32_t inputs[OPERANDS + 1]) {
    int count = 0;
    if (op_has(at->op, READS_ROWS)) inputs[count++] = ROWS;
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        int32_t slot = operand_of(at, which);
        if ((role_reads(role) || role_reads_column(role)) && slot >= 0 &&
            !program->is_scratch[slot])
            inputs[count++] = slot;
    }
    return count;
}

static void note_inputs(Memos *memos, const Program *program, const Expression *expression) {
    const Instruction *recall = &program->code[expression->first_use];
    for (const Instruction *at = recall + 1; at < &program->code[recall->c]; at++) {
        int32_t inputs[OPERANDS + 1];
        for (int left = list_inputs(program, at, inputs); left-- > 0;)
            add_memo(inputs[left] == ROWS ? &memos->row_readers
                                          : readers_of(memos, program, inputs[left]),
                     expression->memo);
    }
}

static gint by_falling_use(gconstpointer left, gconstpointer right) {
    return (*(Expression *const *)right)->uses - (*(Expression *const *)left)->uses;
}

/* Gives the expression that starts at each address, or NULL, and lists each once in `distinct`. */
static Expression **find_expressions(const Memos *memos, const Program *program,
                                     GPtrArray *distinct) {
    g_autoptr(GHashTable) forms =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Expression **starting = g_new0(Expression *, (gsize)program->code_size);
    for (int32_t address = 0; address < program->code_size; address++) {
        if (program->code[address].op != OP_RECALL) continue;
        GBytes *form = canonical_form(memos, program, address);
        if (!form) continue;
        Expression *expression = g_hash_table_lookup(forms, form);
        if (!expression) {
            expression = g_memdup2(&(Expression){address, 0, NO_MEMO}, sizeof(Expression));
            g_ptr_array_add(distinct, expression);
        }
        g_hash_table_insert(forms, form, expression);
        expression->uses++;
        starting[address] = expression;
    }
    return starting;
}

/* Past the last instruction of a routine that only reads what FORGET can follow; otherwise -1. No
 * routine at all ends at 0. */
static int32_t end_of_pure_routine(const Memos *memos, const Program *program, int32_t start) {
    int32_t end = start;
    for (int32_t furthest = start; start != NO_ROUTINE && end <= furthest; end++) {
        const Instruction *at = &program->code[end];
        if (!op_has(at->op, IS_PURE) && at->op != OP_RETURN) return -1;
        for (int which = 0; which < OPERANDS; which++) {
            Role role = operand_role(at, which);
            int32_t slot = operand_of(at, which);
            if (slot < 0 || !(role_reads(role) || role_writes(role))) continue;
            if ((role_writes(role) && !program->is_scratch[slot]) ||
                changes_unseen(memos, program, slot))
                return -1;
        }
        EACH_SUCCESSOR(program, end, next) furthest = MAX(furthest, next.to);
    }
    return MAX(end, 0);
}

/* Notes that the card reads that slot, or the entities if the slot is ROWS. */
static void add_card_input(Memos *memos, const Program *program, int32_t slot,
                           CardBlock *card_block, CardSet card) {
    MemoSet *readers = slot == ROWS ? &memos->row_readers : readers_of(memos, program, slot);
    if (!readers->words[DECK_MEMO_WORD])
        readers->words[DECK_MEMO_WORD] = 1U << memos->deck_inputs++ % DECK_INPUTS;
    int input = __builtin_ctz(readers->words[DECK_MEMO_WORD]);
    for (int subset = 0; subset < 1 << INPUTS_AT_ONCE; subset++)
        if (subset >> input % INPUTS_AT_ONCE & 1)
            card_block->readers[input / INPUTS_AT_ONCE][subset] |= card;
}

static bool is_filtered(const CardBlock *card_block, int32_t slot) {
    if (slot == SLOT_SEASON || card_block->clause_group_count) return true;
    for (int32_t i = 0; i < card_block->slot_filter_count; i++)
        if (card_block->slot_filters[i].slot == slot) return true;
    return false;
}

/* False if the card's answer could change with no FORGET to say so. */
static bool follow_card(Memos *memos, const Program *program, int32_t card, CardBlock *card_block,
                        CardSet bit) {
    const Card *clauses = &program->deck.cards[card];
    int32_t start = program->deck.rules[card].condition;
    int32_t end = end_of_pure_routine(memos, program, start);
    if (end < 0) return false;
    for (int i = 0; i < CARD_CLAUSES; i++) {
        int32_t slot = clauses->slot[i];
        if (clauses->span[i] == UINT64_MAX || slot < 0 || is_filtered(card_block, slot)) continue;
        if (changes_unseen(memos, program, slot)) return false;
        add_card_input(memos, program, slot, card_block, bit);
    }
    for (int32_t address = MAX(start, 0); address < end; address++) {
        int32_t inputs[OPERANDS + 1];
        for (int left = list_inputs(program, &program->code[address], inputs); left-- > 0;)
            add_card_input(memos, program, inputs[left], card_block, bit);
    }
    return true;
}

static void follow_cards(Memos *memos, const Program *program) {
    const Deck *deck = &program->deck;
    for (int32_t i = 0; i < deck->size; i++) {
        CardBlock *card_block = &deck->card_blocks[i / CARDS_IN_A_CARD_BLOCK];
        CardSet bit = card_set_of(i % CARDS_IN_A_CARD_BLOCK);
        if (follow_card(memos, program, deck->order[i], card_block, bit))
            card_block->followed |= bit;
    }
}

Memos *memos_choose(Program *program) {
    Memos *memos = g_new0(Memos, 1);
    memos->readers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    memos->is_referred = g_new0(bool, (gsize)program->slot_count);
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++)
        if (operand_role(at, OPERAND_B) == ROLE_REF) memos->is_referred[at->b] = true;
    g_autoptr(GPtrArray) distinct = g_ptr_array_new_with_free_func(g_free);
    g_autofree Expression **starting = find_expressions(memos, program, distinct);
    g_ptr_array_sort(distinct, by_falling_use);
    int32_t count = (int32_t)MIN(distinct->len, MOST_MEMOS - FIRST_MEMO);
    for (int32_t i = 0; i < count; i++) {
        ((Expression *)distinct->pdata[i])->memo = FIRST_MEMO + i;
        note_inputs(memos, program, distinct->pdata[i]);
    }
    follow_cards(memos, program);
    Rewrite rewrite = rewrite_begin(program);
    for (int32_t address = 0; address < program->code_size; address++) {
        Instruction *recall = &program->code[address];
        if (recall->op != OP_RECALL) continue;
        Instruction *remember = &program->code[recall->c - 1];
        g_assert(remember->op == OP_REMEMBER);
        recall->b = remember->b = starting[address] ? starting[address]->memo : NO_MEMO;
        rewrite.dropped[address] = rewrite.dropped[recall->c - 1] = recall->b == NO_MEMO;
    }
    rewrite_finish(&rewrite);
    program->first_memo_slot =
        rewrite_add_slots(program, count * MEMO_SLOTS) - FIRST_MEMO * MEMO_SLOTS;
    return memos;
}

static void add_all(MemoSet *set, const MemoSet *more) {
    for (int word = 0; more && word < MEMO_WORDS; word++) set->words[word] |= more->words[word];
}

static void add_readers(const Memos *memos, const Program *program, MemoSet *set, int32_t slot) {
    add_all(set, g_hash_table_lookup(memos->readers, GINT_TO_POINTER(cell_of(program, slot))));
}

static void add_outdated(const Memos *memos, const Program *program, MemoSet *set,
                         const Instruction *at) {
    for (int which = 0; which < OPERANDS; which++) {
        Role role = operand_role(at, which);
        if (role_writes(role) || role_writes_column(role))
            add_readers(memos, program, set, operand_of(at, which));
    }
    if (op_has(at->op, CHANGES_ROWS)) {
        add_all(set, &memos->row_readers);
        for (int32_t i = 0; i < program->entities.kind_count; i++)
            add_readers(memos, program, set, program->entities.kinds[i].list);
    }
    if (at->op != OP_WALK || !at->d) return;
    const Scan *scan = &program->scans[at->d - 1];
    add_readers(memos, program, set, scan->member);
    for (const ScanResult *result = scan->results; result < scan->results + scan->result_count;
         result++) {
        add_readers(memos, program, set, result->slot);
        if (result->kind >= SCAN_HIGHEST) add_readers(memos, program, set, result->winner);
    }
}

static bool is_empty(const MemoSet *set) { return !memcmp(set, &(MemoSet){{0}}, sizeof *set); }

static void insert_forget(const Memos *memos, Rewrite *rewrite, int32_t address,
                          const MemoSet *set) {
    if (is_empty(set)) return;
    Instruction forget = {.op = OP_FORGET, .a = (int32_t)memos->forgotten->len};
    g_array_append_val(memos->forgotten, *set);
    rewrite_insert(rewrite, address, forget, 0);
}

/* These go after the TURN, since a game may pause just before one and have routines worked out. */
static void insert_calendar_forgets(const Memos *memos, Rewrite *rewrite, int32_t address) {
    Program *program = rewrite->program;
    MemoSet each_turn = {0}, each_year = {0};
    add_readers(memos, program, &each_turn, SLOT_TURN);
    add_readers(memos, program, &each_turn, SLOT_SEASON);
    add_readers(memos, program, &each_year, SLOT_YEAR);
    insert_forget(memos, rewrite, address, &each_turn);
    if (is_empty(&each_year)) return;
    int32_t first_season = rewrite_constant(program, program->calendar.season_names[0]);
    Instruction in_mid_year = {.op = OP_UNLESS_SAME, .a = SLOT_SEASON, .b = first_season};
    rewrite_insert(rewrite, address, in_mid_year, 1);
    insert_forget(memos, rewrite, address, &each_year);
}

/* Clearing comes before the write and not after it, since a fault may end the game between the two,
 * and its last values are still read. A block ends wherever a memo could be worked out again. */
void memos_invalidate(Memos *memos, Program *program) {
    Rewrite rewrite = rewrite_begin(program);
    memos->forgotten = g_array_new(FALSE, FALSE, sizeof(MemoSet));
    bool any = g_hash_table_size(memos->readers) || !is_empty(&memos->row_readers);
    for (int32_t start = 0, end = 0; any && start < program->code_size; start = end) {
        MemoSet outdated = {0};
        const Instruction *at;
        do add_outdated(memos, program, &outdated, at = &program->code[end++]);
        while (end < program->code_size && !rewrite.arrivals[end] && !op_jumps(at->op) &&
               !op_has(at->op, NEVER_GOES_ON | RUNS_ROUTINES | RESUMES));
        if (start && program->code[start - 1].op == OP_TURN)
            insert_calendar_forgets(memos, &rewrite, start);
        insert_forget(memos, &rewrite, start, &outdated);
    }
    rewrite_finish(&rewrite);
    program->forgotten = program_keep(program, memos->forgotten);
    g_array_unref(memos->forgotten);
    g_hash_table_unref(memos->readers);
    g_free(memos->is_referred);
    g_free(memos);
}
