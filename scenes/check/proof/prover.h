/* What the prover's files share. A point is "live" if the fixpoint reached it, and "dead" if not. A
 * "blocked edge" leads from a live point to a dead one, and a "cause" says why play cannot take it.
 */
#pragma once

#include "scenes/check/proof/fixpoint.h"
#include "scenes/check/proof/proof.h"
#include "model/util/graph.h"

typedef struct {
    int32_t from, to; /* `from` is NO_NODE for a dead point that nothing leads to */
} BlockedEdge;

/* A test that cannot come out as play needs it to. */
typedef struct {
    int32_t address;
    int32_t relation, left, right;
    bool sense;
    const Range *wanted; /* of the left, in place of a relation; or NULL */
} Need;

typedef enum {
    CAUSE_NEED,
    CAUSE_DEAD, /* the answer that is needed would be given at `point`, which is dead */
    CAUSE_WEIGHT,
    CAUSE_DELAY,
    CAUSE_FULL_MENU,
    CAUSE_FAULT,
    CAUSE_EFFECT, /* by the manifest, the host never lets play go on from here */
    CAUSE_NO_WAY,
} CauseKind;

typedef struct {
    CauseKind kind;
    int32_t point;
    const char *file;
    int32_t line;
    Need need;
    /* Of a need: */
    int32_t cell;      /* that it is chiefly about, or NO_CELL */
    bool is_local;     /* the cell could serve elsewhere, but not after the way here */
    int32_t since;     /* if so, the address that is to blame, or -1 */
    int32_t would_set; /* a dead point that could have given the cell the value, or NO_NODE */
} Cause;

struct Prover {
    const Program *program;
    Fixpoint *fixpoint;
    Graph counted_at;  /* for each counter and then each ending, the points where it is counted */
    int32_t *counters; /* for each counter, itself or the counter that it is an alias of */

    /* The same analysis with the host taking part (host.c). It is made when first needed, and is
     * the prover itself where no host takes part, or one does already. */
    Prover *with_host;
    bool *host_starts; /* by script; the others' fixpoints borrow it */
    /* Likewise for the program's `started_anywhere`. It only tells whether a proof holds. */
    Prover *started_anywhere;

    /* These are made for the first proof. */
    Graph predecessors;    /* for each dead point, all that lead to it */
    Graph writers;         /* for each cell, the points that assign it */
    BlockedEdge *blockers; /* for each dead point, the nearest blocked edge before it */
    int32_t *roots;        /* for each blocked edge's target, that of its root cause; or -1 */
    int32_t *visits;       /* for each point, the last proof that passed it */
    int32_t proofs;
    struct SettingDependence *dependence;
};

#define EACH_LINKED(graph, node, linked)                                                           \
    for (int32_t edge_ = graph_first(graph, node), linked;                                         \
         edge_ >= 0 && (linked = graph_edge(graph, edge_).from, true);                             \
         edge_ = graph_edge(graph, edge_).next)

/* host.c */
Prover *prover_with_host(Prover *prover);
/* The prover whose proof is to be given for a subject that is ruled out: the one with the host if
 * it too rules the subject out, and otherwise the one given. */
Prover *prover_best_for(Prover *prover, ProofSubject subject, int32_t index);
/* Whether the real game can escape a proof that `best`, from prover_best_for, gives. */
static inline bool prover_trusts_host(const Prover *best) { return best->with_host != best; }

/* proof.c */
/* Takes the fixpoint. */
Prover *prover_from(Fixpoint *fixpoint);
/* NULL for an ending. */
const Item *prover_subject_item(const Prover *prover, ProofSubject subject, int32_t index);
/* The node of `counted_at` that lists the points where the subject is counted. */
Node prover_subject_node(const Prover *prover, ProofSubject subject, int32_t index);

/* dead_code.c */
void dead_code_analyse(Prover *prover);
/* Follows the chain of causes that keeps play from a dead point, and returns the target of the last
 * blocked edge in it. */
int32_t dead_code_root(Prover *prover, int32_t point);

/* causes.c: adds at least one Cause. */
void causes_of(Prover *prover, BlockedEdge blocked, GArray *causes);
/* The instruction that surely gave a scratch slot what it holds at the address, or -1. */
int32_t causes_definition(const Prover *prover, int32_t slot, int32_t address);

/* cause_words.c: the caller frees these. */
char *wording_of_cause(Prover *prover, const Cause *cause);
/* A key that is the same for causes which are one mistake: all the tests of a variable that never
 * changes, or all the copies of one line. */
char *topic_of_cause(Prover *prover, const Cause *cause);
char *wording_of_cell(const Prover *prover, int32_t cell);
/* NULL unless the cause is a story's variable that its host could change. */
char *wording_of_outside(const Prover *prover, const Cause *cause);

/* settings.c: the params, assumptions and calendar whose present values keep points dead. */
typedef struct {
    char *text;   /* NULL if there are none; the caller frees it */
    bool on_host; /* the real game may give one of them another value */
    bool on_fallback;
    bool on_guess; /* an assumption that the designer left out is among them */
} SettingsUsed;

/* Apart from being given its starting value. */
bool cell_is_ever_assigned(const Prover *prover, int32_t cell);
/* Whether it is a variable that the host can write, and this prover takes it not to. */
bool cell_is_left_to_host(const Prover *prover, int32_t cell);
SettingsUsed settings_behind(Prover *prover, const int32_t *points, guint count);
void settings_free(struct SettingDependence *dependence);
