/* What the two readers of choosers share: that of one line of text, and that of YAML. A function
 * that gives a plan gives NULL after an error, and for a population, which it adds to the chooser.
 */
#pragma once

#include "scenes/chooser/plan.h"

typedef struct {
    Sources *sources;
    Arena *arena;
    Diagnostics *diagnostics;
    ChooserPlan *chooser;
    int open_files, parts;
    int nesting; /* of choosers that are part of another, where a population cannot be */
} ChooserReader;

/* read_line.c */
const ChooserPart *read_chooser_text(ChooserReader *reader, Snippet text);
/* False, with an error, once the chooser has too many parts. */
bool reader_has_room(ChooserReader *reader, Place place);
ChooserPart *plan_new(ChooserReader *reader, ChooserKind kind);
ChooserPart *plan_greedy(ChooserReader *reader, Snippet aim);
/* `key` is "depth" or "rollouts". */
void plan_set(ChooserReader *reader, ChooserPart *greedy, const char *key, Snippet value);
const Snippet *keep_expression(ChooserReader *reader, Snippet text);
/* From "5%" or "0.05". */
double read_share(ChooserReader *reader, Snippet text);
bool population_begin(ChooserReader *reader, Place place);
void population_add(ChooserReader *reader, Snippet name, Snippet share, const ChooserPart *plan);
void population_end(ChooserReader *reader, Place place);

/* read_yaml.c */
const ChooserPart *read_chooser_node(ChooserReader *reader, const YamlNode *node);
