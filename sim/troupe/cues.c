#include "sim/troupe/cues.h"

enum { MOST_INSTRUCTIONS = 1 << 21, MOST_TURNS = 1 << 13 };

/* Adding no more than this cannot make a number too large. */
#define LARGEST_AMOUNT 1e9

typedef struct {
    CueBook *book;
    const Program *program;
    Row zero;
    bool fits;
} Writer;

static Value start_of(const Program *program, int32_t slot) {
    return program->start[program->constant_count + slot];
}

/* NaN for a variable. */
static double constant_at(const Program *program, int32_t slot) {
    return slot < 0 ? start_of(program, slot).number : (double)NAN;
}

static Row add_row(Writer *writer, Value constant) {
    guint row = (guint)writer->program->slot_count + writer->book->constants->len;
    constant = without_minus_zero(constant);
    g_array_append_val(writer->book->constants, constant);
    writer->fits &= row < MOST_ROWS;
    return (Row)(row * TROUPE_LANES);
}

static Row row_of(Writer *writer, int32_t slot) {
    Row *row = &writer->book->rows[slot];
    if (slot < 0 && !*row) *row = add_row(writer, start_of(writer->program, slot));
    return *row;
}

/* For an instruction that is played as it stands. */
static void give_rows(Writer *writer, const Instruction *at) {
    Op op = at->op;
    bool is_term = op == OP_SUM || op == OP_TERM, is_worked = op >= OP_ADD && op <= OP_EQUAL;
    if (op == OP_SUM || op == OP_TEST || op_is_branch(op)) row_of(writer, at->a);
    if (is_term || is_worked || op == OP_MOVE || (op_is_branch(op) && op > OP_UNLESS))
        row_of(writer, at->b);
    if (is_term || is_worked) row_of(writer, at->c);
    if (is_term) row_of(writer, at->d);
}

/* Whether the script or routine there only works things out, and only jumps forward. */
static bool only_works_out(const Program *program, int32_t address) {
    for (int32_t furthest = address; address != NO_ROUTINE; address++) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_FINISH || at->op == OP_RETURN) {
            if (address >= furthest) return true;
        } else if (at->op == OP_JUMP || op_is_branch(at->op)) {
            if (at->c <= address) return false;
            furthest = MAX(furthest, at->c);
        } else if (at->op > OP_TOTAL && at->op != OP_DIE) {
            return false;
        }
    }
    return true;
}

/* A die takes in the addition of something to it. */
static const Instruction *after_roll(const Instruction *at) {
    const Instruction *add = at + 1;
    bool joins = at->op == OP_DIE && add->op == OP_ADD && add->a == at->a &&
                 (add->b == at->a) != (add->c == at->a);
    return add + joins;
}

static CueKind plain_kind_of(const Program *program, const Instruction *at) {
    switch (at->op) {
    case OP_MOVE:
        return fabs(constant_at(program, at->b)) <= LARGEST_AMOUNT ? CUE_SHIFT : CUE_OTHER;
    case OP_ADD:
    case OP_SUBTRACT:
        return fabs(constant_at(program, at->c)) <= LARGEST_AMOUNT ? CUE_SHIFT : CUE_OTHER;
    case OP_EFFECT:
    case OP_DIE: return !at->b ? CUE_SHIFT : at->b <= UINT16_MAX ? CUE_ROLL : CUE_OTHER;
    case OP_IF_EQUAL:
    case OP_UNLESS_EQUAL: return isnan(constant_at(program, at->b)) ? CUE_OTHER : CUE_BRANCH;
    case OP_PICK: return at[1].op == OP_GUARD ? CUE_GUARD : CUE_PICK;
    case OP_TRIGGER: return CUE_TRIGGER;
    case OP_FINISH: return CUE_DONE;
    default:
        return op_is_branch(at->op) ? CUE_BRANCH : op_is_of_calendar(at->op) ? CUE_DONE : CUE_OTHER;
    }
}

static CueKind kind_of(const Program *program, const Instruction *at) {
    CueKind kind = plain_kind_of(program, at);
    bool is_contest = kind == CUE_ROLL && plain_kind_of(program, after_roll(at)) == CUE_ROLL &&
                      plain_kind_of(program, after_roll(after_roll(at))) == CUE_BRANCH;
    return is_contest ? CUE_CONTEST : kind;
}

static uint32_t cues_in(const Program *program, const Instruction *at) {
    if (at->op == OP_GUARD) return 2;
    if (at->op == OP_PICK)
        return 1 +
               ((uint32_t)program->menus[at->a].offer_count + CALLS_IN_A_CUE - 1) / CALLS_IN_A_CUE;
    return at->op != OP_OPTION && kind_of(program, at) != CUE_DONE;
}

/* Returns how many cues there are. A forward jump needs none of its own. */
static uint32_t lay_out_calls(CueBook *book) {
    const Program *program = book->program;
    uint32_t count = 0;
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        book->calls[address] = count << CALL_INDEX_SHIFT | kind_of(program, at);
        count += cues_in(program, at);
    }
    for (int32_t address = program->code_size; address-- > 0;) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_JUMP && at->c > address) book->calls[address] = book->calls[at->c];
    }
    return count;
}

static void write_shift(Writer *writer, const Instruction *at, Cue *cue) {
    const Program *program = writer->program;
    cue->to = row_of(writer, at->a);
    if (at->op == OP_ADD || at->op == OP_SUBTRACT) {
        cue->from = row_of(writer, at->b);
        cue->amount = constant_at(program, at->c) * (at->op == OP_ADD ? 1 : -1);
    } else {
        cue->from = at->op == OP_MOVE ? writer->zero : cue->to;
        cue->amount = at->op == OP_MOVE ? constant_at(program, at->b) : at->c;
    }
}

static void write_roll(Writer *writer, int32_t address, Cue *cue) {
    const Instruction *at = &writer->program->code[address], *add = at + 1;
    bool is_die = at->op == OP_DIE;
    cue->to = row_of(writer, at->a);
    cue->from = is_die ? writer->zero : cue->to;
    cue->sides = (uint16_t)at->b;
    cue->sign = (int16_t)(is_die ? 1 : at->d);
    cue->shift = at->c + is_die;
    if (after_roll(at) == add) return;
    cue->from = row_of(writer, add->b == at->a ? add->c : add->b);
    cue->next = writer->book->calls[address + 2];
}

static void write_branch(Writer *writer, const Instruction *at, Cue *cue) {
    static const uint32_t TAKEN_IF[] = {5, 4, 6, 2}; /* true, less, at most, equal */
    uint32_t test = (at->op - OP_IF) / 2U, opposite = (at->op - OP_IF) % 2U;
    cue->to = row_of(writer, at->a);
    cue->from = test ? row_of(writer, at->b) : writer->zero;
    cue->taken = writer->book->calls[at->c];
    cue->taken_if = opposite ? ~TAKEN_IF[test] : TAKEN_IF[test];
}

/* The guards come first, and lead to the pick. */
static void write_menu(Writer *writer, const Instruction *pick, uint32_t index) {
    const Program *program = writer->program;
    const CueBook *book = writer->book;
    const Instruction *at = pick + 1;
    for (; at->op == OP_GUARD; at++, index += 2) {
        CueKind next = at[1].op == OP_GUARD ? CUE_GUARD : CUE_PICK;
        book->cues[index] = (Cue){.from = row_of(writer, at->a),
                                  .next = (index + 2) << CALL_INDEX_SHIFT | next,
                                  .options = 1U << at->d};
        book->cues[index + 1] =
            (Cue){.low = start_of(program, at->b).bits, .span = start_of(program, at->c).bits};
    }
    uint32_t options = (uint32_t)program->menus[pick->a].offer_count;
    book->cues[index] =
        (Cue){.next = book->calls[pick->c], .item = pick->a, .options = (1U << options) - 1};
    for (uint32_t i = 0; i < options; i++)
        book->cues[index + 1 + i / CALLS_IN_A_CUE].calls[i % CALLS_IN_A_CUE] = book->calls[at[i].c];
}

static void write_cue(Writer *writer, int32_t address) {
    const Instruction *at = &writer->program->code[address];
    Call call = writer->book->calls[address];
    if (at->op == OP_GUARD || at->op == OP_OPTION || (at->op == OP_JUMP && at->c > address) ||
        call_kind(call) == CUE_DONE)
        return;
    Cue *cue = &writer->book->cues[call >> CALL_INDEX_SHIFT];
    cue->next = writer->book->calls[address + 1];
    switch (call_kind(call)) {
    case CUE_SHIFT: write_shift(writer, at, cue); break;
    case CUE_CONTEST:
    case CUE_ROLL: write_roll(writer, address, cue); break;
    case CUE_BRANCH: write_branch(writer, at, cue); break;
    case CUE_TRIGGER:
        cue->item = at->a;
        cue->from = row_of(writer, at->b);
        break;
    case CUE_OTHER:
        cue->item = address;
        give_rows(writer, at);
        break;
    default: write_menu(writer, at, call >> CALL_INDEX_SHIFT);
    }
}

/* Routines lie among the scripts, and would only use up rows. A jump back goes where play has been.
 */
static void write_cues(Writer *writer) {
    const Program *program = writer->program;
    g_autofree bool *reached = g_new0(bool, (gsize)program->code_size + 1);
    reached[program->entry] = true;
    for (int32_t i = 0; i < program->script_count; i++) reached[program->scripts[i].entry] = true;
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if (!reached[address]) continue;
        if (at->op == OP_JUMP || op_is_branch(at->op) || at->op == OP_PICK || at->op == OP_OPTION) {
            writer->fits &= at->c > address || reached[at->c];
            reached[at->c] = true;
        }
        reached[address + 1] |= at->op != OP_JUMP && at->op != OP_FINISH;
        write_cue(writer, address);
    }
}

static void write_chorus(Writer *writer, int32_t script) {
    const Program *program = writer->program;
    int32_t address = program->scripts[script].entry;
    if (program->scripts[script].condition != NO_ROUTINE || !only_works_out(program, address))
        return;
    for (int32_t furthest = address; address <= furthest; address++) {
        const Instruction *at = &program->code[address];
        int32_t right = at->op == OP_EQUAL ? at->c : at->b;
        if (op_is_equality(at->op) && (right >= 0 || !is_equal_by_bits(start_of(program, right))))
            return;
        give_rows(writer, at);
        if (at->op == OP_JUMP || op_is_branch(at->op)) furthest = MAX(furthest, at->c);
        if (at->op != OP_FINISH) furthest = MAX(furthest, address + 1);
    }
    writer->book->in_chorus[script] = true;
}

/* A script with one hook, or none, comes once a turn at most, unless a trigger or a second draw
 * brings it. The start hook runs in the first turn. */
static void write_roles(Writer *writer) {
    const Program *program = writer->program;
    CueBook *book = writer->book;
    g_autofree int32_t *ways = g_new0(int32_t, (gsize)program->script_count + 1);
    int32_t draws = 0;
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++) {
        draws += at->op == OP_DRAW;
        if (at->op == OP_TRIGGER) ways[at->a] = 2;
        if (at->op == OP_HOOK && !ways[at->a]++) write_chorus(writer, at->a);
    }
    for (int32_t i = 0; i < program->deck.size; i++) {
        int32_t card = program->deck.order[i], cooldown = program->deck.rules[card].cooldown;
        ways[card - 1] += cooldown ? 1 : draws;
        book->roles[card - 1].comes_once = cooldown == NEVER;
        if (cooldown != NEVER && book->cooldown == NEVER) book->cooldown = cooldown;
        writer->fits &= (cooldown == NEVER || cooldown == book->cooldown) &&
                        only_works_out(program, program->deck.rules[card].weigh);
    }
    for (int32_t i = 0; i < program->script_count; i++) {
        const ScriptCode *script = &program->scripts[i];
        Role *role = &book->roles[i];
        role->name_hash = script->name_hash;
        role->first = book->calls[script->entry];
        role->clears_letters = script->clears_letters;
        role->has_condition = script->condition != NO_ROUTINE;
        role->may_run_again = ways[i] > 1;
        writer->fits &= only_works_out(program, script->condition);
    }
}

/* Whether all lanes pass the same calendar instructions, whatever comes between those. */
static bool calendar_keeps_step(const Program *program) {
    int32_t furthest = 0;
    for (int32_t address = program->entry; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_JUMP && at->c <= address) return op_is_of_calendar(at[-1].op);
        if (op_is_of_calendar(at->op) && furthest > address) return false;
        if (at->op == OP_JUMP || op_is_branch(at->op)) furthest = MAX(furthest, at->c);
    }
    return false;
}

static bool may_suit(const Program *program) {
    const Calendar *calendar = &program->calendar;
    bool suits = program->engine == ENGINE_FAST && !program->runs_by_choices && !program->woven &&
                 !program->ways && !program->deck.watched_count && !program->catalog->gauge_count &&
                 program->slot_count < MOST_ROWS && program->code_size <= MOST_INSTRUCTIONS &&
                 calendar->longest * calendar->turns_each <= MOST_TURNS &&
                 calendar_keeps_step(program);
    for (guint i = 0; suits && i < program->catalog->tracked->len; i++) {
        Probe probe = program->tracked[i];
        suits =
            probe.routine == NO_ROUTINE ? probe.slot >= 0 : only_works_out(program, probe.routine);
    }
    return suits;
}

bool cue_book_write(CueBook *book, const Program *program) {
    *book = (CueBook){.program = program, .cooldown = NEVER};
    if (!may_suit(program)) return false;
    book->rows = g_new0(Row, (gsize)program->constant_count + (gsize)program->slot_count) +
                 program->constant_count;
    book->constants = g_array_new(FALSE, FALSE, sizeof(Value));
    book->calls = g_new0(Call, (gsize)program->code_size + 2);
    book->in_chorus = g_new0(bool, (gsize)program->script_count + 1);
    book->roles = g_new0(Role, (gsize)program->script_count + 1);
    book->cues = g_new0(Cue, lay_out_calls(book) + 1);
    Writer writer = {book, program, .fits = true};
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        book->rows[slot] = (Row)(slot * TROUPE_LANES);
    writer.zero = add_row(&writer, value_number(0));
    write_cues(&writer);
    write_roles(&writer);
    cue_book_add_cards(book);
    return writer.fits;
}

void cue_book_clear(CueBook *book) {
    if (!book->rows) return;
    g_free(book->rows - book->program->constant_count);
    g_array_unref(book->constants);
    g_free(book->calls);
    g_aligned_free(book->cards);
    g_free(book->in_chorus);
    g_free(book->roles);
    g_free(book->cues);
}
