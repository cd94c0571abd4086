/* What the compiler notes down for a program that explains itself (model/program/story_graph.h).
 * Nothing here knows a language. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Code from that address on was written there. */
typedef struct {
    int32_t address;
    StoryPlace spot;
} Stretch;

/* A clause reads whatever the code from `begins` to `ends` does, or else that one slot. */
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

static inline WayPart *noted_part(const Notes *notes, int32_t part) {
    return &g_array_index(notes->parts, WayPart, part);
}

static inline WayCondition *noted_condition(const Notes *notes, int32_t condition) {
    return &g_array_index(notes->conditions, WayCondition, condition);
}

/* notes.c */
void notes_begin(Compiler *c);
/* Once all the code is made. */
void notes_close(Compiler *c);
void notes_hand_over(Notes *notes, Program *program);
void notes_free(Notes *notes);
SceneWays *noted_scene(Compiler *c, int32_t scene);

/* These three do nothing unless the compiler keeps notes. Each emits a PASS at the present place.
 */
void note_start(Compiler *c);
void note_link(Compiler *c, LinkKind kind, int32_t item);
void note_link_if(Compiler *c, LinkKind kind, int32_t item, int32_t condition, bool sense);

void note_spot(Compiler *c);
/* For a language that makes its own code: what follows is there, until this is given NULL. */
void note_own_spot(Compiler *c, const StoryPlace *spot);
/* Its parts must be the next to be noted. */
int32_t note_condition(Compiler *c, ConditionKind kind, int32_t item, bool skips);
/* In the latest condition, at the present place. `left` and `right` may be NULL. */
int32_t note_part(Compiler *c, PartKind kind, int32_t parent, const char *text, const char *left,
                  const char *right);
void note_reads_since(Compiler *c, int32_t part, int32_t begins);
void note_reads(Compiler *c, int32_t part, Slot slot);
void note_variable(Compiler *c, const char *name, Slot slot, int32_t slots);

/* `test` is a WatchTest. */
void emit_watch(Compiler *c, int32_t part, Slot left, Slot right, int32_t test);
void emit_judge(Compiler *c, int32_t condition, bool held);

/* links.c: fills in what comes before and after what. Gives, along the code, the link that play has
 * last passed on some way there, or -1; the caller frees it. */
int32_t *links_connect(Program *program);

/* variables.c */
void variables_name(Compiler *c);
void variables_trace(Notes *notes, Program *program, const int32_t *last_links);
