/* Puts a Cause into a sentence for the author: what a condition needs, and what its variable can
 * be. The terms of the condition are decompiled from the instructions that compute them. */
#include "model/value/format.h"
#include "model/value/operator_signs.h"
#include "model/value/set_algebra.h"
#include "scenes/check/proof/prover.h"

enum { MOST_NAMED = 8, MOST_TERM_DEPTH = 4, LONGEST_VALUE = 120 };

typedef struct {
    Prover *prover;
    GString *text;
    bool truths; /* 0 is to be called false */
} CauseWriter;

static void write_value(CauseWriter *w, Value value) {
    const Program *program = w->prover->program;
    char room[MAX(LONGEST_VALUE + 1, G_ASCII_DTOSTR_BUF_SIZE)] = "";
    Formatter formatter = {room, 0, LONGEST_VALUE};
    if (w->truths && !value_is_true(value)) {
        g_string_append(w->text, "false");
    } else if (value_is_number(value)) {
        g_string_append(w->text, g_ascii_formatd(room, sizeof room, "%.10g", value.number + 0.0));
    } else if (value.bits == VALUE_UNSET.bits) {
        g_string_append(w->text, "unset");
    } else if (value_is_float(value) || value.bits == VALUE_JS_FALSE.bits ||
               value.bits == VALUE_NULL.bits) {
        print_js(&formatter, NULL, value);
        g_string_append(w->text, room);
    } else if (value_is(value, TAG_SYMBOL)) {
        g_string_append_printf(w->text, "'%s", program->words[value_index(value)]);
    } else if (value_is(value, TAG_TEXT)) {
        g_string_append_printf(w->text, "\"%s\"", program->words[value_index(value)]);
    } else if (value_is(value, TAG_SCRIPT)) {
        g_string_append(
            w->text, catalog_item(program->catalog, ITEM_SCENE, (int32_t)value_index(value))->id);
    } else if (value_is(value, TAG_ENTITY)) {
        Value name = program_value(w->prover->program, program->entities.names + value_row(value));
        g_string_append(w->text,
                        value_is(name, TAG_TEXT) ? program->words[value_index(name)] : "an entity");
    } else if (value_is_list(value) || value_is(value, TAG_VOID)) {
        g_string_append(w->text, value_is_list(value) ? "a list" : "nothing");
    } else {
        print_typed(&formatter, &w->prover->fixpoint->evaluator.store, value);
        g_string_append_printf(w->text, value_is(value, TAG_SET) ? "(%s)" : "%s", room);
    }
}

static bool is_round(double number) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return fpclassify(number) != FP_SUBNORMAL &&
           g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.10g", number), NULL) == number;
}

/* Whether an interval's end stands for a strict bound, as it does if it is the next double to a
 * round number. `bound` gets the number to print. */
static bool is_open(double end, double outwards, double *bound) {
    double next = nextafter(end, outwards);
    bool open = !is_round(end) && is_round(next);
    *bound = open ? next : end;
    return open;
}

static void write_numbers(CauseWriter *w, double low, double high, bool whole) {
    bool has_low = low > INT32_MIN, has_high = high < INT32_MAX;
    bool above = low < high && is_open(low, -HUGE_VAL, &low);
    bool below = low < high && is_open(high, HUGE_VAL, &high);
    if (low != high && !has_low && !has_high) {
        g_string_append(w->text, "a number");
    } else if (low == high || (has_low && has_high && !above && !below)) {
        write_value(w, value_number(low));
        if (low == high) return;
        g_string_append(w->text, whole && high == low + 1 ? " or " : " to ");
        write_value(w, value_number(high));
    } else {
        if (has_low) g_string_append(w->text, above ? "above " : "at least ");
        if (has_low) write_value(w, value_number(low));
        if (has_low && has_high) g_string_append(w->text, " and ");
        if (has_high) g_string_append(w->text, below ? "below " : "at most ");
        if (has_high) write_value(w, value_number(high));
    }
}

static const char *kind_of(uint64_t rank) {
    Value value = value_of_rank(rank);
    return value_is_text(value)          ? "a string"
           : value_is_set(value)         ? "a list"
           : value_is(value, TAG_ENTITY) ? "an entity"
           : value_is(value, TAG_SYMBOL) ? "a symbol"
                                         : "something that is no number";
}

/* "Above 3" takes in the infinity without naming it. */
static const Range *without_implied(Ranges *ranges, const Range *range) {
    for (int sign = -1; ranges->has_floats && sign <= 1; sign += 2)
        if (range_has(range, value_number(sign * DBL_MAX)))
            range = range_without(ranges, range, range_of(ranges, value_number(sign * HUGE_VAL)));
    return range;
}

static void write_list(CauseWriter *w, const Range *range) {
    range = without_implied(w->prover->fixpoint->ranges, range);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    CauseWriter part = {w->prover, NULL, w->truths || range_has(range, VALUE_TRUE)};
    for (const RankSpan *span = range->spans; span < range->spans + range->count; span++) {
        bool is_few = !span_is_numbers(*span) && span->high - span->low < RANGE_SPANS;
        for (uint64_t rank = span->low; rank <= (is_few ? span->high : span->low); rank++) {
            part.text = g_string_new(NULL);
            if (is_few)
                write_value(&part, value_of_rank(rank));
            else if (span_is_numbers(*span))
                write_numbers(&part, span_low(*span), span_high(*span),
                              range->whole && range->count == 1);
            else
                g_string_append(part.text, kind_of(rank));
            g_ptr_array_add(parts, g_string_free(part.text, FALSE));
        }
    }
    for (guint i = 0; i < parts->len; i++) {
        bool sums_up = i == MOST_NAMED && i + 1 < parts->len;
        g_string_append(w->text, !i ? "" : sums_up || i + 1 == parts->len ? " or " : ", ");
        if (sums_up) {
            g_string_append_printf(w->text, "one of %u others", parts->len - i);
            return;
        }
        g_string_append(w->text, parts->pdata[i]);
    }
}

/* A range that began as "anything" is described by the values that it lacks. */
static void write_range(CauseWriter *w, const Range *range) {
    Ranges *ranges = w->prover->fixpoint->ranges;
    if (!range_has_tag(range, TAG_REFERENCE)) {
        write_list(w, range);
        return;
    }
    const Range *lacking = range_without(ranges, ranges->anything, range);
    g_string_append(w->text, range_is_empty(lacking) ? "anything" : "other than ");
    write_list(w, lacking);
}

char *wording_of_cell(const Prover *prover, int32_t cell) {
    const Program *program = prover->program;
    if (cell < program->slot_count) return g_strdup(program->debug_info->names[cell]);
    return g_strdup_printf(
        "Seen(%s)", catalog_item(program->catalog, ITEM_SCENE, cell - program->slot_count)->id);
}

static bool write_term(CauseWriter *w, int32_t slot, int32_t address, int depth);

/* The sign of an operation that stands between its sides; otherwise 0. */
static char sign_of(const Instruction *at) {
    static const char PLAIN[OP_KINDS] = {[OP_ADD] = '+',
                                         [OP_SUBTRACT] = '-',
                                         [OP_MULTIPLY] = '*',
                                         [OP_DIVIDE] = '/',
                                         [OP_FLOAT_ADD] = '+',
                                         [OP_FLOAT_SUBTRACT] = '-',
                                         [OP_FLOAT_MULTIPLY] = '*',
                                         [OP_FLOAT_DIVIDE] = '/'};
    static const char TYPED[OPERATORS] = {
        [OPERATOR_ADD] = '+',    [OPERATOR_SUBTRACT] = '-',  [OPERATOR_MULTIPLY] = '*',
        [OPERATOR_DIVIDE] = '/', [OPERATOR_REMAINDER] = '%', [OPERATOR_INTERSECT] = '^'};
    return *(at->op == OP_OPERATE ? &TYPED[at->d] : &PLAIN[at->op]);
}

/* NULL unless the typed operator is one that authors write as a call. */
static const char *function_of(const Instruction *at) {
    static const char *const PLAIN[OP_KINDS] = {
        [OP_MIN] = "Min",   [OP_MAX] = "Max",         [OP_ABS] = "Abs",   [OP_FLOOR] = "Floor",
        [OP_CEIL] = "Ceil", [OP_ROUND] = "Round",     [OP_SQRT] = "Sqrt", [OP_EXP] = "Exp",
        [OP_LOG] = "Log",   [OP_LOG_TO_BASE] = "Log", [OP_POW] = "Pow"};
    if (at->op != OP_OPERATE) return PLAIN[at->op];
    /* LIST_RANGE is two operators here, and neither alone has all of its arguments. */
    if (at->d == OPERATOR_FROM || at->d == OPERATOR_UP_TO) return NULL;
    const char *name = OPERATOR_SIGNS[at->d];
    return name && g_ascii_isupper(*name) ? name : NULL;
}

static bool write_call(CauseWriter *w, int32_t definition, int depth) {
    const Instruction *at = &w->prover->program->code[definition];
    bool is_unary =
        at->op == OP_OPERATE ? operator_is_unary((Operator)at->d) : op_has(at->op, IS_UNARY);
    g_string_append_printf(w->text, "%s(", function_of(at));
    if (!write_term(w, at->b, definition, depth + 1)) return false;
    if (!is_unary) g_string_append(w->text, ", ");
    if (!is_unary && !write_term(w, at->c, definition, depth + 1)) return false;
    g_string_append_c(w->text, ')');
    return true;
}

static bool write_made(CauseWriter *w, int32_t definition, int depth) {
    const Instruction *at = &w->prover->program->code[definition];
    bool is_typed = at->op == OP_OPERATE;
    if (at->op == OP_DIE) {
        g_string_append_printf(w->text, "d%d", at->b);
        if (at->c) g_string_append_printf(w->text, " %c %d", at->c < 0 ? '-' : '+', ABS(at->c));
        return true;
    }
    if (at->op == OP_MOVE || at->op == OP_GET || at->op == OP_SEEN || at->op == OP_FETCH ||
        (is_typed && (at->d == OPERATOR_PLAIN || at->d == OPERATOR_ADOPT))) {
        Effect effect = cfg_effect(&w->prover->fixpoint->cfg, definition);
        return write_term(w, effect.reads[effect.read_count - 1], definition, depth);
    }
    if (instruction_only_converts(at)) return write_term(w, at->b, definition, depth);
    if (at->op == OP_ROLL || (is_typed && at->d == OPERATOR_NOT)) {
        g_string_append(w->text, is_typed ? "(not " : "Roll(");
        bool is_spelt = write_term(w, at->b, definition, depth + 1);
        g_string_append_c(w->text, ')');
        return is_spelt;
    }
    if (function_of(at)) return write_call(w, definition, depth);
    char sign = sign_of(at);
    bool is_random = at->op == OP_BETWEEN;
    if (!is_random && !sign) return false;
    g_string_append(w->text, is_random ? "RANDOM(" : depth ? "(" : "");
    if (!write_term(w, at->b, definition, depth + 1)) return false;
    if (is_random)
        g_string_append(w->text, ", ");
    else
        g_string_append_printf(w->text, " %c ", sign);
    if (!write_term(w, at->c, definition, depth + 1)) return false;
    g_string_append(w->text, is_random || depth ? ")" : "");
    return true;
}

/* Writes the name or expression whose value the slot holds. Returns false if it has no short
 * spelling. */
static bool write_term(CauseWriter *w, int32_t slot, int32_t address, int depth) {
    if (slot < 0) {
        Value constant = program_value(w->prover->program, slot);
        CauseWriter own = {w->prover, w->text, constant.bits == VALUE_FALSE.bits};
        write_value(&own, constant);
        return true;
    }
    g_autofree char *name = wording_of_cell(w->prover, slot);
    if (name) g_string_append(w->text, name);
    int32_t definition =
        name || depth > MOST_TERM_DEPTH ? -1 : causes_definition(w->prover, slot, address);
    return name || (definition >= 0 && write_made(w, definition, depth));
}

static void write_side(CauseWriter *w, int32_t slot, int32_t address) {
    gsize length = w->text->len;
    if (!write_term(w, slot, address, 0))
        g_string_append(g_string_truncate(w->text, length), "the value tested");
}

/* NULL for a test of truth, or one that has no words here. */
static const char *verb_of(const Need *need, bool swapped) {
    static const char *const ORDERS[] = {"be below", "be above", "be at most", "be at least"};
    int32_t op = need->relation == RELATION_LESS      ? OPERATOR_LESS
                 : need->relation == RELATION_AT_MOST ? OPERATOR_AT_MOST
                 : need->relation == RELATION_EQUAL   ? OPERATOR_EQUAL
                                                      : need->relation - RELATION_TYPED;
    if (op == OPERATOR_EQUAL || op == OPERATOR_UNEQUAL)
        return need->sense == (op == OPERATOR_EQUAL) ? "be" : "differ from";
    if (op == OPERATOR_HAS || op == OPERATOR_LACKS) {
        bool has = need->sense == (op == OPERATOR_HAS);
        return swapped ? has ? "be in" : "be outside" : has ? "have" : "lack";
    }
    if (op < OPERATOR_LESS || op > OPERATOR_AT_LEAST) return NULL;
    return ORDERS[(need->sense ? op - OPERATOR_LESS : OPERATOR_AT_LEAST - op) ^ swapped];
}

char *wording_of_outside(const Prover *prover, const Cause *cause) {
    const Program *program = prover->program;
    if (cause->kind != CAUSE_NEED || !cell_is_left_to_host(prover, cause->cell)) return NULL;
    return g_strdup_printf("if the game's own code sets %s, name it under assumptions in game.yaml",
                           program->debug_info->names[cause->cell]);
}

/* For a variable that holds sets, names the items of its lists that it never has. */
static void write_missing_items(CauseWriter *w, int32_t cell) {
    enum { MOST_SETS = 256 };
    Fixpoint *fixpoint = w->prover->fixpoint;
    const HeapView *store = &fixpoint->evaluator.store;
    Value sets[MOST_SETS];
    int32_t count = range_list(fixpoint->cells[cell].range, sets, MOST_SETS);
    g_autofree char *name = wording_of_cell(w->prover, cell);
    if (count <= 0 || !name) return;
    fixpoint->evaluator.heap_used = 0;
    Value had = SET_NOTHING;
    for (int32_t i = 0; i < count; i++) {
        /* Sets of several blocks would need more heap than the evaluator has. */
        if (!value_is(sets[i], TAG_SET)) return;
        if (!set_is_empty(store, sets[i])) had = set_union(store, had, sets[i]);
        if (!value_is(had, TAG_SET)) return;
    }
    Value missing = set_inverse(store, had);
    if (!value_is(missing, TAG_SET) || set_is_empty(store, missing)) return;
    g_string_append(w->text, "; nothing ever adds ");
    write_value(&(CauseWriter){w->prover, w->text, false}, missing);
    g_string_append_printf(w->text, " to %s", name);
}

/* Whether a side of the need is the result of that typed operator. */
static bool is_result_of(const Prover *prover, const Need *need, int32_t slot, Operator op) {
    int32_t definition = slot < 0 ? -1 : causes_definition(prover, slot, need->address);
    return definition >= 0 && prover->program->code[definition].op == OP_OPERATE &&
           prover->program->code[definition].d == (int32_t)op;
}

static void write_limit(CauseWriter *w, const Cause *cause, int32_t slot, const Range *range,
                        bool is_flag) {
    const Prover *prover = w->prover;
    Value only;
    if (cause->is_local)
        g_string_append(w->text, "by then it can only be ");
    else if (cause->cell == SLOT_YEAR || cause->cell == SLOT_TURN)
        g_string_append_printf(w->text, "in a game of %s it can only be ",
                               prover->program->catalog->length);
    else if (slot == cause->cell && range_is_single(range, &only) &&
             !cell_is_ever_assigned(prover, slot))
        g_string_append(w->text, "nothing ever changes it from ");
    else
        g_string_append(w->text, "it can only be ");
    /* Only ink has truth values of its own. Elsewhere a flag is 0 or 1. */
    const Ranges *ranges = prover->fixpoint->ranges;
    if (is_flag && !prover->program->has_booleans &&
        (range == ranges->zero || range == ranges->one || range == ranges->not_zero))
        g_string_append(w->text, range == ranges->zero ? "false" : "true");
    else
        write_range(w, range);
}

static void write_need(CauseWriter *w, const Cause *cause) {
    Fixpoint *fixpoint = w->prover->fixpoint;
    const Need *need = &cause->need;
    if (need->left < 0 && need->right < 0) {
        g_string_append(
            w->text,
            "this condition always comes out the other way, since nothing in it can change");
        return;
    }
    LocalFacts facts;
    fixpoint_facts_at(fixpoint, need->address, &facts);
    const Range *left = fixpoint_read(fixpoint, &facts, need->left);
    const Range *right = fixpoint_read(fixpoint, &facts, need->right);
    const Range *ours = left, *theirs = right;
    bool seems_possible =
        need->wanted
            ? !range_is_empty(range_meet(fixpoint->ranges, left, need->wanted))
            : range_op_relation(&fixpoint->evaluator, need->relation, need->sense, &ours, &theirs);
    if (seems_possible) {
        g_string_append(w->text, "this condition contradicts itself");
        return;
    }
    const CodePlace *since = cause->since < 0 ? NULL : &fixpoint->program->sites[cause->since];
    bool swapped = need->left < 0;
    int32_t subject = swapped ? need->right : need->left,
            other = swapped ? need->left : need->right;
    bool is_itself = since && since->line == cause->line && g_str_equal(since->file, cause->file) &&
                     cfg_effect(&fixpoint->cfg, cause->since).writes != cause->cell;
    g_string_append(w->text,
                    is_itself ? "this condition contradicts itself: it needs " : "this needs ");
    write_side(w, subject, need->address);
    w->truths = subject < fixpoint->program->slot_count &&
                program_value(fixpoint->program, subject).bits == VALUE_FALSE.bits;
    const char *verb = need->wanted ? NULL : verb_of(need, swapped);
    g_string_append_printf(w->text, " to %s ", verb ? verb : "be");
    if (need->wanted)
        write_range(w, need->wanted);
    else if (verb)
        write_side(w, other, need->address);
    else
        g_string_append(w->text, need->sense != (need->relation == RELATION_TYPED + OPERATOR_NOT)
                                     ? "true"
                                     : "false");
    g_string_append(w->text, ", but ");
    write_limit(w, cause, subject, swapped ? right : left, !verb && !need->wanted);
    if (verb && other >= 0) {
        g_autofree char *name = wording_of_cell(w->prover, other);
        g_string_append_printf(w->text, ", and %s is ", name ? name : "the other");
        w->truths = false;
        write_range(w, right);
    }
    if (verb && is_result_of(w->prover, need, need->left, OPERATOR_NOT))
        g_string_append(w->text,
                        "; \"not\" applies before the comparison, so brackets may be missing");
    bool needs_more = need->wanted || !verb ||
                      !(g_str_equal(verb, "be below") || g_str_equal(verb, "be at most"));
    if (needs_more && cause->cell != NO_CELL && !cause->is_local &&
        is_result_of(w->prover, need, subject, OPERATOR_COUNT))
        write_missing_items(w, cause->cell);
}

static void write_no_way(CauseWriter *w, int32_t point) {
    int32_t index;
    if (cfg_kind(&w->prover->fixpoint->cfg, point, &index) != POINT_ASKED) {
        g_string_append(w->text, "nothing leads here");
        return;
    }
    bool is_circle = graph_first(&w->prover->predecessors, point) >= 0;
    const Program *program = w->prover->program;
    g_string_append_printf(w->text, "nothing%s leads to \"%s\"%s",
                           is_circle ? " that is played" : "",
                           catalog_item(program->catalog, ITEM_SCENE, index)->id,
                           program->runs_by_choices ? "" : ", and it is not in the deck");
}

char *wording_of_cause(Prover *prover, const Cause *cause) {
    const Catalog *catalog = prover->program->catalog;
    CauseWriter w = {prover, g_string_new(NULL), false};
    int32_t index;
    cfg_kind(&prover->fixpoint->cfg, cause->point, &index);
    switch (cause->kind) {
    case CAUSE_NEED: write_need(&w, cause); break;
    case CAUSE_DEAD: g_string_append(w.text, "this condition can never hold"); break;
    case CAUSE_WEIGHT:
        g_string_printf(w.text, "the weight of \"%s\" is always 0, so it is never drawn",
                        catalog_item(catalog, ITEM_SCENE, index)->id);
        break;
    case CAUSE_DELAY:
        g_string_printf(w.text, "this trigger falls due after a game of %s is over",
                        catalog->length);
        break;
    case CAUSE_FULL_MENU: g_string_append(w.text, "this menu always has something to offer"); break;
    case CAUSE_FAULT: g_string_append(w.text, "this line always ends the game with a fault"); break;
    case CAUSE_EFFECT:
        g_string_printf(
            w.text, "by the manifest, play never goes on after %s",
            prover->program->debug_info->accounts[prover->program->code[cause->point].a]);
        break;
    case CAUSE_NO_WAY: write_no_way(&w, cause->point); break;
    }
    return g_string_free(w.text, FALSE);
}

char *topic_of_cause(Prover *prover, const Cause *cause) {
    Value only;
    if (cause->kind == CAUSE_NEED && cause->cell != NO_CELL && !cause->is_local &&
        range_is_single(prover->fixpoint->cells[cause->cell].range, &only))
        return g_strdup_printf("%d", cause->cell);
    g_autofree char *text = wording_of_cause(prover, cause);
    return cause->is_local || cause->cell == NO_CELL
               ? g_strdup_printf("%s %d %s", cause->file, cause->line, text)
               : g_steal_pointer(&text);
}
