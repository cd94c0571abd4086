/* inkle's ink, as docs/reference/ink.md describes it. This is ink's entry in the table of
 * languages.
 *
 * The other readers build an AST and leave code generation to scenes/compiler. ink has a back
 * end of its own, because what we read is the JSON that ink's compiler makes: code for a stack
 * machine, with threads, tunnels and dynamic types that the AST cannot express. So the AST gets
 * only the declarations of the story's scenes, variables and assumptions, and the shared
 * compiler calls back through `Ast.emit` for the instructions.
 *
 * A story goes through five stages, each in a folder:
 *
 *   source/  finds the story's files, and runs inklecate or inkjs on them if they are source.
 *   load/    reads the JSON into a tree of containers and objects (InkStory).
 *   match/   matches that tree with the source, to recover line numbers and to notice an
 *            export that is out of date.
 *   lower/   executes the stack code symbolically to get a control-flow graph of steps, and
 *            runs dataflow passes over the graph. lower/steps.h is the place to start.
 *   emit/    writes the steps as the machine's instructions. */
#pragma once

#include "scenes/languages/language.h"

/* Says whether a file is ink source or a compiled story, from its name and first bytes. */
Claim ink_claims(const char *name, const char *head);
/* Picks the game's story and adds exactly one compiled story to the sources. If we compiled it
 * just now, its source files come before it; otherwise they follow it. Either way the main
 * source file is the first of the source files. */
void ink_gather(const FoundFiles *claimed);
/* True for a folder of JavaScript packages, which holds thousands of files and stories that are
 * not the author's. */
bool ink_skips(const char *path);
void ink_read(Ast *ast);
void ink_survey(Ast *ast, struct HostSurvey *survey);

bool ink_is_compiled(const char *name);
/* Whether the manifest's `story`, as written, means the file of that name. */
bool ink_names_file(const char *written, const char *name);
