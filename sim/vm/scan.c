/* Runs a Scan (model/program/scan.h) on a block of a list's members at a time. Each step is a short
 * loop over lanes that the C compiler turns into vector instructions. A mask's lane is all ones or
 * all zeros. */
#include "sim/vm/ops.h"

#include "sim/vm/entities.h"
#include "sim/vm/heap.h"

#include <string.h>

/* Lanes come in groups that fill the widest vectors. A loop that may leave early starts with a
 * small block, so that little is worked out in vain. */
enum { GROUP = 8, BLOCK = 16 * GROUP, FIRST_BLOCK_OF_A_SEARCH = 3 * GROUP };

typedef struct {
    _Alignas(CACHE_LINE) Value storage[SCAN_REGISTERS - SCAN_FIRST_STEP][BLOCK];
    Value faults[BLOCK]; /* the lanes that only the loop's own instructions can do */
    const Value *lanes[SCAN_REGISTERS];
    uint64_t scalars; /* a bit for each register that has only lane 0 */
    bool may_have_faults;
    size_t groups; /* that hold the block's members */
} Registers;

__extension__ static const Value EVERY_LANE[BLOCK] = {[0 ... BLOCK - 1] = {.bits = UINT64_MAX}};

/* A step never writes a register that it reads, which the compiler cannot see for itself. */
#define EACH_LANE(r, i)                                                                            \
    _Pragma("omp simd") for (size_t i = 0; i < (size_t)(uint8_t)(r)->groups * GROUP; i++)

/* Does the statement for each lane i, whose operands are `left` and `right`. */
#define EACH_PAIR(r, step, statement)                                                              \
    do {                                                                                           \
        const Value *lefts = (r)->lanes[(step)->left], *rights = (r)->lanes[(step)->right];        \
        const uint64_t one_left = lefts->bits, one_right = rights->bits;                           \
        if ((r)->scalars >> (step)->right & 1) EACH_LANE(r, i)                                     \
        ON_PAIR(lefts[i].bits, one_right, statement)                                               \
        else if ((r)->scalars >> (step)->left & 1) EACH_LANE(r, i)                                 \
            ON_PAIR(one_left, rights[i].bits, statement) else EACH_LANE(r, i)                      \
                ON_PAIR(lefts[i].bits, rights[i].bits, statement)                                  \
    } while (0)
#define ON_PAIR(left_bits, right_bits, statement)                                                  \
    {                                                                                              \
        const uint64_t left = (left_bits), right G_GNUC_UNUSED = (right_bits);                     \
        statement;                                                                                 \
    }

static ALWAYS_INLINE double number_of(uint64_t bits) { return (Value){.bits = bits}.number; }
static ALWAYS_INLINE uint64_t mask_of(bool holds) { return 0 - (uint64_t)holds; }

static ALWAYS_INLINE Value *faults_of(Registers *r) {
    if (!r->may_have_faults) memset(r->faults, 0, r->groups * GROUP * sizeof(Value));
    r->may_have_faults = true;
    return r->faults;
}

static ALWAYS_INLINE bool has_contents(uint64_t bits) {
    return (bits >> VALUE_TAG_SHIFT) - TAG_TEXT <= TAG_FIXED_LIST - TAG_TEXT;
}

static ALWAYS_INLINE void test(const Game *game, Registers *r, Value *out, const ScanStep *step) {
    const Value *when = r->lanes[step->when];
    uint64_t flip = mask_of(op_has(step->op, JUMPS_IF_FALSE));
#define TAKEN_IF(holds) EACH_PAIR(r, step, out[i].bits = when[i].bits & (mask_of(holds) ^ flip))
    switch (op_relation(step->op)) {
    case RELATION_TRUTH: TAKEN_IF(left << 1 != 0); break;
    case RELATION_LESS: TAKEN_IF(number_of(left) < number_of(right)); break;
    case RELATION_AT_MOST: TAKEN_IF(number_of(left) <= number_of(right)); break;
    case RELATION_SAME: TAKEN_IF(left == right); break;
    case RELATION_EQUAL: {
        TAKEN_IF((number_of(left) == number_of(right)) | (left == right));
        /* Two strings or lists may be equal with different bits, which is left to the loop. */
        Value *faults = faults_of(r);
        EACH_PAIR(r, step, faults[i].bits |= when[i].bits & mask_of(has_contents(left)));
        break;
    }
    default:
        for (size_t i = 0; i < r->groups * GROUP; i++) {
            int32_t row = entity_row(game, r->lanes[step->left][i]);
            out[i].bits =
                when[i].bits & mask_of(game->program->entities.row_kinds[row] != step->operand);
        }
    }
#undef TAKEN_IF
}

static ALWAYS_INLINE void read_fields(const Game *game, Registers *r, Value *out,
                                      const ScanStep *step) {
    const Value *owners = r->lanes[step->left], *column = game->slots + step->operand;
    const Value *identities = game->slots + game->program->entities.identities;
    uint64_t rows = (uint64_t)game->program->entities.row_count;
    if (step->op == OP_GET_FIELD) {
        /* A lane that does not come here may hold anything. Its row is then past the column, but
         * still within the game's block of memory, and what is read there is never used. */
        G_STATIC_ASSERT(HEAP_ROOM > 1 << ENTITY_ROW_BITS);
        for (const Value *end = out + r->groups * GROUP; out < end; out += GROUP, owners += GROUP)
#pragma GCC unroll 8
            for (size_t i = 0; i < GROUP; i++) out[i] = column[value_row(owners[i])];
        return;
    }
    for (size_t i = 0; i < r->groups * GROUP; i++) {
        uint64_t row = (uint64_t)value_row(owners[i]);
        out[i] = column[row < rows && identities[row].bits == owners[i].bits ? row : 0];
    }
    if (!step->may_fault) return;
    const Value *when = r->lanes[step->when];
    Value *faults = faults_of(r);
    EACH_LANE(r, i)
    faults[i].bits |= when[i].bits & mask_of(value_is_true(owners[i])) &
                      ~mask_of(value_is(owners[i], TAG_ENTITY));
}

static ALWAYS_INLINE void calculate(Registers *r, Value *out, const ScanStep *step) {
#define WORK_OUT(op)                                                                               \
    EACH_PAIR(r, step, out[i].number = arithmetic(op, number_of(left), number_of(right)))
    switch (step->op) {
    case OP_ADD: WORK_OUT(OP_ADD); break;
    case OP_SUBTRACT: WORK_OUT(OP_SUBTRACT); break;
    case OP_MULTIPLY: WORK_OUT(OP_MULTIPLY); break;
    case OP_DIVIDE: WORK_OUT(OP_DIVIDE); break;
    case OP_MIN: WORK_OUT(OP_MIN); break;
    case OP_MAX: WORK_OUT(OP_MAX); break;
    default: WORK_OUT(step->op);
    }
#undef WORK_OUT
    if (!step->may_fault) return;
    const Value *when = r->lanes[step->when];
    Value *faults = faults_of(r);
    EACH_LANE(r, i) faults[i].bits |= when[i].bits & mask_of(!(fabs(out[i].number) <= DBL_MAX));
}

static ALWAYS_INLINE void take_step(const Game *game, Registers *r, Value *out,
                                    const ScanStep *step) {
    const Value *left = r->lanes[step->left], *right = r->lanes[step->right];
    const Value *when = r->lanes[step->when];
    switch (step->kind) {
    case SCAN_SCALAR:
    case SCAN_LOAD: {
        uint64_t bits = game->slots[step->operand].bits;
        EACH_LANE(r, i) out[i].bits = bits;
        break;
    }
    case SCAN_COMPUTE:
        if (op_has(step->op, IS_ARITHMETIC))
            calculate(r, out, step);
        else
            read_fields(game, r, out, step);
        break;
    case SCAN_BRANCH: test(game, r, out, step); break;
    case SCAN_EXCEPT: EACH_LANE(r, i) out[i].bits = left[i].bits & ~right[i].bits; break;
    case SCAN_EITHER: EACH_LANE(r, i) out[i].bits = left[i].bits | right[i].bits; break;
    case SCAN_SELECT:
        EACH_LANE(r, i)
        out[i].bits = (left[i].bits & when[i].bits) | (right[i].bits & ~when[i].bits);
    }
}

/* The first lane of the mask, or `count` if it has none before that. */
static ALWAYS_INLINE size_t first_lane(const Value *mask, size_t count) {
    uint64_t first = count;
#pragma omp simd reduction(min : first)
    for (uint64_t i = 0; i < count; i++) first = MIN(first, i | ~mask[i].bits);
    return first;
}

/* A count or a sum, after the first `count` lanes. Sums are added in order, as the loop adds them.
 */
static ALWAYS_INLINE Value total_of(const Game *game, const Registers *r, const ScanResult *result,
                                    size_t count) {
    const Value *when = r->lanes[result->when], *values = r->lanes[result->value];
    Value total = game->slots[result->slot];
    if (result->kind == SCAN_SUM) {
        /* Adding -0 leaves any total as it is. */
        uint64_t nothing = value_number(-0.0).bits;
        for (size_t i = 0; i < count; i++)
            total.number += (Value){.bits = when[i].bits ? values[i].bits : nothing}.number;
        return total;
    }
    uint64_t lanes = 0;
#pragma omp simd reduction(+ : lanes)
    for (size_t i = 0; i < count; i++) lanes += when[i].bits & 1;
    /* Only for a whole number is adding them at once the same as adding each. */
    bool is_exact =
        total.number >= 0 && total.number < INT32_MAX && total.number == (int32_t)total.number;
    return value_number(is_exact ? total.number + (double)(int64_t)lanes : (double)NAN);
}

static ALWAYS_INLINE void append_lanes(Game *game, const Registers *r, const ScanResult *result,
                                       size_t count) {
    const Value *when = r->lanes[result->when], *values = r->lanes[result->value];
    Value *header = game->heap + list_offset(game->slots[result->slot]);
    /* Each is written, and kept only if it is wanted. The list has room for every member. */
    uint64_t length = (uint32_t)header->bits, before = length;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        header[length + 1] = values[i];
        length -= when[i].bits;
    }
    header->bits += length - before;
}

static ALWAYS_INLINE void keep_best(Game *game, Registers *r, const ScanResult *result,
                                    size_t count) {
    const Value *when = r->lanes[result->when], *values = r->lanes[result->value];
    double sign = result->kind == SCAN_HIGHEST ? 1 : -1;
    double record = sign * game->slots[result->slot].number, best = record;
#pragma omp simd reduction(max : best)
    for (size_t i = 0; i < count; i++) {
        double value = when[i].bits ? sign * values[i].number : record;
        best = MAX(best, value);
    }
    if (best <= record) return;
    Value *ties = r->faults;
    EACH_LANE(r, i) ties[i].bits = when[i].bits & mask_of(sign * values[i].number == best);
    size_t first = first_lane(ties, count);
    game->slots[result->slot] = values[first];
    game->slots[result->winner] = r->lanes[SCAN_MEMBER][first];
}

/* Returns how many of the members it has dealt with. */
WITH_VECTORS static size_t scan_block(Game *game, const Scan *scan, const Value *members,
                                      size_t count) {
    Registers registers, *r = &registers;
    r->groups = (count + GROUP - 1) / GROUP;
    r->may_have_faults = false;
    r->scalars = 0;
    /* Lanes past the last member get what follows it in the heap, and count for nothing. */
    r->lanes[SCAN_MEMBER] = members;
    r->lanes[SCAN_EVERY_LANE] = EVERY_LANE;
    for (int32_t i = 0; i < scan->step_count; i++) {
        const ScanStep *step = &scan->steps[i];
        if (step->kind == SCAN_SCALAR) {
            r->lanes[SCAN_FIRST_STEP + i] = &game->slots[step->operand];
            r->scalars |= UINT64_C(1) << (SCAN_FIRST_STEP + i);
            continue;
        }
        r->lanes[SCAN_FIRST_STEP + i] = r->storage[i];
        take_step(game, r, r->storage[i], step);
    }
    if (r->may_have_faults) count = first_lane(r->faults, count);
    if (scan->stops >= 0) count = first_lane(r->lanes[scan->stops], count);

    /* Totals come first, since nothing may have changed if one turns out to be no number. */
    Value totals[SCAN_MOST_RESULTS] = {0};
    for (int32_t i = 0; count && i < scan->result_count; i++) {
        const ScanResult *result = &scan->results[i];
        if (result->kind == SCAN_COUNT || result->kind == SCAN_SUM)
            totals[i] = total_of(game, r, result, count);
        if (!value_is_number(totals[i])) return 0;
        if (result->kind >= SCAN_HIGHEST && !value_is_number(game->slots[result->slot])) return 0;
    }
    for (int32_t i = 0; count && i < scan->result_count; i++) {
        const ScanResult *result = &scan->results[i];
        if (result->kind == SCAN_APPEND)
            append_lanes(game, r, result, count);
        else if (result->kind >= SCAN_HIGHEST)
            keep_best(game, r, result, count);
        else
            game->slots[result->slot] = totals[i];
    }
    return count;
}

void scan_run(Game *game, const Instruction *walk) {
    Value value = game->slots[walk->b];
    if ((int32_t)list_length(value) > game->state.steps_left) return;
    const Scan *scan = &game->program->scans[walk->d - 1];
    const Value *members = game->heap + list_offset(value) + 1;
    size_t length = list_length(value), done = 0;
    for (size_t block = scan->stops < 0 ? BLOCK : FIRST_BLOCK_OF_A_SEARCH; done < length;
         block = BLOCK) {
        size_t count = MIN(block, length - done);
        size_t passed = scan_block(game, scan, members + done, count);
        done += passed;
        if (passed < count) break;
    }
    if (done) game->slots[scan->member] = members[done - 1];
    game->slots[walk->a].bits = done;
    game->state.steps_left -= (int32_t)done;
}
