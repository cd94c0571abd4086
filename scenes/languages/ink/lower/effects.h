/* The host's effects (scenes/ast/host_effects.h) in an ink story. A message is an external call, a
 * tag, or a line that starts with a marker. Its values are handed over as the walker meets them,
 * and a STEP_EFFECT follows the last of its objects. */
#pragma once

#include "scenes/ast/host_effects.h"
#include "scenes/languages/ink/emit/write.h"
#include "scenes/languages/ink/lower/walk.h"

/* One message of the story that has an effect. */
typedef struct InkMessage {
    const HostEffect *effect;
    const Expr *call;
    Slot *values;
    int count;
    struct InkMessage *next; /* that is acted on after the same object */
} InkMessage;

/* effects.c */
/* The effect of an INK_EXTERNAL, or NULL. */
const HostEffect *ink_call_effect(const Ast *ast, const InkObject *call);
/* Whether the effect leaves the call's answer to an assumption. */
bool ink_effect_lacks_answer(const Ast *ast, const InkObject *call);
/* Finds the tags and lines that have effects, once the objects' facts are gathered. */
void ink_find_messages(Lowering *l);
/* These are called before and after the walker does an object. */
void walk_hand_over(Walker *w);
void walk_effects(Walker *w);
/* Does an external call that has an effect. Returns false for any other. */
bool walk_call_effect(Walker *w);

/* emit/write_effects.c */
void write_hand_over(Writer *w, const InkStep *step);
void write_effect(Writer *w, const InkStep *step, Slot to);
/* Writes what the host does where the story stops. Returns false if the caller must still end the
 * game. */
bool write_host_at_end(Writer *w, const InkStep *step);
