/* Operators on IEEE 754 numbers and on JavaScript's values. None of them faults on a wrong type or
 * a division by zero. The machine and the compiler's constants share them.
 *
 * A "float" is any double, an infinity or NaN included, or else VALUE_UNSET, which is JavaScript's
 * undefined. That is a signalling NaN, so the processor's own arithmetic turns it into NaN and its
 * comparisons fail. A "JS value" is a float, a string, VALUE_TRUE, VALUE_JS_FALSE or VALUE_NULL.
 *
 * Arithmetic on floats sets at most a NaN's sign and its quiet bit, so it cannot make a tag. Which
 * NaN it gives depends on the processor, so nothing may tell one from another. */
#pragma once

#include "model/value/format.h"
#include "model/value/typed_ops.h"

#define VALUE_UNSET ((Value){.bits = UINT64_C(0x7FF0000000000001)})
#define VALUE_NAN ((Value){.bits = UINT64_C(0x7FF8000000000000)})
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
    FLOAT_WITHIN, /* FLOAT_OR_ZERO of the left, brought within the right's distance of 0 */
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
    /* JavaScript has none of these. They serve languages that have .NET's 32-bit numbers. */
    FLOAT_SINGLE,     /* the nearest 32-bit float */
    FLOAT_AS_PRINTED, /* the double that prints as that float does, such as 0.1 */
    FLOAT_ROUND_EVEN, /* halves go to the even neighbour */
    FLOAT_OPS,
} FloatOp;

/* These take JS values. Where JavaScript gives a boolean, they give a plain 1 or 0. */
typedef enum {
    JS_ADD, /* adds or joins */
    JS_STRICTLY_EQUAL,
    JS_LOOSELY_EQUAL,
    JS_LESS,
    JS_AT_MOST,
    JS_TO_FIXED,      /* the string left.toFixed(right), of a float */
    JS_PLAIN,         /* a string as it is; otherwise FLOAT_WITHIN of the left as a number */
    JS_DOTNET_FORMAT, /* String.Format(left, right), or unset where it would throw */
    JS_TO_NUMBER,     /* from here on they have one operand */
    JS_TO_STRING,
    JS_TRUTH,
    JS_OR_ZERO, /* 0 in place of anything that is not true */
    JS_BOOLEAN, /* VALUE_TRUE or VALUE_JS_FALSE, from a plain 1 or 0 */
    JS_PARSE_FLOAT,
    JS_PARSE_INT,
    JS_TYPE,  /* a JsType, as a number */
    JS_ADOPT, /* the JS value for one of a user's: a symbol is a string, and a list is unset */
    JS_DOTNET_TEXT,    /* Single.ToString */
    JS_DOTNET_NUMBER,  /* Single.Parse, or unset where it would throw */
    JS_DOTNET_BOOLEAN, /* Boolean.Parse as 1 or 0, or likewise unset */
    JS_OPS,
} JsOp;

typedef enum { JS_IS_UNDEFINED, JS_IS_NUMBER, JS_IS_STRING, JS_IS_BOOLEAN, JS_IS_NULL } JsType;

static inline bool float_op_is_unary(FloatOp op) { return op >= FLOAT_NEGATE; }
static inline bool js_op_is_unary(JsOp op) { return op >= JS_TO_NUMBER; }

/* Whether it gives a plain 1 or 0. */
static inline bool js_op_is_test(JsOp op) {
    return (op >= JS_STRICTLY_EQUAL && op <= JS_AT_MOST) || op == JS_TRUTH;
}

static inline bool js_op_gives_float(JsOp op) {
    return js_op_is_test(op) || op == JS_TO_NUMBER || op == JS_PARSE_FLOAT || op == JS_PARSE_INT ||
           op == JS_TYPE || op == JS_DOTNET_NUMBER || op == JS_DOTNET_BOOLEAN;
}

static inline bool float_truth(double number) { return islessgreater(number, 0); }
static inline double float_or_zero(double number) { return float_truth(number) ? number : 0; }

/* The same value, but VALUE_NAN for every NaN other than VALUE_UNSET. */
static inline Value value_canonical(Value value) {
    return value_is_nan(value) && value.bits != VALUE_UNSET.bits ? VALUE_NAN : value;
}

/* float_ops.c. An operator that has one operand ignores `right`. */
Value float_operate(FloatOp op, Value left, Value right);

/* js_ops.c. The heap must have OPERATOR_ROOM to spare. False, with `result` as it was, if a string
 * would be too long. */
bool js_operate(const HeapView *view, JsOp op, Value left, Value right, Value *result);
/* Appends the JS value as String(value) has it. Only a string needs `view`. */
bool print_js(Formatter *formatter, const HeapView *view, Value value);
