/* The x86-64 code for each instruction. A pattern checks for anything unusual before it changes the
 * game, and then "bails": the machine does that one instruction in its place. */
#pragma once

#include "sim/native.h"
#include "sim/x86.h"

enum { NO_SLOT = INT32_MIN };

typedef struct {
    guint jump;
    int32_t address;
} Link;

typedef struct {
    const Program *program;
    const Native *native;
    GByteArray *code;
    const bool *numeric;       /* by slot */
    int32_t address;           /* of the instruction being translated */
    int32_t usual_resume;      /* of the script that it is in */
    int32_t held;              /* the slot whose value XMM0 holds, or NO_SLOT */
    bool used_held;            /* so that this instruction is no place to enter */
    GArray *jumps, *bails;     /* of Link */
    guint leave, resume, pick; /* shared pieces of code */
} Translator;

/* The way in, which starts the code, and the pieces that patterns share. */
void patterns_begin(Translator *t);
/* Returns how many instructions it took in, or 0 if this one is the machine's. */
int32_t patterns_translate(Translator *t, const Instruction *at);
/* For OPERATE to WEAVE. False if this one is the machine's. */
bool patterns_translate_typed(Translator *t, const Instruction *at);
/* For JOIN to INCLUDE. */
void patterns_translate_list(Translator *t, const Instruction *at);
/* Hands that instruction to the machine. */
void patterns_leave(Translator *t, int32_t address);
