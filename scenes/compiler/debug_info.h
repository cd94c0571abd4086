/* Collects a program's debug info, such as the names of its slots, for proofs and explanations.
 * Nothing is collected unless debug_info_begin was called. */
#pragma once

#include "scenes/compiler/compiler.h"

void debug_info_begin(Compiler *c);
void debug_info_note_read(Compiler *c, const Definition *read);
/* Notes a call of one of the manifest's functions or effects. */
void debug_info_note_call(Compiler *c, Name call);
/* Notes that the present line reads the manifest's account of the visits to a scene. */
void debug_info_note_visits(Compiler *c, const char *scene);
/* Says that the slot holds only the manifest's account of something, which the host may overrule.
 */
void debug_info_account(Compiler *c, Slot slot, const char *of_what);
/* Where the host is in doubt, emits a jump that no simulated game takes, but that the real host
 * may: it need not do what the manifest says of this call. */
void debug_info_doubt_call(Compiler *c, Name call, Label *past);
/* For a slot that has no definition or field. */
void debug_info_name(Compiler *c, Slot slot, const char *format, ...) G_GNUC_PRINTF(3, 4);
void debug_info_finish(Compiler *c);
