/* A hook's arithmetic, an instruction at a time for all lanes, in vectors. A lane that jumps sits
 * out until the others come to its address. */
#include "model/vectors.h"
#include "sim/troupe/stage.h"

typedef struct {
    _Alignas(64) int64_t wakes[TROUPE_LANES];
    double failed[TROUPE_LANES]; /* 0, or NaN */
    double results[TROUPE_LANES];
    int64_t address;
    int64_t last_wake; /* from this address on, no lane that is playing sits out */
    Troupe *troupe;
} Chorus;

#define ROW(operand) stage_row(chorus->troupe, at->operand)

/* Stores each lane's value of the expression in the instruction's first operand. A game that has
 * ended has had its variables set aside. */
#define STORE(expression)                                                                          \
    do {                                                                                           \
        Value *to = ROW(a);                                                                        \
        int64_t address = chorus->address;                                                         \
        if (address >= chorus->last_wake) {                                                        \
            ALL_LANES chorus->failed[lane] += 0 * (to[lane].number = (expression));                \
            break;                                                                                 \
        }                                                                                          \
        ALL_LANES {                                                                                \
            double result = (expression), before = to[lane].number;                                \
            bool awake = chorus->wakes[lane] <= address;                                           \
            chorus->failed[lane] += awake ? 0 * result : 0;                                        \
            to[lane].number = awake ? result : before;                                             \
        }                                                                                          \
    } while (0)

INLINE void work_out_as(Chorus *chorus, const Instruction *at, Op op) {
    const Value *left = ROW(b), *right = ROW(c);
    STORE(arithmetic(op, left[lane].number, right[lane].number) + 0.0);
}

INLINE void work_out(Chorus *chorus, const Instruction *at) {
    switch (at->op) {
    case OP_ADD: work_out_as(chorus, at, OP_ADD); break;
    case OP_SUBTRACT: work_out_as(chorus, at, OP_SUBTRACT); break;
    case OP_MULTIPLY: work_out_as(chorus, at, OP_MULTIPLY); break;
    case OP_DIVIDE: work_out_as(chorus, at, OP_DIVIDE); break;
    case OP_MIN: work_out_as(chorus, at, OP_MIN); break;
    case OP_MAX: work_out_as(chorus, at, OP_MAX); break;
    default:
        for (int lane = 0; lane < TROUPE_LANES; lane++)
            chorus->results[lane] = worked_out(at->op, ROW(b)[lane], ROW(c)[lane]);
        STORE(chorus->results[lane]);
    }
}

/* Leaves it in `results`. A roll that must be made again is rare enough to drop the game for. */
INLINE void roll(Chorus *chorus, uint64_t sides, int64_t sign, int64_t shift) {
    Stream *dice = chorus->troupe->dice;
    int64_t address = chorus->address;
    uint64_t unfair = (UINT64_C(1) << 32) % sides;
    ALL_LANES {
        Stream state = dice[lane], next = pcg_advance(state);
        uint64_t bits = (state >> 18 ^ state) >> 27 & UINT32_MAX;
        uint64_t product = ((bits | bits << 32) >> (state >> 59) & UINT32_MAX) * sides;
        double face = (double)((int64_t)(product >> 32) * sign + shift);
        chorus->results[lane] = (product & UINT32_MAX) < unfair ? (double)NAN : face;
        dice[lane] = chorus->wakes[lane] <= address ? next : state;
    }
}

INLINE void add_effect(Chorus *chorus, const Instruction *at) {
    const Value *own = ROW(a);
    double amount = at->c;
    if (!at->b) {
        STORE(own[lane].number + amount);
        return;
    }
    roll(chorus, (uint32_t)at->b, at->d, at->c);
    STORE(own[lane].number + chorus->results[lane]);
}

/* Returns its TOTAL. */
INLINE const Instruction *add_terms(Chorus *chorus, const Instruction *at) {
    const double *sum = &ROW(a)->number;
    for (;; sum = chorus->results) {
        const Value *b = ROW(b), *c = ROW(c), *d = ROW(d);
        if ((++at)->op == OP_TOTAL) {
            STORE(sum[lane] + (b[lane].number - c[lane].number) * d[lane].number);
            return at;
        }
        ALL_LANES chorus->results[lane] =
            sum[lane] + (b[lane].number - c[lane].number) * d[lane].number;
    }
}

INLINE void move(Chorus *chorus, const Instruction *at) {
    Value *to = ROW(a);
    const Value *from = ROW(b);
    int64_t address = chorus->address;
    ALL_LANES {
        uint64_t moved = from[lane].bits, before = to[lane].bits;
        to[lane].bits = chorus->wakes[lane] <= address ? moved : before;
    }
}

INLINE void branch_as(Chorus *chorus, const Instruction *at, Op op) {
    const Value *left = ROW(a), *right = op == OP_IF ? left : ROW(b);
    int64_t address = chorus->address, target = at->c, opposite = at->op != op;
    ALL_LANES {
        int64_t wakes = chorus->wakes[lane];
        int64_t holds = branch_is_taken(op, (Value){.bits = left[lane].bits},
                                        (Value){.bits = right[lane].bits});
        chorus->wakes[lane] = (wakes <= address) & (holds ^ opposite) ? target : wakes;
    }
}

INLINE void jump(Chorus *chorus, int64_t target) {
    int64_t address = chorus->address;
    ALL_LANES chorus->wakes[lane] = chorus->wakes[lane] <= address ? target : chorus->wakes[lane];
}

/* Returns the last instruction that it took in. */
INLINE const Instruction *play(Chorus *chorus, const Instruction *at) {
    switch (at->op) {
    case OP_MOVE: move(chorus, at); return at;
    case OP_JUMP: jump(chorus, at->c); return at;
    case OP_FINISH: jump(chorus, NEVER); return at;
    case OP_IF:
    case OP_UNLESS: branch_as(chorus, at, OP_IF); return at;
    case OP_IF_LESS:
    case OP_UNLESS_LESS: branch_as(chorus, at, OP_IF_LESS); return at;
    case OP_IF_AT_MOST:
    case OP_UNLESS_AT_MOST: branch_as(chorus, at, OP_IF_AT_MOST); return at;
    case OP_IF_EQUAL:
    case OP_UNLESS_EQUAL: branch_as(chorus, at, OP_IF_EQUAL); return at;
    case OP_DIE:
        roll(chorus, (uint32_t)at->b, 1, at->c + 1);
        STORE(chorus->results[lane]);
        return at;
    case OP_EFFECT: add_effect(chorus, at); return at;
    case OP_SUM: return add_terms(chorus, at);
    default: work_out(chorus, at); return at;
    }
}

/* The first address after this one at which any lane is awake. */
INLINE int64_t next_address(const Chorus *chorus, int64_t address) {
    int64_t first = NEVER;
#pragma omp simd reduction(min : first)
    for (int lane = 0; lane < TROUPE_LANES; lane++) first = MIN(first, chorus->wakes[lane]);
    return MAX(first, address + 1);
}

WITH_VECTORS void chorus_play(Troupe *troupe, int32_t script) {
    const Instruction *code = troupe->program->code;
    Lanes playing = troupe->playing;
    const Role *role = &troupe->book.roles[script];
    uint64_t name_hash = role->name_hash;
    ALL_LANES troupe->dice[lane] = stir_in_halves(troupe->turn_keys[lane] ^ name_hash);
    troupe->to_clear = role->clears_letters ? playing : 0;
    stage_clear_letters(troupe);
    Chorus chorus;
    chorus.troupe = troupe;
    chorus.address = troupe->program->scripts[script].entry;
    chorus.last_wake = 0;
#pragma omp simd
    for (uint64_t lane = 0; lane < TROUPE_LANES; lane++) {
        chorus.wakes[lane] = playing >> lane & 1 ? 0 : NEVER;
        chorus.failed[lane] = 0;
    }
    while (chorus.address != NEVER) {
        const Instruction *at = code + chorus.address;
        if (at->op == OP_FINISH && chorus.address >= chorus.last_wake) break;
        at = play(&chorus, at);
        chorus.address = at + 1 - code;
        if (at->op != OP_JUMP && at->op != OP_FINISH && !op_is_branch(at->op)) continue;
        chorus.last_wake = MAX(chorus.last_wake, at->op == OP_FINISH ? NEVER : at->c);
        chorus.address = next_address(&chorus, at - code);
    }
    int64_t failures = 0;
#pragma omp simd reduction(+ : failures)
    for (int lane = 0; lane < TROUPE_LANES; lane++) failures += chorus.failed[lane] != 0;
    EACH_LANE(lane, failures ? playing : 0) if (chorus.failed[lane] != 0) stage_drop(troupe, lane);
}
