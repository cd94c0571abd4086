/* The operators on floats. Each is made of operations that IEEE 754 fixes to the bit, so every
 * processor gives the same result. */
#include "model/value/convert.h"
#include "model/value/exponential.h"
#include "model/value/js_digits.h"
#include "model/value/js_ops.h"

#include <glib.h>

/* ECMAScript's ToUint32. */
static uint32_t bits_of(double number) {
    if (fabs(number) < 0x1p63) return (uint32_t)(int64_t)number;
    return isfinite(number) ? (uint32_t)(int64_t)fmod(number, 0x1p32) : 0;
}

static double on_bits(FloatOp op, uint32_t left, uint32_t right) {
    switch (op) {
    case FLOAT_BIT_AND: return (int32_t)(left & right);
    case FLOAT_BIT_OR: return (int32_t)(left | right);
    case FLOAT_BIT_XOR: return (int32_t)(left ^ right);
    case FLOAT_SHIFT_LEFT: return (int32_t)(left << right % 32);
    case FLOAT_SHIFT_RIGHT: return (int32_t)left >> right % 32;
    default: return left >> right % 32;
    }
}

static double power(double base, double exponent) {
    if (exponent == 0) return 1;
    if (isunordered(base, exponent) || (isinf(exponent) && fabs(base) == 1)) return NAN;
    bool is_root = exponent == 0.5 && base > 0;
    return is_root ? sqrt(base) : portable_pow_of_any(base, exponent);
}

/* -0 is the lesser zero. */
static double least(double left, double right) {
    if (isunordered(left, right)) return NAN;
    return left < right || (left == right && signbit(left)) ? left : right;
}

/* Below 2^52 a product is on the same side of every half as the exact product is, unless it is that
 * half. Dividing one exact whole number by another rounds just as reading the digits would. */
static double fixed(double number, int places) {
    static const double SCALES[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (places < 0 || isnan(number)) return NAN;
    double scale = places < (int)G_N_ELEMENTS(SCALES) ? SCALES[places] : HUGE_VAL;
    double scaled = fabs(number) * scale;
    if (!(scaled < 0x1p52)) {
        char room[JS_DIGITS_ROOM];
        return js_parse_float(js_fixed_digits(number, places, room));
    }
    double whole = (double)(int64_t)scaled, rest = scaled - whole;
    bool goes_up = rest == 0.5 ? product_error(fabs(number), scale) >= 0 : rest > 0.5;
    return copysign((whole + goes_up) / scale, number + 0.0);
}

static double work_out(FloatOp op, double left, double right) {
    switch (op) {
    case FLOAT_ADD: return left + right;
    case FLOAT_SUBTRACT: return left - right;
    case FLOAT_MULTIPLY: return left * right;
    case FLOAT_DIVIDE: return left / right;
    case FLOAT_REMAINDER: return fmod(left, right);
    case FLOAT_POWER: return power(left, right);
    case FLOAT_MIN: return least(left, right);
    case FLOAT_MAX: return -least(-left, -right);
    case FLOAT_FIXED: return fixed(left, js_places(right));
    case FLOAT_WITHIN: return CLAMP(float_or_zero(left), -right, right);
    case FLOAT_NEGATE: return -left;
    case FLOAT_ABS: return fabs(left);
    case FLOAT_FLOOR: return floor(left);
    case FLOAT_CEIL: return ceil(left);
    case FLOAT_ROUND: return ceil(left) - (ceil(left) - 0.5 > left);
    case FLOAT_TRUNCATE: return trunc(left);
    case FLOAT_SIGN: return float_truth(left) ? copysign(1, left) : left;
    case FLOAT_SQRT: return sqrt(left);
    case FLOAT_EXP: return isinf(left) ? MAX(left, 0) : portable_exp(left);
    case FLOAT_LOG: return left == 0 ? -HUGE_VAL : left == HUGE_VAL ? left : portable_log(left);
    case FLOAT_OR_ZERO: return float_or_zero(left);
    case FLOAT_TRUTH: return float_truth(left);
    case FLOAT_SINGLE: return (double)(float)left;
    case FLOAT_AS_PRINTED:
        return isfinite((float)left) ? plain_single((float)left) : (double)(float)left;
    case FLOAT_ROUND_EVEN: return rint(left);
    default: return on_bits(op, bits_of(left), bits_of(right));
    }
}

Value float_operate(FloatOp op, Value left, Value right) {
    if (op == FLOAT_IS_UNSET) return value_number(left.bits == VALUE_UNSET.bits);
    double result = work_out(op, left.number, right.number);
    return isnan(result) ? VALUE_NAN : value_number(result);
}
