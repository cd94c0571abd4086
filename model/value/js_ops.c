/* The operators on JavaScript's primitive values, which convert their operands as ECMAScript
 * specifies. A user's symbol counts as a string, and any other value of ours as undefined. */
#include "model/value/js_ops.h"

#include "model/value/dotnet_text.h"
#include "model/value/js_digits.h"

static JsType type_of(Value value) {
    if (value_is_float(value))
        return value.bits == VALUE_UNSET.bits ? JS_IS_UNDEFINED : JS_IS_NUMBER;
    if (value_is_text(value) || value_is(value, TAG_SYMBOL)) return JS_IS_STRING;
    if (value.bits == VALUE_TRUE.bits || value.bits == VALUE_JS_FALSE.bits) return JS_IS_BOOLEAN;
    return value.bits == VALUE_NULL.bits ? JS_IS_NULL : JS_IS_UNDEFINED;
}

static double as_number(const HeapView *view, Value value) {
    switch (type_of(value)) {
    case JS_IS_NUMBER: return value.number;
    case JS_IS_STRING: return js_read_number(heap_view_text(view, value));
    case JS_IS_UNDEFINED: return NAN;
    default: return value.bits == VALUE_TRUE.bits;
    }
}

static const char *as_text(const HeapView *view, Value value, char room[JS_DIGITS_ROOM]) {
    switch (type_of(value)) {
    case JS_IS_NUMBER: return js_digits(value.number, room);
    case JS_IS_STRING: return heap_view_text(view, value);
    case JS_IS_BOOLEAN: return value.bits == VALUE_TRUE.bits ? "true" : "false";
    case JS_IS_NULL: return "null";
    default: return "undefined";
    }
}

bool print_js(Formatter *formatter, const HeapView *view, Value value) {
    char room[JS_DIGITS_ROOM];
    return print_text(formatter, as_text(view, value, room));
}

static bool is_true(const HeapView *view, Value value) {
    return type_of(value) == JS_IS_STRING ? *heap_view_text(view, value) != '\0'
                                          : float_truth(as_number(view, value));
}

/* In UTF-16 the letters past U+FFFF come before U+E000, whose first byte here is EE. */
static int place_in_order(char byte) {
    unsigned char bits = (unsigned char)byte;
    return bits == 0xEE || bits == 0xEF ? bits + 0x10 : bits;
}

static int compare_texts(const HeapView *view, Value left, Value right) {
    const char *ours = heap_view_text(view, left), *theirs = heap_view_text(view, right);
    for (; *ours && *ours == *theirs; theirs++) ours++;
    return place_in_order(*ours) - place_in_order(*theirs);
}

static bool is_missing(JsType type) { return type == JS_IS_UNDEFINED || type == JS_IS_NULL; }

static bool relate(const HeapView *view, JsOp op, Value left, Value right) {
    JsType ours = type_of(left), theirs = type_of(right);
    if (op == JS_STRICTLY_EQUAL && ours != theirs) return false;
    if (op <= JS_LOOSELY_EQUAL && (is_missing(ours) || is_missing(theirs)))
        return is_missing(ours) && is_missing(theirs);
    bool are_texts = ours == JS_IS_STRING && theirs == JS_IS_STRING;
    double first = are_texts ? compare_texts(view, left, right) : as_number(view, left);
    double second = are_texts ? 0 : as_number(view, right);
    return op == JS_LESS ? first < second : op == JS_AT_MOST ? first <= second : first == second;
}

static bool give_text(const HeapView *view, const char *first, const char *second, Value *result) {
    Formatter text = {(char *)heap_view_next(view), 0, LIMIT_STRING_BYTES};
    if (!print_text(&text, first) || !print_text(&text, second)) return false;
    *result = heap_view_keep(view, TAG_STRING, (uint32_t)text.length);
    return true;
}

/* The digits of a number that needs no exponent read back as the number itself. */
static double parsed(const HeapView *view, JsOp op, Value value) {
    if (value_is_number(value) && op == JS_PARSE_FLOAT) return value.number + 0.0;
    if (fabs(value.number) >= 1e-6 && fabs(value.number) < 0x1p53) return trunc(value.number);
    char room[JS_DIGITS_ROOM];
    return (op == JS_PARSE_FLOAT ? js_parse_float : js_parse_int)(as_text(view, value, room));
}

static Value adopted(Value value) {
    if (value_is(value, TAG_SYMBOL)) return value_tagged(TAG_TEXT, value_index(value));
    return type_of(value) == JS_IS_UNDEFINED ? VALUE_UNSET : value;
}

static Value read_as_dotnet(const HeapView *view, JsOp op, Value value) {
    char room[JS_DIGITS_ROOM];
    double number;
    bool is_read = (op == JS_DOTNET_NUMBER ? dotnet_read_single : dotnet_read_boolean)(
        as_text(view, value, room), &number);
    return is_read ? value_number(number) : VALUE_UNSET;
}

static bool write_as_dotnet(const HeapView *view, const char *pattern, Value value, Value *result) {
    Formatter text = {(char *)heap_view_next(view), 0, LIMIT_STRING_BYTES};
    bool is_text = type_of(value) == JS_IS_STRING;
    Formatted outcome = dotnet_format(&text, pattern, is_text ? heap_view_text(view, value) : NULL,
                                      is_text ? 0 : (float)as_number(view, value));
    if (outcome == FORMATTED_TOO_LONG) return false;
    *result = outcome == FORMATTED ? heap_view_keep(view, TAG_STRING, (uint32_t)text.length)
                                   : VALUE_UNSET;
    return true;
}

/* For an operation that makes no string. */
static Value work_out(const HeapView *view, JsOp op, Value left, Value right) {
    switch (op) {
    case JS_ADD: return value_number(as_number(view, left) + as_number(view, right));
    case JS_PLAIN:
        if (type_of(left) == JS_IS_STRING) return left;
        return float_operate(FLOAT_WITHIN, value_number(as_number(view, left)), right);
    case JS_TO_NUMBER: return value_number(as_number(view, left));
    case JS_TRUTH: return value_number(is_true(view, left));
    case JS_OR_ZERO: return is_true(view, left) ? left : value_number(0);
    case JS_BOOLEAN: return value_is_true(left) ? VALUE_TRUE : VALUE_JS_FALSE;
    case JS_PARSE_FLOAT:
    case JS_PARSE_INT: return value_number(parsed(view, op, left));
    case JS_TYPE: return value_number(type_of(left));
    case JS_DOTNET_NUMBER:
    case JS_DOTNET_BOOLEAN: return read_as_dotnet(view, op, left);
    case JS_TO_STRING:
    case JS_ADOPT: return adopted(left);
    default: return value_number(relate(view, op, left, right));
    }
}

bool js_operate(const HeapView *view, JsOp op, Value left, Value right, Value *result) {
    char room[JS_DIGITS_ROOM], other_room[JS_DIGITS_ROOM];
    if (op == JS_ADD && (type_of(left) == JS_IS_STRING || type_of(right) == JS_IS_STRING))
        return give_text(view, as_text(view, left, room), as_text(view, right, other_room), result);
    if (op == JS_TO_STRING && type_of(left) != JS_IS_STRING)
        return give_text(view, as_text(view, left, room), "", result);
    if (op == JS_DOTNET_TEXT) return write_as_dotnet(view, "{0}", left, result);
    if (op == JS_DOTNET_FORMAT)
        return write_as_dotnet(view, as_text(view, left, room), right, result);
    if (op == JS_TO_FIXED) {
        int places = js_places(as_number(view, right));
        return give_text(view,
                         places < 0 ? "NaN" : js_fixed_digits(as_number(view, left), places, room),
                         "", result);
    }
    *result = value_canonical(work_out(view, op, left, right));
    return true;
}
