/* What is assumed of a Yarn game's own functions and variables, where the manifest is silent. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

typedef struct YarnGuesses YarnGuesses;

/* It lives in the AST's arena. */
YarnGuesses *yarn_guesses_new(Ast *ast, const YarnProject *project);
/* A call's name as an assumption, as in has("key", 2). */
const char *yarn_call_name(Ast *ast, const YarnExpr *call);
/* The answer to the call, as ast_assumption takes it. With no call, that to any call. */
const char *yarn_guess_answer(const YarnGuesses *guesses, const YarnFunction *function,
                              const YarnExpr *call);
/* The starting value as a manifest would write it, or NULL if it cannot. */
const char *yarn_written_start(Ast *ast, const YarnVariable *variable);
