/* Proofs that no game can come to a scene, a response, a passage or an ending. They are made by
 * abstract interpretation of the compiled program (fixpoint.h), so they hold for every language,
 * player, seed and die. */
#pragma once

#include "model/util/diagnostics.h"
#include "model/program/options.h"
#include "model/program/program.h"

typedef enum {
    PROOF_OF_SCENE,
    PROOF_OF_RESPONSE, /* that it is never offered */
    PROOF_OF_PASSAGE,
    PROOF_OF_ENDING,
    PROOF_OF_SIGNAL,
} ProofSubject;

/* One sentence of a proof. */
typedef struct {
    const char *file; /* "" where there is none */
    int32_t line;
    const char *text; /* plain words, with no place in front and no full stop */
} ProofStep;

typedef struct {
    GArray *steps; /* of ProofStep: from the subject back to its causes, and then the
                      settings that it rests on, if any */
    Arena *arena;
    /* If it rests on what stands in for the game's host, that step's text; otherwise NULL. It then
     * holds for the simulated games, and says nothing of the real one. */
    const char *on_host;
    ProofStep root;    /* the root cause, as `check` would warn of it */
    const char *topic; /* the same for all root causes that are one mistake */
} Proof;

void proof_free(Proof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)

typedef struct Prover Prover;

/* Compiles a game FOR_PROVING, with all that is needed to tell what its real host could change.
 * A proof that is shown to the designer must come from such a program. NULL if there were errors.
 */
Program *proofs_compile(Sources *sources, const Options *options, Diagnostics *diagnostics);

/* Analyses the whole program, which must be compiled FOR_PROVING and outlive the prover. Make
 * one and ask it many times. */
Prover *prover_new(const Program *program);
void prover_free(Prover *prover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prover, prover_free)

/* `index` runs along the catalog's items of that kind, or its endings. This is about the simulated
 * games; the proof says whether it holds for the real one. False means only that none was found. */
bool prover_rules_out(const Prover *prover, ProofSubject subject, int32_t index);
/* Whether it is proved that no game comes to an address of the code. */
bool prover_rules_out_code(const Prover *prover, int32_t address);
/* The proof, or NULL if there is none. */
Proof *prover_prove(Prover *prover, ProofSubject subject, int32_t index);

/* Adds a warning for each root cause of the designer's own impossible content, unless the
 * diagnostics have one for it already. */
void proofs_warn(const Program *program, const Sources *sources, Diagnostics *diagnostics);
