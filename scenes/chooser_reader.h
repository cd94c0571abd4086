/* What the two readers of choosers share: that of one line of text, and that of YAML. A function
 * that gives a plan gives NULL after an error, and for a population, which it adds to the chooser.
 */
#pragma once

#include "scenes/chooser_plan.h"

typedef struct {
    Sources *sources;
    Arena *arena;
    Diagnostics *diagnostics;
    ChooserPlan *chooser;
    int open_files, parts;
    int nesting; /* of choosers that are part of another, where a population cannot be */
} ChooserReader;

enum { DEFAULT_ROLLOUTS = 8 };

/* chooser_text.c */
const Plan *read_chooser_text(ChooserReader *reader, Snippet text);
/* False, with an error, once the chooser has too many parts. */
bool reader_has_room(ChooserReader *reader, Place place);
Plan *plan_new(ChooserReader *reader, StrategyKind kind);
Plan *plan_greedy(ChooserReader *reader, Snippet aim);
/* `key` is "depth" or "rollouts". */
void plan_set(ChooserReader *reader, Plan *greedy, const char *key, Snippet value);
const Snippet *keep_expression(ChooserReader *reader, Snippet text);
/* From "5%" or "0.05". */
double read_share(ChooserReader *reader, Snippet text);
bool population_begin(ChooserReader *reader, Place place);
void population_add(ChooserReader *reader, Snippet name, Snippet share, const Plan *plan);
void population_end(ChooserReader *reader, Place place);

/* chooser_yaml.c */
const Plan *read_chooser_node(ChooserReader *reader, const YamlNode *node);
