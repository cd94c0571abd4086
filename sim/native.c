/* Looks a program over, strings its instructions' patterns together, and makes them runnable. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "sim/native.h"

#include "sim/patterns.h"

#include <string.h>
#include <sys/mman.h>

enum { MOST_INSTRUCTIONS = 1 << 21 }; /* so that every jump fits 32 bits */

/* Where native code may arrive other than from the instruction before. */
static bool *find_landings(const Program *program) {
    bool *landings = g_new0(bool, (gsize)program->code_size + 1);
    landings[program->halt] = true;
    for (int32_t i = 0; i < program->script_count; i++) landings[program->scripts[i].entry] = true;
    for (const Menu *menu = program->menus; menu < program->menus + program->menu_count; menu++)
        for (int32_t i = 0; i < menu->offer_count; i++)
            landings[program->offers[menu->first_offer + i].target] = true;
    for (int32_t address = 0; address < program->code_size; address++) {
        Op op = program->code[address].op;
        if ((op >= OP_JUMP && op <= OP_UNLESS_EQUAL) || op == OP_NEXT || op == OP_UNLESS_KIND ||
            op == OP_IF_HOLDS || op == OP_UNLESS_HOLDS || op == OP_OPTION || op == OP_MENU ||
            op == OP_PICK || op == OP_MID_YEAR || op == OP_LOOP || op == OP_RUN || op == OP_CALL ||
            op == OP_SPLIT || op == OP_GATHER)
            landings[program->code[address].c] = true;
        landings[address] |= op == OP_DUE;
        landings[address + 1] |= op == OP_HOOK || op == OP_DRAW || op == OP_CALL;
    }
    return landings;
}

/* Whether the instruction could put something other than a number in the slot that it names first.
 */
static bool may_write_other(const Program *program, const Instruction *at) {
    if (at->op == OP_MOVE)
        return at->b >= 0 || !value_is_number(program->start[program->constant_count + at->b]);
    return (at->op >= OP_JOIN && at->op <= OP_NEXT) || at->op == OP_GET || at->op == OP_OPERATE ||
           at->op == OP_ANY_ITEM || at->op == OP_WEAVE || at->op == OP_CREATE ||
           at->op == OP_INHERIT || (at->op >= OP_REFER && at->op <= OP_STORE);
}

/* The slots that never hold anything but a number, to which an effect can add without looking. */
static bool *numeric_slots(const Program *program) {
    bool *numeric = g_new0(bool, (gsize)program->slot_count);
    for (int32_t i = SLOTS_FIXED; i < program->slot_count; i++)
        numeric[i] = value_is_number(program->start[program->constant_count + i]);
    const Entities *entities = &program->entities;
    memset(numeric + entities->first_field, 0,
           (size_t)entities->field_count * (size_t)entities->row_count);
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++) {
        if (may_write_other(program, at)) numeric[at->a] = false;
        if (at->op == OP_REFER) numeric[at->b] = false;
    }
    return numeric;
}

/* By address: for the start of a script, where it most likely goes back to; else 0. */
static int32_t *usual_resumes(const Program *program) {
    int32_t *resumes = g_new0(int32_t, (gsize)program->code_size), due = 0, drawn = 0;
    for (int32_t address = program->code_size; address-- > 0;) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_HOOK) resumes[program->scripts[at->a].entry] = address + 1;
        if (at->op == OP_DRAW) drawn = address + 1;
        if (at->op == OP_DUE) due = address;
    }
    for (int32_t i = 0; i < program->script_count; i++) {
        bool in_deck = drawn && program->deck.rules[i + 1].weight > 0;
        if (!resumes[program->scripts[i].entry])
            resumes[program->scripts[i].entry] = in_deck ? drawn : due;
    }
    resumes[0] = resumes[0] ? resumes[0] : due;
    return resumes;
}

/* Fills in where each instruction's code starts, or 0 where it cannot be entered. */
static void translate_all(Translator *t, guint *starts) {
    const Program *program = t->program;
    g_autofree bool *landings = find_landings(program);
    g_autofree int32_t *resumes = usual_resumes(program);
    for (int32_t length; t->address < program->code_size; t->address += MAX(length, 1)) {
        guint start = t->code->len;
        if (landings[t->address]) t->held = NO_SLOT;
        if (resumes[t->address]) t->usual_resume = resumes[t->address];
        t->used_held = false;
        length = patterns_translate(t, &program->code[t->address]);
        if (!length) patterns_leave(t, t->address);
        if (landings[t->address] || (length && !t->used_held)) starts[t->address] = start;
    }
    for (guint i = 0; i < t->jumps->len; i++) {
        const Link *link = &g_array_index(t->jumps, Link, i);
        x86_aim(t->code, link->jump, starts[link->address]);
    }
    for (guint i = 0, stub = 0; i < t->bails->len; i++) {
        const Link *link = &g_array_index(t->bails, Link, i);
        if (i == 0 || link->address != link[-1].address) {
            stub = t->code->len;
            patterns_leave(t, link->address);
        }
        x86_aim(t->code, link->jump, stub);
    }
}

/* The memory is never both writable and executable. */
static bool install(Native *native, const GByteArray *code) {
    void *memory =
        mmap(NULL, code->len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    native->memory = memcpy(memory, code->data, code->len);
    native->size = code->len;
    memcpy(&native->run, &memory, sizeof memory);
    return mprotect(native->memory, native->size, PROT_READ | PROT_EXEC) == 0;
}

Native *native_new(const Program *program) {
#if !defined(__x86_64__) || defined(_WIN64)
    return NULL;
#endif
    if (program->engine != ENGINE_FAST || program->code_size > MOST_INSTRUCTIONS) return NULL;
    g_autoptr(Native) native = g_new0(Native, 1);
    native->entries = g_new0(const void *, (gsize)program->code_size);
    native->scripts = g_new0(const void *, (gsize)program->script_count + 1);
    g_autoptr(GByteArray) code = g_byte_array_new();
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GArray) bails = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autofree guint *starts = g_new0(guint, (gsize)program->code_size);
    g_autofree bool *numeric = numeric_slots(program);
    Translator t = {program,         native,         code,          numeric,
                    .held = NO_SLOT, .jumps = jumps, .bails = bails};
    patterns_begin(&t);
    translate_all(&t, starts);
    if (!install(native, code)) return NULL;
    for (int32_t address = 0; address < program->code_size; address++)
        if (starts[address])
            native->entries[address] = (const char *)native->memory + starts[address];
    for (int32_t i = 0; i < program->script_count; i++)
        native->scripts[i] = native->entries[program->scripts[i].entry];
    return g_steal_pointer(&native);
}

void native_free(Native *native) {
    if (!native) return;
    if (native->memory) munmap(native->memory, native->size);
    g_free((void *)native->entries);
    g_free((void *)native->scripts);
    g_free(native);
}
