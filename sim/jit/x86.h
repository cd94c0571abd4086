/* Just enough of an x86-64 assembler for the JIT's templates. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R12 = 12,
    RIP = 16, /* as a base: the offset is a place in the code */
    XMM0 = 0,
    XMM1
} Register;

typedef struct {
    Register base;
    bool in_memory;
    Register index; /* eight times this is added, unless it is RSP, which cannot be an index */
    int32_t offset;
} Operand;

static inline Operand x86_register(Register which) { return (Operand){which, false, RSP, 0}; }
static inline Operand x86_memory(Register base, int64_t offset) {
    return (Operand){base, true, RSP, (int32_t)offset};
}

static inline Operand x86_indexed(Operand memory, Register index) {
    memory.index = index;
    return memory;
}

/* A prefix byte, then whether operands are 64 bits wide, then the opcode's one or two bytes. Those
 * that end in a digit take it in place of a register. */
#define WIDE 0x10000
typedef enum {
    X_ADD = WIDE | 0x03,
    X_SUB = WIDE | 0x2B,
    X_SUB_FROM = WIDE | 0x29,
    X_TEST = WIDE | 0x85,
    X_OR = WIDE | 0x0B,
    X_AND = WIDE | 0x23,
    X_XOR = WIDE | 0x33,
    X_CMP = WIDE | 0x3B,
    X_LOAD = WIDE | 0x8B,
    X_STORE = WIDE | 0x89,
    X_LEA = WIDE | 0x8D,
    X_IMUL = WIDE | 0x0FAF,
    X_IMUL_BY = WIDE | 0x69, /* four bytes follow */
    X_XOR32 = 0x33,
    X_SBB32 = 0x1B,
    X_CMP32 = 0x3B,
    X_TEST32 = 0x85,
    X_LOAD32 = 0x8B,
    X_STORE32 = 0x89,
    X_ADD32_TO = 0x01,
    X_LOAD16 = 0x0FB7,
    X_LOAD8 = 0x0FB6,
    X_LOWEST_BIT = WIDE | 0x0FBC,
    X_OR_TO = WIDE | 0x09,
    X_HIGHEST_BIT32 = 0x0FBD,
    X_CLEAR = 0x0F57,
    X_COPY = 0x0F28,
    X_AND_BITS = 0x0F54,
    X_MASKSD = 0x72000FC2, /* all ones if the Mask that follows holds, and else 0 */
    X_SQRTSD = 0x72000F51,
    X_ROUNDSD = 0x66003A0B, /* 3A stands for 0F 3A; a Rounding follows */
    X_LOADSD = 0x72000F10,
    X_STORESD = 0x72000F11,
    X_ADDSD = 0x72000F58,
    X_MULSD = 0x72000F59,
    X_TO_SINGLE = 0x72000F5A,
    X_FROM_SINGLE = 0x73000F5A,
    X_SUBSD = 0x72000F5C,
    X_MINSD = 0x72000F5D,
    X_DIVSD = 0x72000F5E,
    X_MAXSD = 0x72000F5F,
    X_FROM_INT = 0x72000F2A,
    X_TO_INT = 0x72000F2C | WIDE,
    X_COMPARESD = 0x66000F2E,
    X_FROM_BITS = 0x66000F6E | WIDE,
    X_TO_BITS = 0x66000F7E | WIDE,
    /* Groups, whose member is given in place of the register. */
    X_WITH_BYTE = 0x83,    /* a Sum, with a byte to follow */
    X_WITH_WORD = 0x81,    /* a Sum, with four bytes to follow */
    X_SHIFT = WIDE | 0xC1, /* a Shift, with a byte to follow */
    X_SHIFT32_BY_CL = 0xD3,
    X_SET32 = 0xC7,            /* 0, with four bytes to follow */
    X_SET_BIT = WIDE | 0x0FBA, /* 5, with a byte to follow */
    X_UNARY32 = 0xF7,          /* a Unary */
    X_INDIRECT = 0xFF,         /* an Indirect */
    X_SET_IF = 0x0F90,         /* plus a Condition */
    X_LOAD_IF = WIDE | 0x0F40, /* likewise, but with a register */
} Opcode;

typedef enum { SUM_ADD = 0, SUM_OR = 1, SUM_AND = 4, SUM_SUB = 5, SUM_CMP = 7 } Sum;
typedef enum {
    UNARY_TEST = 0,
    UNARY_MULTIPLY = 4,
    UNARY_DIVIDE = 7
} Unary; /* four bytes follow a test */
typedef enum { INDIRECT_CALL = 2, INDIRECT_JUMP = 4 } Indirect;
typedef enum { ROUND_NEAREST = 8, ROUND_DOWN, ROUND_UP, ROUND_INWARDS } Rounding;
typedef enum { MASK_LESS = 1 } Mask;
typedef enum { SHIFT_ROR = 1, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7 } Shift;

/* Each is next to its opposite. */
typedef enum {
    BELOW = 2,
    AT_OR_ABOVE,
    SAME,
    DIFFERENT,
    AT_OR_BELOW,
    ABOVE,
    NEGATIVE,
    UNORDERED = 10,
    ORDERED,
    LESS,
    NOT_LESS,
    NOT_GREATER,
    GREATER,
    ALWAYS = 16,
    CALL,
} Condition;

void x86_bytes(GByteArray *code, uint64_t bytes, int count);
void x86_op(GByteArray *code, uint32_t opcode, unsigned reg, Operand operand);
/* An addition, comparison or the like of a 32-bit operand with a number. */
void x86_sum(GByteArray *code, Sum sum, Operand operand, int32_t number);
void x86_shift(GByteArray *code, Shift shift, Register which, int bits);
void x86_set(GByteArray *code, Register which, uint64_t number);
void x86_push(GByteArray *code, Register which);
void x86_pop(GByteArray *code, Register which);
void x86_return(GByteArray *code);
/* Fills EDX with its sign, for a division. */
void x86_widen_eax(GByteArray *code);

/* Returns where the jump ends, which x86_aim needs to change its target. */
guint x86_jump(GByteArray *code, Condition condition, guint target);
void x86_aim(GByteArray *code, guint jump, guint target);
