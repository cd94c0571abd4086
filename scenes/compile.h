/* Text in, program out. Nothing past this point knows which language a game was written in. */
#pragma once

#include "model/util/diagnostics.h"
#include "model/program/options.h"
#include "model/program/program.h"
#include "scenes/ast/ast.h"

typedef enum {
    FOR_COUNTING,   /* text is counted and never built */
    FOR_NARRATING,  /* the same games, with their text */
    FOR_PROVING,    /* narrating, with debug info, and no tallies to hinder a proof */
    FOR_EXPLAINING, /* the same games, counted, with their story graph */
    FOR_RETELLING,  /* narrating and explaining at once, with the same links and conditions */
} Purpose;

/* NULL if there were errors, here or already in the diagnostics. Adds to the sources the built-in
 * files that the game uses. The program keeps no pointer to any argument. */
Program *compile_game(Sources *sources, const Options *options, Purpose purpose,
                      Diagnostics *diagnostics);
/* The same, with scripts that `read` makes in place of those in the files. */
Program *compile_game_from(void (*read)(Ast *ast), Sources *sources, const Options *options,
                           Purpose purpose, Diagnostics *diagnostics);

/* True if the file's ending is that of a script in a language that we read. */
bool compile_knows_file(const char *name);
