/* Runs a Scan (model/scan.h) on a block of a list's members at a time. Each step is a short loop
 * over lanes that the C compiler turns into vector instructions. A mask's lane is all ones or all
 * zeros. */
#include "sim/scan.h"

#include "sim/entities.h"
#include "sim/heap.h"
#include "sim/ops.h"

#include <string.h>

/* Lanes come in groups that fill the widest vectors. A loop that may leave early starts with a
 * small block, so that little is worked out in vain. */
enum { GROUP = 8, BLOCK = 16 * GROUP, FIRST_BLOCK_OF_A_SEARCH = 3 * GROUP };

typedef struct {
    _Alignas(CACHE_LINE) Value lanes[SCAN_REGISTERS][BLOCK];
    Value faults[BLOCK]; /* the lanes that only the loop's own instructions can do */
    bool may_have_faults;
    size_t width; /* the lanes in use: the block's members, made up to whole groups */
} Registers;

/* Registers never overlap, which the compiler cannot see for itself. */
#define EACH_LANE(registers, i)                                                                    \
    for (size_t group_ = 0, end_ = (registers)->width; group_ < end_; group_ += GROUP)             \
    _Pragma("omp simd") for (size_t i = group_; i < group_ + GROUP; i++)

static ALWAYS_INLINE uint64_t mask_of(bool holds) { return 0 - (uint64_t)holds; }

static ALWAYS_INLINE Value *faults_of(Registers *r) {
    if (!r->may_have_faults) EACH_LANE(r, i) r->faults[i].bits = 0;
    r->may_have_faults = true;
    return r->faults;
}

/* Two strings or lists may be equal with different bits, which is left to the loop itself. */
static ALWAYS_INLINE void test_equal(Registers *r, Value *out, const ScanStep *step) {
    const Value *left = r->lanes[step->left], *right = r->lanes[step->right];
    const Value *when = r->lanes[step->when];
    Value *faults = faults_of(r);
    EACH_LANE(r, i) {
        uint64_t tag = left[i].bits >> VALUE_TAG_SHIFT;
        out[i].bits =
            mask_of((left[i].number == right[i].number) | (left[i].bits == right[i].bits));
        faults[i].bits |=
            when[i].bits & ~out[i].bits & mask_of((tag >= TAG_TEXT) & (tag <= TAG_FIXED_LIST));
    }
}

static ALWAYS_INLINE void test(const Game *game, Registers *r, Value *out, const ScanStep *step) {
    const Value *left = r->lanes[step->left], *right = r->lanes[step->right];
    const Value *when = r->lanes[step->when];
    bool jumps_if_false = op_has(step->op, JUMPS_IF_FALSE);
    uint64_t flip = mask_of(jumps_if_false);
#define TAKEN_IF(holds) EACH_LANE(r, i) out[i].bits = when[i].bits & (mask_of(holds) ^ flip)
    switch (op_relation(step->op)) {
    case RELATION_TRUTH: TAKEN_IF(value_is_true(left[i])); break;
    case RELATION_LESS: TAKEN_IF(left[i].number < right[i].number); break;
    case RELATION_AT_MOST: TAKEN_IF(left[i].number <= right[i].number); break;
    case RELATION_SAME: TAKEN_IF(left[i].bits == right[i].bits); break;
    case RELATION_EQUAL:
        test_equal(r, out, step);
        TAKEN_IF(out[i].bits != 0);
        break;
    default:
        for (size_t i = 0; i < r->width; i++) {
            int32_t kind = game->program->entities.row_kinds[entity_row(game, left[i])];
            out[i].bits = when[i].bits & mask_of(kind != step->operand);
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
        for (size_t group = 0; group < r->width; group += GROUP)
#pragma GCC unroll 8
            for (size_t i = group; i < group + GROUP; i++) out[i] = column[value_row(owners[i])];
        return;
    }
    for (size_t i = 0; i < r->width; i++) {
        uint64_t row = (uint64_t)value_row(owners[i]);
        out[i] = column[row < rows && identities[row].bits == owners[i].bits ? row : 0];
    }
    if (!step->may_fault) return;
    const Value *when = r->lanes[step->when];
    Value *faults = faults_of(r);
    EACH_LANE(r, i)
    faults[i].bits |=
        when[i].bits & mask_of(value_is_true(owners[i]) & !value_is(owners[i], TAG_ENTITY));
}

static ALWAYS_INLINE void calculate(Registers *r, Value *out, const ScanStep *step) {
    const Value *left = r->lanes[step->left], *right = r->lanes[step->right];
#define WORK_OUT(op) EACH_LANE(r, i) out[i].number = arithmetic(op, left[i].number, right[i].number)
    switch (step->op) {
    case OP_ADD: WORK_OUT(OP_ADD); break;
    case OP_SUBTRACT: WORK_OUT(OP_SUBTRACT); break;
    case OP_MULTIPLY: WORK_OUT(OP_MULTIPLY); break;
    case OP_DIVIDE: WORK_OUT(OP_DIVIDE); break;
    case OP_MIN: WORK_OUT(OP_MIN); break;
    case OP_MAX: WORK_OUT(OP_MAX); break;
    default:
        for (size_t i = 0; i < r->width; i++)
            out[i].number = arithmetic(step->op, left[i].number, right[i].number);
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
    r->width = (count + GROUP - 1) / GROUP * GROUP;
    r->may_have_faults = false;
    /* Lanes past the last member get what follows it in the heap, and count for nothing. */
    EACH_LANE(r, i) {
        r->lanes[SCAN_MEMBER][i].bits = members[i].bits;
        r->lanes[SCAN_EVERY_LANE][i].bits = UINT64_MAX;
    }
    for (int32_t i = 0; i < scan->step_count; i++)
        take_step(game, r, r->lanes[SCAN_FIRST_STEP + i], &scan->steps[i]);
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

Trouble op_SCAN(Game *game, const Instruction *at) {
    Value value = game->slots[at->b];
    if (!value_is_list(value) || list_length(value) < SHORTEST_INTERPRETED_SCAN ||
        (int32_t)list_length(value) > game->state.steps_left)
        return NO_TROUBLE;
    const Scan *scan = &game->program->scans[at->a];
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
    game->slots[at->d].bits = done;
    game->state.steps_left -= (int32_t)done;
    return NO_TROUBLE;
}
