/* Describes a fault. An instruction that fails leaves its operands as they were, so the details are
 * read afterwards and cost nothing until then. They must not depend on the engine, so a fused
 * instruction is described as the plain one that it stands for. */
#include "sim/vm/fault.h"

#include "model/value/operator_signs.h"
#include "sim/vm/calls.h"
#include "sim/vm/heap.h"

static const char *const SIGNS[OP_KINDS] = {
    [OP_ADD] = "+",       [OP_SUBTRACT] = "-", [OP_MULTIPLY] = "*",      [OP_DIVIDE] = "/",
    [OP_MOD] = "%",       [OP_MIN] = "Min",    [OP_MAX] = "Max",         [OP_ABS] = "Abs",
    [OP_FLOOR] = "Floor", [OP_CEIL] = "Ceil",  [OP_ROUND] = "Round",     [OP_SQRT] = "Sqrt",
    [OP_EXP] = "Exp",     [OP_LOG] = "Log",    [OP_LOG_TO_BASE] = "Log", [OP_POW] = "Pow",
};

static const char *type_of(Value value) {
    if (value_is_number(value)) return "a number";
    switch ((ValueTag)(value.bits >> VALUE_TAG_SHIFT)) {
    case TAG_TRUE: return "a truth value";
    case TAG_SINGLE: return "a decimal";
    case TAG_VOID: return "no value";
    case TAG_PLACE: return "a divert target";
    case TAG_REFERENCE: return "a reference";
    case TAG_SYMBOL: return "a symbol";
    case TAG_TEXT:
    case TAG_STRING: return "a string";
    case TAG_ENTITY: return "an entity";
    case TAG_SCRIPT: return "a script";
    default: return "a list";
    }
}

static const char *typed_type_of(Value value) {
    if (value_is_whole(value)) return "a whole number";
    return type_of(value_is_number(value) ? VALUE_TRUE : value);
}

static FaultDetail of_operator(Operator op, Value left, Value right) {
    return (FaultDetail){.sign = OPERATOR_SIGNS[op],
                         .left = typed_type_of(left),
                         .right = operator_is_unary(op) ? NULL : typed_type_of(right)};
}

static FaultDetail of_typed(const Value *slots, const Instruction *at) {
    switch (at->op) {
    case OP_OPERATE: return of_operator((Operator)at->d, slots[at->b], slots[at->c]);
    case OP_IF_HOLDS:
    case OP_UNLESS_HOLDS: return of_operator((Operator)at->d, slots[at->a], slots[at->b]);
    case OP_SEED: return (FaultDetail){.sign = "SEED_RANDOM", .left = typed_type_of(slots[at->b])};
    case OP_ANY_ITEM:
        return (FaultDetail){.sign = "LIST_RANDOM", .left = typed_type_of(slots[at->b])};
    default: return (FaultDetail){0};
    }
}

static FaultDetail of_value(Value value) { return (FaultDetail){.left = type_of(value)}; }

/* The compiler adds 0 to a value to make sure that it is a number, which is no "+" of the author's.
 */
static FaultDetail of_sum(const Value *slots, Value left, int32_t right) {
    if (right < 0 && slots[right].bits == 0) return of_value(left);
    return (FaultDetail){.sign = "+", .left = type_of(left), .right = type_of(slots[right])};
}

static FaultDetail of_arithmetic(const Value *slots, const Instruction *at) {
    switch (at->op) {
    case OP_ADD: return of_sum(slots, slots[at->b], at->c);
    case OP_ADD_FIELD:
        return of_sum(slots, slots[at->c + (ptrdiff_t)value_row(slots[at->b])], at->a);
    case OP_TEST: return of_value(slots[at->a]);
    case OP_ITEM:
    case OP_TAKE: return of_value(slots[at->c]);
    default: break;
    }
    if (!SIGNS[at->op]) return of_value(slots[at->b]);
    return (FaultDetail){.sign = SIGNS[at->op],
                         .left = type_of(slots[at->b]),
                         .right = op_has(at->op, IS_UNARY) ? NULL : type_of(slots[at->c])};
}

static FaultDetail of_operands(const Value *slots, Fault fault, const Instruction *at) {
    if (fault == FAULT_TYPES || at->op == OP_ANY_ITEM) return of_typed(slots, at);
    if (fault == FAULT_NOT_A_NUMBER) return of_arithmetic(slots, at);
    if (fault != FAULT_NOT_A_LIST && fault != FAULT_NO_FIELDS) return (FaultDetail){0};
    return of_value(slots[role_reads(operand_role(at, OPERAND_B)) ? at->b : at->a]);
}

/* The outermost call, be the functions written out in their callers or entered through the stack.
 */
static SourceLine caller_of(const Game *game, const CodePlace *site) {
    const Program *program = game->program;
    int32_t call = calls_outermost_function(game);
    if (call < 0) return site->caller;
    site = &program->sites[call];
    return site->caller.line ? site->caller : (SourceLine){site->file, site->line};
}

FaultDetail fault_detail(const Game *game, Fault fault, const CodePlace *site) {
    const Program *program = game->program;
    if (!site || fault >= FIRST_LIMIT) return (FaultDetail){0};
    FaultDetail detail = of_operands(game->slots, fault, &program->code[site - program->sites]);
    detail.caller = caller_of(game, site);
    return detail;
}

const char *fault_name(const GameEnd *end, char room[FAULT_NAME_BYTES]) {
    const FaultDetail *detail = &end->detail;
    if (!detail->left && !detail->caller.line) return end->name;
    char operands[96] = "", call[FAULT_NAME_BYTES] = "";
    if (detail->left)
        g_snprintf(operands, sizeof operands, " (%s%s%s%s%s%s)", detail->sign ? "`" : "",
                   detail->sign ? detail->sign : "", detail->sign ? "` on " : "given ",
                   detail->left, detail->right ? " and " : "", detail->right ? detail->right : "");
    if (detail->caller.line)
        g_snprintf(call, sizeof call, " (called from %s:%d)", detail->caller.file,
                   detail->caller.line);
    g_snprintf(room, FAULT_NAME_BYTES, "%s%s%s", end->name, operands, call);
    const char *whole = NULL;
    g_utf8_validate(room, -1, &whole);
    room[whole - room] = '\0';
    return room;
}
