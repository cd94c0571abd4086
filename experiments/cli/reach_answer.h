/* What `reach` found, in words and as JSON. */
#pragma once

#include "experiments/reach/reach.h"
#include "experiments/reach/route_file.h"

typedef struct {
    const Content *content;
    Destination destination;
    const char *noun; /* of what was sought: "scene", "condition"... */
    const Reached *reached;
    char **labels;    /* of the route's choices; NULL if there is no route */
    const char *game; /* as it was typed */
    const char *file; /* that holds the route, or NULL */
} ReachAnswer;

void reach_answer_print(const ReachAnswer *answer);
json_t *reach_answer_to_json(const ReachAnswer *answer);
