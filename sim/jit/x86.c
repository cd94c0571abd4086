/* Encodes x86-64 instructions, as Intel's manual lays them out: prefixes, opcode, ModRM and SIB. */
#include "sim/jit/x86.h"

void x86_bytes(GByteArray *code, uint64_t bytes, int count) {
    bytes = GUINT64_TO_LE(bytes);
    g_byte_array_append(code, (const guint8 *)&bytes, (guint)count);
}

static bool fits_byte(int64_t number) { return number >= INT8_MIN && number <= INT8_MAX; }

void x86_op(GByteArray *code, uint32_t opcode, unsigned reg, Operand operand) {
    bool in_code = operand.base == RIP;
    unsigned base = in_code ? RBP : operand.base, prefix = opcode >> 24;
    unsigned rex =
        (opcode & WIDE ? 8 : 0) | (reg >> 3) << 2 | (operand.index >> 3) << 1 | base >> 3;
    bool has_sib = operand.in_memory && (operand.index != RSP || (base & 7) == RSP);
    unsigned mode = !operand.in_memory ? 3 : in_code ? 0 : fits_byte(operand.offset) ? 1 : 2;
    guint8 bytes[8], *next = bytes;
    /* F2 is written 72, so that an Opcode fits an int. */
    if (prefix) *next++ = (guint8)(prefix == 0x72 || prefix == 0x73 ? prefix | 0x80 : prefix);
    if (rex) *next++ = (guint8)(0x40 | rex);
    if (opcode & 0xFF00) *next++ = 0x0F;
    if ((opcode & 0xFF00) == 0x3A00) *next++ = 0x3A;
    *next++ = (guint8)opcode;
    *next++ = (guint8)(mode << 6 | (reg & 7) << 3 | (has_sib ? 4 : base & 7));
    if (has_sib) *next++ = (guint8)(3U << 6 | (operand.index & 7) << 3 | (base & 7));
    g_byte_array_append(code, bytes, (guint)(next - bytes));
    if (in_code) operand.offset -= (int32_t)code->len + 4;
    if (operand.in_memory) x86_bytes(code, (uint32_t)operand.offset, mode == 1 ? 1 : 4);
}

void x86_sum(GByteArray *code, Sum sum, Operand operand, int32_t number) {
    x86_op(code, fits_byte(number) ? X_WITH_BYTE : X_WITH_WORD, sum, operand);
    x86_bytes(code, (uint32_t)number, fits_byte(number) ? 1 : 4);
}

void x86_shift(GByteArray *code, Shift shift, Register which, int bits) {
    x86_op(code, X_SHIFT, shift, x86_register(which));
    x86_bytes(code, (uint64_t)bits, 1);
}

static void with_register(GByteArray *code, unsigned opcode, Register which, bool wide) {
    if (wide || which > RDI) x86_bytes(code, 0x40U | (wide ? 8 : 0) | which >> 3, 1);
    x86_bytes(code, opcode + (which & 7), 1);
}

void x86_set(GByteArray *code, Register which, uint64_t number) {
    with_register(code, 0xB8, which, number > UINT32_MAX);
    x86_bytes(code, number, number > UINT32_MAX ? 8 : 4);
}

void x86_push(GByteArray *code, Register which) { with_register(code, 0x50, which, false); }
void x86_pop(GByteArray *code, Register which) { with_register(code, 0x58, which, false); }
void x86_return(GByteArray *code) { x86_bytes(code, 0xC3, 1); }
void x86_widen_eax(GByteArray *code) { x86_bytes(code, 0x99, 1); }

guint x86_jump(GByteArray *code, Condition condition, guint target) {
    if (condition < ALWAYS)
        x86_bytes(code, 0x0FU | (0x80U + condition) << 8, 2);
    else
        x86_bytes(code, condition == CALL ? 0xE8 : 0xE9, 1);
    x86_bytes(code, target - (code->len + 4), 4);
    return code->len;
}

void x86_aim(GByteArray *code, guint jump, guint target) {
    for (guint i = 0; i < 4; i++) code->data[jump - 4 + i] = (guint8)((target - jump) >> 8 * i);
}
