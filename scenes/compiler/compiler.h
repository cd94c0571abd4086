/* The context that every pass of the compiler is given. It joins three parts, each with a header of
 * its own: the game's symbol table (symbols.h), the state of the script being lowered
 * (script_state.h) and the code generator (scenes/emit/builder.h). None of the three knows this
 * header. The passes are declared in headers that include this one, and scenes/compile.c runs them
 * in order. */
#pragma once

#include "scenes/compiler/script_state.h"
#include "scenes/compiler/symbols.h"
#include "scenes/emit/builder.h"

typedef struct Compiler {
    SymbolTable symbols;
    ScriptState at;
    Builder *builder;

    /* What is being compiled, and where memory and messages go. */
    Arena *arena;
    const Sources *sources;
    Diagnostics *diagnostics;
    const Options *options;
    const Manifest *manifest;
    const Ast *ast;

    const char **files; /* the name of each source, as the program's places and items give it */
    GHashTable *parsed; /* the expression that each of the manifest's snippets was parsed into */

    /* Facts about the whole game that lowering needs. */
    bool has_runs; /* some script runs another and waits for it */
    double turns_per_delay;
    /* The first OSL lacked LATER_BUILTINS and triggers that carry values, and gave their text other
     * meanings. A game that was stored under it keeps those (scenes/compile.c). */
    bool has_first_osl, uses_later_osl;
    Slot test_result; /* a TestResult, for win and lose */
    /* The gender of the person last printed in narration, and in a script's own strings. */
    Slot narrated_gender, joined_gender;
    Slot generation_number, generation_value; /* the present one, and what the expression gave */
    Slot next_is_set; /* the story has put a place in `host.next` that is yet to be played */
    bool verdicts_in_formulas; /* some function has a win or a lose */

    /* Each of these belongs to one pass. */
    GHashTable *labels;      /* lower_jump.c: addresses, by script and label */
    int32_t *ending_numbers; /* endings.c: NULL, or by script its named ending plus one, or 0 */
    Slot last_ending;        /* endings.c: the last of those numbers that the game has met */
    bool keeps_infinities;   /* lower_float.c: a user's expression reads them as they are */
    struct Jump *jumps;      /* lower_jump.c: the jumps whose targets are still to be patched */
    struct AskedWord *asked_words;   /* signals.c */
    struct SeenSignal *seen_signals; /* signals.c */
    GArray *tag_clearings;           /* lower_tags.c */
    GPtrArray *slot_names;           /* debug_info.c */
    GPtrArray *accounts;             /* debug_info.c */
    GArray *param_uses;              /* debug_info.c: NULL unless debug info is being made */
    struct GivenStart *next_start;   /* the latest to have been lowered (overwritten.h) */
    int suggestions_left;            /* how many more unknown names get a guess at what was meant */
    struct OtherWorld *other_worlds; /* those whose names misspellings.c has looked through */
    struct Notes *notes;             /* NULL unless it is compiling for explaining */

    /* Inlining can blow a small source up, so the work is counted against limits. */
    int depth;    /* of calls to compiler_descend that are still open */
    int64_t work; /* calls to compiler_descend so far */
    int64_t work_before_call;
    bool exhausted; /* a limit was passed and reported, so nothing more is compiled */
} Compiler;

/* The compiler lives in the AST's arena. `narrating` keeps the code that builds text. */
Compiler *compiler_new(const Ast *ast, bool narrating);
/* Frees the compiler, and returns the program that it made. */
Program *compiler_finish(Compiler *c);
Name compiler_name(Compiler *c, Snippet snippet);
/* Whether the place is in a file of the world that the game extends. */
bool compiler_in_world(const Compiler *c, Place place);
/* Whether the place is on the command line or in an experiment file. */
bool compiler_in_option(const Compiler *c, Place place);
/* Sets the place in the source that is recorded for the instructions emitted next. */
void compiler_set_place(Compiler *c, Place place);
/* A catalog item at that place, within the present script and response. */
Item compiler_item(const Compiler *c, Place place);
/* False, with an error, if the game cannot be changed here. */
bool compiler_may_change(Compiler *c, Place place, const char *doing);
/* The same for what only a script can do. */
bool compiler_may_perform(Compiler *c, Place place, const char *doing);
/* Bracket each step of recursion. False once the game has proved too large. */
bool compiler_descend(Compiler *c, Place place);
void compiler_ascend(Compiler *c);
/* These two give the slots of constants. */
Slot compiler_zero(Compiler *c);
Slot compiler_symbol(Compiler *c, Name name);
/* Takes a scratch slot and puts the value in it. */
Slot compiler_copy(Compiler *c, Slot value);
