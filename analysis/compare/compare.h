/* What differs between two batches by more than chance (docs/internals/compare-method.md). */
#pragma once

#include "analysis/file/results.h"
#include "model/tally/payout.h"

/* Gives what one side's games may have missed of a tracked value. False if that cannot be known. */
typedef bool PayoutFinder(void *context, int32_t tracked, Payout *payout);

typedef struct {
    double alpha;      /* the most that the odds of any false alarm at all may be; 0.05 is usual */
    double min_effect; /* changes whose `size` is below this are left out */
    /* May be NULL. It is asked only about values that seem to have changed, with the context of the
     * old side or of the new. */
    PayoutFinder *find_payout;
    void *payout_contexts[2];
} CompareSettings;

typedef enum {
    ASPECT_SCENE,    /* the share of games that see a scene */
    ASPECT_RUNS,     /* its runs in a game; if that share changed too, only from 2 runs up */
    ASPECT_PASSAGE,  /* times read for each time that its response is chosen, or its scene runs */
    ASPECT_OFFERED,  /* the same for the times that a response is offered */
    ASPECT_RESPONSE, /* the share of its offers on which a response is chosen */
    ASPECT_TEST,     /* the share of tries that are won */
    ASPECT_OUTCOME,  /* the share of games that end so */
    ASPECT_FAULT,    /* the share of games that end in a fault or at a limit */
    ASPECT_EPILOGUE, /* the share of games that offer a closing scene */
    ASPECT_SIGNAL,   /* the share of games in which the story tells its host something */
    ASPECT_MEAN,     /* of a tracked value */
    ASPECT_SPREAD,   /* its standard deviation */
    ASPECT_GENERATION_MEAN,    /* of a tracked value at a generation's end */
    ASPECT_GENERATION_REACHED, /* the share of games that reach a generation */
    ASPECT_GENERATION_LENGTH,  /* the mean of how long it lasts */
    ASPECT_GENERATION_NEW,     /* the share of its scenes that are new to their game */
    ASPECT_GENERATION_SCENE,   /* the share of the games that reach it which see a scene in it */
    ASPECTS,
} Aspect;

typedef struct {
    const char *key;   /* for programs: "scene_seen" */
    const char *words; /* for people: "seen in games" */
    bool share;        /* old and new run from 0 to 1, and read best as percentages */
} AspectInfo;

extern const AspectInfo ASPECT_INFO[ASPECTS];

/* In all of these, no string is NULL, and names and places are the new version's if it has them. */
typedef struct {
    Aspect measure;
    const char *name;  /* a scene's name, a label, a passage, a test, an ending, a tracked value */
    const char *id;    /* as in the catalog; the name where there is none */
    const char *scene; /* that holds it, or empty */
    const char *file;  /* or empty */
    int32_t line;      /* or 0 */
    const char *when;  /* for a tracked value, where it changed most: "year 12", "the end" */
    double old_left, new_left; /* at such a year, turn or choice: the share of games still going */
    int32_t old_index, new_index; /* among items of its kind, outcomes or tracked values; or -1 */
    double old, new;
    double low,
        high; /* of new - old, or NaN. All the intervals hold together, with odds 1 - alpha */
    /* For ranking and min_effect. Of a share, the difference; of a count, the same, over the larger
     * count if that is above 1; of a tracked value, the difference in standard deviations. */
    double size;
    int64_t game;      /* to replay in both, counting from 0; or NO_GAME */
    bool game_differs; /* it is known to differ in this; otherwise it shows it in one version */
} Change;

typedef struct {
    const char *name;
    const char *old_name; /* of a renamed scene; otherwise empty */
    const char *file;
    int32_t line;
    double old, new; /* the share of games that see it; NaN in a version that lacks it */
    int64_t game;    /* that sees it, or NO_GAME */
} SceneChange;       /* It serves for an ending too. */

/* A fault or limit that only one of the batches met. None if it is the same game. */
typedef struct {
    const char *name, *scene, *file;
    int32_t line;
    uint64_t games;
    double share;
    int64_t game;
} FaultChange;

typedef struct {
    CompareSettings settings;
    uint64_t old_games, new_games;
    bool paired;
    const char *pairing; /* why, or why not, as a clause: "the seeds differ (1 and 2)" */
    bool identical;      /* paired, and every figure compared came out the very same */
    bool same_game;      /* the same content and settings, so that any difference is chance */
    int32_t figures;     /* how many were tested */
    int32_t too_small;   /* real changes that min_effect left out */

    GArray *changes;                         /* of Change, the largest first */
    GArray *added, *removed, *renamed;       /* of SceneChange */
    GArray *added_endings, *removed_endings; /* of SceneChange, with no place */
    GArray *new_faults, *vanished_faults;    /* of FaultChange */
    GArray *unsure_faults[2]; /* the same, of the old and the new: too rare to count as changes */
    GPtrArray *warnings;      /* of sentences */
    const char *set_warning;  /* the one of them that is about --set, or NULL */

    /* The change that would be found four times in five, so that a smaller may have been missed:
     * in the share of games that see a scene, for the middling scene and the hardest; and in a
     * tracked value's final mean, in standard deviations, for the hardest. NaN if there is none. */
    double missed_typical, missed_worst, missed_tracked;

    GStringChunk *strings;
} Comparison;

/* Either Rows may be NULL. The comparison borrows nothing. Games with nothing in common are an
 * error in the SAGASIM_ERROR domain. */
Comparison *compare_results(const Results *old, const Rows *old_rows, const Results *new,
                            const Rows *new_rows, CompareSettings settings, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Whether a figure changed, or a fault came or went. Scenes added, removed or renamed count through
 * their odds alone: one that comes or goes is a change from or to 0. */
bool comparison_changed(const Comparison *comparison);
