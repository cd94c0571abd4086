/* The passes that fill the symbol table, before any script is lowered. */
#pragma once

#include "scenes/compiler/compiler.h"

/* declare.c */
void declare_manifest(Compiler *c);
void declare_params(Compiler *c);
Definition *declare_name(Compiler *c, NameKind kind, Name name, const char *what);
Formula *declare_formula(Compiler *c, Name name, const Snippet *gives);
/* For names that may have dots: `variables` has keys such as ".cattle". */
Expr *declare_target(Compiler *c, const Entry *entry);

Parameter *declare_parameters(Compiler *c, Expr *argument);

/* scripts.c */
void declare_scripts(Compiler *c, const Script *tree);
/* Makes each follow-up a child, in the catalog, of the scene that opens its event. */
void declare_follow_ups(Compiler *c);

/* collect_names.c: finds every variable, thing and field before any code is made. */
void collect_names(Compiler *c, const Word *chooser_expressions);

/* tables.c */
void declare_tables(Compiler *c);
/* Gives a name that stands for nothing else to the row that has it. NULL if there is none. */
Definition *tables_claim_row(Compiler *c, Name name);
/* Once entities are laid out. */
void tables_fill(Compiler *c);

/* kinds.c */
/* Finds the field, or adds it. */
Field *declare_field(Compiler *c, Name name);
/* NO_KIND, with an error, if there is none of that name. */
int32_t kinds_find(Compiler *c, Name name);
void declare_kinds(Compiler *c);
void kinds_lay_out(Compiler *c);
