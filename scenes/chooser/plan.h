/* A chooser as it was written, in --chooser and in the files that it names
 * (docs/reference/choosers.md). */
#pragma once

#include "model/limits.h"
#include "model/program/chooser_code.h"
#include "model/util/yaml.h"
#include "scenes/compiler/compiler.h"

typedef struct ChooserPart ChooserPart;

typedef struct RulePlan {
    RuleAction action;
    Place place;
    const char *wording;
    const Word *scenes, *tags, *responses; /* each NULL for any */
    const Snippet *when;                   /* or NULL */
    double weight;
    const ChooserPart *use;
    struct RulePlan *next;
} RulePlan;

typedef struct OddsPlan {
    Snippet id; /* of a response */
    double weight;
    struct OddsPlan *next;
} OddsPlan;

struct ChooserPart {
    ChooserKind kind;
    const Snippet *aim;
    int32_t depth, rollouts;
    double mistakes;
    const Word *choices;
    const OddsPlan *odds;
    const RulePlan *rules;
    const ChooserPart *fallback;
};

typedef struct {
    const char *name;
    double share;
    const ChooserPart *plan;
} PersonaPlan;

typedef struct {
    PersonaPlan personas[LIMIT_PERSONAS];
    int32_t count;
    bool is_population; /* otherwise there is one persona, with no name */
    bool takes_first;   /* some part of it is `first` */
    Word *expressions;  /* every aim and condition */
} ChooserPlan;

/* Adds the files to the sources, unless they hold them already, as those of stored results do. The
 * plan lives in the arena, and is whole only if there were no errors. */
const ChooserPlan *chooser_read(const Options *options, Sources *sources, Arena *arena,
                                Diagnostics *diagnostics);

/* Whether the place is in a persona that comes with sagasim. */
bool chooser_is_built_in(const Sources *sources, Place place);

/* Once every script is compiled. */
void chooser_lower(Compiler *c, const ChooserPlan *plan);
