/* Scripts that differ from lane to lane. One loop serves all the lanes that have come to one kind
 * of cue. */
#include "model/vectors.h"
#include "sim/troupe/stage.h"
#include "sim/turns.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Each of these does a lane's cue, and gives its next call. */

static Call drop(Troupe *troupe, uint64_t lane) {
    stage_drop(troupe, lane);
    return CUE_DONE;
}

/* A sum that is no number shows in `total`. */
INLINE Call add(Value *values, const Cue *cue, uint64_t lane, double amount, double *total) {
    Value *own = values + lane;
    Call next = cue->next;
    *total += own[cue->to].number = own[cue->from].number + amount;
    return next;
}

INLINE int32_t roll(Troupe *troupe, const Cue *cue, uint64_t lane) {
    Stream dice = troupe->dice[lane];
    int32_t face = (int32_t)pcg_below(&dice, cue->sides);
    troupe->dice[lane] = dice;
    return face * cue->sign + cue->shift;
}

INLINE Call branch(const Value *values, const Cue *cue, uint64_t lane) {
    double left = values[cue->to + lane].number, right = values[cue->from + lane].number;
    uint32_t taken = cue->taken_if >> ((left < right) + (left <= right)) & 1;
    return cue->next ^ ((cue->next ^ cue->taken) & (0 - taken));
}

INLINE Call guard(Troupe *troupe, const Value *values, const Cue *cue, uint64_t lane) {
    uint32_t fails = cue[1].span < value_rank((values + lane)[cue->from]) - cue[1].low;
    troupe->shut[lane] |= cue->options & (0 - fails);
    return cue->next;
}

INLINE Call pick(Troupe *troupe, const Cue *cue, uint64_t lane) {
    uint32_t open = cue->options ^ troupe->shut[lane], made = troupe->picks.lengths[lane], nth = 0;
    troupe->shut[lane] = 0;
    if (UNLIKELY(!open)) return cue->next;
    if (UNLIKELY(made >= troupe->most_picks)) return drop(troupe, lane);
    if (troupe->habit == HABIT_RANDOM)
        nth = key_below(stir(troupe->whims[lane]), troupe->open_counts[open]);
    troupe->whims[lane] += KEY_STRIDE;
    uint32_t option = troupe->nth_open[open][nth];
    troupe->picks.entries[made][lane] =
        (uint32_t)cue->item << PICK_MENU_SHIFT | open << PICK_OPEN_SHIFT | option;
    troupe->picks.lengths[lane] = made + 1;
    return ((const Call *)(cue + 1))[option];
}

INLINE Call trigger(Troupe *troupe, const Value *values, const Cue *cue, uint64_t lane) {
    int32_t *count = &troupe->waiting_counts[lane];
    Value delay = values[cue->from + lane];
    if (!value_is_number(delay) || *count == MOST_WAITING) return drop(troupe, lane);
    Waiting *waiting = troupe->waiting[lane];
    waiting_add(waiting, ++*count, troupe->turn, cue->item, delay.number);
    troupe->next_dues[lane] = waiting[*count].due;
    troupe->has_pressing |= waiting[*count].due < 0;
    return cue->next;
}

/* The rarer instructions. False drops the lane. */

#define AT(operand) stage_row(troupe, at->operand)[lane]

static bool take_test(Troupe *troupe, const Instruction *at, uint64_t lane) {
    double margin = AT(a).number;
    if (!value_is_number(AT(a))) return false;
    AT(c) = value_number(fabs(margin));
    AT(d) = value_number(TEST_RESULT_LOST - (margin >= 0));
    return stage_log(troupe, &troupe->counts, lane, (uint32_t)at->b + TEST_TRIED) &&
           (margin < 0 || stage_log(troupe, &troupe->counts, lane, (uint32_t)at->b + TEST_WON));
}

static bool do_other(Troupe *troupe, const Instruction *at, uint64_t lane) {
    switch (at->op) {
    case OP_MOVE: AT(a) = AT(b); return true;
    case OP_TEST: return take_test(troupe, at, lane);
    case OP_COUNT: return stage_log(troupe, &troupe->counts, lane, (uint32_t)at->a);
    case OP_UNIFORM: AT(a) = value_number(pcg_fraction(&troupe->dice[lane])); return true;
    case OP_KEY:
        stage_key_dice(troupe, lane, (uint64_t)(uint32_t)at->b << 32 | (uint32_t)at->c);
        return true;
    default:
        if (at->op < OP_ADD || at->op > OP_EQUAL) return false;
        AT(a) = value_number(worked_out(at->op, AT(b), AT(c)));
        return value_is_number(AT(a));
    }
}

static Call other(Troupe *troupe, const Cue *cue, uint64_t lane) {
    const Instruction *code = troupe->program->code, *at = code + cue->item;
    if (op_is_equality(at->op) && !is_equal_by_bits(AT(b))) return drop(troupe, lane);
    if (op_is_branch(at->op))
        return branch_is_taken(at->op, AT(a), AT(b)) ? troupe->book.calls[at->c] : cue->next;
    if (at->op == OP_END) {
        stage_end_game(troupe, lane, OUTCOME_ENDING,
                       troupe->program->catalog->endings->pdata[at->a]);
        return CUE_DONE;
    }
    if (at->op != OP_SUM) return do_other(troupe, at, lane) ? cue->next : drop(troupe, lane);
    Value sum = AT(a);
    for (; at->op != OP_TOTAL; at++) sum.number += (AT(b).number - AT(c).number) * AT(d).number;
    AT(a) = sum;
    return value_is_number(sum) ? troupe->book.calls[at + 1 - code] : drop(troupe, lane);
}

INLINE Lanes lanes_at(const Troupe *troupe, CueKind kind) {
    Lanes lanes = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int lane = 0; lane < TROUPE_LANES; lane += 16) {
        __m128i kinds = _mm_and_si128(_mm_loadu_si128((const __m128i *)(troupe->kinds + lane)),
                                      _mm_set1_epi8(sizeof(Cue) - 1));
        lanes |= (Lanes)_mm_movemask_epi8(_mm_cmpeq_epi8(kinds, _mm_set1_epi8((char)kind))) << lane;
    }
#else
    for (int lane = 0; lane < TROUPE_LANES; lane++)
        lanes |= (Lanes)(call_kind(troupe->kinds[lane]) == kind) << lane;
#endif
    return lanes;
}

INLINE const Cue *cue_at(const char *cues, Call call, CueKind kind) {
    return (const Cue *)(cues + call - kind);
}

INLINE Call follow(Troupe *troupe, Value *values, const char *cues, CueKind kind, uint64_t lane,
                   double *total) {
    const Cue *cue = cue_at(cues, troupe->calls[lane], kind);
    switch (kind) {
    case CUE_SHIFT: return add(values, cue, lane, cue->amount, total);
    case CUE_ROLL: return add(values, cue, lane, roll(troupe, cue, lane), total);
    case CUE_BRANCH: return branch(values, cue, lane);
    case CUE_CONTEST:
        cue = cue_at(cues, add(values, cue, lane, roll(troupe, cue, lane), total), CUE_ROLL);
        cue = cue_at(cues, add(values, cue, lane, roll(troupe, cue, lane), total), CUE_BRANCH);
        return branch(values, cue, lane);
    case CUE_TRIGGER: return trigger(troupe, values, cue, lane);
    case CUE_GUARD: return guard(troupe, values, cue, lane);
    case CUE_PICK: return pick(troupe, cue, lane);
    default: return other(troupe, cue, lane);
    }
}

/* Returns whether any lane was at that kind of cue. */
INLINE bool serve(Troupe *troupe, CueKind kind) {
    const char *cues = (const char *)troupe->book.cues;
    Value *values = troupe->values;
    Lanes lanes = lanes_at(troupe, kind);
    double total = 0;
    EACH_LANE(lane, lanes) {
        Call next = follow(troupe, values, cues, kind, lane, &total);
        __builtin_prefetch(cues + next);
        stage_call(troupe, next, lane);
    }
    if (UNLIKELY(isnan(total))) EACH_LANE(lane, lanes) stage_call(troupe, drop(troupe, lane), lane);
    return lanes;
}

/* Effects come in runs, and the other kinds are served once all lanes have come to the end of
 * theirs. */
WITH_VECTORS void solos_play(Troupe *troupe) {
    stage_clear_letters(troupe);
    do {
        bool any;
        do {
            any = serve(troupe, CUE_SHIFT);
            any |= serve(troupe, CUE_ROLL);
        } while (any);
        while (serve(troupe, CUE_GUARD)) continue;
        if (serve(troupe, CUE_PICK)) continue;
        serve(troupe, CUE_CONTEST);
        serve(troupe, CUE_BRANCH);
        serve(troupe, CUE_TRIGGER);
        serve(troupe, CUE_OTHER);
    } while (~lanes_at(troupe, CUE_DONE));
}
