/* A chooser, which is a simulated player, as it is compiled into a program
 * (docs/reference/choosers.md). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The built-in choosers. The columns are the kind, the name, and the argument that follows the
 * name. A chooser that takes an argument has a parser of its own. */
#define EACH_CHOOSER(X)                                                                            \
    X(RANDOM, "random", "")                                                                        \
    X(FIRST, "first", "")                                                                          \
    X(ADVICE, "advice", "")                                                                        \
    X(CURIOUS, "curious", "")                                                                      \
    X(EXPLORER, "explorer", "")                                                                    \
    X(GREEDY, "greedy", ":EXPR")

#define CHOOSER_ENUM(kind, name, takes) CHOOSER_##kind,
typedef enum { EACH_CHOOSER(CHOOSER_ENUM) CHOOSER_SCRIPTED } ChooserKind;

typedef enum { RULE_PICK, RULE_BAN, RULE_WEIGHT, RULE_USE } RuleAction;

typedef struct ChooserCode ChooserCode;

/* One rule of a chooser file. */
typedef struct {
    RuleAction action;
    int32_t item;             /* among the catalog's rules */
    const uint8_t *responses; /* a bit for each response in the catalog that the rule matches */
    int32_t condition;        /* a routine, or NO_ROUTINE */
    double weight;
    const ChooserCode *use;
} Rule;

/* One step in a chooser file's fixed list of choices. */
typedef struct {
    int32_t response; /* in the catalog, or ANY_RESPONSE */
    int32_t skip;     /* offers of that response to pass over */
} ListedChoice;

enum { ANY_RESPONSE = -1, LOST_RESPONSE = -2 };

/* Greedy's `depth` and `rollouts` where they are not given. */
enum { GREEDY_TO_THE_END = -1, GREEDY_WITHIN_BUDGET = 0 };
/* The `kind` of the catalog's rule that counts greedy's menus, and as set aside those at which it
 * could not tell the best responses apart. */
#define GREEDY_RULE_KIND "greedy"

struct ChooserCode {
    ChooserKind kind;

    /* Greedy. */
    int32_t aim; /* a routine for the value to maximise */
    int32_t depth, rollouts;

    /* Scripted. */
    int32_t number;  /* among the program's scripted choosers */
    double mistakes; /* the chance of a mistake at each menu */
    const ListedChoice *choices;
    int32_t choice_count, list_item; /* the list is counted as one of the catalog's rules */
    const double *odds; /* a starting weight for each response in the catalog, or NULL */
    const Rule *rules;
    int32_t rule_count;
    const ChooserCode *fallback;
};

typedef struct {
    uint64_t name; /* a hash */
    int32_t slot;
} NamedSlot;

/* A menu whose order, as a player sees it, is decided in play. */
typedef struct MenuOrder {
    int32_t first_offer, offer_count;
    int32_t *positions; /* for each offer, a routine that gives less for an earlier one */
    const struct MenuOrder *next;
} MenuOrder;

typedef struct {
    const ChooserCode **personas; /* one per persona in the catalog, or just one */
    int32_t scripted_count;
    bool forks,
        remembers; /* whether any chooser in it is greedy, and whether any counts its picks */
    bool looks_to_the_end;      /* whether any is greedy with no depth given */
    int32_t greedy_item;        /* if so, the rule in the catalog that counts their menus */
    bool explores;              /* whether any is an explorer */
    const NamedSlot *variables; /* if so, those that it watches */
    int32_t variable_count;
    const MenuOrder *orders; /* a list, which is NULL unless some chooser is `first` */
} ChooserTable;

static inline bool rule_is_about(const Rule *rule, int32_t response) {
    return rule->responses[response / 8] >> response % 8 & 1;
}
