/* What the compiler records while it builds the story graph (model/program/story_graph.h), which
 * `why` and `reach` use to explain a game. It records the links that play can pass, the conditions
 * on them, and the variables that those read. It also emits the instructions PASS, WATCH and JUDGE,
 * which report these as a game is played. Nothing here depends on the source language. */
#pragma once

#include "scenes/compiler/compiler.h"

/* The code from `address` up to the next Stretch was written at `spot`. */
typedef struct {
    int32_t address;
    StoryPlace spot;
} Stretch;

/* What one clause of a condition reads: all that the code from `begins` up to `ends` reads, or else
 * the one slot. */
typedef struct {
    int32_t part, begins, ends;
    Slot slot;
} PartRead;

typedef struct Notes {
    Arena *arena; /* the program's */
    GArray *parts, *conditions, *links, *variables, *stretches, *reads;
    SceneWays *scenes;
    StoryPlace own_spot; /* its file is NULL unless note_own_spot has given one */
} Notes;

static inline ConditionPart *noted_part(const Notes *notes, int32_t part) {
    return &g_array_index(notes->parts, ConditionPart, part);
}

static inline LinkCondition *noted_condition(const Notes *notes, int32_t condition) {
    return &g_array_index(notes->conditions, LinkCondition, condition);
}

/* notes.c */
void notes_begin(Compiler *c);
/* Call this once all the code is made. It adds each script's entry links, and names the variables.
 */
void notes_close(Compiler *c);
/* Moves the notes into the finished program as its story graph. */
void notes_hand_over(Notes *notes, Program *program);
void notes_free(Notes *notes);
SceneWays *noted_scene(Compiler *c, int32_t scene);

/* These three do nothing unless the compiler keeps notes. Each emits a PASS at the present place.
 */
void note_start(Compiler *c);
void note_link(Compiler *c, LinkKind kind, int32_t item);
void note_link_if(Compiler *c, LinkKind kind, int32_t item, int32_t condition, bool sense);

/* Records that the code which follows comes from the compiler's present place in the source. */
void note_spot(Compiler *c);
/* For a language that emits its own code: attributes the code that follows to `spot`, until this is
 * called with NULL. */
void note_own_spot(Compiler *c, const StoryPlace *spot);
/* Starts a condition and returns its index. Its parts must be the next to be noted. */
int32_t note_condition(Compiler *c, ConditionKind kind, int32_t item, bool skips);
/* Adds a part to the latest condition, at the present place, and returns its index. `left` and
 * `right` are the words for a comparison's sides, and may be NULL. */
int32_t note_part(Compiler *c, PartKind kind, int32_t parent, const char *text, const char *left,
                  const char *right);
void note_reads_since(Compiler *c, int32_t part, int32_t begins);
void note_reads(Compiler *c, int32_t part, Slot slot);
void note_variable(Compiler *c, const char *name, Slot slot, int32_t slots);

/* `test` is a WatchTest. */
void emit_watch(Compiler *c, int32_t part, Slot left, Slot right, int32_t test);
void emit_judge(Compiler *c, int32_t condition, bool held);

/* links.c: fills in the predecessors and successors of links and instructions. Returns, for each
 * address, a link that play can have passed last on coming there, or -1. The caller frees it. */
int32_t *links_connect(Program *program);

/* variables.c */
void variables_name(Compiler *c);
void variables_trace(Notes *notes, Program *program, const int32_t *last_links);
