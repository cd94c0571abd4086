/* A scan is the body of a loop over a list, rewritten without branches so that it can be run on
 * many members at once, as a column store runs a query. Each step fills one register, which has a
 * lane for each member. A branch becomes a mask of the lanes that take it (if-conversion). */
#pragma once

#include "model/program/instructions.h"

/* Step n fills register SCAN_FIRST_STEP + n. */
enum { SCAN_MEMBER, SCAN_EVERY_LANE, SCAN_FIRST_STEP, SCAN_REGISTERS = 48 };
enum { SCAN_MOST_RESULTS = 4 };

typedef enum {
    SCAN_LOAD,    /* the slot `operand`, in every lane */
    SCAN_SCALAR,  /* the same, in lane 0 alone. Arithmetic and tests take one such operand. */
    SCAN_COMPUTE, /* what the instruction `op` gives; `operand` is its column, if it has one */
    SCAN_BRANCH,  /* the lanes of `when` that take the branch `op`; `operand` is its kind, if any */
    SCAN_EXCEPT,  /* the lanes of `left` that are not in `right` */
    SCAN_EITHER,  /* the lanes of `left` or `right` */
    SCAN_SELECT,  /* `left` in the lanes of `when`, and `right` in the others */
} ScanStepKind;

typedef struct {
    ScanStepKind kind;
    Op op;
    uint8_t left, right;
    uint8_t when; /* the lanes that come to it, and so in which a fault would matter */
    bool may_fault;
    int32_t operand;
} ScanStep;

typedef enum {
    SCAN_COUNT,   /* add 1 to `slot` */
    SCAN_SUM,     /* add `value` to `slot` */
    SCAN_APPEND,  /* put `value` at the end of the unfinished list in `slot` */
    SCAN_HIGHEST, /* if `value` is above `slot`, it goes there and the member goes in `winner` */
    SCAN_LOWEST,
} ScanResultKind;

/* Something that the loop does for each member whose lane is in `when`, in the members' order. */
typedef struct {
    ScanResultKind kind;
    uint8_t when, value;
    int32_t slot, winner;
} ScanResult;

/* A scan stops at the first member for which the loop would fault, leave, or do anything else that
 * is not among its results. The loop's own instructions go on from that member. */
typedef struct {
    ScanStep steps[SCAN_REGISTERS - SCAN_FIRST_STEP];
    ScanResult results[SCAN_MOST_RESULTS];
    int32_t step_count, result_count;
    int32_t stops;  /* the register of the lanes that do something else, or -1 */
    int32_t member; /* the slot that the loop keeps its member in */
} Scan;
