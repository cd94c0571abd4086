/* Puts a game's likely mistakes (scenes/ast/mistakes.h) in its catalog. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Those that the readers warned of. */
void mistakes_declare(Compiler *c);
/* A STMT_MISTAKE. */
void mistakes_lower_statement(Compiler *c, const Stmt *stmt);
