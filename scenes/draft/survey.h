/* What a story shows of the host that drives it, in terms that belong to no language. A language's
 * `survey` fills this in, and draft.c makes a manifest of it. Strings are in the AST's arena. */
#pragma once

#include "scenes/ast/picking.h"

typedef struct {
    PickableScene scene;
    bool is_opening;
    bool is_function;
    int parameter_count;
    bool returns;   /* to a caller, as a tunnel does, so it cannot be drawn */
    bool ends_game; /* somewhere within it */
} SurveyedPart;

/* Play can pass from one part to the other. Both are positions in `parts`, and neither is within
 * another part. */
typedef struct {
    guint from, to;
} SurveyedLink;

typedef struct {
    const char *name;
    int argument_count;
    bool needs_answer; /* the story uses its result, and has no fallback to give one */
    bool is_test;
    const char *usual; /* any other answer as a manifest would write it, or NULL if unknown */
} SurveyedCall;

typedef struct {
    const char *name;
    const char *start; /* as a manifest would write it, or NULL if it cannot */
    bool is_truth, holds_scene;
    bool is_read, is_set; /* by the story, apart from its declaration */
} SurveyedVariable;

typedef struct HostSurvey {
    GArray *parts;         /* of SurveyedPart: the opening, the scenes and the functions */
    GArray *links;         /* of SurveyedLink */
    GArray *calls;         /* of SurveyedCall: the external functions and commands */
    GArray *variables;     /* of SurveyedVariable */
    GPtrArray *tags;       /* the text of each, without its sign, as often as it is written */
    bool has_opening;      /* which shows or does something */
    bool opening_is_scene; /* which the writer has named */
    bool deals_itself;     /* with no manifest, the scenes that nothing leads to are its deck */
} HostSurvey;
