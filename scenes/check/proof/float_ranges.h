/* The operators of model/value/js_ops.h, done on ranges. A result has every value that the machine
 * could compute. */
#pragma once

#include "scenes/check/proof/range_ops.h"

/* Whether a slot of the program can ever hold an infinity, a NaN or VALUE_UNSET. */
bool program_has_floats(const Program *program);

const Range *range_op_float(Ranges *ranges, FloatOp op, const Range *left, const Range *right);
const Range *range_op_js(TypedEvaluator *evaluator, JsOp op, const Range *left, const Range *right);
