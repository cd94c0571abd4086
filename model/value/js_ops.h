/* Operators on IEEE 754 numbers and on JavaScript's values. None of them faults on a wrong type or
 * a division by zero. The machine and the compiler's constants share them.
 *
 * A "float" is any double, an infinity or NaN included, or else VALUE_UNSET, which is JavaScript's
 * undefined. That is a signalling NaN, so the processor's own arithmetic turns it into NaN and its
 * comparisons fail. A "JS value" is a float, a string, VALUE_TRUE, VALUE_JS_FALSE or VALUE_NULL. */
#pragma once

#include "model/value/typed_ops.h"

#define VALUE_UNSET ((Value){.bits = UINT64_C(0x7FF0000000000001)})
#define VALUE_JS_FALSE value_tagged(TAG_VOID, 1)
#define VALUE_NULL value_tagged(TAG_VOID, 2)

/* These take floats, and give a float. Each does as JavaScript's operator or Math function does. */
typedef enum {
    FLOAT_ADD,
    FLOAT_SUBTRACT,
    FLOAT_MULTIPLY,
    FLOAT_DIVIDE,
    FLOAT_REMAINDER,
    FLOAT_POWER,
    FLOAT_MIN,
    FLOAT_MAX,
    FLOAT_BIT_AND,
    FLOAT_BIT_OR,
    FLOAT_BIT_XOR,
    FLOAT_SHIFT_LEFT,
    FLOAT_SHIFT_RIGHT,
    FLOAT_SHIFT_RIGHT_UNSIGNED,
    FLOAT_FIXED,  /* parseFloat(left.toFixed(right)), with no string made */
    FLOAT_NEGATE, /* from here on they have one operand */
    FLOAT_ABS,
    FLOAT_FLOOR,
    FLOAT_CEIL,
    FLOAT_ROUND,
    FLOAT_TRUNCATE,
    FLOAT_SIGN,
    FLOAT_SQRT,
    FLOAT_EXP,
    FLOAT_LOG,
    FLOAT_OR_ZERO,  /* 0 in place of NaN or unset */
    FLOAT_TRUTH,    /* 1 unless it is 0, NaN or unset */
    FLOAT_IS_UNSET, /* 1 or 0. It takes any JS value. */
    FLOAT_OPS,
} FloatOp;

/* These take JS values. Where JavaScript gives a boolean, they give a plain 1 or 0. */
typedef enum {
    JS_ADD, /* adds or joins */
    JS_STRICTLY_EQUAL,
    JS_LOOSELY_EQUAL,
    JS_LESS,
    JS_AT_MOST,
    JS_TO_FIXED,  /* the string left.toFixed(right), of a float */
    JS_TO_NUMBER, /* from here on they have one operand */
    JS_TO_STRING,
    JS_TRUTH,
    JS_OR_ZERO, /* 0 in place of anything that is not true */
    JS_BOOLEAN, /* VALUE_TRUE or VALUE_JS_FALSE, from a plain 1 or 0 */
    JS_PARSE_FLOAT,
    JS_PARSE_INT,
    JS_TYPE, /* a JsType, as a number */
    JS_OPS,
} JsOp;

typedef enum { JS_IS_UNDEFINED, JS_IS_NUMBER, JS_IS_STRING, JS_IS_BOOLEAN, JS_IS_NULL } JsType;
