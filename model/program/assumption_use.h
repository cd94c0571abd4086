/* Which assumptions each result rests on (docs/reference/assumptions.md). Many results rest on the
 * same assumptions, so each distinct set is stored once, as a bit set, and results refer to it by
 * number. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kinds of result that can rest on assumptions. */
typedef enum {
    SUBJECT_SCENE,    /* whether it runs */
    SUBJECT_RESPONSE, /* whether it is chosen, which the guards of its rivals bear on too */
    SUBJECT_PASSAGE,
    SUBJECT_TEST,
    SUBJECT_OFFER, /* one per response: whether it is offered */
    SUBJECT_FAULT, /* one per scene: all that it computes, and so any fault in it */
    SUBJECT_ENDING,
    SUBJECT_TRACKED,
    SUBJECT_GAME, /* one per aspect of the whole game, as listed below */
    SUBJECT_SIGNAL,
    SUBJECT_VARIANT,
    SUBJECTS,
} Subject;

enum {
    GAME_LASTS,      /* until the calendar runs out */
    GAME_INDIRECTLY, /* what moves every result: rivals in the deck, early ends, the chooser */
    GAME_ASPECTS,
};

typedef struct {
    int32_t set_count;         /* set 0 is empty */
    size_t set_size;           /* in bytes */
    uint8_t *sets;             /* one after another, with a bit for each assumption */
    int32_t *set_of[SUBJECTS]; /* for each result of each subject, the number of its set */
} AssumptionUse;

static inline bool assumption_use_has(const AssumptionUse *assumption_use, int32_t set,
                                      int32_t assumption) {
    return assumption_use->sets[(size_t)set * assumption_use->set_size + (size_t)assumption / 8] >>
               assumption % 8 &
           1;
}
