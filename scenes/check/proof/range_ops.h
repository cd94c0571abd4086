/* Interval arithmetic: the machine's operations and comparisons, done on ranges. A result has every
 * value that the machine could compute, and is empty only if the machine would always fault. */
#pragma once

#include "model/value/typed_ops.h"
#include "model/program/program.h"
#include "scenes/check/proof/range.h"

typedef struct {
    Ranges *ranges;
    HeapView store; /* for typed operators, with a heap that keeps nothing */
    uint32_t heap_used;
} TypedEvaluator;

void typed_evaluator_init(TypedEvaluator *evaluator, Ranges *ranges, const Program *program);

/* For an instruction that IS_ARITHMETIC. */
const Range *range_op_arithmetic(Ranges *ranges, Op op, const Range *left, const Range *right);
const Range *range_op_typed(TypedEvaluator *evaluator, Operator op, const Range *left,
                            const Range *right);
bool range_op_is_test(Operator op);

/* Narrows both sides to the values with which the relation can come out as `sense`. False if there
 * are none. */
bool range_op_relation(TypedEvaluator *evaluator, int32_t relation, bool sense, const Range **left,
                       const Range **right);
