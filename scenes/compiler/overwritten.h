/* Starting values that the game overwrites before it reads them. */
#pragma once

#include "scenes/compiler/compiler.h"

/* A starting value from the manifest or from --set. */
typedef struct GivenStart {
    const Entry *entry;
    int32_t address;         /* just past the code that gives it; -1 if no code does */
    Slot slot;               /* 0 unless it is to be checked */
    bool has_variable_owner; /* then it is checked too, and only play can tell its slot */
    struct GivenStart *next;
} GivenStart;

/* One for each of the manifest's `variables`, before any reader takes one away. */
GivenStart *given_starts(const Manifest *manifest, Arena *arena);
/* The code that gives this value has just been emitted. */
void note_given_start(Compiler *c, const Entry *entry);
/* Finds their slots, once a game has been lowered with no errors. */
void locate_given_starts(Compiler *c, GivenStart *starts);
/* Warns at each that is overwritten. The program must not have been optimized. */
void report_overwritten(const Program *program, const GivenStart *starts, Diagnostics *diagnostics);
